package target_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// penaltyCase is a goal with a row that optimal play avoids, for rewards in [1, 2).
type penaltyCase struct {
	name   string
	target target.Target
	// A coordinate of the row is multiplied by the penalty if its magnitude is 1.
	row         [2]float64
	isDominated bool
}

var penaltyCases = []penaltyCase{
	{"no-regret", target.NoRegret{}, [2]float64{-1, 0}, true},
	{"no-regret graph", target.NoRegret{Graph: true}, [2]float64{-1, 0}, true},
	{"constrained, both", newCostLimit(1.5), [2]float64{-1, 1}, true},
	{"constrained, reward", newCostLimit(1.5), [2]float64{-1, 0.5}, false},
	{"constrained, cost", newCostLimit(1.5), [2]float64{2, 1}, false},
	{"constrained, ball", target.Constrained{Constraint: target.Ball{Center: []float64{1}, Radius: 0.5}}, [2]float64{-1, 1.25}, false},
	{"ratio, reward", target.Ratio{}, [2]float64{-1, 0.5}, true},
	{"ratio, cost", target.Ratio{}, [2]float64{3, 1}, true},
	{"cost 1", target.GlobalCost{Norm: 1}, [2]float64{1, 3}, true},
	{"cost 2", target.GlobalCost{Norm: 2}, [2]float64{1, 1}, true},
	{"cost 1, undominated", target.GlobalCost{Norm: 1}, [2]float64{1, 0}, false},
	{"cost 2, undominated", target.GlobalCost{Norm: 2}, [2]float64{1, 0}, false},
	{"cost inf, undominated", target.GlobalCost{Norm: math.Inf(1)}, [2]float64{1, 0}, false},
}

func poseWithUtility(payoffs fixture.Payoffs, t target.Target) *target.Problem {
	g := payoffs.NewGame()
	g.Utility = []float64{1, 0}
	return fixture.Must(target.Pose(g, t))
}

// assertSameResults compares a penalised problem with its core. q may have a last
// action that the core lacks. scale converts the core's outcomes.
func assertSameResults(t *testing.T, label string, core, penalised *target.Problem, q []float64, scale float64, requireExact bool) {
	t.Helper()
	isClose := func(actual, expected float64) bool { return math.Abs(actual/scale-expected) <= 1e-7 }
	expectedLevel, level := fixture.Must(core.GetSecurityLevel()), fixture.Must(penalised.GetSecurityLevel())
	if level == nil {
		t.Errorf("%s: no security level; expected %v", label, *expectedLevel)
	} else if !isClose(*level, *expectedLevel) {
		t.Errorf("%s: security level %v; expected %v", label, *level/scale, *expectedLevel)
	}
	expected, actual := fixture.Must(core.ComputeBenchmark(q[:core.Game.Opponent.Size])), fixture.Must(penalised.ComputeBenchmark(q))
	excess := actual.Value/scale - expected.Value
	if core.GetTerms().Outcome == "cost" {
		excess = -excess
	}
	// Each exact benchmark is within 1e-6 of a range of up to 2.
	if actual.IsInfeasible || !isClose(actual.Hindsight, expected.Hindsight) || excess < -4e-6 || actual.IsExact && excess > 4e-6 || requireExact && !actual.IsExact {
		t.Errorf("%s: standard %+v; expected %+v, times %g", label, actual, expected, scale)
	}
}

// makeCoreGame returns rewards in [1, 2), with a first row that meets costAtMost(1.5).
func makeCoreGame(seed int) fixture.Payoffs {
	rng := fixture.NewRand(uint64(seed))
	return fixture.BuildPayoffs(3, 3, 2, func(a, _, k int) float64 {
		if a == 0 && k == 1 {
			return 1 + 0.3*rng.Float64()
		}
		return 1 + rng.Float64()
	})
}

