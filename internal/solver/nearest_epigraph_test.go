package solver

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// listEpigraphFaces lists the set's faces, for points whose y sums to 1 if it is a mix.
func listEpigraphFaces(slopes []float64, domain Domain) (normals, offsets []float64) {
	n := domain.Size
	addFace := func(heightCoefficient float64, row []float64, limit float64) {
		normal, mean := append([]float64{heightCoefficient}, row...), 0.0
		if domain.Low == nil {
			mean = floats.Sum(row) / float64(n)
		}
		floats.AddConst(-mean, normal[1:])
		length := floats.Norm(normal, 2)
		floats.Scale(1/length, normal)
		normals, offsets = append(normals, normal...), append(offsets, (limit-mean)/length)
	}
	for row := range slices.Chunk(slopes, n) {
		addFace(-1, row, 0)
	}
	for b := range n {
		row := make([]float64, n)
		low, high := domain.getBounds(b)
		row[b] = -1
		if addFace(0, row, -low); domain.Low != nil {
			row[b] = 1
			addFace(0, row, high)
		}
	}
	return normals, offsets
}

func TestEpigraphMatchesPolyhedronProjector(t *testing.T) {
	trialCount, convergedCount := 0, 0
	for seed := range uint64(1500) {
		rng := rand.New(rand.NewPCG(seed, 9))
		m, n := 1+rng.IntN(12), 2+rng.IntN(12)
		if seed%50 == 0 {
			m, n = 40, 40
		}
		slopes, domain := drawNormals(rng, m*n, math.Pow(10, float64(rng.IntN(5)-3))), Domain{Size: n}
		if seed%3 == 0 { // many ties
			for i := range slopes {
				slopes[i] = float64(rng.IntN(2))
			}
		}
		if seed%4 == 0 {
			domain.Low, domain.High = slices.Repeat([]float64{-0.25}, n), slices.Repeat([]float64{0.75}, n)
		}
		normals, offsets := listEpigraphFaces(slopes, domain)
		e, reference := NewEpigraphProjector(slopes, domain), NewPolyhedronProjector(1+n, normals, offsets)
		for range 6 {
			scale := math.Pow(10, float64(rng.IntN(7)-4))
			x := drawNormals(rng, 1+n, scale)
			x[1+rng.IntN(n)]++
			if domain.Low == nil {
				floats.AddConst((1-floats.Sum(x[1:]))/float64(n), x[1:])
			}
			actual, expected := make([]float64, 1+n), make([]float64, 1+n)
			expectedDistance, _, err := reference.Project(expected, x, 0)
			if err != nil {
				t.Fatal(err)
			}
			distance, ok := e.Project(actual, x)
			if trialCount++; !ok {
				continue
			}
			if convergedCount++; !(math.Abs(distance-expectedDistance) <= 1e-12*(1+scale) && floats.Distance(actual, expected, 2) <= 1e-11*(1+scale)) {
				t.Fatalf("seed %d: %v at %g, expected %v at %g", seed, actual, distance, expected, expectedDistance)
			}
		}
	}
	if t.Logf("%d of %d converged", convergedCount, trialCount); convergedCount < trialCount*99/100 {
		t.Error("converged in fewer than 99% of trials")
	}
}
