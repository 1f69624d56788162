package target

import (
	"fmt"
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/pkg/game"
)

// Set is a closed convex set in the game's own coordinates.
type Set interface {
	Target
	buildConvexSet(dim int) (convex.Set, error)
}

// Point is the set of one point.
type Point struct{ At []float64 }

// Halfspace is the set Normal · x ≤ Offset.
type Halfspace struct {
	Normal []float64
	Offset float64
}

// Box is the set Min ≤ x ≤ Max. A nil side, or an infinite entry, is no limit.
type Box struct{ Min, Max []float64 }

// Ball is a Euclidean ball.
type Ball struct {
	Center []float64
	Radius float64
}

// Polytope is the set A x ≤ B. It may be unbounded or flat.
type Polytope struct {
	A [][]float64
	B []float64
}

// Hull is the convex hull of Points.
type Hull struct{ Points [][]float64 }

func (s Point) poseProblem(p *Problem) error     { return poseSet(p, s) }
func (s Halfspace) poseProblem(p *Problem) error { return poseSet(p, s) }
func (s Box) poseProblem(p *Problem) error       { return poseSet(p, s) }
func (s Ball) poseProblem(p *Problem) error      { return poseSet(p, s) }
func (s Polytope) poseProblem(p *Problem) error  { return poseSet(p, s) }
func (s Hull) poseProblem(p *Problem) error      { return poseSet(p, s) }

func (s Point) buildConvexSet(dim int) (convex.Set, error) {
	if err := checkVector("the point", s.At, dim); err != nil {
		return nil, err
	}
	return convex.NewPoint(s.At)
}

func (s Halfspace) buildConvexSet(dim int) (convex.Set, error) {
	if err := checkVector("the normal", s.Normal, dim); err != nil {
		return nil, err
	}
	if !isWithinPayoffLimit(s.Offset) {
		return nil, fmt.Errorf("the offset is %g, but must be a number within ±1e100", s.Offset)
	}
	return convex.NewHalfspace(s.Normal, s.Offset)
}

func (s Box) buildConvexSet(dim int) (convex.Set, error) {
	sides := [2][]float64{s.Min, s.Max}
	for i, name := range [2]string{"min", "max"} {
		if sides[i] == nil {
			sides[i] = slices.Repeat([]float64{math.Inf(2*i - 1)}, dim)
		}
		finite := slices.Clone(sides[i])
		for k, x := range finite {
			if math.IsInf(x, 0) {
				finite[k] = 0
			}
		}
		if err := checkVector(name, finite, dim); err != nil {
			return nil, err
		}
	}
	return convex.NewBox(sides[0], sides[1])
}

func (s Ball) buildConvexSet(dim int) (convex.Set, error) {
	if err := checkVector("the center", s.Center, dim); err != nil {
		return nil, err
	}
	return convex.NewBall(s.Center, s.Radius)
}

func (s Polytope) buildConvexSet(dim int) (convex.Set, error) {
	if len(s.A) == 0 || len(s.A) != len(s.B) {
		return nil, fmt.Errorf("a polytope needs at least one row of a, and an entry of b for each: a has %d rows and b has %d entries", len(s.A), len(s.B))
	}
	for i, row := range s.A {
		if err := checkVector(fmt.Sprintf("row %d of a", i+1), row, dim); err != nil {
			return nil, err
		}
	}
	if err := checkVector("b", s.B, len(s.A)); err != nil {
		return nil, err
	}
	return convex.NewPolytope(s.A, s.B)
}

func (s Hull) buildConvexSet(dim int) (convex.Set, error) {
	for i, point := range s.Points {
		if err := checkVector(fmt.Sprintf("point %d", i+1), point, dim); err != nil {
			return nil, err
		}
	}
	return convex.NewHull(s.Points)
}

// isWithinPayoffLimit says whether x is a number within the limit on payoffs.
func isWithinPayoffLimit(x float64) bool { return math.Abs(x) <= game.MaxPayoff }

func checkVector(name string, x []float64, dim int) error {
	if len(x) != dim {
		return fmt.Errorf("%s has %d coordinates, but needs %d", name, len(x), dim)
	}
	for k, v := range x {
		if !isWithinPayoffLimit(v) {
			return fmt.Errorf("coordinate %d of %s is %g, but must be a number within ±1e100", k+1, name, v)
		}
	}
	return nil
}
