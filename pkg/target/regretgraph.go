package target

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/internal/solver"
	"github.com/approachsim/approachsim/pkg/game"
)

// regretGraph is §5.1a's set {(u, q): q a mix, u ≥ u*(q)}.
type regretGraph struct {
	problem     *Problem
	scale       []float64 // of u, and then of q
	getPolytope func() (convex.Set, error)
}

func poseRegretGraph(p *Problem, rawUnits bool) error {
	g := &regretGraph{problem: p, scale: lifting.ComputeGraphScale(p.Utility, rawUnits)}
	g.getPolytope = sync.OnceValues(g.buildPolytope)
	p.Vector = lifting.NewUtilityGraph(p.Utility, p.Game.Utility, g.scale)
	p.posed, p.terms.Lifted, p.liftedMagnitude = g, true, computeGraphMagnitude(p.Utility, g.scale)
	// Beyond this the weight of u in the set's faces is lost in rounding.
	if rawUnits && getMagnitude(p.Utility, 0) > 1e12 {
		return errors.New("utilities beyond ±1e12 cannot share a graph with probabilities unless they are normalized")
	}
	return nil
}

// buildPolytope writes the set with normals that lie in the plane Σq = 1. Averages
// are in that plane, so their projections stay in it with no equality to enforce.
// A box has no such plane.
func (g *regretGraph) buildPolytope() (convex.Set, error) {
	utility := g.problem.Utility
	m, n := utility.Agent.Size, utility.Opponent.Size
	normals, offsets := make([][]float64, 0, m+n), make([]float64, 0, m+n)
	opponent := &utility.Opponent
	// addFace requires uWeight·u + scale·qWeights·q ≤ limit.
	addFace := func(uWeight, scale float64, qWeights []float64, limit float64) {
		normal, mean := make([]float64, 1+n), 0.0
		if normal[0] = uWeight; !opponent.IsBox() {
			mean = kernel.Sum(qWeights) / float64(n)
		}
		for b, w := range qWeights {
			normal[1+b] = scale * (w - mean) / g.scale[1+b]
		}
		normals, offsets = append(normals, normal), append(offsets, limit-scale*mean)
	}
	scratch := make([]float64, n)
	for a := range m {
		addFace(-1, g.scale[0], utility.GetColumns(scratch, utility.Agent.Pure(a)), 0)
	}
	for b := range n {
		if unit := opponent.Pure(b).Mix; opponent.IsBox() {
			addFace(0, -1, unit, -opponent.Low[b])
			addFace(0, 1, unit, opponent.High[b])
		} else {
			addFace(0, -1, unit, 0)
		}
	}
	return convex.NewPolytope(normals, offsets)
}

// newEpigraph writes the set as the points above a function of the lifted move.
func (g *regretGraph) newEpigraph() *solver.EpigraphProjector {
	utility, scale := g.problem.Utility, g.scale[1:]
	slopes, domain := utility.ListRewards(), utility.Opponent.GetDomain()
	for i := range slopes {
		slopes[i] *= g.scale[0] / scale[i%len(scale)]
	}
	domain.Low, domain.High = slices.Clone(domain.Low), slices.Clone(domain.High)
	for b := range domain.Low {
		domain.Low[b] *= scale[b]
		domain.High[b] *= scale[b]
	}
	return solver.NewEpigraphProjector(slopes, domain)
}

func (g *regretGraph) newOracle() Oracle {
	return &regretGraphOracle{regretGraph: g, utilities: make([]float64, g.problem.Game.Agent.Size), unscaled: make([]float64, len(g.scale))}
}

type regretGraphOracle struct {
	*regretGraph
	epigraph            *solver.EpigraphProjector // made at the first projection that needs it
	set                 convex.Set                // the same
	utilities, unscaled []float64
}

func (o *regretGraphOracle) Respond(mix, point, q []float64) (float64, error) {
	utilities := o.problem.Utility.GetRows(o.utilities, game.Mixed(q))
	point[0] = o.scale[0] * o.problem.Game.Agent.MaximizeLinear(mix, utilities, 0)
	for b, weight := range q {
		point[1+b] = o.scale[1+b] * weight
	}
	return 0, nil
}

func (o *regretGraphOracle) Contains(x, _ []float64) (bool, error) {
	_, q := unscaleLifted(o.unscaled, x, o.scale, 1)
	return x[0] >= o.scale[0]*kernel.Max(o.problem.Utility.GetRows(o.utilities, game.Mixed(q))), nil
}

func (o *regretGraphOracle) RemoveRecession(dst, lambda []float64) {
	copy(dst, lambda)
	dst[0] = max(lambda[0], 0)
}

// maxExplicitLimits is the dimension up to which it is faster to make each limit on q a face.
const maxExplicitLimits = 32

func (o *regretGraphOracle) Project(dst, x []float64) (float64, error) {
	// Not every point that is projected is an average, whose q would be a move.
	if above, _ := o.Contains(x, nil); above && o.problem.Game.Opponent.ContainsPoint(o.unscaled[1:]) {
		copy(dst, x)
		return 0, nil
	}
	if len(x) > maxExplicitLimits {
		if o.epigraph == nil {
			o.epigraph = o.newEpigraph()
		}
		if distance, ok := o.epigraph.Project(dst, x); ok {
			return distance, nil
		}
	}
	if o.set == nil {
		polytope, err := o.getPolytope()
		if err != nil {
			return 0, err
		}
		o.set = polytope.Clone()
	}
	return o.set.Project(dst, x), nil
}

func (o *regretGraphOracle) NewObjective() Objective {
	p := o.problem
	objective, m, n := p.newRegretObjective(p.Utility, p.Game.Utility, false), p.Game.Agent.Size, p.Game.Opponent.Size
	objective.ProjectionCost = float64(1000 + m*n*(40+min(m, n)))
	return objective
}

func (g *regretGraph) checkApproachability(_ context.Context, tolerance float64) (Decision, error) {
	return g.problem.newApproachableDecision(tolerance, bestActionReason), nil
}
