package engine_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

// invalidRound is not a checkpoint, and the average move at the next one is valid.
const invalidRound = 7

// faultyPlayer plays the uniform mix of two actions, and move in invalidRound. It
// embeds a built-in strategy, which must not exempt it from validation.
type faultyPlayer struct {
	strategies.Fixed
	move game.Move
}

func (p faultyPlayer) Start(*target.Problem, game.Seat) (game.Player, error) { return p, nil }
func (faultyPlayer) Observe(*game.Round)                                     {}

func (p faultyPlayer) Play(r *game.Round) (game.Move, error) {
	if r.Number == invalidRound {
		return p.move, nil
	}
	return game.Mixed([]float64{0.5, 0.5}), nil
}

// faultyLearner is faultyPlayer as a game.Learner.
type faultyLearner struct {
	strategies.Hedge
	mix           []float64
	learnedRounds int
}

func (l faultyLearner) Begin(game.Stakes) (game.Learning, error) { return &l, nil }
func (l *faultyLearner) Learn(_, _ []float64, _ float64)         { l.learnedRounds++ }

func (l *faultyLearner) Mix() []float64 {
	if l.learnedRounds+1 == invalidRound {
		return l.mix
	}
	return []float64{0.5, 0.5}
}

func newTwoActionMatch(agent, opponent engine.Contestant) engine.Match {
	problem := fixture.NewScalarPayoffs([][]float64{{3, -1}, {-2, 1}}).PoseProblem(target.NoRegret{})
	return engine.Match{Problem: problem, Agent: agent, Opponent: opponent, Rounds: 100}
}

func newTwoPlayerMatch(first game.Learner, alternating bool) engine.Match {
	g := fixture.Must(game.NewMulti([]int{2, 2}, []float64{3, -3, -1, 1, -2, 2, 1, -1}))
	group := &engine.Group{Game: g, Learners: []game.Learner{first, strategies.RegretMatching{}}, Alternating: alternating}
	return engine.Match{Group: group, Mixed: alternating, Rounds: 100}
}

func TestInvalidMoveFailsInItsRoundAndKeepsEarlierRounds(t *testing.T) {
	for expected, move := range map[string]game.Move{
		"weight 2 of a mix is -0.5":         game.Mixed([]float64{1.5, -0.5}),
		"weight 1 of a mix is NaN":          game.Mixed([]float64{math.NaN(), 1}),
		"sum to 1, not +Inf":                game.Mixed([]float64{math.Inf(1), 0}),
		"needs 2 weights":                   game.Mixed(nil),
		"Action is 0, but Move.Mix[0] is 0": {Mix: []float64{0, 1}},
		"Action is 2, but must be":          {Action: 2, Mix: []float64{0, 1}},
		"Action is -2, but must be":         {Action: -2, Mix: []float64{0, 1}},
	} {
		player, learner, agent := faultyPlayer{move: move}, faultyLearner{mix: move.Mix}, strategies.RegretMatching{}
		phases := opponents.Phases{Phases: []opponents.Phase{{Rounds: 1, Opponent: &player}, {Rounds: 1, Opponent: opponents.Fixed{}}}}
		matches := map[string]engine.Match{
			"the agent":            newTwoActionMatch(player, opponents.Adversary{}),
			"the opponent":         newTwoActionMatch(agent, player),
			"the opponent, phases": newTwoActionMatch(agent, phases),
		}
		if move.Action == game.NoAction {
			matches["the opponent, learner"] = newTwoActionMatch(agent, opponents.Learning{Learner: learner})
			matches["player 1"] = newTwoPlayerMatch(learner, false)
			matches["player 1, alternating"] = newTwoPlayerMatch(learner, true)
		}
		for name, m := range matches {
			side, _, _ := strings.Cut(name, ",")
			run, err := engine.Play(t.Context(), m)
			if err == nil || !strings.HasPrefix(err.Error(), "round 7: "+side+": ") || !strings.Contains(err.Error(), expected) {
				t.Fatalf("%s: actual %v, expected %q in round 7", name, err, expected)
			}
			m.Rounds = invalidRound - 1
			if !reflect.DeepEqual(run, fixture.Must(engine.Play(t.Context(), m))) {
				t.Errorf("%s: the failed run differs from a run of %d rounds", name, m.Rounds)
			}
		}
	}
}

func TestInvalidResponseOfGoalNamesTheRound(t *testing.T) {
	goal := target.Goal{Respond: func(p, _ []float64) error {
		p[0], p[1] = 1.5, -0.5
		return nil
	}}
	problem := fixture.DrawPayoffs(fixture.NewRand(1), 2, 2, 2).PoseProblem(goal)
	for _, m := range []engine.Match{
		{Agent: strategies.ResponseBased{}, Opponent: opponents.Fixed{}},
		{Agent: strategies.Blackwell{}, Opponent: opponents.Fixed{}},
		{Agent: strategies.Calibrated{}, Opponent: opponents.Fixed{}},
		{Agent: strategies.Fixed{}, Opponent: opponents.Adversary{}},
	} {
		m.Problem, m.Rounds = problem, 100
		_, err := engine.Play(t.Context(), m)
		if err == nil || !strings.HasPrefix(err.Error(), "round ") || !strings.Contains(err.Error(), "is -0.5") {
			t.Errorf("%T: actual %v, expected the round and the invalid weight", m.Agent, err)
		}
	}
}

func TestInvalidPointOfBoxFailsInItsRound(t *testing.T) {
	problem := fixture.Must(target.Pose(fixture.Must(game.Experts(2, 0, 1)), target.NoRegret{}))
	for _, move := range []game.Move{game.Mixed([]float64{1.5, 0}), game.Mixed([]float64{math.NaN(), 0}), {Mix: []float64{1, 0}}} {
		m := engine.Match{Problem: problem, Agent: strategies.RegretMatching{}, Opponent: faultyPlayer{move: move}, Rounds: 100}
		if _, err := engine.Play(t.Context(), m); err == nil || !strings.HasPrefix(err.Error(), "round 7: the opponent: ") {
			t.Errorf("%v: actual %v, expected an error in round 7", move, err)
		}
	}
}
