package catalog

import (
	"fmt"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/pkg/game"
)

func decodeSize(n config.Node) ([]int, error) {
	if err := n.CheckLength(2, "number", "side"); err != nil {
		return nil, err
	}
	return config.DecodeList(n, "sizes", func(item config.Node) (int, error) { return item.DecodePositiveInt(config.MaxPayoffCount) })
}

var (
	sizeOption      = config.Option[[]int]{Name: "size", Type: config.NewType("[m, n]", config.NewPairSchema(config.ExcludeNull(config.NewIntegerSchema(1))), decodeSize), Required: true, Doc: "the number of actions of each side"}
	dimensionOption = config.Option[int]{Name: "dimension", Type: config.NewIntegerType(1, config.MaxPayoffCount), Default: "1", Doc: "the number of coordinates"}
	gameSeedOption  = config.Option[uint64]{Name: "seed", Type: config.SeedType, Default: "1", Doc: "picks the game; the scenario's own seed does not"}
)

func newRandomEntry() Entry[GameSetup] {
	return Entry[GameSetup]{
		Name:    "random",
		Summary: "entries drawn uniformly from [0, 1)",
		Options: config.OptionList{sizeOption, dimensionOption, gameSeedOption},
		build:   buildRandom,
	}
}

func buildRandom(a *entryArgs) (GameSetup, error) {
	size, dim := sizeOption.GetValue(a), dimensionOption.GetValue(a)
	if err := checkCells(sizeOption.GetNode(a), size[0], size[1], dim); err != nil {
		return GameSetup{}, err
	}
	g, err := game.Random(size[0], size[1], dim, gameSeedOption.GetValue(a))
	if err != nil {
		return GameSetup{}, a.Node.Errorf("%w", err)
	}
	return GameSetup{Game: g, IsMatrix: true, Description: fmt.Sprintf("%s, random with seed %d", DescribeMatrix(g), gameSeedOption.GetValue(a))}, nil
}