func TestGoalsIgnoreAnAvoidedPenaltyRow(t *testing.T) {
	for _, c := range penaltyCases {
		for exponent := 9; exponent <= 15; exponent += 2 {
			core, q := makeCoreGame(exponent), fixture.DrawMix(fixture.NewRand(1), 3)
			cell := c.row
			for k, x := range cell {
				if math.Abs(x) == 1 {
					cell[k] *= math.Pow10(exponent)
				}
			}
			label := fmt.Sprint(c.name, cell)
			original := poseWithUtility(core, c.target)
			penalised := poseWithUtility(append(fixture.Payoffs{{cell[:], cell[:], cell[:]}}, core...), c.target)
			assertSameResults(t, label, original, penalised, q, 1, c.isDominated)

			average := []float64{1.25, 1.75}
			expected, actual := original.ComputeScore(average, fixture.Must(original.ComputeBenchmark(q))), penalised.ComputeScore(average, fixture.Must(penalised.ComputeBenchmark(q)))
			if actual.Outcome != expected.Outcome || expected.Violation != nil && *actual.Violation != *expected.Violation {
				t.Errorf("%s: score %+v; expected %+v", label, actual, expected)
			}
			if c.isDominated {
				assertSameResponse(t, label, original, penalised, q)
			}
		}
	}
}

func assertSameResponse(t *testing.T, label string, core, penalised *target.Problem, q []float64) {
	t.Helper()
	expected, actual := make([]float64, 4), make([]float64, 4)
	fixture.Must(core.NewOracle().Respond(expected[1:], make([]float64, core.Vector.Dim()), q))
	fixture.Must(penalised.NewOracle().Respond(actual, make([]float64, penalised.Vector.Dim()), q))
	if !slices.EqualFunc(actual, expected, func(x, y float64) bool { return math.Abs(x-y) <= 1e-9 }) {
		t.Errorf("%s: response %v; expected %v", label, actual, expected)
	}
}

func TestBestResponsesIgnoreAPenaltyRow(t *testing.T) {
	goal, cell := target.BestResponses{Maximize: []float64{1, -1}}, []float64{-1e15, 1e15}
	for seed := range 10 {
		core := makeCoreGame(seed)
		assertSameResponse(t, fmt.Sprint("seed ", seed), core.PoseProblem(goal), append(fixture.Payoffs{{cell, cell, cell}}, core...).PoseProblem(goal), []float64{0.2, 0.3, 0.5})
	}
}

// The opponent avoids a last column of huge rewards. Each coordinate has its own unit.
func TestGoalsIgnoreAnAvoidedPenaltyColumnInAnyUnits(t *testing.T) {
	rng := fixture.NewRand(3)
	for exponent := 6; exponent <= 15; exponent++ {
		core, q := makeCoreGame(exponent), append(fixture.DrawMix(rng, 3), 0)
		units := [2]float64{math.Pow10(rng.IntN(19) - 9), math.Pow10(rng.IntN(19) - 9)}
		payoffs := fixture.BuildPayoffs(3, 4, 2, func(a, b, k int) float64 {
			if b == 3 {
				return units[k] * [2]float64{math.Pow10(exponent), 1}[k]
			}
			return units[k] * core[a][b][k]
		})
		label := fmt.Sprint("penalty 1e", exponent, ", units ", units)
		assertSameResults(t, "no-regret, "+label, poseWithUtility(core, target.NoRegret{}), poseWithUtility(payoffs, target.NoRegret{}), q, units[0], true)
		assertSameResults(t, "ratio, "+label, core.PoseProblem(target.Ratio{}), payoffs.PoseProblem(target.Ratio{}), q, units[0]/units[1], true)
		assertSameResults(t, "constrained, "+label, core.PoseProblem(newCostLimit(1.5)), payoffs.PoseProblem(newCostLimit(1.5*units[1])), q, units[0], false)
	}
}

func TestHindsightAgainstABoxIgnoresAPenaltyRow(t *testing.T) {
	poseProblem := func(payoffs fixture.Payoffs) *target.Problem {
		box := game.ActionSet{Low: []float64{0, 0, 0}, High: []float64{1, 1, 1}}
		var mixes game.ActionSet
		for a := range payoffs {
			mixes.Points = append(mixes.Points, fixture.NewUnitVector(len(payoffs), a))
		}
		return fixture.Must(target.Pose(fixture.Must(game.Bilinear(mixes, box, payoffs)), newCostLimit(1.5)))
	}
	core, cell, q := makeCoreGame(1), []float64{-1e15, 1e15}, []float64{0.5, 0, 0.5}
	expected := fixture.Must(poseProblem(core).ComputeBenchmark(q))
	actual := fixture.Must(poseProblem(append(core, [][]float64{cell, cell, cell})).ComputeBenchmark(q))
	if actual.IsExact || math.Abs(actual.Hindsight-expected.Hindsight) > 1e-9 {
		t.Errorf("standard %+v; expected %+v", actual, expected)
	}
}
