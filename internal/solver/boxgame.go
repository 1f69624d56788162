package solver

import (
	"cmp"
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

// boxGame is the GameSolver for games in which at least one player's domain is a box.
//
// With both domains mapped to [0, 1], the payoff is a·s + b·t + s·Mt plus a constant.
// A minimum over a box separates by coordinate, so the row player's problem is
//
//	maximise a·s − Σz  subject to  −(Mᵀs)ⱼ − zⱼ ≤ bⱼ,
//
// whose dual solution is t. If the column player has mixes, a single z replaces all the zⱼ.
type boxGame struct {
	solution    Solution
	row, column Domain
	payoffs     []float64

	lp                        *LP
	matrix, objective, limits []float64
	x, y, byRow, byColumn     []float64
	rowScratch, columnScratch []float64
}

const (
	boxGapTolerance      = 1e-8  // the accuracy of LP, relative to the range of the payoff
	boxRoundingTolerance = 1e-13 // the rounding error of the two bounds, relative to their terms
)

// newBoxGame returns a solver whose payoffs are 0 until they are set.
func newBoxGame(row, column Domain) *boxGame {
	m, n := row.Size, column.Size
	height, width := n+m, m+n
	if row.Low == nil {
		height = n + 2
	}
	if column.Low == nil {
		width = m + 1
	}
	newVector := func(size int) []float64 { return make([]float64, size) }
	g := &boxGame{
		row: row, column: column, payoffs: newVector(m * n),
		lp: NewLP(height, width), matrix: newVector(height * width), objective: newVector(width), limits: newVector(height),
		x: newVector(m), y: newVector(n), byRow: newVector(m), byColumn: newVector(n), rowScratch: newVector(m), columnScratch: newVector(n),
	}
	for j := range n {
		z := min(m+j, width-1)
		g.matrix[j*width+z], g.objective[z] = -1, -1
	}
	for i := range m {
		if row.Low != nil {
			g.matrix[(n+i)*width+i], g.limits[n+i] = 1, 1
		} else {
			g.matrix[n*width+i], g.matrix[(n+1)*width+i] = 1, -1
			g.limits[n], g.limits[n+1] = 1, -1
		}
	}
	return g
}

// SetPayoffs copies the row-major matrix A.
func (g *boxGame) SetPayoffs(a []float64) { copy(g.payoffs, a) }

// Solve returns a saddle point; offset may be nil. Its duality gap is checked.
func (g *boxGame) Solve(scale float64, offset []float64) (*Solution, error) {
	size := g.buildProgram(scale, offset)
	solution, err := g.solveProgram(scale, offset, size)
	if err != nil {
		// An entry that is only the rounding error of a 0 distorts the program's scaling.
		for i, entry := range g.matrix {
			if math.Abs(entry) <= boxRoundingTolerance {
				g.matrix[i] = 0
			}
		}
		solution, err = g.solveProgram(scale, offset, size)
	}
	return solution, err
}

// solveProgram solves the program that buildProgram wrote, and checks the result against the payoffs.
func (g *boxGame) solveProgram(scale float64, offset []float64, size float64) (*Solution, error) {
	solution, err := g.lp.Maximize(g.objective, g.matrix, g.limits)
	if err != nil {
		return nil, errGameUnsolved
	}
	readMove := func(x, fractions []float64, domain Domain) {
		for i := range x {
			x[i] = domain.interpolateCoordinate(i, min(max(fractions[i], 0), 1))
		}
		if domain.Low == nil {
			kernel.Normalize(x, weightFloor)
		}
	}
	readMove(g.x, solution.X, g.row)
	readMove(g.y, solution.Dual, g.column)

	g.computeGradients(scale, offset)
	upper := g.row.MaximizeLinear(g.rowScratch, g.byRow)
	if offset != nil {
		upper += kernel.Dot(offset, g.y)
	}
	kernel.Scale(g.byColumn, -1, g.byColumn)
	lower, terms := -g.column.MaximizeLinear(g.columnScratch, g.byColumn), 0.0
	for j, slope := range g.byColumn {
		terms += math.Abs(slope * g.columnScratch[j])
	}
	if !(upper-lower <= boxGapTolerance*size+boxRoundingTolerance*(terms+math.Abs(upper))) {
		return nil, errGameUnsolved
	}
	g.solution = Solution{Value: (lower + upper) / 2, Row: g.x, Column: g.y}
	return &g.solution, nil
}

// computeGradients sets the payoff's gradients in x and in y, at the current x and y.
func (g *boxGame) computeGradients(scale float64, offset []float64) {
	kernel.DotRows(g.byRow, g.payoffs, g.y)
	kernel.Scale(g.byRow, scale, g.byRow)
	kernel.CombineRows(g.byColumn, g.x, g.payoffs)
	kernel.Scale(g.byColumn, scale, g.byColumn)
	if offset != nil {
		kernel.Axpy(g.byColumn, 1, offset)
	}
}

// buildProgram writes the program, in units of the largest entry of M, and returns a
// bound on the range of the payoff's terms.
func (g *boxGame) buildProgram(scale float64, offset []float64) (size float64) {
	m, n, width := len(g.x), len(g.y), len(g.objective)
	for i := range g.x {
		g.x[i] = g.row.interpolateCoordinate(i, 0)
	}
	for j := range g.y {
		g.y[j] = g.column.interpolateCoordinate(j, 0)
	}
	g.computeGradients(scale, offset)
	unit, absoluteSum := 0.0, g.columnScratch
	for j := range n {
		row, factor := g.matrix[j*width:][:m], -scale*g.column.getWidth(j)
		absoluteSum[j] = 0
		for i := range row {
			row[i] = factor * g.row.getWidth(i) * g.payoffs[i*n+j]
			absoluteSum[j] += math.Abs(row[i])
			unit = max(unit, math.Abs(row[i]))
		}
		g.limits[j] = g.byColumn[j] * g.column.getWidth(j)
	}
	if unit == 0 {
		unit = 1
	}
	a, b := g.objective[:m], g.limits[:n]
	for i := range a {
		a[i] = g.byRow[i] * g.row.getWidth(i)
	}
	// A slope larger than Σ|M| fixes its coordinate at a bound, so capping it changes no solution,
	// and keeps large numbers out of the program.
	total := kernel.Sum(absoluteSum)
	capSlopes := func(slopes []float64, domain Domain, origin float64) {
		if domain.Low != nil {
			origin = 0
		}
		for i, slope := range slopes {
			size += math.Abs(slope - origin)
			if total > 0 {
				slopes[i] = max(min(slope-origin, 4*total), -4*total) / unit
			} else {
				slopes[i] = float64(cmp.Compare(slope-origin, 0))
			}
		}
	}
	capSlopes(a, g.row, kernel.Max(a))
	capSlopes(b, g.column, kernel.Min(b))
	for j := range n {
		row := g.matrix[j*width:][:m]
		kernel.Scale(row, 1/unit, row)
	}
	if g.column.Low == nil { // keeps the single z positive
		for j := range b {
			b[j] -= 1 + total/unit
		}
	}
	return size + total
}
