package catalog

import (
	"slices"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/pkg/external"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
)

var (
	sequenceActionsOption = config.Option[selection]{Name: "actions", Type: actionsType, Group: "source", Doc: "names or positions"}
	sequencePointsOption  = config.Option[[][]float64]{Name: "points", Type: pointsType, Group: "source", Doc: "for an opponent with a box, its points"}
	sequenceFileOption    = config.Option[string]{Name: "file", Type: pathType, Group: "source", Doc: "a text or CSV file of them"}
	growthOption          = config.Option[float64]{Name: "growth", Type: config.NewMinimumType(1), Default: "1", Doc: "multiplies the lengths at each switch"}
	markovPointsOption    = config.Option[[][]float64]{Name: "points", Type: pointsType, Doc: "for an opponent with a box, the points that serve as its actions"}
	markovGivenOption     = config.Option[string]{Name: "given", Type: config.NewEnumType("own", "agent"), Default: "own", Doc: "whose last action picks the row"}
	transitionOption      = config.Option[[][]float64]{Name: "transition", Type: newScopedType("list of mixes", weightsListSchema, readTransition), Required: true, Doc: "a mix for each such action"}
)

var effortOption = config.Option[float64]{
	Name: "effort", Default: "1", Doc: "multiplies the search's budget of operations",
	Type: config.NewType("0 < number ≤ 1000", config.NewPositiveSchema(new(float64(opponents.MaxEffort))), decodeEffort),
}

func decodeEffort(n config.Node) (float64, error) {
	effort, err := n.DecodeNumber()
	if err == nil && (effort <= 0 || effort > opponents.MaxEffort) {
		err = n.NewExpectedError("a number above 0 and at most 1000")
	}
	return effort, err
}

func NewOpponentRegistry() Registry[opponents.Opponent] {
	// A phase is itself an opponent, so a package variable would be an initialization cycle.
	phaseSchema := config.NewObjectSchema(map[string]*config.Schema{"rounds": config.NewIntegerSchema(1), "opponent": config.NewRefSchema("opponent")})
	phaseSchema.Required = []string{"rounds", "opponent"}
	phasesOption := config.Option[schedule]{Name: "phases", Type: newScopedType("list of {rounds, opponent}", config.NewListSchema(phaseSchema), readPhases), Required: true, Doc: "who plays, and for how long"}
	entries := []Entry[opponents.Opponent]{{
		Name:    "worst-case",
		Summary: "searches for the sequence of actions that is worst for the agent, and plays it; the default for a game without data",
		Options: config.OptionList{effortOption},
		build: func(a *entryArgs) (opponents.Opponent, error) {
			return opponents.WorstCase{Effort: effortOption.GetValue(a)}, nil
		},
	}, {
		Name:    "adversary",
		Summary: "sees the agent's mix, and plays the action that makes the next distance largest",
		build:   func(*entryArgs) (opponents.Opponent, error) { return opponents.Adversary{}, nil },
	}, {
		Name:    "best-response",
		Summary: "sees the agent's mix, and minimises its utility",
		Needs:   "a scalar game or a utility",
		build:   func(*entryArgs) (opponents.Opponent, error) { return opponents.BestResponse{}, nil },
	}, {
		Name:    "fixed",
		Summary: "plays the same mix each round",
		Options: fixedOptions,
		build:   buildFixed,
	}, {
		Name:    "replay",
		Summary: "plays the rows of the game's data, in order; the default for such a game",
		Needs:   "a game with data",
		build: func(a *entryArgs) (opponents.Opponent, error) {
			if a.Setup.Data == nil {
				return nil, a.Node.Errorf("replay does not apply: the game has no \"data\"")
			}
			*a.ReplaysData = true
			return a.Setup.Data.opponent, nil
		},
	}, {
		Name:    "sequence",
		Summary: "plays a list of actions, over and over",
		Needs:   "actions, points or file",
		Options: config.OptionList{sequenceActionsOption, sequencePointsOption, sequenceFileOption},
		build:   buildSequence,
	}, {
		Name:    "phases",
		Summary: "plays several opponents in turn, over and over",
		Options: config.OptionList{phasesOption, growthOption},
		build: func(a *entryArgs) (opponents.Opponent, error) {
			return opponents.Phases{Phases: phasesOption.GetValue(a).phases, Growth: growthOption.GetValue(a)}, nil
		},
	}, {
		Name:    "markov",
		Summary: "draws from the row of the last action",
		Options: config.OptionList{markovPointsOption, markovGivenOption, transitionOption},
		build: func(a *entryArgs) (opponents.Opponent, error) {
			chain := opponents.Markov{Transition: transitionOption.GetValue(a), GivenAgent: markovGivenOption.GetValue(a) == "agent"}
			if a.Actions.IsBox() {
				chain.Points = slices.Concat(markovPointsOption.GetValue(a)...)
			} else {
				a.DeleteOptions(markovPointsOption.Name)
			}
			return chain, nil
		},
	}}
	for _, e := range listLearnerEntries() {
		e.Summary += ", for the negative of the agent's utility"
		e.Guarantee = ""
		e.Options = slices.Concat(e.Options, config.OptionList{feedbackOption})
		entries = append(entries, convertEntry(e, func(l Learner) opponents.Opponent { return opponents.Learning{Learner: l} }))
	}
	entries = append(entries, convertEntry(newExternalEntry(true), func(p external.Player) opponents.Opponent { return p }))
	return Registry[opponents.Opponent]{"opponent", "worst-case", entries}.withOptions(labelOption)
}

