package target

import (
	"iter"
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
)

// Faces describes a target as A x ≤ b, where each row of A has length 1.
type Faces struct {
	Count int
	// Axes is positive for a box, at any angle. A point then exceeds at most that
	// many faces, and its distance is the length of its excesses.
	Axes int

	normals, offsets []float64 // nil for the negative orthant
	// listRewards lists vectors of length width whose hull holds every reward, up to
	// the order of an orthant's coordinates, and its zeros.
	listRewards func() []float64
	width       int
}

// ComputeExcess writes A x − b.
func (f *Faces) ComputeExcess(dst, x []float64) {
	if f.normals == nil {
		copy(dst, x)
		return
	}
	kernel.DotRows(dst, f.normals, x)
	kernel.Axpy(dst, -1, f.offsets)
}

// CombineFaces writes the normal of the faces' sum with these weights, and returns its offset.
func (f *Faces) CombineFaces(normal, weights []float64) (offset float64) {
	if f.normals == nil {
		copy(normal, weights)
		return 0
	}
	kernel.CombineRows(normal, weights, f.normals)
	return kernel.Dot(weights, f.offsets)
}

// ComputeExcesses yields vectors at which any norm, or the range, of a reward's
// excesses is greatest.
func (f *Faces) ComputeExcesses() iter.Seq[[]float64] {
	if f.normals == nil {
		return slices.Chunk(f.listRewards(), f.width)
	}
	return func(yield func([]float64) bool) {
		excess := make([]float64, f.Count)
		for reward := range slices.Chunk(f.listRewards(), f.width) {
			if f.ComputeExcess(excess, reward); !yield(excess) {
				return
			}
		}
	}
}

func (o *setOracle) GetFaces() *Faces {
	normals, offsets, ok := o.set.GetFaces()
	playedGame := o.problem.Game
	if !ok || len(normals) == 0 || playedGame.HasBox() {
		return nil
	}
	return &Faces{
		Count: len(normals), Axes: countOrthogonalAxes(normals), normals: slices.Concat(normals...), offsets: offsets,
		listRewards: playedGame.ListRewards, width: playedGame.Dim,
	}
}

// countOrthogonalAxes counts the directions among normals if any two are orthogonal or
// opposite, and otherwise returns 0.
func countOrthogonalAxes(normals [][]float64) int {
	count := len(normals)
	for i, normal := range normals {
		for _, other := range normals[:i] {
			// A cosine cannot resolve the small angle of a thin wedge.
			if slices.EqualFunc(normal, other, func(x, y float64) bool { return math.Abs(x+y) <= oppositeTolerance }) {
				count--
			} else if math.Abs(kernel.Dot(normal, other)) > zeroResolution {
				return 0
			}
		}
	}
	return count
}
