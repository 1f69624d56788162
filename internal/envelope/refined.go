package envelope

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
	"github.com/approachsim/approachsim/pkg/game"
)

// Refined computes a goal's security level and hindsight in a game with penalties,
// where normalizing by the range would round the ordinary payoffs away. Every step
// is a certified matrix game.
type Refined struct {
	// Unit is the magnitude of an ordinary outcome.
	Unit    float64
	payoffs payoffTensor
	// computeLevel returns the security level of the given payoffs, or nil if no mix is feasible.
	computeLevel func(payoffTensor) (*float64, error)
}

const (
	refinedTolerance = 1e-10 // relative to the greater of the result and Unit
	newtonDamping    = 1e-7  // shortens a step, so that the level stays above the root despite rounding
	maxRefinedSteps  = 300
)

// ComputeSecurityLevel returns the outcome that a fixed mix guarantees, or nil if none is feasible.
func (r *Refined) ComputeSecurityLevel() (*float64, error) { return r.computeLevel(r.payoffs) }

// ComputeHindsight returns the best outcome against q, or nil if no mix is feasible.
func (r *Refined) ComputeHindsight(q []float64) (*float64, error) {
	column := newPayoffTensor(r.payoffs.layerCount, r.payoffs.m, 1)
	r.payoffs.multiplyMix(column.entries, q)
	return r.computeLevel(column)
}

// columnGame is a matrix game that gains a column for each cutting plane.
type columnGame [][]float64

func (columns columnGame) findSaddlePoint(work *workBudget) (solver.Solution, error) {
	m, n := len(columns[0]), len(columns)
	if *work <= 0 {
		return solver.Solution{}, errNotConverged
	}
	work.chargeProgram(m, n)
	payoffs := make([]float64, m*n)
	for j, column := range columns {
		for i, payoff := range column {
			payoffs[i*n+j] = payoff
		}
	}
	return solver.SolveCertified(solver.Domain{Size: m}, solver.Domain{Size: n}, payoffs, 0)
}

// newColumn is combineColumn into a new slice.
func (t payoffTensor) newColumn(weights []float64, b int, constant float64) []float64 {
	column := make([]float64, t.m)
	t.combineColumn(column, weights, b, constant)
	return column
}

// isViolated reports whether column·mix < level by more than rounding error.
func isViolated(column, mix []float64, level float64) bool {
	magnitude := 0.0
	for a, weight := range mix {
		magnitude += math.Abs(weight * column[a])
	}
	return kernel.Dot(column, mix) < level-roundingTolerance*magnitude
}

// NewRefinedCost is NewCost for a game with penalties. The opponent picks an action
// and a point of the dual norm's unit ball.
func NewRefinedCost(g *game.Game, norm float64, center []float64) *Refined {
	r := &Refined{payoffs: readPayoffs(g)}
	for k, coordinate := range center {
		r.payoffs.rescaleLayer(k, coordinate, 1)
		r.Unit = max(r.Unit, g.ComputeOrdinaryRange(k))
	}
	r.computeLevel = func(t payoffTensor) (*float64, error) {
		work := securityBudget
		var columns columnGame
		reward, weights := make([]float64, t.layerCount), make([]float64, t.layerCount)
		saddle, tolerance := solver.Solution{Value: math.Inf(1), Row: branch.NewAxis(t.m, 0, 1)}, 0.0
		for range maxRefinedSteps {
			columnCount := len(columns)
			for b := range t.n {
				t.computeReward(reward, saddle.Row, b)
				findSupportPoint(weights, reward, getDualOrder(norm))
				kernel.Scale(weights, -1, weights)
				if column := t.newColumn(weights, b, 0); isViolated(column, saddle.Row, min(saddle.Value, 0)-tolerance) {
					columns = append(columns, column)
				}
			}
			if len(columns) == columnCount {
				return new(solver.RoundToUncertainty(max(0, -saddle.Value), tolerance)), nil
			}
			var err error
			if saddle, err = columns.findSaddlePoint(&work); err != nil {
				return nil, err
			}
			tolerance = refinedTolerance * max(-saddle.Value, refinedTolerance*r.Unit)
		}
		return nil, errNotConverged
	}
	return r
}

