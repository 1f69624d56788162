package convex

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/approachsim/approachsim/internal/kernel"
)

type box struct {
	low, high []float64
	getFaces  func() *faceSystem // lazy, since it takes Dim² floats

	responder *responder // allocated by the first response
	violated  []int
}

// NewBox returns {x : min ≤ x ≤ max}. Entries may be −Inf in min and +Inf in max.
func NewBox(min, max []float64) (Set, error) {
	for k := range min {
		if !(min[k] <= max[k]) || math.IsInf(min[k], 1) || math.IsInf(max[k], -1) {
			return nil, fmt.Errorf("the box is empty: in coordinate %d no number is at least %v and at most %v", k+1, min[k], max[k])
		}
	}
	return newBox(slices.Clone(min), slices.Clone(max)), nil
}

func newBox(low, high []float64) *box {
	return &box{low: low, high: high, getFaces: sync.OnceValue(func() *faceSystem {
		f, axis := &faceSystem{dim: len(low)}, make([]float64, len(low))
		for k := range axis {
			if axis[k] = 1; isFinite(high[k]) {
				f.addFace(axis, high[k])
			}
			if axis[k] = -1; isFinite(low[k]) {
				f.addFace(axis, -low[k])
			}
			axis[k] = 0
		}
		return f
	})}
}

func (b *box) Dim() int { return len(b.low) }

func (b *box) Clone() Set { return &box{low: b.low, high: b.high, getFaces: b.getFaces} }

func (b *box) clampCoordinate(k int, value float64) float64 {
	if value > b.high[k] {
		return b.high[k]
	}
	if value < b.low[k] {
		return b.low[k]
	}
	return value
}

func (b *box) Project(dst, x []float64) float64 {
	squaredDistance := 0.0
	for k, value := range x {
		dst[k] = b.clampCoordinate(k, value)
		squaredDistance += float64((value - dst[k]) * (value - dst[k]))
	}
	return math.Sqrt(squaredDistance)
}

// GetSignedDistance ignores coordinates with low = high when x is inside.
func (b *box) GetSignedDistance(x []float64) float64 {
	squaredDistance, depth := 0.0, math.Inf(1)
	for k, value := range x {
		slack := min(b.high[k]-value, value-b.low[k])
		if slack < 0 {
			squaredDistance += float64(slack * slack)
		} else if slack < depth && b.low[k] < b.high[k] {
			depth = slack
		}
	}
	if squaredDistance > 0 || math.IsInf(depth, 1) {
		return math.Sqrt(squaredDistance)
	}
	return -depth
}

func (b *box) ComputeSupport(dst, w []float64) float64 {
	for k, weight := range w {
		switch {
		case weight > 0:
			dst[k] = b.high[k]
		case weight < 0:
			dst[k] = b.low[k]
		default:
			dst[k] = b.clampCoordinate(k, 0)
		}
	}
	return kernel.Dot(w, dst)
}

func (b *box) FindResponse(mix, point, rows []float64) (float64, error) {
	if b.responder == nil {
		b.responder = newResponder(b.getFaces(), b.projectWithActiveSet)
		b.violated = make([]int, 0, b.Dim())
	}
	return b.responder.findResponse(mix, point, rows)
}

// projectWithActiveSet is Project that also lists the faces that x violates.
func (b *box) projectWithActiveSet(dst, x []float64) (float64, []int) {
	b.violated = b.violated[:0]
	face := 0
	for k, value := range x {
		for _, excess := range [2]float64{value - b.high[k], b.low[k] - value} {
			if excess > 0 {
				b.violated = append(b.violated, face)
			}
			if !math.IsInf(excess, -1) {
				face++
			}
		}
	}
	return b.Project(dst, x), b.violated
}

func (b *box) NewRecessionCone() *Cone {
	low, high := make([]float64, b.Dim()), make([]float64, b.Dim())
	for k := range low {
		if !isFinite(b.low[k]) {
			low[k] = b.low[k]
		}
		if !isFinite(b.high[k]) {
			high[k] = b.high[k]
		}
	}
	if slices.Equal(low, high) {
		return nil
	}
	return &Cone{orthant: newBox(low, high)}
}

func (b *box) GetFaces() ([][]float64, []float64, bool) { return b.getFaces().GetFaces() }

func (b *box) Transform(shift, scale []float64) Set {
	return newBox(transformPoints(b.low, shift, scale), transformPoints(b.high, shift, scale))
}
