package convex

import (
	"math"
	"slices"
	"sync"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// polyhedron is a half-space or a polytope.
type polyhedron struct {
	*faceSystem
	feasiblePoint []float64
	// getEqualityFlags lazily marks the implicit equalities: the faces that contain the whole set.
	getEqualityFlags func() []bool

	projector          *solver.PolyhedronProjector
	tangent            *solver.ConeProjector
	responder          *responder // allocated by the first response
	slacks, rates      []float64  // by face
	scratch, direction []float64  // by coordinate
}

func newPolyhedron(f *faceSystem, feasiblePoint []float64) Set {
	f.relaxToContain(feasiblePoint)
	shared := &polyhedron{faceSystem: f, feasiblePoint: feasiblePoint}
	shared.getEqualityFlags = sync.OnceValue(func() []bool { return shared.Clone().(*polyhedron).findImplicitEqualities() })
	return shared.Clone()
}

func (p *polyhedron) Dim() int { return p.dim }

func (p *polyhedron) Clone() Set {
	return &polyhedron{
		faceSystem: p.faceSystem, feasiblePoint: p.feasiblePoint, getEqualityFlags: p.getEqualityFlags,
		projector: solver.NewPolyhedronProjector(p.dim, p.normals, p.offsets),
		tangent:   solver.NewConeProjector(p.dim, p.normals),
		slacks:    make([]float64, len(p.offsets)), rates: make([]float64, len(p.offsets)),
		scratch: make([]float64, p.dim), direction: make([]float64, p.dim),
	}
}

func (p *polyhedron) Project(dst, x []float64) float64 {
	if len(p.offsets) == 1 {
		distance := max(-p.computeSlack(0, x), 0)
		copy(dst, x)
		kernel.Axpy(dst, -distance, p.normals)
		return distance
	}
	distance, _ := p.projectWithActiveSet(dst, x)
	return distance
}

// projectWithActiveSet is Project that also returns the active faces.
func (p *polyhedron) projectWithActiveSet(dst, x []float64) (float64, []int) {
	// With a relative slack of 1 every point is feasible, so this cannot fail.
	distance, activeFaces, _ := projectWithSlack(p.projector, dst, x, 1)
	return distance, activeFaces
}

// GetSignedDistance ignores implicit equalities when x is inside.
func (p *polyhedron) GetSignedDistance(x []float64) float64 {
	kernel.DotRows(p.slacks, p.normals, x)
	depth, isEquality, isProjected := math.Inf(1), p.getEqualityFlags(), false
	for i, level := range p.slacks {
		slack := p.offsets[i] - level
		if slack < 0 && !isProjected {
			if distance := p.Project(p.scratch, x); distance > 0 {
				return distance
			}
			isProjected = true
		}
		if slack < depth && !isEquality[i] {
			depth = slack
		}
	}
	if math.IsInf(depth, 1) {
		return 0
	}
	return min(-depth, 0)
}

// findImplicitEqualities marks the faces active at feasiblePoint that no feasible direction leaves.
func (p *polyhedron) findImplicitEqualities() []bool {
	isEquality := make([]bool, len(p.offsets))
	p.resetSlacks()
	for i, slack := range p.slacks {
		if slack == 0 {
			kernel.Scale(p.scratch, -1, p.getNormal(i))
			isEquality[i] = p.computeAscentDirection(p.scratch) == 0
		}
	}
	return isEquality
}

func (p *polyhedron) resetSlacks() {
	for i := range p.slacks {
		p.slacks[i] = max(p.computeSlack(i, p.feasiblePoint), 0)
	}
}

// computeAscentDirection projects w onto the tangent cone given by p.slacks, into p.direction.
// It returns the norm, or 0 if that is rounding error.
func (p *polyhedron) computeAscentDirection(w []float64) float64 {
	// At the projector's iteration limit, the last iterate is used.
	_, _ = p.tangent.Project(p.direction, w, p.slacks)
	if length := kernel.Norm(p.direction); length > parallelTolerance*kernel.Norm(w) {
		return length
	}
	return 0
}

// ComputeSupport uses projected steepest ascent from feasiblePoint. Each blocking face strictly
// decreases the slope, so degenerate vertices cannot cause cycling.
func (p *polyhedron) ComputeSupport(dst, w []float64) float64 {
	copy(dst, p.feasiblePoint)
	p.resetSlacks()
	for range 100 * (len(p.offsets) + p.dim) {
		slope := p.computeAscentDirection(w)
		if slope == 0 {
			break
		}
		step, face := p.findBlockingFace(p.rates, p.slacks, p.direction, func(i int) bool { return p.slacks[i] <= 0 })
		if face < 0 {
			return math.Inf(1)
		}
		kernel.Axpy(dst, step, p.direction)
		for i, rate := range p.rates {
			if math.Abs(rate) > parallelTolerance*slope {
				p.slacks[i] = max(p.slacks[i]-float64(step*rate), 0)
			}
		}
		p.slacks[face] = 0
	}
	return kernel.Dot(w, dst)
}

func (p *polyhedron) FindResponse(mix, point, rows []float64) (float64, error) {
	if p.responder == nil {
		p.responder = newResponder(p.faceSystem, p.projectWithActiveSet)
	}
	return p.responder.findResponse(mix, point, rows)
}

func (p *polyhedron) NewRecessionCone() *Cone {
	if cone := newCone(p.faceSystem); !cone.isOrigin() {
		return cone.Clone()
	}
	return nil
}

func (p *polyhedron) Transform(shift, scale []float64) Set {
	image := &faceSystem{dim: p.dim}
	for i, offset := range p.offsets {
		row := slices.Clone(p.getNormal(i))
		for k := range row {
			row[k] /= getScale(scale, k)
		}
		image.addFace(row, offset-kernel.Dot(p.getNormal(i), shift))
	}
	// A large shift causes cancellation in the offsets, which could empty a lower-dimensional set.
	image.relaxToContain(transformPoints(p.feasiblePoint, shift, scale))
	feasiblePoint, _ := findFeasiblePoint(image, 1)
	return newPolyhedron(image, feasiblePoint)
}
