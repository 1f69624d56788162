package envelope

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
	"github.com/approachsim/approachsim/pkg/game"
)

// Constrained computes the benchmarks of §5.2.1: the maximum reward whose costs lie in a convex
// set.
type Constrained struct {
	getScaledGame func() *constrainedGame
}

// constrainedGame has the reward scaled to [0, 1] in layer 0, and then the scaled costs.
type constrainedGame struct {
	payoffTensor
	minValue, span float64    // of the user's rewards
	set            convex.Set // shared: clone before use
	extent         []float64  // the costs' magnitudes

	isPolyhedral bool
	faces        []face // those that some cost violates
}

// NewConstrained takes coordinate 0 as the reward and constrains the others to constraint,
// which is relative to g.Origin().
func NewConstrained(g *game.Game, constraint convex.Set) *Constrained {
	constraint = constraint.Clone()
	return &Constrained{sync.OnceValue(func() *constrainedGame {
		low, _ := g.GetLimits(0)
		c := &constrainedGame{payoffTensor: readPayoffs(g), minValue: g.Origin()[0] + low, span: g.GetRange(0)}
		c.rescaleLayer(0, low, 1/replaceZeroWithOne(c.span))
		c.set = c.scaleCosts(g.GetRange, constraint)
		for k := range c.set.Dim() {
			c.extent = append(c.extent, kernel.FindMaxMagnitude(c.getLayer(k+1)))
		}
		c.findFaces()
		return c
	})}
}

// scaleCosts scales each cost layer to a range of 1, and returns set in those units. A set that
// may be a ball must be scaled uniformly, so all costs then use the largest range.
func (t payoffTensor) scaleCosts(getRange func(k int) float64, set convex.Set) convex.Set {
	units, widths := make([]float64, set.Dim()), make([]float64, set.Dim())
	minRange := math.Inf(1)
	for k := range units {
		if units[k] = getRange(k + 1); units[k] > 0 {
			minRange = min(minRange, units[k])
		}
	}
	_, _, isPolyhedral := set.GetFaces()
	size := 0.0
	for k := 0; !isPolyhedral && k < len(widths); k++ {
		low, high := computeExtent(set, k)
		widths[k], size = high-low, max(size, -low, high)
	}
	mayBeBall := !isPolyhedral && kernel.Max(widths)-kernel.Min(widths) <= roundingTolerance*size
	scales := make([]float64, len(units))
	for k, unit := range units {
		switch {
		case mayBeBall:
			unit = kernel.Max(units)
		case unit == 0 && !math.IsInf(minRange, 1):
			unit = minRange
		}
		scales[k] = 1 / replaceZeroWithOne(unit)
		t.rescaleLayer(k+1, 0, scales[k])
	}
	return set.Transform(make([]float64, len(scales)), scales)
}

// computeExtent returns the least and greatest values of coordinate k in a set.
func computeExtent(set convex.Set, k int) (low, high float64) {
	point := make([]float64, set.Dim())
	return -set.ComputeSupport(point, branch.NewAxis(len(point), k, -1)), set.ComputeSupport(point, branch.NewAxis(len(point), k, 1))
}

// ComputeEnvelope returns the closure of conv(u*_Γ)(q), equation (17), or ErrInfeasible.
func (c *Constrained) ComputeEnvelope(q []float64) (Value, error) {
	g, work := c.getScaledGame(), envelopeBudget
	actions, weights := FindSupport(q)
	goal := newConstrainedGoal(g, actions, &work)
	hindsight, err := goal.computeOutcome(weights)
	if err != nil {
		return Value{}, err
	}
	v, err := minimizeOverSplits(goal, weights, hindsight, goal.computeLowerBound(weights, hindsight), &work)
	return Value{g.minValue + g.span*v.Estimate, v.Exact}, err
}

