package envelope_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/envelope"
	"github.com/approachsim/approachsim/internal/fixture"
)

// The game is from Mannor, Tsitsiklis and Yu (2009).
func TestEnvelopeIsBelowUnattainableHindsight(t *testing.T) {
	instance := newConstrainedInstance(fixture.Payoffs{{{1, -1}, {1, 1}}, {{0, -1}, {-1, -1}}}, newUpperBox(0))
	for _, q := range listGridMixes(2, 8) {
		assertExact(t, instance, q, 1-q[1])
	}
	if actual := *fixture.Must(instance.ComputeSecurityLevel()); math.Abs(actual) > 1e-9 {
		t.Errorf("security %v; expected 0", actual)
	}
}

// drawClassifiers returns a classifier that always predicts negative, and random ones. The
// first half of the examples are positive.
func drawClassifiers(rng *rand.Rand, m, n int, rate float64) fixture.Payoffs {
	return fixture.BuildPayoffs(m, n, 2, func(a, b, k int) float64 {
		positiveRate := min(float64(a), rng.Float64())
		switch positive := b < n/2; {
		case positive && k == 0:
			return positiveRate
		case !positive && k == 1:
			return positiveRate*positiveRate - rate
		}
		return 0
	})
}

// Against positives alone the response may always predict positive, but any weight on negatives
// binds it to the false positive rate.
func TestEnvelopeIsClosed(t *testing.T) {
	instance := newConstrainedInstance(fixture.Payoffs{{{0, 0}, {0, -0.1}}, {{1, 0}, {0, 0.9}}}, newUpperBox(0))
	if actual := instance.computeHindsight([]float64{1, 0}); actual != 1 {
		t.Fatalf("hindsight %v; expected 1", actual)
	}
	for _, negatives := range []float64{0, 1e-17, 1e-9, 0.3, 1} {
		assertExact(t, instance, []float64{1 - negatives, negatives}, 0.1*(1-negatives))
	}
}

func TestBoundaryValueMatchesInteriorLimit(t *testing.T) {
	rng := fixture.NewRand(5)
	for range 10 {
		instance := newConstrainedInstance(drawClassifiers(rng, 4, 4, 0.1), newUpperBox(0))
		x := rng.Float64()
		const epsilon = 1e-7
		expected := math.Inf(1)
		for _, negatives := range listGridMixes(2, 2000) {
			expected = min(expected, instance.computeHindsight([]float64{x, 1 - x, epsilon * negatives[0], epsilon * negatives[1]}))
		}
		if actual := fixture.Must(instance.ComputeEnvelope([]float64{x, 1 - x, 0, 0})); !actual.Exact || !(math.Abs(actual.Estimate-expected) < 1e-3) || actual.Estimate > expected+2e-6 {
			t.Errorf("%+v on the face; expected the limit %v", actual, expected)
		}
	}
}

func TestManyExamplesAreExact(t *testing.T) {
	for _, size := range [][2]int{{7, 64}, {10, 1000}} {
		rng := fixture.NewRand(6)
		instance, q := newConstrainedInstance(drawClassifiers(rng, size[0], size[1], 0.05), newUpperBox(0)), fixture.DrawMix(rng, size[1])
		if actual := fixture.Must(instance.ComputeEnvelope(q)); !actual.Exact || !(actual.Estimate < instance.computeHindsight(q)) {
			t.Errorf("%v: %+v, with hindsight %v", size, actual, instance.computeHindsight(q))
		}
	}
}

func TestConstraintWithoutAFixedMix(t *testing.T) {
	// Costs are 0 only for p = q, whose reward is 1 − 2q(1 − q): a convex function.
	instance := newConstrainedInstance(fixture.Payoffs{{{1, 0}, {0, 1}}, {{0, -1}, {1, 0}}}, fixture.Must(convex.NewPoint([]float64{0})))
	for _, q := range listGridMixes(2, 5) {
		assertExact(t, instance, q, 1-2*q[0]*q[1])
	}
	if actual := fixture.Must(instance.ComputeSecurityLevel()); actual != nil {
		t.Errorf("security %v; expected none", *actual)
	}
}

func TestInfeasibleMix(t *testing.T) {
	instance := newConstrainedInstance(fixture.Payoffs{{{1, -1}, {1, 2}}, {{0, 2}, {0, -1}}}, newUpperBox(0))
	for _, q := range [][]float64{{0.5, 0.5}, {0.6, 0.4}} {
		if _, err := instance.ComputeEnvelope(q); !errors.Is(err, envelope.ErrInfeasible) {
			t.Errorf("ComputeEnvelope(%v) returned %v", q, err)
		}
	}
}

func TestLemma12(t *testing.T) {
	rng := fixture.NewRand(7)
	for range 30 {
		instance, q := newRatioInstance(drawPositiveCosts(rng, 3, 3)), fixture.DrawMix(rng, 3)
		value, actual := *fixture.Must(instance.ComputeSecurityLevel()), fixture.Must(instance.ComputeEnvelope(q))
		if !actual.Exact || actual.Estimate < value-1e-9 {
			t.Errorf("(i): %+v against a value of %v", actual, value)
		}
		if instance.computeHindsight(q) > value+1e-3 && actual.Estimate <= value+1e-6 {
			t.Errorf("(ii): %v with hindsight %v and a value of %v", actual.Estimate, instance.computeHindsight(q), value)
		}
		for b := range q {
			pure, nearby := fixture.NewUnitVector(3, b), make([]float64, 3)
			assertExact(t, instance, pure, instance.computeHindsight(pure)) // (iii)
			for _, from := range [][]float64{pure, {1. / 3, 1. / 3, 1. / 3}} {
				for i := range nearby {
					nearby[i] = from[i] + 1e-6*(q[i]-from[i])
				}
				if jump := fixture.Must(instance.ComputeEnvelope(nearby)).Estimate - fixture.Must(instance.ComputeEnvelope(from)).Estimate; math.Abs(jump) > 1e-4 {
					t.Errorf("(iv): a jump of %v at %v", jump, from)
				}
			}
		}
	}
}

func TestExample1(t *testing.T) {
	for _, norm := range []float64{1, 2, math.Inf(1)} {
		for _, q := range listGridMixes(2, 10) {
			// With one sign, G* is concave already.
			assertExact(t, newCostInstance(fixture.NewScalarPayoffs([][]float64{{1, 3}, {4, 2}}), norm, 0), q, min(1+2*q[1], 4-2*q[1]))
			// With both signs against every mix, it is 0.
			assertExact(t, newCostInstance(fixture.NewScalarPayoffs([][]float64{{1, 3}, {-4, -2}}), norm, 0), q, 0)
			// Here G* falls from 1 to 0 and rises to 2, so its envelope is the chord.
			assertExact(t, newCostInstance(fixture.NewScalarPayoffs([][]float64{{1, -3}, {2, -2}}), norm, 0), q, 1+q[1])
		}
	}
}

func TestMakespanIsItsOwnEnvelope(t *testing.T) {
	rng := fixture.NewRand(8)
	for _, machines := range []int{2, 3, 8} {
		loads := fixture.DrawPayoffs(rng, 1, 3, machines)
		q, speed := fixture.DrawMix(rng, 3), 0.0
		for _, load := range loads.ComputeReward([]float64{1}, q) {
			speed += 1 / load
		}
		assertExact(t, newCostInstance(fixture.BuildPayoffs(machines, 3, machines, func(a, b, k int) float64 {
			return loads[0][b][k] * fixture.NewUnitVector(machines, a)[k]
		}), math.Inf(1), 0), q, 1/speed)
	}
}
