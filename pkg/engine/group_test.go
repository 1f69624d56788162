package engine_test

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

func newRandomMulti(seed uint64, sizes ...int) *game.Multi {
	return fixture.Must(game.NewMulti(sizes, drawPayoffs(seed, sizes)))
}

func TestTheLearnersBoundsCoverTheGaps(t *testing.T) {
	for seed := range uint64(20) {
		g := newRandomMulti(seed, []int{4, 3, 5, 2}[:2+seed%3]...)
		learners := []game.Learner{strategies.RegretMatching{}, strategies.RegretMatching{Plus: true}, strategies.Hedge{}, strategies.InternalRegretMatching{}}
		for _, learner := range learners {
			run := fixture.Must(engine.Play(t.Context(), engine.Match{Group: newSelfPlayGroup(g, learner), Rounds: 1000, Mixed: true}))
			for _, c := range run.Checkpoints {
				for k := range g.Actions {
					stakes := g.ComputeStakes(k)
					regret, reach := c.Regrets[k], stakes.Radius
					switch learner.(type) {
					case strategies.Hedge:
						reach = stakes.Spread * math.Sqrt(math.Log(float64(stakes.Actions)))
					case strategies.InternalRegretMatching:
						regret = c.InternalRegrets[k]
					}
					if bound := reach / math.Sqrt(float64(c.Round)); regret > bound {
						t.Errorf("seed %d, %T, round %d: player %d has %g, above %g", seed, learner, c.Round, k+1, regret, bound)
					}
				}
			}
		}
	}
}

func TestFictitiousPlayCyclesInShapleysGame(t *testing.T) {
	shapley := newSymmetricGame([][]float64{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}})
	group := &engine.Group{Game: shapley, Learners: []game.Learner{
		strategies.FictitiousPlay{Initial: fixture.NewUnitVector(3, 0)}, strategies.FictitiousPlay{Initial: fixture.NewUnitVector(3, 1)},
	}}
	for _, rounds := range []int{1e3, 1e4, 1e5} {
		if c := playGroup(t, group, rounds, true); c.NashGap < 0.1 {
			t.Errorf("the Nash gap after %d rounds is only %g", rounds, c.NashGap)
		}
	}
}

func TestAlternatingPredictiveSelfPlaySolvesAMatrixGame(t *testing.T) {
	g := fixture.Must(fixture.NewScalarPayoffs([][]float64{{3, 0, -3}, {0, 3, -4}, {0, 0, 1}}).NewGame().ConvertToMulti())
	group := newSelfPlayGroup(g, strategies.RegretMatching{Plus: true, Predictive: true})
	group.Alternating, group.Averaging = true, engine.Linear
	if gap := *playGroup(t, group, 1e5, true).DualityGap; gap >= 1e-7 {
		t.Errorf("the duality gap is %g", gap)
	}
}

func TestAlternationShowsTheNewestMixes(t *testing.T) {
	// Each player gets 1 if player 1 plays its second action, and 2 if player 2 does.
	g := fixture.Must(game.NewMulti([]int{2, 2}, []float64{0, 0, 2, 2, 1, 1, 3, 3}))
	for alternating, expected := range map[bool][]float64{false: {0, 1, 0, 2}, true: {0, 1, 1, 3}} {
		first, second := newPureScript(2, 1, 2), newPureScript(2, 1, 2)
		playGroup(t, &engine.Group{Game: g, Learners: []game.Learner{first, second}, Alternating: alternating}, 1, true)
		assertFigures(t, "utilities", slices.Concat(first.shown[0], second.shown[0]), expected...)
	}
}

func TestZeroSumSelfPlayIsAnAgentAgainstALearner(t *testing.T) {
	payoffs := fixture.DrawPayoffs(fixture.NewRand(3), 4, 3, 1)
	for _, feedback := range []strategies.Feedback{strategies.Expected, strategies.Actual} {
		learner := strategies.RegretMatching{Feedback: feedback}
		duel := getLastCheckpoint(fixture.Must(engine.Play(t.Context(), engine.Match{
			Problem: payoffs.PoseProblem(target.NoRegret{}), Agent: learner, Opponent: opponents.Learning{Learner: learner}, Rounds: 500, Seed: 1,
		})))
		c := playGroup(t, newSelfPlayGroup(fixture.Must(payoffs.NewGame().ConvertToMulti()), learner), 500, false)
		assertFigures(t, "average mix", c.Marginals[0], duel.AgentFrequency...)
		assertFigures(t, "regret", c.Regrets[:1], *duel.ActualRegret)
	}
}

