package solver

import "github.com/approachsim/approachsim/internal/kernel"

// gameTableau is the column player's linear program in the game sign·unit + columnOffset:
//
//	maximise h − columnOffset·q  subject to  sign·unit·q + h ≤ payoffBound,  Σq = 1,  q ≥ 0.
//
// Its variables are q, then the rows' slacks, whose dual values are the row player's mix, then
// h; each group starts at a multiple of the padding. The offsets appear only in the objective,
// so a basis stays feasible until the payoffs change.
type gameTableau struct {
	tableau
	sign          float64
	isLoaded      bool // the cells match the current payoffs
	wasOptimal    bool // the basis was optimal for the last game
	isBasic       []bool
	startSelector startSelector

	solveCount int         // solves of the current payoffs
	cache      *basisCache // if not nil, used instead of the tableau
}

const (
	payoffBound    = 2    // above every payoff, so that h is positive
	warmPivotFloor = 1e-7 // smaller pivots would make the rebuilt tableau ill-conditioned
)

func newGameTableau(g *MatrixGame, sign float64) *gameTableau {
	variableCount := len(g.primal)
	t := &gameTableau{tableau: *newTableau(g.rowCount+1, g.columnCount, variableCount), sign: sign, isBasic: make([]bool, variableCount)}
	t.objective[variableCount-1] = 1
	return t
}

// solveGame runs firstAttempt on g's current game.
func (t *gameTableau) solveGame(g *MatrixGame) {
	kernel.Scale(t.objective[:g.width], -1, g.columnOffset)
	t.primalTolerance, t.dualTolerance = firstAttempt.tolerance, firstAttempt.tolerance
	initialPivotCount := t.pivotCount
	warm := t.wasOptimal && t.startSelector.preferWarm()
	switch {
	case !warm:
		t.startCold(g)
	case t.isLoaded:
		t.computeCosts()
		initialPivotCount += loadCostInPivots
	default:
		t.startWarm(g, warmPivotFloor)
	}
	t.runSimplex(false)
	t.startSelector.recordPivots(warm, t.pivotCount-initialPivotCount+loadCostInPivots)
	t.isLoaded, t.wasOptimal = true, true
}

// retrySolve runs a recovery attempt on a rebuilt tableau.
func (t *gameTableau) retrySolve(g *MatrixGame, attempt simplexAttempt) {
	t.primalTolerance, t.dualTolerance = attempt.tolerance, attempt.tolerance
	t.clearTableau()
	if attempt.cold {
		t.startCold(g)
	} else {
		t.startWarm(g, attempt.tolerance)
	}
	t.runSimplex(attempt.perturbed)
}

// startCold starts from the column player's minimax pure action.
func (t *gameTableau) startCold(g *MatrixGame) {
	columnMax := g.byColumn[:g.columnCount]
	copy(columnMax, g.columnOffset)
	if t.sign > 0 {
		for j, columnRange := range g.columnRange {
			columnMax[j] += columnRange / g.spread
		}
	}
	c := kernel.ArgMin(columnMax)
	t.loadGame(g, c)
	t.GatherColumn(c)
	t.pivotAt(kernel.ArgMin(t.RHS[:g.rowCount]), c)
}

// startWarm rebuilds the current basis from g's payoffs.
func (t *gameTableau) startWarm(g *MatrixGame, floor float64) {
	t.markBasis(t.isBasic)
	reference := 0
	for reference < g.columnCount-1 && !t.isBasic[reference] {
		reference++
	}
	t.loadGame(g, reference)
	t.moveToBasis(t.isBasic, floor)
}

// loadGame writes the dictionary at the pure action q[reference] = 1. A pivot on the last row,
// Σq = 1, eliminates that variable, and h takes its column.
func (t *gameTableau) loadGame(g *MatrixGame, reference int) {
	m, width := g.rowCount, g.width
	kernel.Scale(t.Cells[:m*width], t.sign, g.normalizedPayoffs)
	copy(t.Cost, t.objective)
	for i := range m {
		t.basic[i], t.RHS[i] = width+i, payoffBound
	}
	sumRow := t.getRow(m)
	for j := range sumRow {
		sumRow[j], t.nonbasic[j], t.initial[j] = 1, j, 0
	}
	t.RHS[m] = 1
	t.GatherColumn(reference)
	t.ExchangeVariables(m, reference)

	for i := range m {
		t.Cells[i*width+reference], t.initial[width+i] = 1, t.RHS[i]
	}
	sumRow[reference], t.Cost[reference], t.Norms[reference] = 0, 1, float64(1+m)
	t.basic[m], t.nonbasic[reference], t.initial[reference] = reference, len(t.objective)-1, 1
}
