package catalog

import (
	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// GameSetup is a game, and what its type provides with it.
type GameSetup struct {
	*game.Game
	Description string // such as "2×2, 2 coordinates"
	// IsMatrix marks a plain table of payoffs, for which reports have no section of its own.
	IsMatrix bool
	// savesNames puts action names from a file into the saved scenario.
	savesNames bool
	Data       *Dataset
	// TargetType is the default target. If target is set, the game allows no other.
	TargetType string
	target     target.Target
	// adjustTarget, if not nil, adds the game's options to a target's mapping.
	adjustTarget func(n config.Node, isDefaultType bool) (config.Node, error)

	// These become the fields of scenario.About for classifiers and forecasts.
	MaxFalsePositiveRate *float64
	Predictions          [][]bool
	Positive             []bool
	Levels               []float64
}

// CompleteTarget applies the game's defaults to the target n, and refuses a conflict.
func (s GameSetup) CompleteTarget(n config.Node) (config.Node, error) {
	if s.TargetType == "" || n.Shape == config.List {
		return n, nil
	}
	if n.Value = n.ExpandTypeName(); !n.GetChild("type").IsGiven() {
		n.Value = n.WithKey("type", n.NewSibling(config.Scalar, s.TargetType))
	}
	switch isDefaultType := n.GetChild("type").Text == s.TargetType; {
	case s.target != nil && !isDefaultType:
		return n, n.Errorf("this game brings its own target, %s; remove this one", s.TargetType)
	case s.adjustTarget != nil:
		return s.adjustTarget(n, isDefaultType)
	}
	return n, nil
}
