package catalog

import (
	"slices"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/pkg/game"
)

var (
	headerOption    = config.Option[bool]{Name: "header", Type: config.BooleanType, DefaultDoc: "true if that row is text", Doc: "whether a CSV file's first row is a header"}
	rowLabelsOption = config.Option[bool]{Name: "row_labels", Type: config.BooleanType, DefaultDoc: "true if that column is text", Doc: "whether a CSV file's first column holds labels"}
)

// getOptionalBool returns a boolean option, or nil if it is not given.
func getOptionalBool(a *entryArgs, o config.Option[bool]) *bool {
	if !o.IsGiven(a) {
		return nil
	}
	return new(o.GetValue(a))
}

var (
	actionNamesOption     = config.Option[[]string]{Name: "actions", Type: nameListType, DefaultDoc: "positions", Doc: "names for the agent's actions"}
	opponentNamesOption   = config.Option[[]string]{Name: "opponent_actions", Type: nameListType, DefaultDoc: "positions", Doc: "names for the opponent's actions"}
	coordinateNamesOption = config.Option[[]string]{Name: "coordinates", Type: nameListType, DefaultDoc: "positions", Doc: "names for the coordinates"}
	utilityOption         = config.Option[config.Node]{Name: "utility", Type: config.NewNodeType("coordinate or weights", weightsSchema), Doc: "gives a vector game a scalar regret"}
)

// NewGameRegistry lists the games of an agent against an opponent.
func NewGameRegistry() Registry[GameSetup] {
	return Registry[GameSetup]{"game", "matrix", []Entry[GameSetup]{
		newMatrixEntry(), newRandomEntry(), newBilinearEntry(), newLoadBalancingEntry(), newExpertsEntry(), newClassifiersEntry(), newForecastEntry(),
	}}.withOptions(actionNamesOption, opponentNamesOption, coordinateNamesOption, utilityOption)
}

// ReadGame reads data only once for the points of a sweep that share their game.
func ReadGame(f *Files, n config.Node) (Instance[GameSetup], error) {
	data := n.GetChild("data")
	if !data.IsGiven() {
		return buildGame(f, n)
	}
	key := data.Origin.Dir + "\x00" + n.ComputeFingerprint()
	if p, known := f.games[key]; known {
		return p, nil
	}
	p, err := buildGame(f, n)
	if err == nil {
		f.games[key] = p
	}
	return p, err
}

func buildGame(f *Files, n config.Node) (Instance[GameSetup], error) {
	p, err := NewGameRegistry().BuildInstance(Scope{Files: f}, n)
	if err != nil {
		return p, err
	}
	g := p.Value.Game
	if actionCount := max(g.Agent.Size, g.Opponent.Size); actionCount > maxActions {
		return p, n.Errorf("%d actions are past the limit of %d for a side", actionCount, maxActions)
	} else if g.Dim > maxCoordinates {
		return p, n.Errorf("%d coordinates are past the limit of %d", g.Dim, maxCoordinates)
	}
	for _, names := range []struct {
		option config.Option[[]string]
		axis   Axis
		dst    *[]string
	}{
		{actionNamesOption, NewAgentAxis(g), &g.Agent.Names},
		{opponentNamesOption, NewOpponentAxis(g), &g.Opponent.Names},
		{coordinateNamesOption, NewCoordinateAxis(g), &g.Coordinates},
	} {
		if given := names.option.GetNode(p); given.IsGiven() {
			if err := given.CheckLength(names.axis.Size, "name", names.axis.noun); err != nil {
				return p, err
			}
			*names.dst = names.option.GetValue(p)
		} else if *names.dst != nil && p.Value.savesNames {
			names.option.SetValue(p, *names.dst)
		}
	}
	// The meaning of utility depends on the finished game.
	if utility := utilityOption.GetValue(p); utility.Value != nil {
		if g.Utility, err = readUtility(g, utility); err != nil {
			return p, err
		}
		p.SetEncodedValue("utility", g.Utility)
	}
	p.DeleteAbsentOptions()
	return p, nil
}

func readUtility(g *game.Game, n config.Node) ([]float64, error) {
	coordinates := NewCoordinateAxis(g)
	if g.InLosses {
		return nil, n.Errorf("a game in losses has its utility already: the negative of the loss")
	}
	if n.Shape == config.Scalar {
		k, err := coordinates.decodeIndex(n)
		if err != nil {
			return nil, err
		}
		return coordinates.newUnitVector(k), nil
	}
	weights, err := coordinates.decodeWeights(n)
	if err == nil && !slices.ContainsFunc(weights, func(w float64) bool { return w != 0 }) {
		err = n.Errorf("expected a weight that is not 0")
	}
	return weights, err
}

func checkCells(n config.Node, rows, columns, dim int) error {
	if float64(rows)*float64(columns)*float64(dim) > config.MaxPayoffCount {
		return n.Errorf("%d×%d×%d numbers are past the limit of %d for a game", rows, columns, dim, config.MaxPayoffCount)
	}
	return nil
}
