package nfg

import (
	"fmt"
	"strings"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/pkg/game"
)

// FormatSizes formats action counts as "2×3×2".
func FormatSizes(sizes []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(sizes), "[]"), " ", "×")
}

// CheckSize returns an error if a game with these action counts exceeds the limits.
func CheckSize(sizes []int) error {
	if err := game.CheckMultiSize(sizes); err != nil {
		return err
	}
	if jointCount := countJointActions(sizes); jointCount*len(sizes) > config.MaxPayoffCount {
		return fmt.Errorf("%d joint actions × %d players are past the limit of %d numbers for a game", jointCount, len(sizes), config.MaxPayoffCount)
	}
	return nil
}

func countJointActions(sizes []int) int {
	count := 1
	for _, size := range sizes {
		count *= size
	}
	return count
}
