package solver

import (
	"errors"
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

var (
	errGameNotFinite = errors.New("the matrix game's payoffs are not finite, or too large to subtract")
	errGameUnsolved  = errors.New("the matrix game is too ill-conditioned to solve to 8 digits")
)

// Solution is a saddle point of a zero-sum game whose row player maximises. The solver owns
// it: it is read-only, and valid until the next Solve.
type Solution struct {
	Value       float64
	Row, Column []float64
}

// MatrixGame solves a sequence of zero-sum games of one shape, starting each from
// the solution of the last. It is not safe for concurrent use.
//
// It stores the payoffs as a[i][j] = minPayoff + columnMin[j] + spread·unit[i][j], with unit
// in [0, 1]. Up to a positive factor and a constant, the game for any scale and offset is then
// ±unit[i][j] + columnOffset[j].
type MatrixGame struct {
	rowCount, columnCount int
	width                 int // columns, padded

	minPayoff, spread               float64 // spread is NaN if a payoff is not finite
	zeroOffset                      []float64
	columnMin, columnRange          []float64
	normalizedPayoffs, columnOffset []float64 // padded to width

	tableaus [2]*gameTableau // for +unit and −unit

	// The column mix depends only on the basis, so it is cached until the next pivot.
	cachedTableau      *gameTableau
	cachedPivotCount   int     // cachedTableau.pivotCount when the mix was read
	bestResponsePayoff float64 // the maximum payoff of a row of ±unit against that mix

	solution        Solution
	gap             float64   // of the last check, relative to the range
	primal, dual    []float64 // by variable
	p, q            []float64 // the mixes: padded parts of dual and primal
	byRow, byColumn []float64
	recoveryCount   int
	cacheThreshold  int // solves of the same payoffs that amortise a basisCache; 0 for never
}

// NewMatrixGame returns a solver for games with at least one row and one column.
// Its payoffs are 0 until they are set.
func NewMatrixGame(rowCount, columnCount int) *MatrixGame {
	height, width := kernel.PadLength(rowCount), kernel.PadLength(columnCount)
	g := &MatrixGame{
		rowCount: rowCount, columnCount: columnCount, width: width,
		columnMin:         make([]float64, columnCount),
		zeroOffset:        make([]float64, columnCount),
		columnRange:       make([]float64, columnCount),
		normalizedPayoffs: make([]float64, rowCount*width),
		columnOffset:      make([]float64, width, width+1),
		primal:            make([]float64, width+height+1),
		dual:              make([]float64, width+height+1),
		byRow:             make([]float64, rowCount),
		byColumn:          make([]float64, width),
	}
	g.columnOffset[:columnCount+1][columnCount] = 1 // the weight of the constant row of vertex.pricing
	if size := computeCacheCapacity(rowCount, columnCount); size > 0 {
		g.cacheThreshold = 50 + size/2
	}
	g.p, g.q = g.dual[width:][:height], g.primal[:width]
	g.solution.Row = g.p[:rowCount:rowCount]
	return g
}

// SetPayoffs copies the row-major matrix a. The last optimal basis stays as the
// warm start.
func (g *MatrixGame) SetPayoffs(a []float64) {
	kernel.FindColumnBounds(g.columnMin, g.columnRange, a, g.rowCount)
	kernel.Axpy(g.columnRange, -1, g.columnMin)
	g.minPayoff, g.spread = kernel.Min(g.columnMin), kernel.Max(g.columnRange)
	kernel.RescaleColumns(g.normalizedPayoffs, g.width, a, g.columnMin, max(g.spread, math.SmallestNonzeroFloat64), g.rowCount)
	g.spread += float64(0 * kernel.Sum(g.normalizedPayoffs))
	for j := range g.columnMin {
		g.columnMin[j] -= g.minPayoff
	}
	g.cachedTableau = nil
	for _, t := range g.tableaus {
		if t != nil {
			t.isLoaded, t.cache, t.solveCount = false, nil, 0
		}
	}
}

// Solve returns a saddle point of the game scale·a[i][j] + offset[j]; offset may be nil. The
// duality gap is checked: it is usually under 1e-11 of the range of that game's payoffs, and
// always under 1e-8. Solve allocates only on the first call with each sign of scale, and once
// more if it builds a basisCache for that sign.
func (g *MatrixGame) Solve(scale float64, offset []float64) (*Solution, error) {
	size := float64(math.Abs(scale) * g.spread)
	shift := g.setOffsets(scale, size, offset)
	if !(math.Abs(shift)+size <= math.MaxFloat64) {
		return nil, errGameNotFinite
	}
	solution := &g.solution
	solution.Value, solution.Column = shift, g.q[:g.columnCount:g.columnCount]
	if size == 0 { // all rows are equal
		g.cachedTableau = nil
		clear(solution.Row)
		clear(solution.Column)
		solution.Row[0], solution.Column[kernel.ArgMin(g.columnOffset[:g.columnCount])] = 1, 1
		return solution, nil
	}

	t := g.getTableau(scale)
	if cache := t.cache; cache != nil {
		if cache.findOptimum(g, t) {
			scatterDuals(g.dual, cache.current.nonbasic, cache.cost)
			if value, gap := g.computeGap(t.sign, cache.current.column, cache.current.bestResponsePayoff); gap <= firstAttempt.maxError {
				solution.Value += float64(size * value)
				solution.Column = cache.current.column[:g.columnCount:g.columnCount]
				return solution, nil
			}
		}
		t.cache, t.isLoaded = nil, false
	}
	t.solveGame(g)
	if g.cachedTableau != t || g.cachedPivotCount != t.pivotCount {
		g.readColumnMix(t)
	}
	value, gap := g.computeTableauGap(t)
	for k, maxError := 0, firstAttempt.maxError; !(gap <= maxError); k++ {
		if k == len(recoveryAttempts) {
			t.isLoaded, t.wasOptimal = false, false
			return nil, errGameUnsolved
		}
		g.recoveryCount++
		t.retrySolve(g, recoveryAttempts[k])
		g.readColumnMix(t)
		value, gap = g.computeTableauGap(t)
		maxError = recoveryAttempts[k].maxError
	}
	solution.Value += float64(size * value)
	if t.solveCount++; t.solveCount == g.cacheThreshold {
		t.cache = newBasisCache(g, t)
	}
	return solution, nil
}

// A column whose offset exceeds 1 is strictly dominated by the one whose offset is 0, so
// capping offsets changes no solution, and keeps large numbers out of the tableau.
const maxColumnOffset = 2

// setOffsets writes the game as shift + size·(±unit[i][j] + columnOffset[j]), with a minimum
// columnOffset of 0. It returns shift, which is NaN if an offset is not finite.
func (g *MatrixGame) setOffsets(scale, size float64, offset []float64) (shift float64) {
	if offset == nil {
		offset = g.zeroOffset
	}
	if size == 0 {
		size = math.SmallestNonzeroFloat64
	}
	return float64(scale*g.minPayoff) + offset[0] + kernel.NormalizeOffsets(g.columnOffset[:g.columnCount], g.columnMin, offset, scale, size, maxColumnOffset)
}

// getTableau returns the tableau for the sign of scale, creating it on first use.
func (g *MatrixGame) getTableau(scale float64) *gameTableau {
	k := math.Float64bits(scale) >> 63
	if g.tableaus[k] == nil {
		g.tableaus[k] = newGameTableau(g, math.Copysign(1, scale))
	}
	return g.tableaus[k]
}

// weightFloor is the weight up to which an action is taken to be outside the support.
const weightFloor = 1e-14

// readColumnMix reads q from the tableau, and computes the best response payoff against it.
func (g *MatrixGame) readColumnMix(t *gameTableau) {
	t.writePrimalValues(g.primal)
	kernel.Normalize(g.q, weightFloor)
	kernel.DotRows(g.byRow, g.normalizedPayoffs, g.q)
	if t.sign > 0 {
		g.bestResponsePayoff = kernel.Max(g.byRow)
	} else {
		g.bestResponsePayoff = -kernel.Min(g.byRow)
	}
	g.cachedTableau, g.cachedPivotCount = t, t.pivotCount
}

func (g *MatrixGame) computeTableauGap(t *gameTableau) (value, gap float64) {
	t.writeDualValues(g.dual)
	return g.computeGap(t.sign, g.q, g.bestResponsePayoff)
}

// computeGap normalises the dual values in g.dual to the mix p, and returns the value and the
// duality gap of (p, q) in the game sign·unit + columnOffset. The gap may be NaN.
func (g *MatrixGame) computeGap(sign float64, q []float64, bestResponsePayoff float64) (value, gap float64) {
	kernel.Normalize(g.p, weightFloor)
	kernel.CombineRows(g.byColumn, g.p[:g.rowCount], g.normalizedPayoffs)
	lower, meanOffset := kernel.FindMinCost(sign, g.byColumn[:g.columnCount], g.columnOffset, q)
	upper := bestResponsePayoff + meanOffset
	g.gap = math.Abs(upper - lower)
	return float64((lower + upper) / 2), g.gap
}
