package convex

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// faceSystem is the system normalᵢ·x ≤ offsetᵢ, with unit normals stored row-major.
type faceSystem struct {
	dim              int
	normals, offsets []float64
}

func (f *faceSystem) getNormal(i int) []float64 { return f.normals[i*f.dim:][:f.dim] }

func (f *faceSystem) GetFaces() ([][]float64, []float64, bool) {
	return slices.Collect(slices.Chunk(f.normals, f.dim)), f.offsets, true
}

// addFace appends the face row·x ≤ bound, for a nonzero row.
func (f *faceSystem) addFace(row []float64, bound float64) {
	// Dividing by the largest entry first avoids overflow and underflow in the norm.
	largest := kernel.FindMaxMagnitude(row)
	for _, value := range row {
		f.normals = append(f.normals, value/largest)
	}
	normal := f.getNormal(len(f.offsets))
	length := kernel.Norm(normal)
	kernel.Scale(normal, 1/length, normal)
	f.offsets = append(f.offsets, bound/largest/length)
}

// computeSlack returns offsetᵢ − normalᵢ·x, or exactly 0 if that is within rounding error.
func (f *faceSystem) computeSlack(i int, x []float64) float64 {
	slack := f.offsets[i] - kernel.Dot(f.getNormal(i), x)
	if max(slack, -slack) <= solver.FaceTolerance*solver.SumAbsoluteTerms(f.getNormal(i), x, f.offsets[i]) {
		return 0
	}
	return slack
}

// relaxToContain increases the offsets of the faces that x violates because of rounding.
func (f *faceSystem) relaxToContain(x []float64) {
	for i := range f.offsets {
		f.offsets[i] -= min(f.computeSlack(i, x), 0)
	}
}

// findBlockingFace is the ratio test: it returns the largest feasible step along direction and
// the face that blocks it, or +Inf and −1. It writes normalᵢ·direction to rates.
func (f *faceSystem) findBlockingFace(rates, slacks, direction []float64, isIgnored func(face int) bool) (step float64, face int) {
	kernel.DotRows(rates, f.normals, direction)
	step, face = math.Inf(1), -1
	minRate := parallelTolerance * kernel.Norm(direction)
	for i, rate := range rates {
		if rate > minRate && slacks[i] < step*rate && !isIgnored(i) {
			step, face = max(slacks[i], 0)/rate, i
		}
	}
	return step, face
}