func buildFixed(a *entryArgs) (opponents.Opponent, error) {
	// On a box, uniform is a new draw in each round, which no single point represents.
	if mix := mixOption.GetNode(a); a.Actions.IsBox() && !pointOption.IsGiven(a) && (!mix.IsGiven() || mix.Text == uniformKeyword) {
		a.SetEncodedValue("mix", uniformKeyword)
		return opponents.Fixed{}, nil
	}
	return opponents.Fixed{Mix: getFixedMix(a)}, nil
}

func buildPointSequence(a *entryArgs) (opponents.Opponent, error) {
	if file := sequenceFileOption.GetNode(a); file.IsGiven() {
		points, err := readTableFile(a.Files, file, a.Actions.readPointsFile)
		if err != nil {
			return nil, err
		}
		a.ReplaceOption("file", config.Member{Key: "points", Value: points})
	}
	points := slices.Concat(sequencePointsOption.GetValue(a), sequenceActionsOption.GetValue(a).points)
	if len(points) == 0 {
		return nil, a.Node.Errorf("sequence needs \"points\" or a \"file\"")
	}
	return opponents.Replay{Points: slices.Concat(points...)}, nil
}

func buildSequence(a *entryArgs) (opponents.Opponent, error) {
	if a.Actions.IsBox() {
		return buildPointSequence(a)
	}
	if file := sequenceFileOption.GetNode(a); file.IsGiven() {
		actionIndexes, err := readTableFile(a.Files, file, a.Actions.readSequence)
		if err != nil {
			return nil, err
		}
		a.ReplaceOption("file", config.Member{Key: "actions", Value: selection{Axis: a.Actions, selected: actionIndexes}})
	}
	actions := sequenceActionsOption.GetValue(a).selected
	if actions == nil {
		return nil, a.Node.Errorf("sequence needs \"actions\" or a \"file\"")
	}
	return opponents.Sequence{Actions: actions}, nil
}

// schedule is a list of phases, and their filled form.
type schedule struct {
	phases []opponents.Phase
	filled []any
}

func (s schedule) GetEncodedForm() any { return s.filled }

func readPhases(a *entryArgs, n config.Node) (s schedule, err error) {
	registry := NewOpponentRegistry()
	s.phases, err = config.DecodeList(n, "phases, each {rounds, opponent}", func(item config.Node) (phase opponents.Phase, err error) {
		if err := item.CheckKeys("rounds", "opponent"); err != nil {
			return phase, err
		}
		if !item.GetChild("rounds").IsGiven() || !item.GetChild("opponent").IsGiven() {
			return phase, item.Errorf("a phase needs \"rounds\" and an \"opponent\"")
		}
		if phase.Rounds, err = item.GetChild("rounds").DecodePositiveInt(MaxRounds); err != nil {
			return phase, err
		}
		p, err := registry.BuildInstance(a.Scope, item.GetChild("opponent"))
		phase.Opponent = p.Value
		s.filled = append(s.filled, config.Object{{Key: "rounds", Value: phase.Rounds}, {Key: "opponent", Value: p}})
		return phase, err
	})
	return s, err
}

func readTransition(a *entryArgs, n config.Node) ([][]float64, error) {
	columnAxis := a.Actions
	if columnAxis.IsBox() {
		points := markovPointsOption.GetValue(a)
		if points == nil {
			return nil, a.Node.Errorf("on a box, markov needs \"points\" to move between")
		}
		columnAxis = NewAxis(game.Space{Size: len(points)}, "point")
	}
	rowAxis := columnAxis
	if markovGivenOption.GetValue(a) == "agent" {
		if rowAxis = NewAgentAxis(a.Game); rowAxis.IsBox() {
			return nil, markovGivenOption.GetNode(a).Errorf("an agent with a box has no last action to follow")
		}
	}
	if err := n.CheckLength(rowAxis.Size, "row", rowAxis.noun); err != nil {
		return nil, err
	}
	if err := checkCells(n, rowAxis.Size, columnAxis.Size, 1); err != nil {
		return nil, err
	}
	return config.DecodeList(n, "mixes", columnAxis.decodeMix)
}
