package solver

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// makeDegenerateNormals returns unit vectors, many of them parallel or nearly parallel.
func makeDegenerateNormals(rng *rand.Rand, count, dim int) (normals []float64) {
	for i := range count {
		normal := drawNormals(rng, dim, 1)
		switch kind := rng.IntN(4); {
		case kind == 0:
			clear(normal)
			normal[rng.IntN(dim)] = 1
		case kind == 1 && i > 0:
			floats.Scale([]float64{0, 1e-15, 1e-12, 1e-8, 1e-4, 0.1}[rng.IntN(6)], normal)
			floats.AddScaled(normal, float64(1-2*rng.IntN(2)), normals[rng.IntN(i)*dim:][:dim])
		}
		floats.Scale(1/floats.Norm(normal, 2), normal)
		normals = append(normals, normal...)
	}
	return normals
}

// A feasible point is the projection if x minus it is a non-negative combination of the
// normals of its binding faces. The test checks that for every result of pdasSolver.
func TestPDASProjectionsAreOptimal(t *testing.T) {
	solvedCount := 0
	for seed := range uint64(3000) {
		rng := rand.New(rand.NewPCG(4, seed))
		dim, count, scale := 1+rng.IntN(6), 1+rng.IntN(1+rng.IntN(maxPDASFaceCount)), []float64{1, 1e-100, 1e100}[seed%3]
		normals, inside := makeDegenerateNormals(rng, count, dim), drawNormals(rng, dim, scale)
		var offsets []float64
		for normal := range slices.Chunk(normals, dim) {
			offsets = append(offsets, floats.Dot(normal, inside)+scale*float64(rng.IntN(3)))
		}
		p := NewPolyhedronProjector(dim, normals, offsets)
		for range 5 {
			x, nearest := drawNormals(rng, dim, scale*math.Pow(10, float64(1-rng.IntN(9)))), make([]float64, dim)
			if floats.Add(x, inside); !p.faces.measureExcess(x, 0) || !p.pdas.findBindingFaces(&p.faces) {
				continue
			}
			solvedCount++
			distance, binding, err := p.Project(nearest, x, 0)
			displacement, violation := floats.SubTo(make([]float64, dim), x, nearest), 0.0
			violation = math.Abs(floats.Norm(displacement, 2) - distance)
			for i, offset := range offsets {
				normal := normals[i*dim:][:dim]
				excess := floats.Dot(normal, nearest) - offset
				if a := slices.Index(binding, i); a >= 0 {
					excess = max(math.Abs(excess), -p.pdas.multipliers[a])
					floats.AddScaled(displacement, -p.pdas.multipliers[a], normal)
				}
				violation = max(violation, excess)
			}
			if violation = max(violation, floats.Norm(displacement, 2)); err != nil || !(violation <= 1e-13*(scale+distance)) {
				t.Fatalf("seed %d: a violation of %g at a distance of %g, %v", seed, violation, distance, err)
			}
		}
	}
	if solvedCount < 3000 {
		t.Errorf("only %d projections were solved", solvedCount)
	}
}
