package solver

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

// simplexStatus is the outcome of the simplex method, before it is verified.
type simplexStatus int

const (
	simplexOptimal simplexStatus = iota
	simplexInfeasible
	simplexUnbounded
	simplexStalled
)

const (
	pivotFloor          = 1e-11 // an entry this small relative to its row or column is rounding error
	maxDegeneratePivots = 12    // pivots without progress before a perturbation
	perturbationSize    = 1e4   // in multiples of the tolerance
	maxCleanupCount     = 4     // limit on the times that perturbations are removed
)

// runSimplex runs the simplex method from any basis. If perturbed, it breaks ties
// from the start rather than after a stall.
func (t *tableau) runSimplex(perturbed bool) simplexStatus {
	for range maxCleanupCount {
		if len(t.RHS) > 0 && kernel.Min(t.RHS) < -t.primalTolerance {
			if status := t.runDualPhase(); status != simplexOptimal {
				return status
			}
		}
		status, wasPerturbed := t.runPrimalPhase(perturbed)
		if !wasPerturbed {
			return status
		}
		t.computeRHS()
		if status != simplexOptimal {
			return status
		}
		perturbed = false
	}
	return simplexStalled
}

// computePivotLimit returns a bound that a phase reaches only if it cycles.
func (t *tableau) computePivotLimit() int {
	rowCount, columnCount := len(t.basic), len(t.nonbasic)
	return 200 + 30*min(rowCount, columnCount) + 2*max(rowCount, columnCount)
}

// runPrimalPhase runs the steepest-edge primal simplex method from a feasible basis. It
// reports whether it perturbed RHS.
func (t *tableau) runPrimalPhase(perturb bool) (status simplexStatus, perturbed bool) {
	stallCount := 0
	for range t.computePivotLimit() {
		c := kernel.FindSteepestEdge(t.Cost, t.Norms, t.dualTolerance)
		if c < 0 {
			return simplexOptimal, perturbed
		}
		if perturb || stallCount == maxDegeneratePivots {
			t.perturbValues(t.RHS[:len(t.basic)], t.primalTolerance)
			perturb, perturbed, stallCount = false, true, 0
		}
		t.GatherColumn(c)
		r := kernel.FindBlockingRow(t.RHS, t.Column, t.primalTolerance, pivotFloor*math.Sqrt(t.Norms[c]))
		if r < 0 {
			t.certificateIndex = c
			return simplexUnbounded, perturbed
		}
		if t.RHS[r] > t.primalTolerance {
			stallCount = 0
		} else {
			stallCount++
			t.RHS[r] = max(t.RHS[r], 0) // keeps the step non-negative
		}
		t.pivotAt(r, c)
	}
	return simplexStalled, perturbed
}

// runDualPhase reaches a feasible basis by the dual simplex method, under costs
// shifted to make the first basis dual feasible.
func (t *tableau) runDualPhase() simplexStatus {
	cost := t.Cost[:len(t.nonbasic)]
	shifted := false
	for j, c := range cost {
		if c > t.dualTolerance {
			cost[j], shifted = -c, true
		}
	}
	status, stallCount := simplexStalled, 0
	for range t.computePivotLimit() {
		r, norm := t.findLeavingRow()
		if r < 0 {
			status = simplexOptimal
			break
		}
		if stallCount == maxDegeneratePivots {
			t.perturbValues(cost, -t.dualTolerance)
			shifted, stallCount = true, 0
		}
		kernel.Scale(t.byColumn[:len(cost)], -1, cost)
		kernel.Scale(t.negated[:len(cost)], -1, t.getRow(r))
		c := kernel.FindBlockingRow(t.byColumn, t.negated, t.dualTolerance, pivotFloor*math.Sqrt(norm))
		if c < 0 {
			t.certificateIndex, status = r, simplexInfeasible
			break
		}
		if cost[c] < -t.dualTolerance {
			stallCount = 0
		} else {
			stallCount++
			cost[c] = min(cost[c], 0)
		}
		t.GatherColumn(c)
		t.pivotAt(r, c)
	}
	if shifted {
		t.computeCosts()
	}
	return status
}

// findLeavingRow returns the negative row with the steepest dual edge and that
// edge's squared length, or −1 if the basis is feasible.
func (t *tableau) findLeavingRow() (r int, norm float64) {
	r, best := -1, -1.0
	for i, value := range t.RHS[:len(t.basic)] {
		if value < -t.primalTolerance {
			row := t.getRow(i)
			squaredLength := 1 + kernel.Dot(row, row)
			if score := value * value / squaredLength; score > best {
				r, norm, best = i, squaredLength, score
			}
		}
	}
	return r, norm
}

// perturbValues breaks ties by adding a different pseudo-random multiple of tolerance, which
// may be negative, to each value.
func (t *tableau) perturbValues(values []float64, tolerance float64) {
	for i := range values {
		t.rngState = t.rngState*6364136223846793005 + 1442695040888963407 // Knuth's MMIX generator
		values[i] += float64(perturbationSize * tolerance * (1 + float64(float64(t.rngState>>11)*0x1p-53)))
	}
}

// simplexAttempt holds the settings of one run of the simplex method.
type simplexAttempt struct {
	cold      bool // start from the slack basis; otherwise rebuild the current one
	perturbed bool
	tolerance float64
	maxError  float64 // the largest relative error that passes
}

// firstAttempt starts from the previous problem's basis, and nearly always passes.
var firstAttempt = simplexAttempt{tolerance: 1e-12, maxError: 1e-11}

// recoveryAttempts are tried in order. A path through a nearly singular basis leaves
// errors in the tableau, so each cold start is followed by a rebuild of the basis
// it reached; looser tolerances avoid such bases.
var recoveryAttempts = [...]simplexAttempt{
	{tolerance: 1e-12, maxError: 1e-11},
	{tolerance: 1e-12, maxError: 1e-11, cold: true},
	{tolerance: 1e-12, maxError: 1e-10},
	{tolerance: 1e-11, maxError: 1e-10, cold: true, perturbed: true},
	{tolerance: 1e-11, maxError: 1e-9},
	{tolerance: 1e-10, maxError: 1e-9, cold: true, perturbed: true},
	{tolerance: 1e-10, maxError: 5e-9},
	{tolerance: 1e-10, maxError: 5e-9},
	{tolerance: 1e-9, maxError: 5e-9, cold: true, perturbed: true},
	{tolerance: 1e-9, maxError: 5e-9},
	{tolerance: 1e-9, maxError: 5e-9, cold: true},
	{tolerance: 1e-9, maxError: 5e-9},
}
