package convex

import (
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

type ball struct {
	center  []float64
	radius  float64
	isPoint bool // built by NewPoint, so it has the faces of a degenerate box

	projector *solver.HullProjector // allocated by the first response
}

// NewBall returns {x : ‖x − center‖₂ ≤ radius}, for radius ≥ 0.
func NewBall(center []float64, radius float64) (Set, error) {
	if !isFinite(radius) || radius < 0 {
		return nil, fmt.Errorf("the radius is %v; expected a finite number that is not negative", radius)
	}
	return &ball{center: slices.Clone(center), radius: radius}, nil
}

// NewPoint returns the singleton {point}.
func NewPoint(point []float64) (Set, error) {
	return &ball{center: slices.Clone(point), isPoint: true}, nil
}

func (b *ball) Dim() int { return len(b.center) }

func (b *ball) Clone() Set { return &ball{center: b.center, radius: b.radius, isPoint: b.isPoint} }

func (b *ball) Project(dst, x []float64) float64 {
	distance := kernel.Distance(x, b.center)
	if distance <= b.radius {
		copy(dst, x)
		return 0
	}
	ratio := b.radius / distance
	for k, c := range b.center {
		dst[k] = c + float64(ratio*(x[k]-c))
	}
	return distance - b.radius
}

func (b *ball) GetSignedDistance(x []float64) float64 { return kernel.Distance(x, b.center) - b.radius }

func (b *ball) ComputeSupport(dst, w []float64) float64 {
	length := kernel.Norm(w)
	copy(dst, b.center)
	if length > 0 {
		kernel.Axpy(dst, b.radius/length, w)
	}
	return kernel.Dot(w, b.center) + float64(b.radius*length)
}

// FindResponse projects the center onto the convex hull of the rewards.
func (b *ball) FindResponse(mix, point, rows []float64) (float64, error) {
	if b.projector == nil {
		b.projector = solver.NewHullProjector(b.Dim())
	}
	_, err := b.projector.ProjectColumns(mix, point, b.center, rows)
	kernel.DotRows(point, rows, mix)
	return b.Project(point, point), err
}

func (b *ball) NewRecessionCone() *Cone { return nil }

func (b *ball) GetFaces() ([][]float64, []float64, bool) {
	if b.isPoint {
		return newBox(b.center, b.center).GetFaces()
	}
	return nil, nil, false
}

func (b *ball) Transform(shift, scale []float64) Set {
	return &ball{center: transformPoints(b.center, shift, scale), radius: b.radius * getScale(scale, 0), isPoint: b.isPoint}
}
