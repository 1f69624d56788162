package opponents_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

var (
	quickSearch = opponents.WorstCase{Effort: 0.05}
	queues      = fixture.NewQueuesPayoffs().PoseProblem(target.Box{Max: []float64{0.25, 0.25}})
)

func playToEnd(t *testing.T, p *target.Problem, agent, opponent engine.Contestant, rounds int) (run *engine.Run, distance float64) {
	run = fixture.Must(engine.Play(t.Context(), engine.Match{Problem: p, Agent: agent, Opponent: opponent, Rounds: rounds}))
	return run, *run.Checkpoints[len(run.Checkpoints)-1].Distance
}

// computeHedgeWorstCase is exact, by dynamic programming: hedge's mix depends only on the counts of
// the opponent's actions, and of the paths to given counts the worst is the one that earns least.
func computeHedgeWorstCase(u [][]float64, rounds int) (worst float64) {
	m, n, spread := len(u), len(u[0]), 0.0
	for b := range n {
		for a := range m {
			for k := range m {
				spread = max(spread, u[a][b]-u[k][b])
			}
		}
	}
	type counts [4]int
	totals, weights := make([]float64, m), make([]float64, m)
	setTotals := func(c counts) {
		for a := range m {
			totals[a] = 0
			for b := range n {
				totals[a] += float64(c[b]) * u[a][b]
			}
		}
	}
	leastEarned := map[counts]float64{{}: 0}
	for round := 1; round <= rounds; round++ {
		rate, next := 2*math.Sqrt(math.Log(float64(m))/float64(round))/spread, map[counts]float64{}
		for c, earned := range leastEarned {
			setTotals(c)
			sum := 0.0
			for a, total := range totals {
				weights[a] = math.Exp(rate * (total - slices.Max(totals)))
				sum += weights[a]
			}
			for b := range n {
				successor, total := c, earned
				successor[b]++
				for a, weight := range weights {
					total += weight / sum * u[a][b]
				}
				if known, ok := next[successor]; !ok || total < known {
					next[successor] = total
				}
			}
		}
		leastEarned = next
	}
	for c, earned := range leastEarned {
		setTotals(c)
		square := 0.0
		for _, total := range totals {
			square += math.Pow(max(total-earned, 0), 2)
		}
		worst = max(worst, math.Sqrt(square)/float64(rounds))
	}
	return worst
}

func TestWorstCaseOfHedgeMatchesDynamicProgramming(t *testing.T) {
	identity, cyclic, skewed := [][]float64{{1, 0}, {0, 1}}, [][]float64{{0, -1, 1}, {1, 0, -1}, {-1, 1, 0}}, [][]float64{{0, -1, 2}, {1, 0, -1}, {-2, 1, 0}}
	for _, c := range []struct {
		utilities [][]float64
		rounds    int
		published float64
	}{{identity, 10, 0.190070}, {identity, 100, 0.072842}, {identity, 1000, 0.025007}, {cyclic, 10, 0.424963}, {cyclic, 100, 0.157963}, {skewed, 100, 0.218005}} {
		exact := computeHedgeWorstCase(c.utilities, c.rounds)
		if math.Abs(exact-c.published) > 1e-6 {
			t.Errorf("%v, %d rounds: dynamic programming gives %g; expected %g", c.utilities, c.rounds, exact, c.published)
		}
		run, found := playToEnd(t, fixture.NewScalarPayoffs(c.utilities).PoseProblem(target.NoRegret{}), strategies.Hedge{}, opponents.WorstCase{Effort: 0.3}, c.rounds)
		minRatio := map[string]float64{"exhaustive": 1 - 1e-12, "heuristic": 0.9}[*run.WorstCase]
		if ratio := found / exact; ratio < minRatio || ratio > 1+1e-12 || (*run.WorstCase == "exhaustive") != (c.rounds == 10) {
			t.Errorf("%v, %d rounds: the %s search found %g of the exact worst case", c.utilities, c.rounds, *run.WorstCase, ratio)
		}
	}
}

func TestWorstCaseAimsAtPowersOfTen(t *testing.T) {
	run, _ := playToEnd(t, fixture.NewScalarPayoffs([][]float64{{1, 0}, {0, 1}}).PoseProblem(target.NoRegret{}), strategies.Hedge{}, opponents.WorstCase{Effort: 0.3}, 10_000)
	for i, exact := range []float64{0.190070, 0.072842, 0.025007, 0.008166} {
		if c := run.Checkpoints[i+1]; *c.Distance < 0.9*exact {
			t.Errorf("round %d: distance is %g; expected at least 0.9 of %g", c.Round, *c.Distance, exact)
		}
	}
}

func TestExhaustiveSearchEqualsBestSequence(t *testing.T) {
	const rounds = 7
	for _, agent := range []engine.Contestant{strategies.ResponseBased{}, strategies.Blackwell{}, strategies.Calibrated{}, uncopyableAgent{starts: new(atomic.Int64)}} {
		expected := 0.0
		for bits := range 1 << rounds {
			actions := make([]int, rounds)
			for i := range actions {
				actions[i] = bits >> i & 1
			}
			_, distance := playToEnd(t, queues, agent, opponents.Sequence{Actions: actions}, rounds)
			expected = max(expected, distance)
		}
		if run, actual := playToEnd(t, queues, agent, opponents.WorstCase{}, rounds); math.Abs(actual-expected) > 1e-14 || *run.WorstCase != "exhaustive" {
			t.Errorf("%T: the %s search found %g; expected %g", agent, *run.WorstCase, actual, expected)
		}
	}
}

