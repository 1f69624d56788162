package solver

import (
	"errors"
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

var (
	// ErrInfeasible reports that no point meets a linear program's constraints.
	ErrInfeasible = errors.New("the linear program is infeasible")

	errUnbounded   = errors.New("the linear program is unbounded")
	errLPNotFinite = errors.New("the linear program's coefficients are not finite")
	errLPUnsolved  = errors.New("the linear program is too ill-conditioned to solve to 8 digits")
)

// LPSolution is a primal optimum X and a dual optimum Dual ≥ 0, with
// Value = c·X = b·Dual. Its slices are valid until the solver's next call.
type LPSolution struct {
	Value   float64
	X, Dual []float64
}

// LP solves a sequence of linear programs of one shape,
//
//	maximise c·x  subject to  Ax ≤ b,  x ≥ 0,
//
// starting each from the basis of the last. It allocates nothing after NewLP, and
// is not safe for concurrent use.
//
// Rows and columns are scaled by powers of two, which is exact, to a largest entry near 1.
// Every result, including infeasible and unbounded, is verified on the scaled data: usually to
// 11 digits of the solution's magnitude, and always to 8. So an entry under 1e-11 of both its
// row and its column may count as 0, while a row that consists of rounding error is treated as
// a real constraint.
type LP struct {
	rowCount, columnCount int
	t                     *tableau // its variables are x, then the slacks
	isBasic               []bool
	hasBasis              bool // the tableau holds a basis of the current matrix
	isFinite              bool
	hasUnitBounds         bool      // see NewUnitBoundedLP
	unscaledMatrix        []float64 // the caller's matrix

	a, b, c               []float64 // scaled; b and c are parts of the tableau's problem
	rowScale, columnScale []float64

	primal, dual    []float64 // by variable
	x, y            []float64 // parts of primal and dual
	byRow, byColumn []float64
	recoveryCount   int
}

// NewLP returns a solver for rowCount constraints and columnCount variables.
func NewLP(rowCount, columnCount int) *LP {
	lp := &LP{
		rowCount: rowCount, columnCount: columnCount, isFinite: true,
		t:           newTableau(rowCount, columnCount, columnCount+rowCount),
		isBasic:     make([]bool, columnCount+rowCount),
		a:           make([]float64, rowCount*columnCount),
		rowScale:    make([]float64, rowCount),
		columnScale: make([]float64, columnCount),
		primal:      make([]float64, columnCount+rowCount),
		dual:        make([]float64, columnCount+rowCount),
		byRow:       make([]float64, rowCount),
		byColumn:    make([]float64, columnCount),
	}
	lp.c, lp.b = lp.t.objective[:columnCount], lp.t.initial[columnCount:]
	lp.x, lp.y = lp.primal[:columnCount:columnCount], lp.dual[columnCount:]
	lp.equilibrateMatrix(lp.a)
	return lp
}

// Maximize solves the program with the row-major matrix a.
func (lp *LP) Maximize(c, a, b []float64) (LPSolution, error) {
	lp.unscaledMatrix = a
	if hasTinyEntry := lp.equilibrateMatrix(a); hasTinyEntry {
		lp.balanceMatrix()
	}
	return lp.solveChecked(c, b, true)
}

// Reoptimize solves the program with the matrix of the last Maximize.
func (lp *LP) Reoptimize(c, b []float64) (LPSolution, error) {
	return lp.solveChecked(c, b, false)
}

func (lp *LP) solveScaled(c, b []float64, newMatrix bool) (LPSolution, error) {
	bScale, cScale := scaleToUnit(lp.b, b, lp.rowScale), scaleToUnit(lp.c, c, lp.columnScale)
	if !lp.isFinite || math.IsNaN(bScale+cScale) {
		lp.hasBasis = false
		return LPSolution{}, errLPNotFinite
	}
	if newMatrix || !lp.hasBasis {
		lp.rebuildTableau(!lp.hasBasis, warmPivotFloor)
	} else {
		lp.t.computeRHS()
		lp.t.computeCosts()
	}
	err := lp.runAttempts()
	lp.hasBasis = err != errLPUnsolved
	if err != nil {
		return LPSolution{}, err
	}
	for j := range lp.x {
		lp.x[j] *= lp.columnScale[j] / bScale
	}
	for i := range lp.y {
		lp.y[i] *= lp.rowScale[i] / cScale
	}
	return LPSolution{Value: kernel.Dot(lp.x, c), X: lp.x, Dual: lp.y}, nil
}

// runAttempts runs firstAttempt and then recoveryAttempts until a result is verified.
func (lp *LP) runAttempts() error {
	// Tolerances are relative to the largest of b and of c, unless a solution
	// is much smaller than those.
	attempt, primalSize, dualSize := firstAttempt, 1.0, 1.0
	for k := 0; ; k++ {
		lp.t.primalTolerance, lp.t.dualTolerance = attempt.tolerance*primalSize, attempt.tolerance*dualSize
		switch lp.t.runSimplex(attempt.perturbed) {
		case simplexOptimal:
			var ok bool
			if ok, primalSize, dualSize = lp.checkOptimum(attempt.maxError); ok {
				return nil
			}
		case simplexInfeasible:
			if lp.checkInfeasible() {
				return ErrInfeasible
			}
		case simplexUnbounded:
			var ok bool
			if ok, primalSize = lp.checkUnbounded(attempt.maxError); ok {
				return errUnbounded
			}
		}
		if k == len(recoveryAttempts) {
			return errLPUnsolved
		}
		attempt = recoveryAttempts[k]
		lp.recoveryCount++
		lp.rebuildTableau(attempt.cold, attempt.tolerance)
	}
}

// rebuildTableau reloads the tableau, at the slack basis if cold and otherwise at the current one.
func (lp *LP) rebuildTableau(cold bool, floor float64) {
	t := lp.t
	t.markBasis(lp.isBasic)
	t.clearTableau()
	for i := range t.basic {
		copy(t.getRow(i), lp.a[i*lp.columnCount:])
		t.basic[i], t.RHS[i] = lp.columnCount+i, lp.b[i]
	}
	for j := range t.nonbasic {
		t.nonbasic[j], t.Cost[j] = j, lp.c[j]
	}
	initialPivotCount := t.pivotCount
	if !cold {
		t.moveToBasis(lp.isBasic, floor)
	}
	if t.pivotCount == initialPivotCount {
		t.computeNorms()
	}
}
