package envelope_test

import (
	"math"
	"sync"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
)

func TestAgreesWithBruteForce(t *testing.T) {
	const gameCount = 16
	for _, kind := range listGoalKinds() {
		t.Run(kind.Name, func(t *testing.T) {
			t.Parallel()
			rng, exact := fixture.NewRand(1), 0
			for i := range gameCount {
				n := 2 + i%2
				instance, q := kind.Value(rng, 2+i/2%3, n), fixture.DrawMix(rng, n)
				actual, expected := fixture.Must(instance.ComputeEnvelope(q)), instance.computeGridEnvelope(q)
				// The grid's splits are feasible, so none may improve on a proved value.
				if signedError := instance.sign * (actual.Estimate - expected); !(math.Abs(signedError) <= 1e-3) || actual.Exact && signedError > 2e-6 {
					t.Errorf("game %d: %+v; the grid gives %v", i, actual, expected)
				}
				if actual.Exact {
					exact++
				}
			}
			if exact < gameCount-1 {
				t.Errorf("%d of %d are exact", exact, gameCount)
			}
		})
	}
}

// For costs this is inequality (32), and for ratios Lemma 12 (i).
func TestLiesBetweenSecurityAndHindsight(t *testing.T) {
	for _, kind := range listGoalKinds() {
		rng := fixture.NewRand(2)
		for _, size := range [][2]int{{1, 1}, {1, 3}, {3, 1}, {4, 4}, {3, 6}} {
			instance, q := kind.Value(rng, size[0], size[1]), fixture.DrawMix(rng, size[1])
			actual, security := fixture.Must(instance.ComputeEnvelope(q)).Estimate, *fixture.Must(instance.ComputeSecurityLevel())
			if !(instance.sign*(actual-security) >= -1e-7 && instance.sign*(instance.computeHindsight(q)-actual) >= -1e-9) {
				t.Errorf("%s, %v: %v is not between %v and %v", kind.Name, size, actual, security, instance.computeHindsight(q))
			}
		}
	}
}

func TestSecurityAgreesWithAGrid(t *testing.T) {
	mixes := listGridMixes(2, 5000)
	for _, kind := range listGoalKinds() {
		rng := fixture.NewRand(3)
		for range 4 {
			instance, expected := kind.Value(rng, 2, 3), math.Inf(-1)
			for _, p := range mixes {
				if value := instance.sign * instance.computeGuarantee(p); value > expected {
					expected = value
				}
			}
			if actual := instance.sign * *fixture.Must(instance.ComputeSecurityLevel()); !(actual >= expected-1e-8 && actual <= expected+1e-3) {
				t.Errorf("%s: security %v; the grid gives %v", kind.Name, instance.sign*actual, instance.sign*expected)
			}
		}
	}
}

func TestConcurrentCallsAreIndependent(t *testing.T) {
	for _, kind := range listGoalKinds() {
		shared, q := kind.Value(fixture.NewRand(4), 3, 3), []float64{0.2, 0.3, 0.5}
		expected := fixture.Must(kind.Value(fixture.NewRand(4), 3, 3).ComputeEnvelope(q))
		var calls sync.WaitGroup
		for i := range 3 {
			calls.Go(func() {
				fixture.Must(shared.ComputeEnvelope(fixture.NewUnitVector(3, i)))
				if actual := fixture.Must(shared.ComputeEnvelope(q)); actual != expected {
					t.Errorf("%s: %+v after other calls, and %+v at first", kind.Name, actual, expected)
				}
			})
		}
		calls.Wait()
	}
}
