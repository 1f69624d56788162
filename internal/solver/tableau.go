// Package solver finds saddle points of matrix games, optima of linear programs
// and nearest points, each checked against its optimality conditions.
package solver

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

// tableau is a dense simplex dictionary over non-negative variables:
//
//	maximise Cost·x[nonbasic]  where  x[basic] = RHS − Cells·x[nonbasic].
type tableau struct {
	kernel.Tableau
	basic, nonbasic []int // the variable of each row, and of each column

	// By variable: its coefficient in the objective, and its value in the dictionary as loaded.
	objective, initial []float64

	// How far below 0 a value, and above 0 a cost, may be at an optimum.
	primalTolerance, dualTolerance float64

	certificateIndex int    // the row that proves infeasibility, or the column that proves unboundedness
	pivotCount       int    // since construction
	rngState         uint64 // state of the perturbations' random number generator

	byRow, byColumn, negated []float64 // scratch; the last two are padded
}

func newTableau(rowCount, columnCount, variableCount int) *tableau {
	return &tableau{
		Tableau:   kernel.NewTableau(rowCount, columnCount),
		basic:     make([]int, rowCount),
		nonbasic:  make([]int, columnCount),
		objective: make([]float64, variableCount),
		initial:   make([]float64, variableCount),
		byRow:     make([]float64, rowCount),
		byColumn:  make([]float64, kernel.PadLength(columnCount)),
		negated:   make([]float64, kernel.PadLength(columnCount)),
	}
}

// getRow returns row i without its padding.
func (t *tableau) getRow(i int) []float64 {
	return t.Cells[i*len(t.Cost):][:len(t.nonbasic)]
}

// clearTableau zeroes the padding too, where a numerical breakdown may have left NaN.
func (t *tableau) clearTableau() {
	clear(t.Cells)
	clear(t.Cost)
	clear(t.RHS)
}

// computeNorms sets Norms after the cells are loaded; a pivot keeps them current.
func (t *tableau) computeNorms() {
	kernel.Fill(t.Norms, 1)
	for i := range t.basic {
		for j, v := range t.getRow(i) {
			t.Norms[j] += float64(v * v)
		}
	}
}

// computeCosts derives Cost from the objective.
func (t *tableau) computeCosts() {
	weights, cost, objective := t.byRow, t.Cost, t.objective
	for i, v := range t.basic {
		weights[i] = -objective[v]
	}
	kernel.CombineRows(cost, weights, t.Cells)
	for j, v := range t.nonbasic {
		cost[j] += objective[v]
	}
}

// computeRHS derives RHS from the initial values.
func (t *tableau) computeRHS() {
	for j, v := range t.nonbasic {
		t.byColumn[j] = t.initial[v]
	}
	kernel.DotRows(t.RHS[:len(t.basic)], t.Cells, t.byColumn)
	for i, v := range t.basic {
		t.RHS[i] += t.initial[v]
	}
}

// pivotAt swaps the variables of row r and the gathered column c.
func (t *tableau) pivotAt(r, c int) {
	t.ExchangeVariables(r, c)
	t.basic[r], t.nonbasic[c] = t.nonbasic[c], t.basic[r]
	t.pivotCount++
}

// markBasis records which variables are basic.
func (t *tableau) markBasis(isBasic []bool) {
	clear(isBasic)
	for _, v := range t.basic {
		isBasic[v] = true
	}
}

// moveToBasis moves to the marked basis by elimination with partial pivoting,
// leaving out any variable whose pivot is no larger than floor.
func (t *tableau) moveToBasis(isBasic []bool, floor float64) {
	for c, entering := range t.nonbasic {
		if !isBasic[entering] {
			continue
		}
		t.GatherColumn(c)
		r, largest := -1, floor
		for i, leaving := range t.basic {
			if magnitude := math.Abs(t.Column[i]); !isBasic[leaving] && magnitude > largest {
				r, largest = i, magnitude
			}
		}
		if r >= 0 {
			t.pivotAt(r, c)
		}
	}
}

// writePrimalValues writes each variable's value to x.
func (t *tableau) writePrimalValues(x []float64) {
	clear(x)
	rhs := t.RHS[:len(t.basic)]
	for i, v := range t.basic {
		x[v] = rhs[i]
	}
}

// writeDualValues writes the dual value of each variable's lower bound to y.
func (t *tableau) writeDualValues(y []float64) { scatterDuals(y, t.nonbasic, t.Cost) }

func scatterDuals(y []float64, nonbasic []int, cost []float64) {
	clear(y)
	cost = cost[:len(nonbasic)]
	for j, v := range nonbasic {
		y[v] = -cost[j]
	}
}
