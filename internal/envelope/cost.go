package envelope

import (
	"math"
	"slices"
	"sync"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// Cost computes the benchmarks of §5.2.3: the minimum norm of the average reward.
type Cost struct {
	getScaledGame func() costGame
}

// costGame has a layer of zeros and then center − v, in units of the largest range.
type costGame struct {
	payoffTensor
	norm, unit float64
	maxNorm    float64 // no reward has a greater norm
}

// NewCost takes the cost ‖reward − center‖ of order norm (1, 2 or +Inf). center is relative to
// g.Origin().
func NewCost(g *game.Game, norm float64, center []float64) *Cost {
	center = slices.Clone(center)
	return &Cost{sync.OnceValue(func() costGame {
		t, maxRange := readPayoffs(g), 0.0
		for k := range g.Dim {
			maxRange = max(maxRange, g.GetRange(k))
		}
		c := costGame{norm: norm, unit: replaceZeroWithOne(maxRange)}
		extent := make([]float64, g.Dim)
		for k, coordinate := range center {
			t.rescaleLayer(k, coordinate, -1/c.unit)
			extent[k] = kernel.FindMaxMagnitude(t.getLayer(k))
		}
		c.payoffTensor = payoffTensor{t.layerCount + 1, t.m, t.n, append(make([]float64, t.m*t.n), t.entries...)}
		c.maxNorm = convex.Norm(norm, extent)
		return c
	})}
}

// ComputeEnvelope returns conc(G*)(q), of Proposition 14.
func (c *Cost) ComputeEnvelope(q []float64) (Value, error) {
	g, work := c.getScaledGame(), envelopeBudget
	actions, weights := FindSupport(q)
	g.payoffTensor = g.selectColumns(actions)
	goal := newCostGoal(g, &work)
	hindsight, err := goal.computeOutcome(weights)
	if err != nil {
		return Value{}, err
	}
	// By convexity, no split costs more than Σ q[b]·‖v(p, b)‖, for any fixed mix p.
	lowerBound := 0.0
	for b, weight := range weights {
		g.computeReward(goal.vector, goal.response, b)
		lowerBound -= weight * convex.Norm(g.norm, goal.vector[1:])
	}
	v, err := minimizeOverSplits(goal, weights, hindsight, lowerBound, &work)
	return Value{max(0, -v.Estimate*g.unit), v.Exact}, err
}

// ComputeSecurityLevel returns the least cost that a fixed mix guarantees. If the budget runs
// out, it returns the guarantee of the best mix found.
func (c *Cost) ComputeSecurityLevel() (*float64, error) {
	g := c.getScaledGame()
	reward, firstAction, minCost := make([]float64, g.layerCount), branch.NewAxis(g.m, 0, 1), 0.0
	for b := range g.n {
		g.computeReward(reward, firstAction, b)
		minCost = max(minCost, convex.Norm(g.norm, reward[1:]))
	}
	w := make([]float64, g.layerCount)
	// The score is maxNorm − cost, and every cut is a point w of the dual ball.
	p := newCuttingPlaneSolver(g.m, g.n, func(row, mix []float64, score float64, b int) float64 {
		g.computeReward(reward, mix, b)
		findSupportPoint(w[1:], reward[1:], getDualOrder(g.norm))
		g.combineColumn(row, w, b, -g.maxNorm)
		row[g.m] = 1
		return convex.Norm(g.norm, reward[1:]) - g.maxNorm + score
	})
	p.objective[g.m] = 1
	p.onIterate = func(score, maxViolation float64) { minCost = min(minCost, g.maxNorm-score+maxViolation) }
	_, _ = p.maximizeObjective(securityBudget) // minCost is valid even without convergence
	return new(max(0, minCost*g.unit)), nil
}

func getDualOrder(norm float64) float64 {
	if norm == 1 {
		return math.Inf(1)
	}
	return 1 / (1 - 1/norm)
}

// findSupportPoint writes a maximizer of x·w over the unit ball of the given norm.
func findSupportPoint(dst, x []float64, norm float64) {
	switch norm {
	case 1:
		k := kernel.ArgMax(x)
		if argMin := kernel.ArgMin(x); -x[argMin] > x[k] {
			k = argMin
		}
		clear(dst)
		dst[k] = math.Copysign(1, x[k])
	case 2:
		kernel.Scale(dst, 1/replaceZeroWithOne(kernel.Norm(x)), x)
	default:
		for k, v := range x {
			dst[k] = math.Copysign(1, v)
		}
	}
}
