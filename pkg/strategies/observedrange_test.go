package strategies_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

// rangeAdversary gives the least value to the agent's heaviest expert and the greatest to its
// lightest, in a range that widens by growth in each round up to the game's own.
type rangeAdversary struct {
	growth float64
	row    []float64
	box    *game.Space
}

func (o rangeAdversary) Start(p *target.Problem, _ game.Seat) (game.Player, error) {
	o.box, o.row = &p.Game.Opponent, make([]float64, p.Game.Opponent.Size)
	return o, nil
}

func (o rangeAdversary) Play(r *game.Round) (game.Move, error) {
	fraction := min(1, math.Pow(o.growth, float64(r.Number-60)))
	clear(o.row)
	o.row[floats.MaxIdx(r.Mix)], o.row[floats.MinIdx(r.Mix)] = fraction*o.box.Low[0], fraction*o.box.High[0]
	return game.Mixed(o.row), nil
}

func (rangeAdversary) Observe(*game.Round) {}

func TestBoundsHoldWithUnknownRange(t *testing.T) {
	g := fixture.Must(game.Experts(3, -2, 5))
	for _, goal := range []target.Target{target.NoRegret{}, target.NoRegret{Graph: true}, target.NoRegret{Graph: true, RawUnits: true}, target.InternalRegret{}} {
		p := fixture.Must(target.Pose(g, goal))
		for _, growth := range []float64{1, 1.05, 2, 1000} {
			match := engine.Match{Problem: p, Opponent: rangeAdversary{growth: growth}, Rounds: 150}
			for _, match.Agent = range []engine.Contestant{
				strategies.Blackwell{RangeUnknown: true}, strategies.ResponseBased{RangeUnknown: true},
				strategies.ResponseBased{RangeUnknown: true, Opportunistic: true},
				strategies.ResponseBased{RangeUnknown: true, Idle: true, Unbounded: true, Lazy: 0.5},
			} {
				if err := checkTheoremBounds(playUnclamped(t, match)); err != nil {
					t.Errorf("%#v, growth %g, %#v: %v", goal, growth, match.Agent, err)
				}
			}
			for _, match.Agent = range []engine.Contestant{strategies.Hedge{RangeUnknown: true}, strategies.OnlineGradient{RangeUnknown: true}} {
				for _, c := range playUnclamped(t, match).Checkpoints {
					if c.Bound != nil && *c.Distance > *c.Bound || c.RegretBound != nil && *c.Regret > *c.RegretBound {
						t.Fatalf("%#v, growth %g, %T, round %d: distance %g or regret %g is over its bound", goal, growth, match.Agent, c.Round, *c.Distance, *c.Regret)
					}
				}
			}
		}
	}
}

// Once the first row spans the range, hiding it changes nothing.
func TestObservedRangeEqualsKnownRange(t *testing.T) {
	rng, points := fixture.NewRand(1), []float64{-2, 5, 1}
	for range 3 * 50 {
		points = append(points, 7*rng.Float64()-2)
	}
	for _, goal := range []target.Target{target.NoRegret{}, target.NoRegret{Graph: true}} {
		p := fixture.Must(target.Pose(fixture.Must(game.Experts(3, -2, 5)).ConvertToLosses(), goal))
		match := engine.Match{Problem: p, Agent: strategies.ResponseBased{Opportunistic: true}, Opponent: opponents.Replay{Points: points}, Rounds: 51}
		expected := getLastCheckpoint(playUnclamped(t, match))
		match.Agent = strategies.ResponseBased{Opportunistic: true, RangeUnknown: true}
		listFigures := func(c engine.Checkpoint) []float64 {
			return slices.Concat(c.Mix, c.Average, c.TargetAverage, []float64{*c.Steering, *c.Bound})
		}
		if actual := getLastCheckpoint(playUnclamped(t, match)); !floats.EqualApprox(listFigures(actual), listFigures(expected), 1e-9) {
			t.Errorf("%#v: actual %v, expected %v", goal, listFigures(actual), listFigures(expected))
		}
	}
}
