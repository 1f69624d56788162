package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestSoftmaxMatchesMathExp(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for n := 1; n < 200; n++ {
		x, actual, expected := make([]float64, n), make([]float64, n), make([]float64, n)
		for i := range x {
			x[i] = -500 * math.Pow(r.Float64(), 4)
		}
		Softmax(actual, x, 1)
		for i := range x {
			expected[i] = math.Exp(x[i] - floats.Max(x))
		}
		for i, w := range expected {
			if math.Abs(actual[i]/(w/floats.Sum(expected))-1) > 4e-15 {
				t.Fatalf("weight %d of %d is %g, expected %g", i, n, actual[i], w/floats.Sum(expected))
			}
		}
	}
}

func TestSampleIndexInvertsCDF(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for n := 1; n < 100; n++ {
		weights := make([]float64, n)
		for range 1 + n/4 {
			weights[r.IntN(n)] += r.Float64()
		}
		floats.Scale(1/floats.Sum(weights), weights)
		sums := floats.CumSum(make([]float64, n), weights)
		for _, u := range []float64{0, r.Float64(), r.Float64(), 1 - 0x1p-53} {
			if i := SampleIndex(weights, u); weights[i] == 0 || u > sums[i]+1e-14 || u < sums[i]-weights[i]-1e-14 {
				t.Fatalf("sampled %d for %g from %v", i, u, weights)
			}
		}
	}
}
