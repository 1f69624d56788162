package catalog

import (
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/nfg"
	"github.com/approachsim/approachsim/internal/textio"
)

// tensor is the numbers of a game of many players, as game.NewMulti takes them.
type tensor struct {
	sizes   []int
	numbers []float64
}

func (t *tensor) GetEncodedForm() any {
	if len(t.sizes) == 0 {
		return t.numbers
	}
	parts := make([]any, 0, t.sizes[0])
	for numbers := range slices.Chunk(t.numbers, len(t.numbers)/t.sizes[0]) {
		parts = append(parts, &tensor{t.sizes[1:], numbers})
	}
	return parts
}

// decodeTensor reads a list for each player, around a number for each player. The
// first entries set the sizes.
func decodeTensor(n config.Node, players int) (*tensor, error) {
	extents := n.ListDimensions()
	if len(extents) != players+1 {
		return nil, n.Errorf("expected lists %d deep, one level for each of %s and then a number for each; these are %d deep",
			players+1, textio.FormatCount(players, "player"), len(extents))
	}
	t := &tensor{sizes: extents[:players]}
	if err := nfg.CheckSize(t.sizes); err != nil {
		return nil, n.Errorf("%w", err)
	}
	return t, t.appendNumbers(n, 0)
}

func (t *tensor) appendNumbers(n config.Node, player int) (err error) {
	if player == len(t.sizes) {
		t.numbers, err = n.AppendNumbers(t.numbers, len(t.sizes), "player")
		return err
	}
	if n.Shape != config.List || len(n.Items) != t.sizes[player] {
		return n.CheckLength(t.sizes[player], "list", fmt.Sprintf("action of player %d as in the first entry", player+1))
	}
	for i := 0; i < len(n.Items) && err == nil; i++ {
		err = t.appendNumbers(n.GetItem(i), player+1)
	}
	return err
}
