package solver

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// Sparse rates make chains that are reducible or periodic.
func TestStationarySatisfiesBalanceEquations(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		m, density, scale := 1+rng.IntN(8), rng.Float64(), math.Pow(1e90, float64(rng.IntN(3)-1))
		rates, mix := make([]float64, m*m), make([]float64, m)
		for i := range rates {
			if rng.Float64() < density {
				rates[i] = scale * math.Pow(rng.Float64(), 20)
			}
		}
		ComputeStationary(mix, slices.Clone(rates))
		if floats.Min(mix) < 0 || math.Abs(floats.Sum(mix)-1) > 1e-14 {
			t.Fatalf("rates %v give %v", rates, mix)
		}
		for j := range m {
			net := 0.0
			for k := range m {
				net += mix[k]*rates[k*m+j] - mix[j]*rates[j*m+k]
			}
			if !(math.Abs(net) <= 1e-14*floats.Max(rates)) {
				t.Fatalf("rates %v give %v, with a net flow of %g into state %d", rates, mix, net, j)
			}
		}
	}
}
