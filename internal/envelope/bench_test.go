package envelope_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
)

// BenchmarkComputeEnvelope also reports the fraction of values that are proved.
func BenchmarkComputeEnvelope(b *testing.B) {
	all := listGoalKinds()
	for _, norm := range []float64{1, 2, math.Inf(1)} {
		all = append(all, fixture.Named[instanceFactory]{Name: fmt.Sprintf("norm %v in 20", norm), Value: func(rng *rand.Rand, m, n int) testInstance {
			return newCostInstance(fixture.DrawPayoffs(rng, m, n, 20), norm, 0.3)
		}})
	}
	all = append(all, fixture.Named[instanceFactory]{Name: "ten limits", Value: func(rng *rand.Rand, m, n int) testInstance {
		return newConstrainedInstance(drawWithSafeAction(rng, m, n, 10), newUpperBox(slices.Repeat([]float64{0.15}, 10)...))
	}})
	for _, size := range [][2]int{{2, 2}, {4, 4}, {20, 20}, {7, 64}, {10, 1000}, {200, 200}} {
		for _, kind := range all {
			b.Run(fmt.Sprintf("%dx%d/%s", size[0], size[1], kind.Name), func(b *testing.B) {
				rng, exact := fixture.NewRand(1), 0
				for b.Loop() {
					if fixture.Must(kind.Value(rng, size[0], size[1]).ComputeEnvelope(fixture.DrawMix(rng, size[1]))).Exact {
						exact++
					}
				}
				b.ReportMetric(float64(exact)/float64(b.N), "exact")
			})
		}
	}
}
