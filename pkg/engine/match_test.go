package engine_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

func getLastCheckpoint(run *engine.Run) engine.Checkpoint {
	return run.Checkpoints[len(run.Checkpoints)-1]
}

func newRandomMatch(agent engine.Contestant, rounds int) engine.Match {
	return engine.Match{
		Problem: fixture.DrawPayoffs(fixture.NewRand(1), 4, 5, 1).PoseProblem(target.NoRegret{Graph: true}),
		Agent:   agent, Opponent: opponents.Fixed{}, Rounds: rounds, Seed: 7,
	}
}

func TestFiguresOfAGameWorkedByHand(t *testing.T) {
	losses := fixture.NewScalarPayoffs([][]float64{{100, 104}, {102, 101}}).NewGame().ConvertToLosses()
	run := fixture.Must(engine.Play(t.Context(), engine.Match{
		Problem: fixture.Must(target.Pose(losses, target.NoRegret{})),
		Agent:   strategies.Fixed{Mix: []float64{0.5, 0.5}}, Opponent: opponents.Sequence{Actions: []int{0, 1, 1, 1}}, Rounds: 4,
	}))
	c := getLastCheckpoint(run)
	// The mix loses 101 once and 102.5 three times; the rows would lose 103 and 101.25.
	actual := []float64{*c.Outcome, c.Average[0], *c.Hindsight, *c.Regret, *c.Distance, c.OpponentFrequency[1], *run.SecurityLevel}
	expected := []float64{102.125, 102.125, 101.25, 0.875, 0.875, 0.75, 101.6}
	if !floats.EqualApprox(actual, expected, 1e-14) || c.Bound != nil || c.Steering != nil || run.Solves != nil {
		t.Errorf("actual %v, expected %v", actual, expected)
	}
}

func TestActualFiguresFollowTheDraws(t *testing.T) {
	r := fixture.DrawPayoffs(fixture.NewRand(2), 3, 3, 2).ScaleAndShift(1, 1000)
	m := engine.Match{Problem: r.PoseProblem(target.Point{At: []float64{1000, 1000}}), Agent: strategies.Fixed{}, Opponent: opponents.Fixed{}, Rounds: 5000}
	mean := make([]float64, 2)
	m.Trace = func(s *engine.Step) error {
		if cell := r[s.Action-1][s.OpponentAction-1]; !floats.Equal(s.Reward, cell) {
			t.Fatalf("round %d: reward %v, expected %v", s.Round, s.Reward, cell)
		}
		floats.AddScaled(mean, 1.0/5000, s.Reward)
		return nil
	}
	c := getLastCheckpoint(fixture.Must(engine.Play(t.Context(), m)))
	if !floats.EqualApprox(c.ActualAverage, mean, 1e-12) || math.Abs(*c.ActualDistance-math.Hypot(mean[0]-1000, mean[1]-1000)) > 1e-9 {
		t.Errorf("actual average %v at distance %g, expected %v", c.ActualAverage, *c.ActualDistance, mean)
	}
}

func TestSeeds(t *testing.T) {
	m := newRandomMatch(strategies.ResponseBased{}, 500)
	base := getLastCheckpoint(fixture.Must(engine.Play(t.Context(), m)))
	m.Checkpoints = engine.ListStepCheckpoints(7, m.Rounds)
	if again := getLastCheckpoint(fixture.Must(engine.Play(t.Context(), m))); !reflect.DeepEqual(base, again) {
		t.Error("other checkpoints changed the last one")
	}
	m.Agent = strategies.RegretMatching{}
	if other := getLastCheckpoint(fixture.Must(engine.Play(t.Context(), m))); !slices.Equal(base.OpponentFrequency, other.OpponentFrequency) {
		t.Error("another agent met other draws")
	}
	m.Replication = 2
	if other := getLastCheckpoint(fixture.Must(engine.Play(t.Context(), m))); slices.Equal(base.OpponentFrequency, other.OpponentFrequency) {
		t.Error("another replication met the same draws")
	}
}

func TestCheckpoints(t *testing.T) {
	for _, c := range []struct{ asked, expected []int }{
		{nil, []int{1, 10, 100, 250}},
		{[]int{300, 5, 5, 2}, []int{2, 5, 250}},
		{engine.ListStepCheckpoints(100, 250), []int{100, 200, 250}},
		{engine.ListStepCheckpoints(1000, 250), []int{250}},
		{engine.ListLogSpacedCheckpoints(2, 250), []int{1, 3, 10, 32, 100, 250}},
		{engine.ListLogSpacedCheckpoints(1e9, 5), []int{1, 2, 3, 4, 5, 250}},
	} {
		m := newRandomMatch(strategies.Fixed{}, 250)
		m.Checkpoints = c.asked
		var actual []int
		for _, checkpoint := range fixture.Must(engine.Play(t.Context(), m)).Checkpoints {
			actual = append(actual, checkpoint.Round)
		}
		if !slices.Equal(actual, c.expected) {
			t.Errorf("actual %v, expected %v", actual, c.expected)
		}
	}
}

func TestCancellingKeepsTheRoundsSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m, played := newRandomMatch(strategies.RegretMatching{}, math.MaxInt), 0
	m.Trace = func(s *engine.Step) error {
		if played = s.Round; played == 25 {
			cancel()
		}
		return nil
	}
	run, err := engine.Play(ctx, m)
	if !errors.Is(err, context.Canceled) || getLastCheckpoint(run).Round != played {
		t.Errorf("ended with %v at round %d of %d played", err, getLastCheckpoint(run).Round, played)
	}
}

// constantPlayer plays whatever it is given.
type constantPlayer []float64

func (c constantPlayer) Start(*target.Problem, game.Seat) (game.Player, error) { return c, nil }
func (c constantPlayer) Play(*game.Round) (game.Move, error)                   { return game.Mixed(c), nil }
func (constantPlayer) Observe(*game.Round)                                     {}

func TestAPlayerThatGivesNoMixEndsTheRun(t *testing.T) {
	for expected, weights := range map[string]constantPlayer{"needs 4 weights": {1}, "sum to 1, not 2": {1, 1, 0, 0}, "is NaN": {math.NaN(), 0, 0, 1}} {
		if _, err := engine.Play(t.Context(), newRandomMatch(weights, 10)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("actual %v, expected %q", err, expected)
		}
	}
}
