package catalog

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/pkg/target"
)

var (
	atOption         = config.Option[[]float64]{Name: "at", Type: vectorType, Required: true, Doc: "the point"}
	normalOption     = config.Option[[]float64]{Name: "normal", Type: vectorType, Required: true, Doc: "points out of the set"}
	offsetOption     = config.Option[float64]{Name: "offset", Type: numberType, Required: true, Doc: "the most that normal · x may be"}
	minOption        = config.Option[[]float64]{Name: "min", Type: newLimitsType(math.Inf(-1)), Default: "-inf", Doc: "one lower limit for all, or one for each; null for none"}
	maxOption        = config.Option[[]float64]{Name: "max", Type: newLimitsType(math.Inf(1)), Default: "inf", Doc: "one upper limit for all, or one for each; null for none"}
	centerOption     = config.Option[[]float64]{Name: "center", Type: vectorType, Required: true, Doc: "its centre"}
	radiusOption     = config.Option[float64]{Name: "radius", Type: config.NewMinimumType(0), Required: true, Doc: "its radius"}
	rowNormalsOption = config.Option[[][]float64]{Name: "a", Type: vectorListType, Required: true, Doc: "a row for each inequality"}
	rowLimitsOption  = config.Option[[]float64]{Name: "b", Type: newScopedType("list of numbers", vectorSchema, decodeRowLimits), Required: true, Doc: "a limit for each row"}
	hullPointsOption = config.Option[[][]float64]{Name: "points", Type: vectorListType, Required: true, Doc: "the points"}
)

// newSetRegistry lists the convex sets: targets, constraints, or members of a union.
func newSetRegistry() Registry[target.Set] {
	return Registry[target.Set]{"convex set", "", []Entry[target.Set]{{
		Name:    "point",
		Summary: "one point",
		Options: config.OptionList{atOption},
		build: func(a *entryArgs) (target.Set, error) {
			return target.Point{At: atOption.GetValue(a)}, nil
		},
	}, {
		Name:      "halfspace",
		Summary:   "the x with normal · x ≤ offset",
		Guarantee: "approachable exactly when offset ≥ min_p max_q normal · r(p, q)",
		Options:   config.OptionList{normalOption, offsetOption},
		build: func(a *entryArgs) (target.Set, error) {
			return target.Halfspace{Normal: normalOption.GetValue(a), Offset: offsetOption.GetValue(a)}, nil
		},
	}, {
		Name:    "box",
		Summary: "limits on each coordinate",
		Options: config.OptionList{minOption, maxOption},
		build: func(a *entryArgs) (target.Set, error) {
			return target.Box{Min: minOption.GetValue(a), Max: maxOption.GetValue(a)}, nil
		},
	}, {
		Name:    "ball",
		Summary: "a Euclidean ball",
		Options: config.OptionList{centerOption, radiusOption},
		build: func(a *entryArgs) (target.Set, error) {
			return target.Ball{Center: centerOption.GetValue(a), Radius: radiusOption.GetValue(a)}, nil
		},
	}, {
		Name:    "polytope",
		Summary: "the x with a x ≤ b; it may be unbounded or flat",
		Options: config.OptionList{rowNormalsOption, rowLimitsOption},
		build: func(a *entryArgs) (target.Set, error) {
			return target.Polytope{A: rowNormalsOption.GetValue(a), B: rowLimitsOption.GetValue(a)}, nil
		},
	}, {
		Name:    "hull",
		Summary: "the convex hull of some points",
		Options: config.OptionList{hullPointsOption},
		build: func(a *entryArgs) (target.Set, error) {
			return target.Hull{Points: hullPointsOption.GetValue(a)}, nil
		},
	}}}
}

// innerSet is a set that is an option of another target.
type innerSet struct{ Instance[target.Set] }

// innerSets are the members of a union.
type innerSets []innerSet

func readSet(scope Scope, n config.Node) (innerSet, error) {
	if n.Shape == config.List || !(config.Node{Value: n.ExpandTypeName()}).GetChild("type").IsGiven() {
		return innerSet{}, n.NewExpectedError("a convex set with its type, such as {type: box, max: 0}")
	}
	p, err := newSetRegistry().BuildInstance(scope, n)
	return innerSet{p}, err
}

// newLimitsType reads one side of a box, on which infiniteLimit means no limit.
func newLimitsType(infiniteLimit float64) config.Type[[]float64] {
	decodeLimit := func(n config.Node) (float64, error) {
		if !n.IsGiven() {
			return infiniteLimit, nil
		}
		x, err := n.DecodeExtendedNumber()
		if x == -infiniteLimit {
			return 0, n.Errorf("a limit of %s leaves the box empty", n.Value)
		}
		return x, err
	}
	return newScopedType("number or vector", config.NewItemOrListSchema(config.NewRefSchema("number"), config.NewListSchema(config.NewRefSchema("number"))), func(a *entryArgs, n config.Node) ([]float64, error) {
		x := a.getCoordinateAxis()
		if n.Shape == config.Scalar {
			commonLimit, err := decodeLimit(n)
			return slices.Repeat([]float64{commonLimit}, x.Size), err
		}
		if err := n.CheckLength(x.Size, "number", x.noun); err != nil {
			return nil, err
		}
		return config.DecodeList(n, "limits", decodeLimit)
	})
}

func decodeRowLimits(a *entryArgs, n config.Node) ([]float64, error) {
	return n.AppendNumbers(nil, len(rowNormalsOption.GetValue(a)), "row of a")
}
