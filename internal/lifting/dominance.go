package lifting

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
	"github.com/approachsim/approachsim/pkg/game"
)

const (
	// dominanceTolerance is the relative difference that counts as rounding error.
	dominanceTolerance = 1e-12
	// maxLossRatio excludes a step whose loss in a column is over that multiple of the
	// column's largest gain: its weight would be within the linear program's tolerance.
	maxLossRatio = 1e9
	// minMixWeight is the largest weight of an improved mix that counts as rounding error.
	minMixWeight = 1e-14
)

// dominanceSolver replaces a maximin mix p by an undominated one whose payoff is at least
// as high against every move of the opponent, and so keeps every guarantee of p.
//
// A step goes from p to a pure action or, in a box, takes one coordinate to a limit. With
// gain[s][c] the change that step s makes to the payoff in column c, the program is
//
//	maximise Σₛ xₛ Σ_c gain[s][c]  subject to  Σₛ xₛ gain[s][c] ≥ 0 for each c,
//
// over the x ≥ 0 that stay in the agent's space. A mix that dominated its optimum would be
// feasible, with a larger objective. The columns of a box are the steps from the minimax
// point to its limits: a step that ties at that point, and loses along none, loses nowhere.
type dominanceSolver struct {
	agent, opponent        *game.Space
	stepCount, columnCount int
	groupCount             int // the steps of one group have a total weight of at most 1
	applySteps             func(mix, weights []float64)

	payoffs, magnitudes []float64 // by b: p's payoff, and the sum of its terms' magnitudes
	gains               []float64 // [s][c]
	largestGains        []float64 // by c
	candidates          []int     // the steps that may have a positive weight

	program                        *solver.LP // allocated at its first use
	objective, constraints, limits []float64
}

func newDominanceSolver(agent, opponent *game.Space) *dominanceSolver {
	d := &dominanceSolver{agent: agent, opponent: opponent, stepCount: countSteps(agent), columnCount: countSteps(opponent)}
	d.payoffs, d.magnitudes = make([]float64, opponent.Size), make([]float64, opponent.Size)
	d.gains, d.largestGains = make([]float64, d.stepCount*d.columnCount), make([]float64, d.columnCount)
	d.candidates, d.groupCount, d.applySteps = make([]int, 0, d.stepCount), 1, d.applyListSteps
	if agent.IsBox() {
		d.groupCount, d.applySteps = agent.Size, d.applyBoxSteps
	}
	return d
}

func countSteps(s *game.Space) int {
	if s.IsBox() {
		return 2 * s.Size
	}
	return s.Size
}

// decodeStep returns the coordinate of point that a step changes, and the change.
// For a list they are the action and 1.
func decodeStep(space *game.Space, point []float64, step int) (index int, change float64) {
	if !space.IsBox() {
		return step, 1
	}
	if step < space.Size {
		return step, space.Low[step] - point[step]
	}
	index = step - space.Size
	return index, space.High[index] - point[index]
}

func (d *dominanceSolver) getGains(step int) []float64 {
	return d.gains[step*d.columnCount:][:d.columnCount]
}

// improveMix overwrites mix, a maximin mix of sign·matrix whose minimax mix is q, if it is
// dominated. It keeps mix, which satisfies the strategy's condition, if the program fails.
func (d *dominanceSolver) improveMix(mix, matrix []float64, sign float64, q []float64) {
	d.findTiedSteps(mix, matrix, sign, q)
	if !d.pruneSteps() {
		return
	}
	if weights := d.solveProgram(); weights != nil {
		d.applySteps(mix, weights)
	}
}