// ComputeSecurityLevel returns the best reward guaranteed by a fixed mix that meets the
// constraint against every action, or nil if there is no such mix.
func (c *Constrained) ComputeSecurityLevel() (*float64, error) {
	g := c.getScaledGame()
	findCut, reward := g.newConstraintSeparator(), make([]float64, g.layerCount)
	negativeReward := branch.NewAxis(g.layerCount, 0, -1)
	p := newCuttingPlaneSolver(g.m, 2*g.n, func(row, mix []float64, score float64, i int) float64 {
		if i < g.n {
			return findCut(row, mix, score, i)
		}
		g.computeReward(reward, mix, i-g.n)
		g.combineColumn(row, negativeReward, i-g.n, 0)
		row[g.m] = 1
		return score - reward[0]
	})
	p.objective[g.m] = 1
	value, err := p.maximizeObjective(securityBudget)
	if errors.Is(err, solver.ErrInfeasible) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return new(g.minValue + g.span*value), nil
}

// newConstraintSeparator returns the cuts that keep a mix's costs against action b in the set.
func (g *constrainedGame) newConstraintSeparator() cutFunc {
	set, reward, normal := g.set.Clone(), make([]float64, g.layerCount), make([]float64, g.layerCount)
	costs, point := reward[1:], make([]float64, g.layerCount-1)
	return func(row, mix []float64, _ float64, b int) float64 {
		g.computeReward(reward, mix, b)
		violation, offset := 0.0, 0.0
		if g.isPolyhedral {
			for _, f := range g.faces {
				if excess := kernel.Dot(f.normal, costs) - f.offset; excess > violation {
					violation, offset = excess, f.offset
					copy(normal[1:], f.normal)
				}
			}
		} else if violation = set.Project(point, costs); violation > 0 {
			for k, cost := range costs {
				normal[k+1] = (cost - point[k]) / violation
			}
			offset = set.ComputeSupport(point, normal[1:])
		}
		g.combineColumn(row, normal, b, -offset)
		return violation
	}
}

// computeLowerBound returns the reward against q of a mix that always meets the constraint.
// That is linear in q and at most u*_Γ, hence at most the envelope. It tries the last response
// and, where a proof would be slow, the best such mix.
func (c *constrainedGoal) computeLowerBound(q []float64, hindsight outcome) float64 {
	g := c.game
	findCut, row := g.newConstraintSeparator(), make([]float64, g.m+1)
	isAlwaysFeasible := true
	for b := 0; isAlwaysFeasible && b < g.n; b++ {
		isAlwaysFeasible = findCut(row, c.response, 0, b) <= roundingTolerance
	}
	if isAlwaysFeasible || len(q) == 1 && c.isContinuous() {
		return hindsight.value
	}
	if len(c.tightFaces) == 0 && g.layerCount <= 3 && len(q) <= 8 {
		return 0
	}
	p := newCuttingPlaneSolver(g.m, g.n, findCut)
	kernel.DotRows(p.objective[:g.m], c.payoffs.getLayer(0), q)
	value, _ := p.maximizeObjective(envelopeBudget / 10) // 0 on failure
	return value
}

// isContinuous reports whether Slater's condition holds at the last mix, so that no nearby mix
// has a much lower outcome.
func (c *constrainedGoal) isContinuous() bool {
	g := c.game
	costs, mix := c.rewards[g.m:], make([]float64, g.m)
	if !g.isPolyhedral {
		point := slices.Clone(g.extent)
		_, err := c.set.FindResponse(mix, point, costs)
		return err == nil && c.set.GetSignedDistance(point) < -exactTolerance
	}
	slacks := make([]float64, g.m*len(g.faces))
	for i, f := range g.faces {
		kernel.CombineRows(mix, f.normal, costs)
		for a, cost := range mix {
			slacks[a*len(g.faces)+i] = f.offset - cost
		}
	}
	value, err := computeGameValue(g.m, slacks)
	return err == nil && value > exactTolerance
}

// computeGameValue solves a matrix game with m rows.
func computeGameValue(m int, payoffs []float64) (float64, error) {
	matrix := solver.NewMatrixGame(m, len(payoffs)/m)
	matrix.SetPayoffs(payoffs)
	saddle, err := matrix.Solve(1, nil)
	if err != nil {
		return 0, err
	}
	return saddle.Value, nil
}