// uncopyableAgent is a user's strategy: it can be started, but not saved.
type uncopyableAgent struct {
	starts   *atomic.Int64
	isCloser bool
}

type opaquePlayer struct{ game.Player }

type closingPlayer struct{ game.Player }

func (closingPlayer) Close() error { return nil }

func (a uncopyableAgent) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	a.starts.Add(1)
	player, err := strategies.Blackwell{}.Start(p, seat)
	if a.isCloser {
		return closingPlayer{player}, err
	}
	return opaquePlayer{player}, err
}

func TestWorstCaseBeatsSimpleOpponents(t *testing.T) {
	agents := []engine.Contestant{strategies.ResponseBased{}, strategies.Blackwell{}, strategies.OnlineGradient{}, strategies.Potential{}, uncopyableAgent{starts: new(atomic.Int64)}}
	for _, agent := range agents {
		_, found := playToEnd(t, queues, agent, quickSearch, 300)
		for _, rival := range []engine.Contestant{opponents.Adversary{}, opponents.Fixed{}, opponents.Sequence{Actions: []int{0, 1}}} {
			if _, distance := playToEnd(t, queues, agent, rival, 300); found < 0.9*distance || found == 0 {
				t.Errorf("%T: found %g, and %T gives %g", agent, found, rival, distance)
			}
		}
	}
}

func TestWorstCaseIsReproducibleAndReplays(t *testing.T) {
	for _, agent := range []engine.Contestant{strategies.ResponseBased{}, strategies.ResponseBased{Feedback: strategies.Actual}} {
		m := engine.Match{Problem: queues, Agent: agent, Opponent: quickSearch, Rounds: 500, Seed: 3}
		_, expected := playAndListActions(t, m)
		original := fixture.Must(engine.Play(t.Context(), m))

		other, previousCores := m, runtime.GOMAXPROCS(1)
		other.Checkpoints = []int{7, 77}
		_, actual := playAndListActions(t, other)
		if runtime.GOMAXPROCS(previousCores); !slices.Equal(actual, expected) {
			t.Errorf("%+v: the actions depend on the cores or the checkpoints", agent)
		}
		m.Opponent = opponents.Sequence{Actions: expected}
		if replayed := fixture.Must(engine.Play(t.Context(), m)); !reflect.DeepEqual(replayed.Checkpoints, original.Checkpoints) {
			t.Errorf("%+v: sequence does not reproduce the run", agent)
		}
	}
}

func TestReplicationsShareOneSearch(t *testing.T) {
	countStarts := func(replications int) int64 {
		agent := uncopyableAgent{starts: new(atomic.Int64)}
		fixture.Must(engine.PlayAll(t.Context(), engine.Batch{Count: replications, Jobs: 3, Match: func(i int) engine.Match {
			return engine.Match{Problem: queues, Agent: agent, Opponent: quickSearch, Rounds: 60, Replication: i + 1}
		}}))
		return agent.starts.Load()
	}
	if one, ten := countStarts(1), countStarts(10); one < 10 || ten != one+9 {
		t.Errorf("the agent is started %d times for 1 replication and %d for 10; expected 9 more", one, ten)
	}
}

func TestAgentWithResourcesMeetsAdversary(t *testing.T) {
	agent := uncopyableAgent{starts: new(atomic.Int64), isCloser: true}
	actual, _ := playToEnd(t, queues, agent, opponents.WorstCase{}, 100)
	if *actual.WorstCase != "one-step" || agent.starts.Load() != 1 {
		t.Errorf("the search is %s, with %d starts; expected one-step and 1", *actual.WorstCase, agent.starts.Load())
	}
	if expected, _ := playToEnd(t, queues, agent, opponents.Adversary{}, 100); !reflect.DeepEqual(actual.Checkpoints, expected.Checkpoints) {
		t.Error("the play is not the adversary's")
	}
}

func TestSearchStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	m := engine.Match{Problem: queues, Agent: strategies.Blackwell{}, Opponent: opponents.WorstCase{Effort: opponents.MaxEffort}, Rounds: 1e9}
	if _, err := engine.Play(ctx, m); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v; expected context.Canceled", err)
	}
}

func TestInvalidWorstCaseIsRefused(t *testing.T) {
	for _, o := range []opponents.Opponent{
		opponents.WorstCase{Effort: -1}, opponents.WorstCase{Effort: math.NaN()}, opponents.Phases{Phases: []opponents.Phase{{Rounds: 5, Opponent: opponents.WorstCase{}}}},
	} {
		if _, err := o.Start(queues, game.Seat{}); err == nil {
			t.Errorf("%s is accepted", fmt.Sprint(o))
		}
	}
}