// findTiedSteps selects as candidates the steps with no loss against q, and sets their gains.
func (d *dominanceSolver) findTiedSteps(mix, matrix []float64, sign float64, q []float64) {
	n := len(q)
	clear(d.payoffs)
	clear(d.magnitudes)
	for a, weight := range mix {
		if weight > 0 && !d.agent.IsBox() {
			for b, payoff := range matrix[a*n:][:n] {
				d.payoffs[b] += weight * payoff
				d.magnitudes[b] += weight * math.Abs(payoff)
			}
		}
	}
	d.candidates = d.candidates[:0]
	for step := range d.stepCount {
		row, factor := decodeStep(d.agent, mix, step)
		gains, total, magnitude := d.getGains(step), 0.0, 0.0
		for b, payoff := range matrix[row*n:][:n] {
			gain, termMagnitude := sign*(factor*payoff-d.payoffs[b]), math.Abs(factor*payoff)+d.magnitudes[b]
			if math.Abs(gain) <= dominanceTolerance*termMagnitude {
				gain = 0
			}
			gains[b], total, magnitude = gain, total+gain*q[b], magnitude+termMagnitude*math.Abs(q[b])
		}
		if total < -dominanceTolerance*magnitude {
			continue
		}
		d.candidates = append(d.candidates, step)
		for c := len(gains) - 1; c >= 0 && d.opponent.IsBox(); c-- {
			index, change := decodeStep(d.opponent, q, c)
			gains[c] = change * gains[index]
		}
	}
}

// pruneSteps removes each candidate with a loss that no other can offset, and reports
// whether any gain remains.
func (d *dominanceSolver) pruneSteps() bool {
	hasUncoveredLoss := func(step int) bool {
		for c, gain := range d.getGains(step) {
			if gain < -maxLossRatio*d.largestGains[c] {
				return true
			}
		}
		return false
	}
	for previousCount := -1; previousCount != len(d.candidates); {
		previousCount = len(d.candidates)
		clear(d.largestGains)
		for _, step := range d.candidates {
			for c, gain := range d.getGains(step) {
				d.largestGains[c] = max(d.largestGains[c], gain)
			}
		}
		d.candidates = slices.DeleteFunc(d.candidates, hasUncoveredLoss)
	}
	return kernel.Max(d.largestGains) > 0
}

// solveProgram returns the weight of each step, or nil if no combination dominates.
// Each column is divided by its largest gain.
func (d *dominanceSolver) solveProgram() []float64 {
	if rowCount := d.columnCount + d.groupCount; d.program == nil {
		d.program, d.constraints = solver.NewLP(rowCount, d.stepCount), make([]float64, rowCount*d.stepCount)
		d.objective, d.limits = make([]float64, d.stepCount), make([]float64, rowCount)
		kernel.Fill(d.limits[d.columnCount:], 1)
	}
	clear(d.constraints)
	clear(d.objective)
	for _, step := range d.candidates {
		for c, gain := range d.getGains(step) {
			if gain != 0 {
				d.constraints[c*d.stepCount+step] = -gain / d.largestGains[c]
				d.objective[step] += gain / d.largestGains[c]
			}
		}
		d.constraints[(d.columnCount+step%d.groupCount)*d.stepCount+step] = 1
	}
	if kernel.Max(d.objective) <= tieTolerance {
		return nil
	}
	solution, err := d.program.Maximize(d.objective, d.constraints, d.limits)
	if err != nil || solution.Value <= tieTolerance {
		return nil
	}
	for _, step := range d.candidates {
		if solution.X[step] <= dominanceTolerance {
			solution.X[step] = 0
		}
	}
	// The program's tolerance is relative to a column's largest entry, so check the terms used.
	for c := range d.columnCount {
		total, magnitude := 0.0, 0.0
		for _, step := range d.candidates {
			term := solution.X[step] * d.getGains(step)[c]
			total, magnitude = total+term, magnitude+math.Abs(term)
		}
		if total < -10*dominanceTolerance*magnitude {
			return nil
		}
	}
	return solution.X
}

func (d *dominanceSolver) applyBoxSteps(mix, weights []float64) {
	// Both steps of a coordinate start from the original point.
	for _, step := range d.candidates {
		_, change := decodeStep(d.agent, mix, step)
		weights[step] *= change
	}
	for _, step := range d.candidates {
		mix[step%len(mix)] += weights[step]
	}
	d.agent.ClampPoint(mix)
}

func (d *dominanceSolver) applyListSteps(mix, weights []float64) {
	remainder := 1.0
	for _, step := range d.candidates {
		remainder -= weights[step]
	}
	kernel.Scale(mix, max(remainder, 0), mix)
	for _, step := range d.candidates {
		mix[step] += weights[step]
	}
	kernel.Normalize(mix, minMixWeight)
}
