package solver

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

// GameSolver solves a sequence of games x·(scale·A y) + offset·y of one shape.
type GameSolver interface {
	SetPayoffs(payoffs []float64)
	Solve(scale float64, offset []float64) (*Solution, error)
}

// NewGameSolver returns a solver whose accuracy is relative to the range of all
// the payoffs.
func NewGameSolver(row, column Domain) GameSolver {
	if row.Low != nil || column.Low != nil {
		return newBoxGame(row, column)
	}
	return NewMatrixGame(row.Size, column.Size)
}

// RefinedGame is a GameSolver whose accuracy is relative to the payoffs in the
// supports, however large the others are.
//
// Normalising by the range rounds away the differences between small payoffs. So
// it checks each solution against the original payoffs and, if that fails, solves
// the game again with its payoffs clamped to successively narrower intervals.
// Clamping preserves a saddle point that avoids the clamped payoffs. If none passes,
// it returns the solution with the least duality gap.
type RefinedGame struct {
	row, column       Domain
	tolerance         float64
	original, clamped GameSolver
	payoffs           []float64
	best              Solution

	// The game is evaluated as scale·(A − payoffOrigin) + (offset − offsetOrigin).
	scale, payoffOrigin, offsetOrigin float64
	offset, zeroOffset                []float64

	clampedPayoffs, clampedOffset []float64
	rowSlopes, columnSlopes       []float64
}

const (
	clampRatio    = 1e-3 // of each clamp radius to the previous one
	maxClampCount = 70   // spans payoffs from 1e-100 to 1e100
	epsilon       = 0x1p-52
)

// NewRefinedGame returns a solver that accepts a duality gap of tolerance times
// the mean absolute payoff under the solution.
func NewRefinedGame(row, column Domain, tolerance float64) *RefinedGame {
	m, n := row.Size, column.Size
	return &RefinedGame{
		row: row, column: column, tolerance: tolerance, original: NewGameSolver(row, column),
		best:       Solution{Row: make([]float64, m), Column: make([]float64, n)},
		zeroOffset: make([]float64, n), clampedOffset: make([]float64, n),
		rowSlopes: make([]float64, m), columnSlopes: make([]float64, n),
	}
}

// SetPayoffs retains the row-major matrix, which must not change before the next call.
func (g *RefinedGame) SetPayoffs(payoffs []float64) {
	g.payoffs = payoffs
	g.original.SetPayoffs(payoffs)
}

// Solve returns a saddle point; offset may be nil. The first refinement allocates.
func (g *RefinedGame) Solve(scale float64, offset []float64) (*Solution, error) {
	solution, err := g.original.Solve(scale, offset)
	if err == errGameNotFinite {
		return nil, err
	}
	if matrix, ok := g.original.(*MatrixGame); ok && err == nil && matrix.meetsTolerance(solution, g.tolerance) {
		return solution, nil
	}
	if g.scale, g.offset = scale, offset; offset == nil {
		g.offset = g.zeroOffset
	}
	g.payoffOrigin, g.offsetOrigin = 0, 0
	minGap, radius := math.Inf(1), math.Inf(1)
	for range maxClampCount {
		magnitude := 0.0
		if err == nil {
			g.moveOrigin(solution)
			var value, gap float64
			value, gap, magnitude = g.evaluateSolution(solution)
			if gap < minGap {
				minGap, g.best.Value = gap, value
				copy(g.best.Row, solution.Row)
				copy(g.best.Column, solution.Column)
			}
			if gap <= g.tolerance*magnitude {
				break
			}
		}
		smallest, largest := g.measureTerms()
		if radius = clampRatio * min(radius, largest); !(radius > max(smallest, magnitude)) {
			break
		}
		solution, err = g.solveClamped(radius)
	}
	if math.IsInf(minGap, 1) {
		return nil, errGameUnsolved
	}
	return &g.best, nil
}

