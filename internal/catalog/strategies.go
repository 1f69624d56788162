package catalog

import (
	"slices"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/external"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/strategies"
)

// IsAgentOnly reports whether n names a strategy that is not a scalar learner.
func IsAgentOnly(n config.Node) bool {
	n.Value = n.ExpandTypeName()
	_, strategyError := NewStrategyRegistry().LookupEntry(n)
	_, learnerError := NewLearnerRegistry().LookupEntry(n)
	return strategyError == nil && learnerError != nil
}

// NewLearnerRegistry lists the strategies that one of many players can have.
func NewLearnerRegistry() Registry[Learner] {
	return Registry[Learner]{"strategy", "regret-matching", listLearnerEntries()}.withOptions(feedbackOption, labelOption)
}

const DefaultStrategy = "response-based"

// DefaultComparison is played, as far as it applies, when a scenario has no `compare`.
var DefaultComparison = []string{"blackwell", DefaultStrategy, "regret-matching"}

var (
	idleMixOption       = config.Option[[]float64]{Name: "idle_mix", Type: mixType, DefaultDoc: "the last mix", Doc: "the mix to play while there is no direction to steer in"}
	idleOption          = config.Option[bool]{Name: "idle", Type: config.BooleanType, Default: "false", Doc: "stop steering while the average is in the target; not for ratio"}
	unboundedOption     = config.Option[bool]{Name: "unbounded", Type: config.BooleanType, Default: "false", Doc: "never steer against a direction in which the target is unbounded"}
	lazyOption          = config.Option[lazyFraction]{Name: "lazy", Type: config.NewType("0 < F ≤ 1, or false", &config.Schema{AnyOf: []*config.Schema{config.NewPositiveSchema(new(1.0)), config.NewEnumSchema("no", "off").AddEnumValues("false")}}, decodeLazyFraction), Default: "false", Doc: "keep the last mix, with no solve, while steering stays within F times its bound"}
	opportunisticOption = config.Option[bool]{Name: "opportunistic", Type: config.BooleanType, Default: "false", Doc: "respond to the opponent's frequencies whenever the bound can afford it"}
	mixOption           = config.Option[[]float64]{Name: "mix", Type: mixType, Default: uniformKeyword, Group: "play", Doc: "a probability for each action"}
	actionOption        = config.Option[selection]{Name: "action", Type: actionType, Group: "play", Doc: "one action, in place of a mix"}
	pointOption         = config.Option[[]float64]{Name: "point", Type: pointType, Group: "play", Doc: "for a side with a box, its point"}
	labelOption         = config.Option[string]{Name: "label", Type: config.TextType, DefaultDoc: "its type", Doc: "its name in reports"}
	feedbackOption      = config.Option[string]{Name: "feedback", Type: config.NewEnumType("expected", "actual"), Default: "expected", Doc: "steer by r(p, b), or by the drawn r(a, b)"}
	initialOption       = config.Option[[]float64]{Name: "initial", Type: mixType, Default: uniformKeyword, Doc: "the first round's mix"}
	rateOption          = config.Option[float64]{Name: "rate", Type: config.NewType("number > 0", config.NewPositiveSchema(nil), decodeRate), DefaultDoc: "one that falls as 1/√n", Doc: "a fixed learning rate η, in the inverse of the payoffs' units"}
	steeringMixOptions  = config.OptionList{initialOption, idleMixOption}
	variantOptions      = config.OptionList{idleOption, unboundedOption, lazyOption, opportunisticOption}
	fixedOptions        = config.OptionList{mixOption, actionOption, pointOption}
)

// Learner is a strategy that needs only a scalar utility, so either side can play it.
type Learner interface {
	engine.Contestant
	game.Learner
}

var (
	plusOption       = config.Option[bool]{Name: "plus", Type: config.BooleanType, Default: "false", Doc: "forget negative regret after each round"}
	predictiveOption = config.Option[bool]{Name: "predictive", Type: config.BooleanType, Default: "false", Doc: "count the last round's regret twice, as a guess at the next"}
)

