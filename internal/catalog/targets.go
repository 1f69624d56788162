package catalog

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// listImpliedTargets returns the targets that only their own game can pose.
func listImpliedTargets() []Entry[target.Target] {
	newImpliedEntry := func(name, kind, summary, guarantee string) Entry[target.Target] {
		return Entry[target.Target]{
			Name: name, Summary: summary, Needs: "a " + kind + " game, which brings it", Guarantee: guarantee, isGameDefault: true,
			build: func(a *entryArgs) (target.Target, error) {
				if a.Setup.TargetType != name {
					return nil, a.Node.Errorf("%s needs a game of type %s", name, kind)
				}
				return a.Setup.target, nil
			},
		}
	}
	return []Entry[target.Target]{
		newImpliedEntry("classification", "classifiers", "the constrained goal of most true positives under the game's cap", "that of constrained"),
		newImpliedEntry("calibration", "forecast", "each forecast comes true as often as it says, to within the grid", "always approachable"),
	}
}

func NewTargetRegistry() Registry[target.Target] {
	var entries []Entry[target.Target]
	for _, e := range newSetRegistry().Entries {
		e.isQuadratic = isQuadraticInCheck
		entries = append(entries, convertEntry(e, func(s target.Set) target.Target { return s }))
	}
	return Registry[target.Target]{"target", "no-regret", slices.Concat(entries, []Entry[target.Target]{newUnionEntry()}, listGoalEntries(), listImpliedTargets())}
}

// NeedsActionPairs reports whether the target p stores a number for each pair of opponent actions.
func (p Instance[T]) NeedsActionPairs(isCheck bool) bool {
	return p.isQuadratic != nil && p.isQuadratic(p.entryArgs, isCheck)
}

// isQuadraticInCheck is for sets: check stores the vertices of the opponent's simplex.
func isQuadraticInCheck(_ *entryArgs, isCheck bool) bool { return isCheck }

var setListType = newScopedType("list of convex sets", config.NewListSchema(config.NewRefSchema("set")), func(a *entryArgs, n config.Node) (innerSets, error) {
	return config.DecodeList(n, "convex sets", func(item config.Node) (innerSet, error) { return readSet(a.Scope, item) })
})

var membersOption = config.Option[innerSets]{Name: "of", Type: setListType, Required: true, Doc: "its members, each of a type above"}

func newUnionEntry() Entry[target.Target] {
	return Entry[target.Target]{
		Name:        "union",
		Summary:     "the points in any of several convex sets",
		Needs:       "blackwell, since the other steering strategies need a convex target",
		Guarantee:   "approachable if a member is, or if it is a B-set; a response to every mix is not enough",
		Options:     config.OptionList{membersOption},
		isQuadratic: isQuadraticInCheck,
		build: func(a *entryArgs) (target.Target, error) {
			var union target.Union
			for _, member := range membersOption.GetValue(a) {
				union.Of = append(union.Of, member.Value)
			}
			return union, nil
		},
	}
}

var (
	formOption       = config.Option[string]{Name: "form", Type: config.NewEnumType("regrets", "graph"), Default: "regrets", Doc: "the regret vector and the negative orthant, or (u, q) with u ≥ u*(q)"}
	constraintOption = config.Option[innerSet]{Name: "constraint", Type: newConstraintType(), Required: true, Doc: "the set for the average costs, such as {type: box, max: 0}"}
	normOption       = config.Option[float64]{Name: "norm", Type: normType, Default: "2", Doc: "the sum of the sizes, the Euclidean length, or the largest size"}
	costCenterOption = config.Option[[]float64]{Name: "center", Type: vectorType, DefaultDoc: "the origin", Doc: "the point that costs nothing"}
	maximizeOption   = config.Option[[]float64]{Name: "maximize", Type: weightsType, Required: true, Doc: "the weight of each coordinate in what a response maximises"}
)

