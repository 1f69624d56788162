package envelope

import (
	"cmp"
	"errors"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// cutFunc writes a valid cut for one convex constraint, and returns its violation at (mix, score).
type cutFunc func(row, mix []float64, score float64, constraint int) (violation float64)

// cuttingPlaneSolver finds the best fixed mix by Kelley's method. Its variables are the mix and
// then a score ≥ 0, and every cut is row·(mix, score) ≤ 0.
type cuttingPlaneSolver struct {
	m, constraintCount int
	findCut            cutFunc
	objective          []float64
	// onIterate, unless nil, receives each iterate's score and maximum violation.
	onIterate func(score, maxViolation float64)
}

const (
	cutTolerance           = 1e-9               // the violation accepted at convergence, near the LP's own accuracy
	unresolvedCutTolerance = 100 * cutTolerance // accepted if the LP cannot resolve the best cut
	maxCutIterations       = 1000
	initialScore           = 1e12 // violates every constraint that bounds the score
)

var errNotConverged = errors.New("the search for the best fixed mix did not converge within its work budget")

func newCuttingPlaneSolver(m, constraintCount int, findCut cutFunc) *cuttingPlaneSolver {
	return &cuttingPlaneSolver{m: m, constraintCount: constraintCount, findCut: findCut, objective: make([]float64, m+1)}
}

// maximizeObjective returns the optimal value, solver.ErrInfeasible or errNotConverged.
func (c *cuttingPlaneSolver) maximizeObjective(work workBudget) (float64, error) {
	width := c.m + 1
	sumRow := append(slices.Repeat([]float64{1}, c.m), 0)
	rows := slices.Concat(sumRow, sumRow) // Σmix = 1
	kernel.Scale(rows[width:], -1, sumRow)
	best := solver.LPSolution{X: append(slices.Repeat([]float64{1 / float64(c.m)}, c.m), initialScore)}
	newCuts := make([]float64, c.constraintCount*width)
	violations, order := make([]float64, c.constraintCount), make([]int, c.constraintCount)
	for iteration := 0; iteration < maxCutIterations && work > 0; iteration++ {
		mix, score := best.X[:c.m], best.X[c.m]
		for i := range order {
			order[i], violations[i] = i, c.findCut(newCuts[i*width:][:width], mix, score, i)
		}
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(violations[j], violations[i]) })
		if maxViolation := violations[order[0]]; iteration > 0 {
			if c.onIterate != nil {
				c.onIterate(score, maxViolation)
			}
			// The LP cannot resolve a cut that is violated by less than its own accuracy.
			isBelowResolution := kernel.Dot(newCuts[order[0]*width:][:width], best.X) < cutTolerance/2
			if maxViolation <= cutTolerance || isBelowResolution && maxViolation <= unresolvedCutTolerance {
				return best.Value, nil
			}
			rows = pruneCuts(rows, best.X)
		}
		for _, i := range order[:min(len(order), 2*width)] {
			if violations[i] > cutTolerance {
				rows = append(rows, newCuts[i*width:][:width]...)
			}
		}
		zeroRoundingErrors(rows)
		limits := make([]float64, len(rows)/width)
		limits[0], limits[1] = 1, -1
		work.chargeProgram(len(limits), width)
		var err error
		if best, err = solver.NewUnitBoundedLP(len(limits), width).Maximize(c.objective, rows, limits); err != nil {
			return 0, err
		}
	}
	return 0, errNotConverged
}

// pruneCuts keeps the two rows of Σmix = 1 and, if there are many cuts, those with least slack
// at x.
func pruneCuts(rows, x []float64) []float64 {
	width := len(x)
	cuts := slices.Collect(slices.Chunk(rows[2*width:], width))
	maxCutCount := 4*width + 32
	if len(cuts) <= maxCutCount {
		return rows
	}
	slices.SortStableFunc(cuts, func(a, b []float64) int { return cmp.Compare(kernel.Dot(b, x), kernel.Dot(a, x)) })
	return append(slices.Clip(rows[:2*width]), slices.Concat(cuts[:maxCutCount]...)...)
}