func listLearnerEntries() []Entry[Learner] {
	return []Entry[Learner]{{
		Name:      "regret-matching",
		Summary:   "plays each action in proportion to its positive regret",
		Needs:     "a scalar game or a utility",
		Guarantee: "regret ≤ G/√n on every path under expected feedback; G is the longest regret vector of a round; ρ/√n if predictive",
		Options:   config.OptionList{plusOption, predictiveOption},
		build: func(a *entryArgs) (Learner, error) {
			return strategies.RegretMatching{Feedback: getFeedback(a), Plus: plusOption.GetValue(a), Predictive: predictiveOption.GetValue(a)}, nil
		},
	}, {
		Name:      "hedge",
		Summary:   "weighs each action by the exponential of its total utility",
		Needs:     "a scalar game or a utility",
		Guarantee: "regret ≤ Δ√(ln m/n) on every path under expected feedback; Δ is the widest range of a round's utilities; Δ/n more on data with no range; with a fixed rate η, ln m/(ηn) + ηΔ²/8",
		Options:   config.OptionList{rateOption},
		build: func(a *entryArgs) (Learner, error) {
			return strategies.Hedge{Feedback: getFeedback(a), Rate: rateOption.GetValue(a), RangeUnknown: isRangeUnknown(a)}, nil
		},
	}, {
		Name:      "internal-regret-matching",
		Summary:   "plays the mix that balances the regrets of swapping one action for another",
		Needs:     "a scalar game or a utility",
		Guarantee: "internal regret ≤ G/√n, and so regret ≤ G√((m − 1)/n), on every path under expected feedback",
		build: func(a *entryArgs) (Learner, error) {
			return strategies.InternalRegretMatching{Feedback: getFeedback(a)}, nil
		},
	}, {
		Name:    "fictitious-play",
		Summary: "plays the action that has earned most so far",
		Needs:   "a scalar game or a utility",
		Options: config.OptionList{initialOption},
		build: func(a *entryArgs) (Learner, error) {
			return strategies.FictitiousPlay{Feedback: getFeedback(a), Initial: initialOption.GetValue(a), RangeUnknown: isRangeUnknown(a)}, nil
		},
	}}
}

var (
	potentialOption  = config.Option[string]{Name: "kind", Type: config.NewEnumType("polynomial", "exponential"), Default: "polynomial", Doc: "the potential"}
	powerOption      = config.Option[float64]{Name: "power", Type: config.NewMinimumType(2), DefaultDoc: "2", Doc: "the polynomial's power"}
	gridLevelsOption = config.Option[int]{Name: "levels", Type: config.NewIntegerType(2, MaxRounds), DefaultDoc: "the most, up to 11, that give at most 500 forecasts", Doc: "the values that a forecast's weight can take, k + 1"}
)

