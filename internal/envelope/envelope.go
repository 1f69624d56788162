// Package envelope computes the benchmarks and security levels of the goals of
// Bernstein and Shimkin's §5.2.
//
// Each benchmark is the minimum, over splits of q into weighted mixes, of the average best
// outcome in hindsight. It is computed by column generation. A master LP finds the best split
// among the known mixes, which always errs toward a harder goal. Its dual prices guide a local
// search for new mixes, and branch and bound proves that none remains. Work is counted, not
// timed, so results are deterministic. Every exported method is safe for concurrent use.
package envelope

import "errors"

// Value is a benchmark in the user's units. If Exact, Estimate is proved to within 1e-6 of the
// outcome's range; otherwise it is a bound that errs toward a harder goal.
type Value struct {
	Estimate float64
	Exact    bool
}

// ErrInfeasible reports a mix of the opponent against which no response meets the constraint.
var ErrInfeasible = errors.New("no response meets the constraint against some mix of the opponent")

// Tolerances are relative to the outcome's range.
const (
	exactTolerance    = 9e-7                    // the 1e-6 of Value.Exact, less a margin for rounding
	minImprovement    = exactTolerance / 4      // the least improvement for which a mix joins the master
	roundingTolerance = 1e-12                   // a smaller magnitude counts as 0
	noiseTolerance    = roundingTolerance / 100 // the rounding error of one weight or one quotient
	closingTolerance  = 10 * roundingTolerance  // closes a cell; not 0, since recession directions often bind exactly
)

// workBudget is the arithmetic left to one call, roughly in multiplications.
type workBudget float64

const (
	envelopeBudget workBudget = 6e8
	securityBudget            = 30 * envelopeBudget
)

// estimateProgramWork is for one LP or matrix game.
func estimateProgramWork(rowCount, columnCount int) workBudget {
	return workBudget(8000 + rowCount*columnCount*(80+min(rowCount, columnCount)))
}

func (b *workBudget) chargeProgram(rowCount, columnCount int) {
	*b -= estimateProgramWork(rowCount, columnCount)
}
