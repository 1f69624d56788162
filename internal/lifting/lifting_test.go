package lifting_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/pkg/game"
)

// buildLiftings returns each lifting of a game, with its rewards from their definitions.
func buildLiftings(r fixture.Payoffs) (vectors []game.Vector, rewards []fixture.Payoffs) {
	m, n, d := len(r), len(r[0]), len(r[0][0])
	weights, scale := make([]float64, d), make([]float64, d)
	for k := range d {
		weights[k], scale[k] = 1-0.7*float64(k), 1+float64(k)
	}
	g, ones := r.NewGame(), slices.Repeat([]float64{1}, n)
	u := func(a, b int) float64 { return floats.Dot(weights, r[a][b]) }
	return []game.Vector{
		lifting.NewIdentity(g), lifting.NewGraph(g, slices.Concat(scale, ones)),
		lifting.NewUtilityGraph(g.ProjectRewards(weights), weights, slices.Concat([]float64{3}, ones)), lifting.NewRegrets(g.ProjectRewards(weights), weights),
		lifting.NewSwaps(g.ProjectRewards(weights)),
	}, []fixture.Payoffs{
		r,
		fixture.BuildPayoffs(m, n, d+n, func(a, b, k int) float64 {
			if k < d {
				return scale[k] * r[a][b][k]
			}
			return fixture.NewUnitVector(n, b)[k-d]
		}),
		fixture.BuildPayoffs(m, n, 1+n, func(a, b, k int) float64 { return append([]float64{3 * u(a, b)}, fixture.NewUnitVector(n, b)...)[k] }),
		fixture.BuildPayoffs(m, n, m, func(a, b, k int) float64 { return u(k, b) - u(a, b) }),
		fixture.BuildPayoffs(m, n, m*m, func(a, b, k int) float64 { return fixture.NewUnitVector(m, a)[k/m] * (u(k%m, b) - u(a, b)) }),
	}
}

func computeSpanByBruteForce(r fixture.Payoffs) float64 {
	points, span := slices.Concat(r...), 0.0
	for i, x := range points {
		for _, y := range points[:i] {
			span = max(span, floats.Distance(x, y, 2))
		}
	}
	return span
}

func TestLiftingsMatchTheirDefinitions(t *testing.T) {
	for seed := range uint64(60) {
		rng := fixture.NewRand(seed)
		m, n, d := 1+rng.IntN(8), 1+rng.IntN(8), 1+rng.IntN(3)
		r := fixture.DrawPayoffs(rng, m, n, d).ScaleAndShift(2, -1)
		if seed%2 == 0 {
			r = fixture.BuildPayoffs(m, n, d, func(int, int, int) float64 { return float64(rng.IntN(3)) })
		}
		vectors, rewards := buildLiftings(r)
		for i, v := range vectors {
			expected := rewards[i]
			if span, isExact := v.ComputeSpan(); !isExact || math.Abs(span-computeSpanByBruteForce(expected)) > 1e-12 {
				t.Fatalf("seed %d, lifting %d: span %g; expected %g", seed, i, span, computeSpanByBruteForce(expected))
			}
			p, q, lifted := fixture.DrawMix(rng, m), fixture.DrawMix(rng, n), make([]float64, v.Dim())
			v.Lift(lifted, p, game.Mixed(q), floats.SubTo(make([]float64, d), r.ComputeReward(p, q), r.NewGame().Origin()))
			if floats.Add(lifted, v.GetOrigin()); !floats.EqualApprox(lifted, expected.ComputeReward(p, q), 1e-12) {
				t.Fatalf("seed %d, lifting %d: reward %v; expected %v", seed, i, lifted, expected.ComputeReward(p, q))
			}
			direction := make([]float64, v.Dim())
			for k := range direction {
				direction[k] = rng.NormFloat64()
			}
			actual, reference := fixture.Must(v.NewSaddleSolver().Solve(direction)), fixture.Must(expected.NewGame().FindSaddlePoint(direction))
			if value := actual.Value + floats.Dot(direction, v.GetOrigin()); math.Abs(value-reference.Value) > 1e-9 {
				t.Fatalf("seed %d, lifting %d: value %g; expected %g", seed, i, value, reference.Value)
			}
		}
	}
}

// No point on a sphere can be pruned, so the search stops with an upper bound.
func TestInexactSpanIsWithinAFactorOfTwo(t *testing.T) {
	rng := fixture.NewRand(1)
	r := fixture.BuildPayoffs(64, 64, 12, func(int, int, int) float64 { return rng.NormFloat64() })
	for _, cell := range slices.Concat(r...) {
		floats.Scale(1/floats.Norm(cell, 2), cell)
	}
	span, isExact := lifting.NewIdentity(r.NewGame()).ComputeSpan()
	if expected := computeSpanByBruteForce(r); isExact || span < expected || span > 2*expected {
		t.Errorf("span %g, exact %t; expected a bound within a factor of 2 of %g", span, isExact, expected)
	}
}

// Each coordinate has its own unit, which the direction cancels.
func TestProjectedGamesIgnorePenaltiesAndUnits(t *testing.T) {
	rng := fixture.NewRand(5)
	for trial := range 200 {
		m, n, penalty := 1+rng.IntN(6), 1+rng.IntN(6), math.Pow10(6+trial%10)
		unpenalized, direction := fixture.DrawPayoffs(rng, m, n, 2), []float64{0.5 + rng.Float64(), 0.5 + rng.Float64()}
		units := [2]float64{math.Pow10(rng.IntN(19) - 9), math.Pow10(rng.IntN(19) - 9)}
		g := fixture.BuildPayoffs(m+1, n, 2, func(a, b, k int) float64 {
			if a == m {
				return -penalty * units[k] * (1 + rng.Float64())
			}
			return units[k] * unpenalized[a][b][k]
		}).NewGame()
		expected := fixture.Must(unpenalized.NewGame().FindSaddlePoint(direction)).Value
		scaled := []float64{direction[0] / units[0], direction[1] / units[1]}
		if actual := fixture.Must(g.FindSaddlePoint(scaled)).Value; math.Abs(actual-expected) > 1e-10 {
			t.Errorf("trial %d: value %v; expected %v", trial, actual, expected)
		}
		saddle := fixture.Must(lifting.NewIdentity(g).NewSaddleSolver().Solve(scaled))
		for b := range n {
			reward := unpenalized.ComputeReward(saddle.AgentMix[:m], fixture.NewUnitVector(n, b))
			if payoff := direction[0]*reward[0] + direction[1]*reward[1]; saddle.AgentMix[m] != 0 || payoff < expected-1e-8 {
				t.Errorf("trial %d: mix %v has payoff %v in column %d; expected at least %v", trial, saddle.AgentMix, payoff, b, expected)
			}
		}
	}
}