// listGoalEntries returns the targets that depend on the opponent's frequencies.
func listGoalEntries() []Entry[target.Target] {
	newNormalizeOption := func(doc string) config.AnyOption {
		o := normalizeOption
		o.Doc = doc + o.Doc
		return o
	}
	return []Entry[target.Target]{{
		Name:        "no-regret",
		Summary:     "do as well as the best fixed action; the default for a game with a utility",
		Needs:       "a scalar game or a utility",
		Guarantee:   "always approachable",
		Options:     config.OptionList{formOption, newNormalizeOption("in graph form, divide u by its range")},
		isQuadratic: func(a *entryArgs, _ bool) bool { return formOption.GetValue(a) == "graph" },
		build: func(a *entryArgs) (target.Target, error) {
			return target.NoRegret{Graph: formOption.GetValue(a) == "graph", RawUnits: isRawUnits(a)}, nil
		},
	}, {
		Name:      "internal-regret",
		Summary:   "gain nothing from swapping any one action for another",
		Needs:     "a scalar game or a utility",
		Guarantee: "always approachable",
		build:     func(*entryArgs) (target.Target, error) { return target.InternalRegret{}, nil },
	}, {
		Name:        "constrained",
		Summary:     "maximise the average reward while the average costs stay in a set",
		Needs:       "a reward as the first coordinate and costs as the rest; for every mix of the opponent, some mix that meets the constraint",
		Guarantee:   "in the limit, no violation and a reward of at least the convex envelope of the best constrained reward in hindsight",
		Options:     config.OptionList{constraintOption, newNormalizeOption("divide each coordinate by its range")},
		isQuadratic: func(*entryArgs, bool) bool { return true },
		build: func(a *entryArgs) (target.Target, error) {
			return target.Constrained{Constraint: constraintOption.GetValue(a).Value, RawUnits: isRawUnits(a)}, nil
		},
	}, {
		Name:      "ratio",
		Summary:   "maximise the average reward over the average cost",
		Needs:     "two coordinates: a reward, and a cost that is positive in every cell",
		Guarantee: "in the limit, at least the envelope ρ₁, which lies between the security level and the best ratio in hindsight",
		Options:   config.OptionList{newNormalizeOption("divide each coordinate by its range")},
		build: func(a *entryArgs) (target.Target, error) {
			return target.Ratio{RawUnits: isRawUnits(a)}, nil
		},
	}, {
		Name:          "global-cost",
		Summary:       "minimise ‖v − center‖ for the average payoff v",
		Guarantee:     "in the limit, at most the concave envelope of the least cost in hindsight, which never exceeds the security level",
		Options:       config.OptionList{normOption, costCenterOption, newNormalizeOption("divide every coordinate by the largest range")},
		isGameDefault: true,
		build: func(a *entryArgs) (target.Target, error) {
			return target.GlobalCost{Norm: normOption.GetValue(a), Center: costCenterOption.GetValue(a), RawUnits: isRawUnits(a)}, nil
		},
	}, {
		Name:      "response",
		Summary:   "the hull of the points that best responses reach",
		Guarantee: "always approachable",
		Options:   config.OptionList{maximizeOption},
		build: func(a *entryArgs) (target.Target, error) {
			return target.BestResponses{Maximize: maximizeOption.GetValue(a)}, nil
		},
	}}
}

// listGoalEntries prefixes normalizeOption's Doc with what each goal divides.
var normalizeOption = config.Option[bool]{Name: "normalize", Type: config.BooleanType, Default: "true", Doc: " so that units do not matter"}

func isRawUnits(a *entryArgs) bool { return !normalizeOption.GetValue(a) }

func newConstraintType() config.Type[innerSet] {
	return newScopedType("convex set", config.NewRefSchema("set"), func(a *entryArgs, n config.Node) (innerSet, error) {
		if a.Game.Dim < 2 {
			return innerSet{}, a.Node.Errorf("constrained needs a reward and at least one cost in each payoff, and this game has 1 coordinate")
		}
		costScope := a.Scope
		costScope.vectorAxis = new(NewAxis(game.Space{Size: a.Game.Dim - 1}, "cost"))
		return readSet(costScope, n)
	})
}

// JSON has no infinity to enumerate, and YAML reads .inf as a number.
var normType = config.NewType("1|2|inf", &config.Schema{AnyOf: []*config.Schema{config.NewEnumSchema("inf").AddEnumValues("1", "2"), {Type: []string{"number"}, Minimum: new(config.MaxMagnitude)}}}, decodeNorm)

func decodeNorm(n config.Node) (float64, error) {
	p, err := n.DecodeExtendedNumber()
	if err != nil || p != 1 && p != 2 && !math.IsInf(p, 1) {
		return 0, n.NewExpectedError("1, 2 or inf")
	}
	return p, nil
}