// NewRefinedConstrained is NewConstrained for a game with penalties.
//
// A level θ is secured if the game with columns reward − θ and the constraint's slacks
// has a value of at least 0. That value is convex in θ with a slope of minus the
// opponent's weight on the rewards, so Newton's method lowers θ to the security level.
func NewRefinedConstrained(g *game.Game, constraint convex.Set) *Refined {
	r := &Refined{payoffs: readPayoffs(g), Unit: replaceZeroWithOne(g.ComputeOrdinaryRange(0))}
	scaled := r.payoffs.scaleCosts(g.ComputeOrdinaryRange, constraint.Clone())
	r.computeLevel = func(t payoffTensor) (*float64, error) {
		work := securityBudget
		set, columns, level := scaled.Clone(), make(columnGame, t.n), kernel.Max(t.getLayer(0))
		for range maxRefinedSteps {
			unit := max(r.Unit, math.Abs(level))
			for b := range t.n {
				columns[b] = t.newColumn(branch.NewAxis(t.layerCount, 0, 1), b, -level)
				kernel.Scale(columns[b], 1/unit, columns[b])
			}
			saddle, err := columns.findSaddlePoint(&work)
			if err != nil {
				return nil, err
			}
			cuts := t.findCuts(set, saddle.Row, min(saddle.Value, 0)-refinedTolerance)
			if columns = append(columns, cuts...); saddle.Value < -roundingTolerance {
				level += (1 - newtonDamping) * unit * saddle.Value / kernel.Sum(saddle.Column[:t.n])
			} else if len(cuts) == 0 {
				return new(solver.RoundToUncertainty(g.Origin()[0]+level, refinedTolerance*unit)), nil
			}
			if !(level >= kernel.Min(t.getLayer(0))-unit) {
				return nil, nil
			}
		}
		return nil, errNotConverged
	}
	return r
}

// findCuts returns the slack of each action in halfspaces that contain set, for those
// in which the costs of mix, layers 1 and up, have a slack under level.
func (t payoffTensor) findCuts(set convex.Set, mix []float64, level float64) (cuts columnGame) {
	reward, weights, nearest := make([]float64, t.layerCount), make([]float64, t.layerCount), make([]float64, t.layerCount-1)
	normals, offsets, isPolyhedral := set.GetFaces()
	for b := range t.n {
		if !isPolyhedral {
			t.computeReward(reward, mix, b)
			distance := set.Project(nearest, reward[1:])
			if distance == 0 {
				continue
			}
			normal := slices.Clone(reward[1:])
			kernel.Axpy(normal, -1, nearest)
			kernel.Scale(normal, 1/distance, normal)
			normals, offsets = [][]float64{normal}, []float64{set.ComputeSupport(nearest, normal)}
		}
		for i, normal := range normals {
			kernel.Scale(weights[1:], -1, normal)
			if column := t.newColumn(weights, b, offsets[i]); isViolated(column, mix, level) {
				cuts = append(cuts, column)
			}
		}
	}
	return cuts
}

// NewRefinedRatio is NewRatio for a game with penalties. The mixes that solve the game
// reward − θ·cost bound the level from both sides; θ alternates between the lower
// bound, which is Dinkelbach's step, and the midpoint.
func NewRefinedRatio(g *game.Game) *Refined {
	getOrdinaryUnit := func(k int) float64 { return replaceZeroWithOne(g.ComputeOrdinaryRange(k) + math.Abs(g.Origin()[k])) }
	r := &Refined{payoffs: readAbsolutePayoffs(g), Unit: getOrdinaryUnit(0) / getOrdinaryUnit(1)}
	r.computeLevel = func(t payoffTensor) (*float64, error) {
		work := securityBudget
		columns, reward, rows := make(columnGame, t.n), make([]float64, 2), make([]float64, 2*t.m)
		lower, upper, level := math.Inf(-1), math.Inf(1), 0.0
		for step := range maxRefinedSteps {
			for b := range columns {
				columns[b] = t.newColumn([]float64{1, -level}, b, 0)
			}
			saddle, err := columns.findSaddlePoint(&work)
			if err != nil {
				return nil, err
			}
			worst, best := math.Inf(1), math.Inf(-1)
			for b := range t.n {
				t.computeReward(reward, saddle.Row, b)
				worst = min(worst, reward[0]/reward[1])
			}
			t.multiplyMix(rows, saddle.Column)
			for a, cost := range rows[t.m:] {
				best = max(best, rows[a]/cost)
			}
			lower, upper = max(lower, worst), min(upper, best)
			if tolerance := refinedTolerance * max(math.Abs(lower), refinedTolerance*r.Unit); upper-lower <= tolerance {
				return new(solver.RoundToUncertainty(lower, upper-lower)), nil
			}
			level = lower + float64(step%2)*(upper-lower)/2
		}
		return nil, errNotConverged
	}
	return r
}
