package envelope

import (
	"math"
	"math/rand/v2"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
)

// costGoal is −G*, which has a piece for each w in the dual unit ball.
type costGoal struct {
	costGame
	singleFamily
	minimizer                 *convex.NormMinimizer
	rewards, response, vector []float64
	work                      *workBudget
}

func newCostGoal(g costGame, work *workBudget) *costGoal {
	c := &costGoal{
		costGame: g, minimizer: convex.NewNormMinimizer(g.norm, make([]float64, g.layerCount-1)), work: work,
		rewards: make([]float64, g.layerCount*g.m), response: make([]float64, g.m), vector: make([]float64, g.layerCount),
	}
	c.pieces = pieceFamily{
		payoffTensor: g.payoffTensor, base: make([]float64, g.n), minWeight: 1, baseAnchor: make([]float64, g.layerCount),
		projectToDomain: c.projectToDomain, listRoots: c.listRoots,
	}
	if g.layerCount > 2 && !math.IsInf(g.norm, 1) {
		c.pieces.findAnchor = c.findAnchor
	}
	return c
}

// findAnchor gives the penalty maxNorm·(‖w‖ − 1), so that the roots may extend beyond the dual
// ball without containing a lower piece.
func (c *costGoal) findAnchor(dst, x []float64) bool {
	findSupportPoint(dst[1:], x[1:], c.norm)
	dst[0] = -1
	kernel.Scale(dst, c.maxNorm, dst)
	return true
}

func (c *costGoal) projectToDomain(x []float64) {
	w := x[1:]
	if c.norm != 1 {
		kernel.Scale(w, 1/max(1, convex.Norm(getDualOrder(c.norm), w)), w)
		return
	}
	for k, v := range w {
		w[k] = min(max(v, -1), 1)
	}
}

// listRoots returns a simplex for each orthant of signs that the rewards take.
func (c *costGoal) listRoots() [][][]float64 {
	radius := math.Pow(float64(c.layerCount-1), 1/c.norm) // the dual ball's greatest ℓ₁ norm
	var choices [][][]float64
	for k := 1; k < c.layerCount; k++ {
		var vertices [][]float64
		for _, extreme := range [2]float64{max(0, kernel.Max(c.getLayer(k))), min(0, kernel.Min(c.getLayer(k)))} {
			if extreme != 0 {
				vertex := branch.NewAxis(c.layerCount, k, math.Copysign(radius, -extreme))
				vertex[0] = 1
				vertices = append(vertices, vertex)
			}
		}
		if vertices != nil {
			choices = append(choices, vertices)
		}
	}
	return listOrthants(branch.NewAxis(c.layerCount, 0, 1), choices)
}

func (c *costGoal) computeOutcome(mix []float64) (outcome, error) {
	c.work.chargeProgram(2*c.layerCount, c.m)
	c.multiplyMix(c.rewards, mix)
	norm, err := c.minimizer.Minimize(c.response, c.rewards[c.m:])
	return newUnitOutcome(-norm), err
}

// guessPiece starts from the best reward against mix, or from a random point if that is 0.
func (c *costGoal) guessPiece(mix []float64, rng *rand.Rand) (int, []float64) {
	if o, err := c.computeOutcome(mix); err == nil && o.value < -exactTolerance {
		return 0, c.computePiece()
	}
	x := make([]float64, c.layerCount)
	for k := range x {
		x[k] = rng.NormFloat64()
	}
	return 0, c.toOppositeDualPoint(x)
}

// computePiece returns the piece that is active at the last outcome's reward.
func (c *costGoal) computePiece() []float64 {
	x := make([]float64, c.layerCount)
	kernel.DotRows(x, c.rewards, c.response)
	return c.toOppositeDualPoint(x)
}

// toOppositeDualPoint overwrites x = (x₀, w) with 1 and a boundary point of the dual ball
// opposite to w.
func (c *costGoal) toOppositeDualPoint(x []float64) []float64 {
	w := x[1:]
	kernel.Scale(w, -1/replaceZeroWithOne(convex.Norm(getDualOrder(c.norm), w)), w)
	if c.norm == 1 {
		findSupportPoint(w, w, math.Inf(1))
	}
	x[0] = 1
	return x
}