func NewStrategyRegistry() Registry[engine.Contestant] {
	entries := []Entry[engine.Contestant]{{
		Name:      "blackwell",
		Summary:   "projects the average on the target, and plays the mix that forces the reward towards it",
		Needs:     "a target with a projection, or a response; it then projects on the hull of the responses met so far",
		Guarantee: "distance ≤ ρ/√n on every path, under expected feedback, if the target is convex and approachable, or is a B-set",
		Options:   steeringMixOptions,
		build: func(a *entryArgs) (engine.Contestant, error) {
			return strategies.Blackwell{
				Feedback: getFeedback(a), Initial: initialOption.GetValue(a), IdleMix: idleMixOption.GetValue(a),
				RangeUnknown: isRangeUnknown(a),
			}, nil
		},
	}, {
		Name:      "response-based",
		Summary:   "steers the average towards an average of responses, with no projection",
		Needs:     "a convex target with a response",
		Guarantee: "distance ≤ steering ≤ ρ/√n on every path, under expected feedback, if the target is approachable; its four variants keep this",
		Options:   slices.Concat(steeringMixOptions, variantOptions),
		build: func(a *entryArgs) (engine.Contestant, error) {
			return strategies.ResponseBased{
				Feedback: getFeedback(a), Initial: initialOption.GetValue(a), IdleMix: idleMixOption.GetValue(a),
				Idle: idleOption.GetValue(a), Unbounded: unboundedOption.GetValue(a),
				Lazy: float64(lazyOption.GetValue(a)), Opportunistic: opportunisticOption.GetValue(a),
				RangeUnknown: isRangeUnknown(a),
			}, nil
		},
	}, {
		Name:      "potential",
		Summary:   "weighs the target's faces by a potential of their excesses, and plays the mix that holds their weighted sum",
		Needs:     "a target given by faces: point, halfspace, box, polytope, internal-regret, or no-regret in regrets form",
		Guarantee: "every face's average excess falls as 1/√n, under expected feedback, if the target is approachable; that bounds the distance where the faces form a box",
		Options:   config.OptionList{potentialOption, powerOption, rateOption},
		build:     buildPotential,
	}, {
		Name:      "online-gradient",
		Summary:   "steers in the direction that online gradient ascent chooses",
		Needs:     "a convex target with a projection",
		Guarantee: "distance ≤ 2√2 ρ/√n on every path, under expected feedback, if the target is approachable",
		build: func(a *entryArgs) (engine.Contestant, error) {
			return strategies.OnlineGradient{Feedback: getFeedback(a), RangeUnknown: isRangeUnknown(a)}, nil
		},
	}, {
		Name:      "calibrated",
		Summary:   "responds to calibrated forecasts of the opponent's mix, from a grid",
		Needs:     "a convex target, and a grid of at most 20,000 forecasts",
		Guarantee: "distance ≤ ρ|B|/(4k) + ρ√(|B|N/n) on every path, under expected feedback, for N forecasts in steps of 1/k",
		Options:   config.OptionList{gridLevelsOption},
		build: func(a *entryArgs) (engine.Contestant, error) {
			return strategies.Calibrated{Feedback: getFeedback(a), Levels: gridLevelsOption.GetValue(a)}, nil
		},
	}, {
		Name:    "fixed",
		Summary: "plays the same mix each round",
		Options: fixedOptions,
		build: func(a *entryArgs) (engine.Contestant, error) {
			return strategies.Fixed{Feedback: getFeedback(a), Mix: getFixedMix(a)}, nil
		},
	}}
	for _, e := range listLearnerEntries() {
		entries = append(entries, convertEntry(e, func(l Learner) engine.Contestant { return l }))
	}
	entries = append(entries, convertEntry(newExternalEntry(false), func(p external.Player) engine.Contestant { return p }))
	return Registry[engine.Contestant]{"strategy", DefaultStrategy, entries}.withOptions(feedbackOption, labelOption)
}

func getFeedback(a *entryArgs) strategies.Feedback {
	if feedbackOption.GetValue(a) == "actual" {
		return strategies.Actual
	}
	return strategies.Expected
}

func buildPotential(a *entryArgs) (engine.Contestant, error) {
	s := strategies.Potential{
		Feedback: getFeedback(a), Exponential: potentialOption.GetValue(a) == "exponential",
		Power: powerOption.GetValue(a), Rate: rateOption.GetValue(a), RangeUnknown: isRangeUnknown(a),
	}
	switch {
	case s.Exponential && s.Power != 0:
		return nil, powerOption.GetNode(a).Errorf("only the polynomial potential has a power")
	case !s.Exponential && s.Rate != 0:
		return nil, rateOption.GetNode(a).Errorf("only the exponential potential has a rate; add kind: exponential")
	}
	return s, nil
}

func decodeRate(n config.Node) (float64, error) {
	rate, err := n.DecodeNumber()
	if err == nil && rate <= 0 {
		err = n.NewExpectedError("a rate above 0")
	}
	return rate, err
}

// lazyFraction is the fraction of the bound up to which solves are skipped; 0 disables that.
type lazyFraction float64

func (l lazyFraction) GetEncodedForm() any {
	if l == 0 {
		return false
	}
	return float64(l)
}

func decodeLazyFraction(n config.Node) (lazyFraction, error) {
	if isEnabled, err := n.DecodeBool(); err == nil && !isEnabled {
		return 0, nil
	}
	fraction, err := n.DecodeNumber()
	if err != nil || fraction <= 0 || fraction > 1 {
		return 0, n.NewExpectedError("a share of the bound above 0 and at most 1, such as 0.9, or false")
	}
	return lazyFraction(fraction), nil
}

func getFixedMix(a *entryArgs) []float64 {
	if action := actionOption.GetValue(a); action.isSingle {
		return action.newUnitVector(action.selected[0])
	}
	if point := pointOption.GetValue(a); point != nil {
		return point
	}
	return mixOption.GetValue(a)
}
