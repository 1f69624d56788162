package envelope_test

import (
	"math"
	"testing"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/fixture"
)

// transformPayoffs returns (r + shift)·scale, with a scale for each coordinate.
func transformPayoffs(r fixture.Payoffs, shift float64, scales []float64) fixture.Payoffs {
	return fixture.BuildPayoffs(len(r), len(r[0]), len(scales), func(a, b, k int) float64 { return (r[a][b][k] + shift) * scales[k] })
}

// assertEquivariant checks that other's values are (base's + shift)·scale.
func assertEquivariant(t *testing.T, base, other benchmark, q []float64, shift, scale float64) {
	t.Helper()
	expected, actual := fixture.Must(base.ComputeEnvelope(q)), fixture.Must(other.ComputeEnvelope(q))
	if !actual.Exact || !(math.Abs(actual.Estimate/scale-shift-expected.Estimate) <= 4e-6) {
		t.Errorf("shift %v, scale %v: %+v; expected %+v in those units", shift, scale, actual, expected)
	}
	if expected, actual := *fixture.Must(base.ComputeSecurityLevel()), *fixture.Must(other.ComputeSecurityLevel()); !(math.Abs(actual/scale-shift-expected) <= 1e-6) {
		t.Errorf("shift %v, scale %v: security %v; expected %v in those units", shift, scale, actual, expected)
	}
}

func TestBenchmarksAreUnitInvariant(t *testing.T) {
	rng := fixture.NewRand(9)
	sets := []convex.Set{
		newUpperBox(0.15, 0.2),
		fixture.Must(convex.NewPolytope([][]float64{{1, 1}, {1, -1}}, []float64{0.25, 0.3})),
		fixture.Must(convex.NewHull([][]float64{{-0.4, -0.15}, {0.4, -0.15}, {0, 0.4}})),
		fixture.Must(convex.NewHull([][]float64{{-0.3, 0}, {0.3, 0}, {0, 0.3}, {0, -0.3}})),
	}
	ball := fixture.Must(convex.NewBall([]float64{0, 0.02}, 0.2))
	for _, scales := range [][]float64{{1, 1, 1}, {1e-9, 1e9, 1e-9}, {1e9, 1e-9, 1}, {1e-9, 1e-9, 1e-9}, {1e9, 1e9, 1e9}} {
		q, r := fixture.DrawMix(rng, 3), drawPositiveCosts(rng, 3, 3)
		assertEquivariant(t, newRatioInstance(r), newRatioInstance(transformPayoffs(r, 0, scales[:2])), q, 0, scales[0]/scales[1])
		for _, shift := range []float64{0, 1e6} {
			r = drawWithSafeAction(rng, 3, 3, 2)
			newTransformedInstance := func(set convex.Set, scales []float64) testInstance {
				return newConstrainedInstance(transformPayoffs(r, shift, scales), set.Transform([]float64{-shift, -shift}, scales[1:]))
			}
			for _, set := range sets {
				assertEquivariant(t, newConstrainedInstance(r, set), newTransformedInstance(set, scales), q, shift, scales[0])
			}
			assertEquivariant(t, newConstrainedInstance(r, ball), newTransformedInstance(ball, []float64{scales[0], scales[1], scales[1]}), q, shift, scales[0])
			for _, norm := range []float64{1, 2, math.Inf(1)} {
				r, s := fixture.DrawPayoffs(rng, 3, 3, 2), scales[0]
				assertEquivariant(t, newCostInstance(r, norm, 0.3), newCostInstance(transformPayoffs(r, shift, []float64{s, s}), norm, (0.3+shift)*s), q, 0, s)
			}
		}
	}
}
