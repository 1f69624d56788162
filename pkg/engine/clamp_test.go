package engine

import (
	"math"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/target"
)

func TestClampRemovesOnlyRoundingError(t *testing.T) {
	for _, c := range []struct {
		name                              string
		figure, rounding, span, magnitude float64
		limit                             *float64
		expected                          float64
	}{
		{"below the limit", 0.4, 1e-9, 1, 1, new(0.5), 0.4},
		{"above by rounding", 0.5 + 1e-10, 1e-9, 1, 1, new(0.5), 0.5},
		{"above by more", 0.5 + 2e-9, 1e-9, 1, 1, new(0.5), 0.5 + 2e-9},
		{"no limit", 0.5, 1e-9, 1, 1, nil, 0.5},
		{"last digit of the span", 1e-16, 1e-9, 1, 1, nil, 0},
		{"above the last digit", 1e-14, 1e-9, 1, 1, nil, 1e-14},
		{"negative", -1e-16, 1e-9, 1, 1, new(0.0), -1e-16},
		{"huge span", 1e-6, 1e6, 1e15, 1, nil, 1e-6},
		{"huge rounding", 0.500001, 1e6, 1e15, 1, new(0.5), 0.500001},
	} {
		if clampToBound(&c.figure, c.rounding, c.span, func() float64 { return c.magnitude }, c.limit); c.figure != c.expected {
			t.Errorf("%s: actual %v, expected %v", c.name, c.figure, c.expected)
		}
	}
}

// falseReporter plays its first action, and reports a bound of 0.
type falseReporter struct{ move game.Move }

func (falseReporter) Start(p *target.Problem, _ game.Seat) (game.Player, error) {
	return falseReporter{p.Game.Agent.Pure(0)}, nil
}
func (f falseReporter) Play(*game.Round) (game.Move, error) { return f.move, nil }
func (falseReporter) Observe(*game.Round)                   {}
func (falseReporter) GetReport(int) game.Report {
	return game.Report{Bound: new(0.0)}
}

func TestHugePayoffHidesNoDistance(t *testing.T) {
	box := target.Box{Max: []float64{math.Inf(1), 0.25}}
	penalized := fixture.NewScalarPayoffs([][]float64{{0.25, 0.25}, {0.5, 0.5}, {-1e15, -1e15}})
	for name, p := range map[string]*target.Problem{
		"huge coordinate": fixture.Payoffs{{{0, 0.5}, {1e15, 0.5}}, {{1e15, 0}, {0, 0}}}.PoseProblem(box),
		"avoided penalty": fixture.Payoffs{{{0, 0.5}, {1, 0.5}}, {{1e15, 1e15}, {1e15, 1e15}}}.PoseProblem(box),
		"regret":          penalized.PoseProblem(target.NoRegret{}),
		"internal regret": penalized.PoseProblem(target.InternalRegret{}),
	} {
		run := fixture.Must(Play(t.Context(), Match{Problem: p, Agent: falseReporter{}, Opponent: opponents.Fixed{}, Rounds: 100}))
		for _, c := range run.Checkpoints {
			if math.Abs(*c.Distance-0.25) > 1e-12 {
				t.Errorf("%s, round %d: distance %v, expected 0.25", name, c.Round, *c.Distance)
			}
		}
	}
}
