package kernel

import "math"

// laneCount is the number of values in a vector register. The loops of the simplex
// method take vectors and matrices padded with zeros to multiples of it.
const laneCount = 4

// PadLength rounds n up to a multiple of laneCount.
func PadLength(n int) int { return (n + laneCount - 1) &^ (laneCount - 1) }

// Tableau is the arithmetic of a simplex dictionary, x[basic] = RHS − Cells·x[nonbasic].
// The slices are padded, in both directions for Cells, and must not be resliced.
type Tableau struct {
	Cells  []float64 // row-major, as wide as Cost
	RHS    []float64
	Column []float64 // set by GatherColumn
	Cost   []float64
	Norms  []float64 // set by ExchangeVariables to 1 + Σᵢ cell(i, j)²

	rowCount int
	pivotRow []float64
}

// NewTableau returns a tableau of zeros.
func NewTableau(rowCount, columnCount int) Tableau {
	height, width := PadLength(rowCount), PadLength(columnCount)
	return Tableau{
		Cells: make([]float64, height*width),
		RHS:   make([]float64, height), Column: make([]float64, height),
		Cost: make([]float64, width), Norms: make([]float64, width),
		rowCount: rowCount, pivotRow: make([]float64, width),
	}
}

// GatherColumn copies column c of Cells to Column.
func (t *Tableau) GatherColumn(c int) {
	_ = t.Cost[c]
	gatherColumn(t.Column, t.Cells, len(t.Cost), c)
}

// ExchangeVariables pivots on row r of the gathered column c. It overwrites Column.
func (t *Tableau) ExchangeVariables(r, c int) {
	column := t.Column[:t.rowCount]
	exchangeVariables(t.Cells, t.RHS, column, t.Cost, t.Norms, t.pivotRow, r, c, column[r], t.Cost[c])
}

func gatherColumnGo(column, cells []float64, width, c int) {
	for i := range column {
		column[i] = cells[i*width+c]
	}
}

func exchangeVariablesGo(cells, rhs, column, cost, norms, pivotRow []float64, r, c int, pivot, enteringCost float64) {
	inverse, step := 1/pivot, rhs[r]/pivot
	axpyGo(rhs, -step, column[:len(rhs)])
	rhs[r] = step

	width := len(pivotRow)
	leaving := cells[r*width:][:width]
	leaving[c], cost[c] = 1, 0
	for j, v := range leaving {
		pivotRow[j] = v * inverse
		cost[j] -= float64(enteringCost * pivotRow[j])
		leaving[j], norms[j] = 0, 1
	}
	column[r] = -1 // so that the update turns the cleared row into pivotRow
	norms = norms[:width]
	for i, factor := range column {
		row := cells[i*width:][:width]
		row[c] = 0
		for j, p := range pivotRow {
			v := row[j] - float64(factor*p)
			row[j] = v
			norms[j] += square(v)
		}
	}
}

// packScore replaces the low 32 bits of a non-negative score by index+1, so that a branch-free
// maximum also yields the index.
func packScore(score float64, index int) float64 {
	return math.Float64frombits(math.Float64bits(score)>>32<<32 | uint64(index+1))
}

func unpackIndex(best float64) int { return int(uint32(math.Float64bits(best))) - 1 }

// FindSteepestEdge returns the j with cost[j] > floor whose cost[j]²/norms[j] is largest
// to six digits, or −1 if there is none. The vectors are padded.
func FindSteepestEdge(cost, norms []float64, floor float64) int {
	return findSteepestEdge(cost, norms[:len(cost)], floor)
}

func findSteepestEdgeGo(cost, norms []float64, floor float64) int {
	best := 0.0
	for j, c := range cost[:len(cost)&^(laneCount-1)] {
		if c > floor {
			best = selectMax(packScore(c*c/norms[j], j), best)
		}
	}
	return unpackIndex(best)
}

// FindBlockingRow is Harris's ratio test. Each values[i] decreases at rates[i]. Among those
// that reach 0 before any falls below −slack, it returns the index with the largest rate,
// compared to six digits, or −1 if no rate exceeds floor. The vectors are padded.
func FindBlockingRow(values, rates []float64, slack, floor float64) int {
	return findBlockingRow(values, rates[:len(values)], slack, floor)
}

func findBlockingRowGo(values, rates []float64, slack, floor float64) int {
	rates = rates[:len(rates)&^(laneCount-1)]
	inverseStep := 0.0 // the reciprocal of the longest step allowed
	for i, rate := range rates {
		if rate > floor {
			inverseStep = selectMax(rate/(selectMax(values[i], 0)+slack), inverseStep)
		}
	}
	inverseStep *= 1 - 0x1p-50 // 4 ulps of margin, so that rounding cannot exclude the row that attains it
	best := 0.0
	for i, rate := range rates {
		if rate > floor && values[i]*inverseStep <= rate {
			best = selectMax(packScore(rate, i), best)
		}
	}
	return unpackIndex(best)
}
