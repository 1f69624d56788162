package convex

import (
	"errors"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

type hull struct {
	points        []float64 // row-major
	enclosingBall *ball     // centered at the points' mean

	// Projections and responses each keep their own warm start.
	projector, responder *solver.HullProjector
	weights, nearest     []float64
}

// NewHull returns the convex hull of points, which may repeat or be affinely dependent.
func NewHull(points [][]float64) (Set, error) {
	if len(points) == 0 {
		return nil, errors.New("points is empty; expected at least one point")
	}
	return newHull(len(points[0]), slices.Concat(points...)), nil
}

func newHull(dim int, points []float64) Set {
	enclosing := &ball{center: make([]float64, dim)}
	for p := range slices.Chunk(points, dim) {
		kernel.Axpy(enclosing.center, float64(dim)/float64(len(points)), p)
	}
	for p := range slices.Chunk(points, dim) {
		enclosing.radius = max(enclosing.radius, kernel.Distance(p, enclosing.center))
	}
	return (&hull{points: points, enclosingBall: enclosing}).Clone()
}

func (h *hull) Dim() int { return h.enclosingBall.Dim() }

func (h *hull) Clone() Set {
	dim := h.Dim()
	return &hull{
		points: h.points, enclosingBall: h.enclosingBall,
		projector: solver.NewHullProjector(dim), responder: solver.NewHullProjector(dim),
		weights: make([]float64, len(h.points)/dim), nearest: make([]float64, dim),
	}
}

func (h *hull) Project(dst, x []float64) float64 {
	// At its iteration limit the projector still returns a point of the hull.
	distance, _ := h.projector.Project(h.weights, h.nearest, x, h.points)
	copy(dst, h.nearest)
	return distance
}

// GetSignedDistance uses the enclosing ball when x is inside, since the faces are unknown.
func (h *hull) GetSignedDistance(x []float64) float64 {
	if distance := h.Project(h.nearest, x); distance > 0 {
		return distance
	}
	return min(h.enclosingBall.GetSignedDistance(x), 0)
}

func (h *hull) ComputeSupport(dst, w []float64) float64 {
	kernel.DotRows(h.weights, h.points, w)
	best := kernel.ArgMax(h.weights)
	copy(dst, h.points[best*len(w):][:len(w)])
	return h.weights[best]
}

func (h *hull) FindResponse(mix, point, rows []float64) (float64, error) {
	intersects, err := h.responder.FindNearestPair(mix, h.weights, rows, h.points)
	if intersects {
		kernel.DotRows(point, rows, mix)
		return 0, err
	}
	kernel.DotRows(h.nearest, rows, mix)
	kernel.CombineRows(point, h.weights, h.points)
	return kernel.Distance(h.nearest, point), err
}

func (h *hull) NewRecessionCone() *Cone { return nil }

func (h *hull) GetFaces() ([][]float64, []float64, bool) { return nil, nil, false }

func (h *hull) Transform(shift, scale []float64) Set {
	return newHull(h.Dim(), transformPoints(h.points, shift, scale))
}
