package convex

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// Cone is the polyhedral cone {x : Nx ≤ 0}. It is not safe for concurrent use.
type Cone struct {
	orthant *box // the recession cone of a box, or nil

	system    *faceSystem // its offsets are ignored
	projector *solver.ConeProjector
}

func newCone(f *faceSystem) *Cone {
	return &Cone{system: f, projector: solver.NewConeProjector(f.dim, f.normals)}
}

// Clone returns the same cone with separate scratch buffers.
func (c *Cone) Clone() *Cone {
	if c.orthant != nil {
		return &Cone{orthant: c.orthant}
	}
	return newCone(c.system)
}

// Project writes the projection of x to dst, which may alias x, and returns the distance.
func (c *Cone) Project(dst, x []float64) (distance float64) {
	if c.orthant != nil {
		return c.orthant.Project(dst, x)
	}
	// Project cannot return an error, so at the iteration limit it uses the last iterate.
	distance, _ = c.projector.Project(dst, x, nil)
	return distance
}

// isOrigin reports whether the cone is {0}. Any other cone contains a unit vector, so the
// projection of some ±eₖ has a norm of at least 1/√dim.
func (c *Cone) isOrigin() bool {
	axis := make([]float64, c.system.dim)
	for k := range axis {
		for _, sign := range [2]float64{1, -1} {
			clear(axis)
			axis[k] = sign
			if c.Project(axis, axis); kernel.Norm(axis) > 0.5/math.Sqrt(float64(len(axis))) {
				return false
			}
		}
	}
	return true
}