// meetsTolerance reports whether the last solution's gap, with the rounding of the normalised
// payoffs, is within tolerance times their deviation in the supports. It reads one column.
func (g *MatrixGame) meetsTolerance(s *Solution, tolerance float64) bool {
	minDeviation := (g.gap + 4*epsilon) / tolerance
	column := g.normalizedPayoffs[kernel.ArgMax(s.Column):]
	reference, deviation := column[kernel.ArgMax(s.Row)*g.width], 0.0
	for i, weight := range s.Row {
		if deviation += weight * math.Abs(column[i*g.width]-reference); deviation >= minDeviation {
			return true
		}
	}
	return false
}

// moveOrigin measures payoffs from the most probable cell, where the domains allow a shift.
func (g *RefinedGame) moveOrigin(s *Solution) {
	if g.column.Low != nil {
		return
	}
	j := kernel.ArgMax(s.Column)
	if g.offsetOrigin = g.offset[j]; g.row.Low == nil {
		g.payoffOrigin = g.payoffs[kernel.ArgMax(s.Row)*g.column.Size+j]
	}
}

// getTerms returns the coefficients of xᵢyⱼ and of yⱼ. Where x is a mix, the first
// includes the second.
func (g *RefinedGame) getTerms(i, j int) (bilinear, linear float64) {
	bilinear, linear = g.scale*(g.payoffs[i*g.column.Size+j]-g.payoffOrigin), g.offset[j]-g.offsetOrigin
	if g.row.Low == nil {
		return bilinear + linear, 0
	}
	return bilinear, linear
}

// evaluateSolution returns a solution's payoff, its duality gap and its mean absolute payoff
// from the origin. It reads only the rows and columns in the supports.
func (g *RefinedGame) evaluateSolution(s *Solution) (value, gap, magnitude float64) {
	clear(g.rowSlopes)
	for j, y := range s.Column {
		_, linear := g.getTerms(0, j)
		g.columnSlopes[j] = linear
		magnitude += math.Abs(linear * y)
		for i := 0; y != 0 && i < len(s.Row); i++ {
			bilinear, _ := g.getTerms(i, j)
			g.rowSlopes[i] += bilinear * y
			magnitude += math.Abs(s.Row[i] * bilinear * y)
		}
	}
	for i, x := range s.Row {
		for j := 0; x != 0 && j < len(s.Column); j++ {
			bilinear, _ := g.getTerms(i, j)
			g.columnSlopes[j] += x * bilinear
		}
	}
	value = kernel.Dot(g.columnSlopes, s.Column) + (g.scale*g.payoffOrigin + g.offsetOrigin)
	kernel.Scale(g.columnSlopes, -1, g.columnSlopes)
	return value, g.row.computeRegret(s.Row, g.rowSlopes) + g.column.computeRegret(s.Column, g.columnSlopes), magnitude
}

// measureTerms returns the least non-zero and the greatest magnitude of a term.
func (g *RefinedGame) measureTerms() (smallest, largest float64) {
	smallest = math.Inf(1)
	for i := range g.row.Size {
		for j := range g.column.Size {
			bilinear, linear := g.getTerms(i, j)
			for _, term := range [2]float64{bilinear * g.row.getExtent(i), linear} {
				if magnitude := math.Abs(term) * g.column.getExtent(j); magnitude > 0 {
					smallest, largest = min(smallest, magnitude), max(largest, magnitude)
				}
			}
		}
	}
	return smallest, largest
}

// solveClamped solves the game with every term limited to ±radius.
func (g *RefinedGame) solveClamped(radius float64) (*Solution, error) {
	if g.clamped == nil {
		g.clamped, g.clampedPayoffs = NewGameSolver(g.row, g.column), make([]float64, len(g.payoffs))
	}
	clamp := func(x, limit float64) float64 { return min(max(x, -limit), limit) }
	for i := range g.row.Size {
		for j := range g.column.Size {
			bilinear, linear := g.getTerms(i, j)
			limit := radius / g.column.getExtent(j)
			g.clampedPayoffs[i*g.column.Size+j], g.clampedOffset[j] = clamp(bilinear, limit/g.row.getExtent(i)), clamp(linear, limit)
		}
	}
	g.clamped.SetPayoffs(g.clampedPayoffs)
	return g.clamped.Solve(1, g.clampedOffset)
}
