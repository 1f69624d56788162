package catalog

import (
	"fmt"
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/pkg/game"
)

var (
	bilinearPayoffsOption = config.Option[*payoffMatrix]{Name: "payoffs", Type: payoffMatrixType, Group: "cells", Doc: "payoffs[i][j]: the number or vector that xᵢyⱼ multiplies"}
	bilinearLossesOption  = config.Option[*payoffMatrix]{Name: "losses", Type: payoffMatrixType, Group: "cells", Doc: "the same, for numbers that the agent minimises"}
	agentSetOption        = config.Option[innerSet]{Name: "agent_set", Type: newActionSetType("row", func(g *payoffMatrix) int { return g.rows }), Required: true, Doc: "the points x"}
	opponentSetOption     = config.Option[innerSet]{Name: "opponent_set", Type: newActionSetType("column", func(g *payoffMatrix) int { return g.columns }), Required: true, Doc: "the points y"}
)

func newBilinearEntry() Entry[GameSetup] {
	return Entry[GameSetup]{
		Name:    "bilinear",
		Summary: "each side picks a point of a box or a hull, and r(x, y) = Σ xᵢyⱼ payoffs[i][j]",
		Needs:   "payoffs or losses",
		Options: config.OptionList{bilinearPayoffsOption, bilinearLossesOption, agentSetOption, opponentSetOption},
		build:   buildBilinear,
	}
}

func getBilinearCells(a *entryArgs) (*payoffMatrix, error) {
	losses := bilinearLossesOption.GetValue(a)
	switch payoffs := bilinearPayoffsOption.GetValue(a); {
	case payoffs != nil:
		return payoffs, nil
	case losses == nil:
		return nil, a.Node.Errorf("bilinear needs \"payoffs\" or \"losses\"")
	}
	return losses, losses.checkLosses(bilinearLossesOption.GetNode(a))
}

// newActionSetType reads a set with a coordinate for each row, or column, of the payoffs.
func newActionSetType(noun string, getSize func(*payoffMatrix) int) config.Type[innerSet] {
	return newScopedType("box or hull", config.NewRefSchema("set"), func(a *entryArgs, n config.Node) (innerSet, error) {
		cells, err := getBilinearCells(a)
		if err != nil {
			return innerSet{}, err
		}
		if kind := (config.Node{Value: n.ExpandTypeName(), Path: n.Path}).GetChild("type").Text; kind != "box" && kind != "hull" {
			return innerSet{}, n.Errorf("expected {type: box, min: ..., max: ...} or {type: hull, points: ...}")
		}
		scope := a.Scope
		scope.vectorAxis = new(NewAxis(game.Space{Size: getSize(cells)}, noun+" of the payoffs"))
		set, err := readSet(scope, n)
		if err != nil {
			return set, err
		}
		isInfinite := func(limit float64) bool { return math.IsInf(limit, 0) }
		if box := set.getActionSet(); slices.ContainsFunc(slices.Concat(box.Low, box.High), isInfinite) {
			err = n.Errorf("a box of actions needs a finite \"min\" and \"max\" in every coordinate")
		}
		return set, err
	})
}

func (s innerSet) getActionSet() game.ActionSet {
	return game.ActionSet{Low: minOption.GetValue(s), High: maxOption.GetValue(s), Points: hullPointsOption.GetValue(s)}
}

func buildBilinear(a *entryArgs) (GameSetup, error) {
	cells, err := getBilinearCells(a)
	if err != nil {
		return GameSetup{}, err
	}
	agentSet, opponentSet := agentSetOption.GetValue(a), opponentSetOption.GetValue(a)
	agentActions, opponentActions := agentSet.getActionSet(), opponentSet.getActionSet()
	if err := checkCells(a.Node, max(len(agentActions.Points), cells.rows), max(len(opponentActions.Points), cells.columns), cells.dim); err != nil {
		return GameSetup{}, err
	}
	vectors := slices.Collect(slices.Chunk(cells.numbers, cells.dim))
	g, err := game.Bilinear(agentActions, opponentActions, slices.Collect(slices.Chunk(vectors, cells.columns)))
	if err != nil {
		return GameSetup{}, a.Node.Errorf("%w", err)
	}
	if bilinearLossesOption.IsGiven(a) {
		g = g.ConvertToLosses()
	}
	return GameSetup{Game: g, Description: fmt.Sprintf("bilinear, %s against %s, %s", agentSet.Name, opponentSet.Name, DescribeMatrix(g))}, nil
}
