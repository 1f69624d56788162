package envelope_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/envelope"
	"github.com/approachsim/approachsim/internal/fixture"
)

type benchmark interface {
	ComputeEnvelope(q []float64) (envelope.Value, error)
	ComputeSecurityLevel() (*float64, error)
}

// testInstance is a goal on a game, with its outcome in hindsight from the definition.
type testInstance struct {
	benchmark
	// computeWeightedOutcome returns the best outcome as a total and its weight.
	computeWeightedOutcome func(q []float64) (total, weight float64)
	// computeGuarantee is a fixed mix's worst outcome, or NaN if it may violate the constraint.
	computeGuarantee func(p []float64) float64
	sign             float64 // 1 if more is better
}

func (instance testInstance) computeHindsight(q []float64) float64 {
	total, weight := instance.computeWeightedOutcome(q)
	return total / weight
}

// computeRows returns coordinates from first on of each action's reward against q.
func computeRows(r fixture.Payoffs, q []float64, first int) []float64 {
	var out []float64
	for k := first; k < len(r[0][0]); k++ {
		for a := range r {
			total := 0.0
			for b, weight := range q {
				total += weight * r[a][b][k]
			}
			out = append(out, total)
		}
	}
	return out
}

// computeWorstScore is the least score of p's rewards against pure actions.
func computeWorstScore(r fixture.Payoffs, p []float64, score func(v []float64) float64) float64 {
	least := math.Inf(1)
	for b := range r[0] {
		least = min(least, score(r.ComputeReward(p, fixture.NewUnitVector(len(r[0]), b))))
	}
	return least
}

func newRatioInstance(r fixture.Payoffs) testInstance {
	return testInstance{envelope.NewRatio(r.NewGame()), func(q []float64) (total, weight float64) {
		v := computeRows(r, q, 0)
		for a := range r {
			if a == 0 || v[a]/v[len(r)+a] > total/weight {
				total, weight = v[a], v[len(r)+a]
			}
		}
		return total, weight
	}, func(p []float64) float64 {
		return computeWorstScore(r, p, func(v []float64) float64 { return v[0] / v[1] })
	}, 1}
}

func newCostInstance(r fixture.Payoffs, norm, coordinate float64) testInstance {
	g := r.NewGame()
	center, fromOrigin := slices.Repeat([]float64{coordinate}, g.Dim), make([]float64, g.Dim)
	for k, origin := range g.Origin() {
		fromOrigin[k] = coordinate - origin
	}
	minimizer := convex.NewNormMinimizer(norm, center)
	return testInstance{envelope.NewCost(g, norm, fromOrigin), func(q []float64) (float64, float64) {
		return fixture.Must(minimizer.Minimize(make([]float64, len(r)), computeRows(r, q, 0))), 1
	}, func(p []float64) float64 {
		return -computeWorstScore(r, p, func(v []float64) float64 {
			for k := range v {
				v[k] -= coordinate
			}
			return -convex.Norm(norm, v)
		})
	}, -1}
}

func newConstrainedInstance(r fixture.Payoffs, set convex.Set) testInstance {
	g := r.NewGame()
	maximizer := convex.NewMaximizer(set, slices.Repeat([]float64{1}, set.Dim()))
	return testInstance{envelope.NewConstrained(g, set.Transform(g.Origin()[1:], nil)), func(q []float64) (float64, float64) {
		p, v := make([]float64, len(r)), computeRows(r, q, 0)
		if !fixture.Must(maximizer.Maximize(p, v[:len(r)], v[len(r):])) {
			return math.NaN(), 1
		}
		return r.ComputeReward(p, q)[0], 1
	}, func(p []float64) float64 {
		return computeWorstScore(r, p, func(v []float64) float64 {
			if set.Project(v[1:], v[1:]) > 0 {
				return math.NaN()
			}
			return v[0]
		})
	}, 1}
}

func newUpperBox(limits ...float64) convex.Set {
	return fixture.Must(convex.NewBox(slices.Repeat([]float64{math.Inf(-1)}, len(limits)), limits))
}

func drawPositiveCosts(rng *rand.Rand, m, n int) fixture.Payoffs {
	return fixture.BuildPayoffs(m, n, 2, func(_, _, k int) float64 { return rng.Float64() - 0.3 + 0.5*float64(k) })
}

// drawWithSafeAction returns a game whose first action has reward and costs in [−0.1, 0.1].
func drawWithSafeAction(rng *rand.Rand, m, n, costs int) fixture.Payoffs {
	return fixture.BuildPayoffs(m, n, 1+costs, func(a, _, k int) float64 {
		switch x := rng.Float64(); {
		case a == 0:
			return 0.2*x - 0.1
		case k == 0:
			return x
		default:
			return 1.6*x - 0.6
		}
	})
}

type instanceFactory func(rng *rand.Rand, m, n int) testInstance

// listGoalKinds has every goal, norm and kind of constraint.
func listGoalKinds() []fixture.Named[instanceFactory] {
	all := []fixture.Named[instanceFactory]{{Name: "ratio", Value: func(rng *rand.Rand, m, n int) testInstance { return newRatioInstance(drawPositiveCosts(rng, m, n)) }}}
	for _, norm := range []float64{1, 2, math.Inf(1)} {
		for d := 1; d <= 3; d++ {
			all = append(all, fixture.Named[instanceFactory]{Name: fmt.Sprintf("norm %v in %d", norm, d), Value: func(rng *rand.Rand, m, n int) testInstance {
				return newCostInstance(fixture.DrawPayoffs(rng, m, n, d), norm, 0.3)
			}})
		}
	}
	for _, set := range []fixture.Named[convex.Set]{
		{Name: "one limit", Value: newUpperBox(0.15)},
		{Name: "two limits", Value: newUpperBox(0.15, 0.2)},
		{Name: "interval", Value: fixture.Must(convex.NewBall([]float64{0}, 0.15))},
		{Name: "box", Value: fixture.Must(convex.NewBox([]float64{-0.15, -0.2}, []float64{0.2, 0.15}))},
		{Name: "half-space", Value: fixture.Must(convex.NewHalfspace([]float64{1, 2}, 0.35))},
		{Name: "polytope", Value: fixture.Must(convex.NewPolytope([][]float64{{1, 1}, {1, -1}, {1, 0}}, []float64{0.25, 0.3, 0.2}))},
		{Name: "ball", Value: fixture.Must(convex.NewBall([]float64{0, 0.02}, 0.2))},
		{Name: "hull", Value: fixture.Must(convex.NewHull([][]float64{{-0.4, -0.15}, {0.4, -0.15}, {0, 0.4}}))},
	} {
		all = append(all, fixture.Named[instanceFactory]{Name: set.Name, Value: func(rng *rand.Rand, m, n int) testInstance {
			return newConstrainedInstance(drawWithSafeAction(rng, m, n, set.Value.Dim()), set.Value.Clone())
		}})
	}
	return all
}

func assertExact(t *testing.T, b benchmark, q []float64, expected float64) {
	t.Helper()
	if actual, err := b.ComputeEnvelope(q); err != nil || !actual.Exact || !(math.Abs(actual.Estimate-expected) <= 2e-6) {
		t.Errorf("ComputeEnvelope(%v) = %+v, %v; expected exactly %v", q, actual, err, expected)
	}
}
