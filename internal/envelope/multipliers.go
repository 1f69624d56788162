package envelope

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// constrainedGoal is u*_Γ, which by duality has a piece for each multiplier μ:
// max_a (u − μ·c)(a, q) + sup_{s∈Γ} μ·s. Its points are x = (1, −μ).
type constrainedGoal struct {
	singleFamily
	game       *constrainedGame
	payoffs    payoffTensor // on q's support
	set        convex.Set
	recession  *convex.Cone
	maximizer  *convex.Maximizer
	tightFaces []*tightFace
	work       *workBudget

	rewards, response, mu, point []float64
}

const (
	maxMultiplier = 1e6 // bounds ‖μ‖ during a descent
	maxRootCount  = 256
)

func newConstrainedGoal(g *constrainedGame, actions []int, work *workBudget) *constrainedGoal {
	c := &constrainedGoal{
		game: g, payoffs: g.selectColumns(actions), set: g.set.Clone(), maximizer: convex.NewMaximizer(g.set, g.extent), work: work,
		rewards: make([]float64, g.layerCount*g.m), response: make([]float64, g.m),
		mu: make([]float64, g.layerCount-1), point: make([]float64, g.layerCount-1),
	}
	c.recession = c.set.NewRecessionCone()
	for _, f := range g.faces {
		if f.excess != nil {
			c.tightFaces = append(c.tightFaces, newTightFace(payoffTensor{1, g.m, g.n, f.excess}, actions, work))
		}
	}
	baseAnchor := make([]float64, g.layerCount)
	c.set.Project(baseAnchor[1:], baseAnchor[1:])
	kernel.Scale(baseAnchor, -1, baseAnchor)
	c.pieces = pieceFamily{
		payoffTensor: c.payoffs, fullPayoffs: g.payoffTensor, base: make([]float64, len(actions)), minWeight: 1,
		baseAnchor: baseAnchor, findAnchor: c.findAnchor, projectToDomain: c.projectToDomain, listRoots: c.listRoots,
	}
	return c
}

// computeOutcome returns the closure of u*_Γ, as far as single faces determine it.
func (c *constrainedGoal) computeOutcome(mix []float64) (outcome, error) {
	m := c.game.m
	c.work.chargeProgram(len(c.game.faces)+c.game.layerCount, m)
	if !c.game.isPolyhedral {
		*c.work -= 8 * estimateProgramWork(c.game.layerCount, m)
	}
	c.payoffs.multiplyMix(c.rewards, mix)
	feasible, err := c.maximizer.Maximize(c.response, c.rewards[:m], c.rewards[m:])
	if err != nil {
		return outcome{}, err
	}
	if !feasible {
		return outcome{}, ErrInfeasible
	}
	value := kernel.Dot(c.response, c.rewards[:m])
	for _, f := range c.tightFaces {
		value = min(value, f.computeLimit(mix, c.rewards[:m]))
	}
	return newUnitOutcome(value), nil
}

func (c *constrainedGoal) findAnchor(dst, x []float64) bool {
	kernel.Scale(c.mu, -1, x[1:])
	if math.IsInf(c.set.ComputeSupport(c.point, c.mu), 1) {
		return false
	}
	dst[0] = 0
	kernel.Scale(dst[1:], -1, c.point)
	return true
}

// projectToDomain projects μ onto the polar of the set's recession cone, where its support is
// finite.
func (c *constrainedGoal) projectToDomain(x []float64) {
	if c.recession != nil {
		kernel.Scale(c.mu, -1, x[1:])
		c.recession.Project(c.point, c.mu)
		kernel.Axpy(x[1:], 1, c.point)
		zeroRoundingErrors(x)
	}
	kernel.Scale(x[1:], min(1, maxMultiplier/kernel.Norm(x[1:])), x[1:])
}

// listRoots covers the multipliers with cones: orthants for a ball or a hull, and otherwise
// those of every maximal independent set of normals (Carathéodory's theorem).
func (c *constrainedGoal) listRoots() [][][]float64 {
	size := c.game.layerCount
	apex := branch.NewAxis(size, 0, 1)
	if !c.game.isPolyhedral {
		var choices [][][]float64
		for k := 1; k < size; k++ {
			choices = append(choices, [][]float64{branch.NewAxis(size, k, 1), branch.NewAxis(size, k, -1)})
		}
		return listOrthants(apex, choices)
	}
	var directions [][]float64
	for _, f := range c.game.faces {
		x := make([]float64, size)
		kernel.Axpy(x[1:], -1, f.normal)
		directions = append(directions, x)
	}
	fullRank := computeRank(size, directions)
	if fullRank > maxBranchDim {
		return nil
	}
	cones := [][][]float64{{apex}}
	for _, direction := range directions {
		for _, cell := range cones {
			if extended := append(slices.Clip(cell), direction); computeRank(size, extended) == len(extended) {
				cones = append(cones, extended)
			}
		}
		if len(cones) > maxRootCount {
			return nil
		}
	}
	return slices.DeleteFunc(cones, func(cell [][]float64) bool { return len(cell) <= fullRank })
}

func computeRank(size int, vectors [][]float64) int {
	basis, count := solver.NewBasis(size), 0
	for _, v := range vectors {
		if basis.Add(v) != nil {
			count++
		}
	}
	return count
}

// guessPiece directs μ from the set to the costs of the greedy action against mix, with a
// random norm.
func (c *constrainedGoal) guessPiece(mix []float64, rng *rand.Rand) (int, []float64) {
	m := c.game.m
	c.payoffs.multiplyMix(c.rewards, mix)
	greedy := kernel.ArgMax(c.rewards[:m])
	for k := range c.mu {
		c.mu[k] = c.rewards[(k+1)*m+greedy] + rng.NormFloat64()/8
	}
	x := branch.NewAxis(c.game.layerCount, 0, 1)
	if distance := c.set.Project(c.point, c.mu); distance > 0 {
		length := math.Exp(1.5 * rng.NormFloat64())
		for k, nearest := range c.point {
			x[k+1] = (nearest - c.mu[k]) * length / distance
		}
	}
	c.projectToDomain(x)
	return 0, x
}

func (c *constrainedGoal) offerLimitMixes(q, offsets []float64, offerMix func([]float64)) {
	for _, f := range c.tightFaces {
		offerMix(f.restrictToTightActions(q))
		f.offerLowestLimit(c.payoffs, offsets, offerMix)
	}
}