func TestACheckpointOfAGroupSurvivesJSON(t *testing.T) {
	for _, sizes := range [][]int{{3}, {1, 1}, {2, 3}, {2, 1, 3}} {
		c := playGroup(t, newSelfPlayGroup(newRandomMulti(1, sizes...), strategies.Hedge{}), 10, false)
		var back engine.Checkpoint
		text := fixture.Must(json.MarshalIndent(c, "", " "))
		if err := json.Unmarshal(text, &back); err != nil || !reflect.DeepEqual(c, back) {
			t.Errorf("%v: %v in reading %s", sizes, err, text)
		}
	}
	if text := fixture.Must(json.Marshal(engine.NewJoint([]int{2, 1, 2}, []float64{1, 2, 3, 4}))); string(text) != "[[[1,2]],[[3,4]]]" {
		t.Errorf("actual %s", text)
	}
}

func TestGroupsThatCannotPlay(t *testing.T) {
	g, two := newRandomMulti(1, 100, 100), []game.Learner{strategies.Hedge{}, strategies.Hedge{}}
	everyRound := make([]int, 5000)
	for i := range everyRound {
		everyRound[i] = i + 1
	}
	for message, m := range map[string]engine.Match{
		"needs 2 strategies, not 1": {Group: &engine.Group{Game: g, Learners: two[:1]}},
		"need mixed play":           {Group: &engine.Group{Game: g, Learners: two, Alternating: true}},
		"player 1 cannot play":      {Group: newSelfPlayGroup(g, strategies.FictitiousPlay{Initial: []float64{1}})},
		"the limit is 3355":         {Group: &engine.Group{Game: g, Learners: two}, Checkpoints: everyRound},
	} {
		m.Rounds = len(everyRound)
		if _, err := engine.Play(t.Context(), m); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("actual %v, expected %q", err, message)
		}
	}
}

func TestARoundOfAGroupAllocatesNothing(t *testing.T) {
	group := &engine.Group{Game: newRandomMulti(1, 3, 4, 2, 3), Learners: []game.Learner{
		strategies.RegretMatching{Predictive: true}, strategies.InternalRegretMatching{}, strategies.Hedge{}, strategies.FictitiousPlay{},
	}}
	for mode := range 3 {
		group.Alternating = mode == 2
		allocations := func(rounds int) float64 {
			m := engine.Match{Group: group, Mixed: mode > 0, Rounds: rounds, Checkpoints: []int{}, Trace: func(*engine.Step) error { return nil }}
			return testing.AllocsPerRun(1, func() { fixture.Must(engine.Play(t.Context(), m)) })
		}
		if extra := allocations(5500) - allocations(500); extra > 10 {
			t.Errorf("mode %d: %g allocations in 5000 rounds", mode, extra)
		}
	}
}

// BenchmarkGroup shows that the time for each payoff does not grow with K.
func BenchmarkGroup(b *testing.B) {
	for _, shape := range [][2]int{{2, 2}, {2, 64}, {2, 256}, {6, 4}, {8, 4}, {10, 2}, {14, 2}} {
		players, actions := shape[0], shape[1]
		g := newRandomMulti(1, slices.Repeat([]int{actions}, players)...)
		for _, mode := range []string{"sampled", "mixed", "alternating"} {
			b.Run(fmt.Sprintf("%d players of %d/%s", players, actions, mode), func(b *testing.B) {
				group := newSelfPlayGroup(g, strategies.Hedge{})
				group.Alternating = mode == "alternating"
				run := fixture.Must(engine.Play(b.Context(), engine.Match{
					Group: group, Mixed: mode != "sampled", Rounds: b.N, Checkpoints: []int{}, Timing: true,
				}))
				each := 1000 * *run.MicrosecondsPerRound
				b.ReportMetric(each, "ns/op")
				b.ReportMetric(each/float64(players*g.CountJointActions()), "ns/payoff")
			})
		}
	}
}
