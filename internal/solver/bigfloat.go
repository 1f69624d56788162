package solver

import (
	"math"
	"math/big"

	"github.com/approachsim/approachsim/internal/kernel"
)

// maxBigFloatWork limits the cell updates of one arbitrary-precision solve, to
// about 20 seconds.
const maxBigFloatWork = 1e8

// bigTableau is a simplex dictionary in arbitrary precision. Row i is
// x[basic[i]] = cells[i][last] − Σ cells[i][j]·x[nonbasic[j]], and the last row is
// the objective in the same form.
type bigTableau struct {
	precision       uint
	cells           [][]big.Float
	basic, nonbasic []int
}

// solveBigFloat returns a saddle point of x·Ay and its duality gap before the
// solution is rounded to float64. The gap is +Inf if the work limit is reached.
func solveBigFloat(row, column Domain, payoffs []float64) (Solution, float64) {
	m, n := row.Size, column.Size
	if float64(m*n)*float64(min(m, n)) > maxBigFloatWork {
		return Solution{}, math.Inf(1)
	}
	t := newBigTableau(row, column, payoffs)
	if !t.runSimplex() {
		return Solution{}, math.Inf(1)
	}
	// The first m variables are x − Low, and the first n dual values are y − Low.
	x, y, variableCount := t.newVector(m), t.newVector(n), len(t.nonbasic)
	for i, variable := range t.basic {
		if variable < m {
			x[variable].Set(&t.cells[i][variableCount])
		}
	}
	for j, variable := range t.nonbasic {
		if constraint := variable - variableCount; 0 <= constraint && constraint < n {
			y[constraint].Set(&t.cells[len(t.basic)][j])
		}
	}
	solution := Solution{Row: t.convertToMove(row, x), Column: t.convertToMove(column, y)}

	rowSlopes, columnSlopes := t.newVector(m), t.newVector(n)
	for i := range m {
		for j, payoff := range payoffs[i*n:][:n] {
			t.addProduct(&rowSlopes[i], big.NewFloat(payoff), &y[j])
			t.addProduct(&columnSlopes[j], big.NewFloat(-payoff), &x[i])
		}
	}
	upper, negatedLower := t.maximizeLinear(row, rowSlopes), t.maximizeLinear(column, columnSlopes)
	solution.Value, _ = upper.Float64()
	gap, _ := t.addProduct(upper, negatedLower, big.NewFloat(1)).Float64()
	return solution, math.Abs(gap)
}

// newBigTableau writes the row player's program in s = x − Low, with gⱼ = x·Aⱼ:
//
//	maximise z  subject to  z ≤ gⱼ + Kⱼ,  for a column player with mixes;
//	maximise Σ Lowⱼgⱼ + Σ (Highⱼ − Lowⱼ)zⱼ  subject to  zⱼ ≤ gⱼ + Kⱼ,  zⱼ ≤ Kⱼ,  for one with a box.
//
// K exceeds every |gⱼ|, so s = z = 0 is feasible. A mix has Σs ≤ 1, and a bonus for
// each unit of s makes that an equality.
func newBigTableau(row, column Domain, payoffs []float64) *bigTableau {
	m, n := row.Size, column.Size
	smallest, rowExtent, columnExtent := findSmallestMagnitude(payoffs), 1.0, 0.0
	for i := range m {
		rowExtent += row.getExtent(i)
	}
	for j := range n {
		columnExtent += column.getExtent(j)
	}
	bound := 2 * rowExtent * max(smallest, kernel.FindMaxMagnitude(payoffs))
	t := &bigTableau{precision: 256 + 4*uint(math.Logb(bound)-math.Logb(smallest))}
	width := m + 1
	if column.Low != nil {
		width = m + n
	}
	one, limit := big.NewFloat(1), big.NewFloat(bound)
	addConstraint := func(limit *big.Float) []big.Float {
		cells := t.newVector(width + 1)
		cells[width].Set(limit)
		t.cells, t.basic = append(t.cells, cells), append(t.basic, width+len(t.basic))
		return cells
	}
	objective := t.newVector(width + 1)
	for j := range n {
		cells := addConstraint(limit)
		cells[min(m+j, width-1)].Set(one)
		for i := range m {
			cells[i].SetFloat64(-payoffs[i*n+j])
			if row.Low != nil {
				t.addProduct(&cells[width], big.NewFloat(-row.Low[i]), &cells[i])
			}
			if column.Low != nil {
				t.addProduct(&objective[i], big.NewFloat(column.Low[j]), &cells[i])
			}
		}
	}
	objective[m].Neg(one)
	for j, low := range column.Low {
		addConstraint(limit)[m+j].Set(one)
		objective[m+j].Sub(big.NewFloat(low), big.NewFloat(column.High[j]))
	}
	for i, low := range row.Low {
		cells := addConstraint(one)
		cells[i].Set(one)
		cells[width].Sub(big.NewFloat(row.High[i]), big.NewFloat(low))
	}
	if row.Low == nil {
		cells := addConstraint(one)
		for i := range m {
			cells[i].Set(one)
			t.addProduct(&objective[i], big.NewFloat(-columnExtent), limit)
		}
	}
	t.cells = append(t.cells, objective)
	for j := range width {
		t.nonbasic = append(t.nonbasic, j)
	}
	return t
}

func (t *bigTableau) newVector(size int) []big.Float {
	vector := make([]big.Float, size)
	for i := range vector {
		vector[i].SetPrec(t.precision)
	}
	return vector
}

// addProduct adds x·y to sum, and returns sum.
func (t *bigTableau) addProduct(sum, x, y *big.Float) *big.Float {
	return sum.Add(sum, new(big.Float).SetPrec(t.precision).Mul(x, y))
}

// runSimplex runs the primal simplex method, and reports whether it reached an optimum.
// After a run of degenerate pivots it follows Bland's rule, which cannot cycle.
func (t *bigTableau) runSimplex() bool {
	last, degenerateCount := len(t.nonbasic), 0
	for work := 0; work < maxBigFloatWork; work += len(t.cells) * last {
		entering := t.chooseEntering(degenerateCount > maxDegeneratePivots)
		if entering < 0 {
			return true
		}
		leaving, minRatio, ratio := -1, new(big.Float), new(big.Float)
		for i, variable := range t.basic {
			if rate := &t.cells[i][entering]; rate.Sign() > 0 {
				if order := ratio.Quo(&t.cells[i][last], rate).Cmp(minRatio); leaving < 0 || order < 0 || order == 0 && variable < t.basic[leaving] {
					leaving, minRatio, ratio = i, ratio, minRatio
				}
			}
		}
		if leaving < 0 {
			return false
		}
		if degenerateCount++; minRatio.Sign() > 0 {
			degenerateCount = 0
		}
		t.pivotAt(leaving, entering)
	}
	return false
}

// chooseEntering returns the improving column with about the steepest edge, or with
// the least variable under Bland's rule; −1 if there is none.
func (t *bigTableau) chooseEntering(useBland bool) int {
	entering, bestScore := -1, math.Inf(-1)
	for j, variable := range t.nonbasic {
		cost := &t.cells[len(t.basic)][j]
		if cost.Sign() >= 0 {
			continue
		}
		score := -float64(variable)
		if !useBland {
			squaredNorm := 1.0
			for i := range t.basic {
				if cell := &t.cells[i][j]; cell.Sign() != 0 {
					squaredNorm += math.Ldexp(1, min(2*cell.MantExp(nil), 1000))
				}
			}
			score = 2*float64(cost.MantExp(nil)) - math.Log2(squaredNorm)
		}
		if score > bestScore {
			entering, bestScore = j, score
		}
	}
	return entering
}

// pivotAt exchanges the variables of row r and column c. A difference that cancels
// more than half of the precision is the rounding error of a zero.
func (t *bigTableau) pivotAt(r, c int) {
	var factor, product big.Float
	pivotRow := t.cells[r]
	factor.Set(&pivotRow[c])
	pivotRow[c].SetInt64(1)
	for j := range pivotRow {
		pivotRow[j].Quo(&pivotRow[j], &factor)
	}
	for i, cells := range t.cells {
		if i == r || cells[c].Sign() == 0 {
			continue
		}
		factor.Set(&cells[c])
		cells[c].SetInt64(0)
		for j := range cells {
			cell := &cells[j]
			if product.Mul(&factor, &pivotRow[j]).Sign() != 0 && cell.Sub(cell, &product).MantExp(nil) < product.MantExp(nil)-int(t.precision/2) {
				cell.SetInt64(0)
			}
		}
	}
	t.basic[r], t.nonbasic[c] = t.nonbasic[c], t.basic[r]
}

// convertToMove turns offsets from Low into a feasible move in place, and returns it rounded.
func (t *bigTableau) convertToMove(domain Domain, x []big.Float) []float64 {
	move, total := make([]float64, len(x)), new(big.Float)
	for i := range x {
		low, high := domain.getBounds(i)
		if x[i].Add(&x[i], big.NewFloat(low)); x[i].Cmp(big.NewFloat(low)) < 0 {
			x[i].SetFloat64(low)
		} else if x[i].Cmp(big.NewFloat(high)) > 0 {
			x[i].SetFloat64(high)
		}
		total.Add(total, &x[i])
	}
	if domain.Low == nil && total.Sign() == 0 { // the opponent's box is {0}, so any mix is optimal
		total.Set(x[0].SetInt64(1))
	}
	for i := range x {
		if domain.Low == nil {
			x[i].Quo(&x[i], total)
		}
		move[i], _ = x[i].Float64()
	}
	return move
}

// maximizeLinear returns the greatest gains·x over a domain.
func (t *bigTableau) maximizeLinear(domain Domain, gains []big.Float) *big.Float {
	best := new(big.Float).SetPrec(t.precision)
	for i := range gains {
		switch gain := &gains[i]; {
		case domain.Low != nil && gain.Sign() > 0:
			t.addProduct(best, gain, big.NewFloat(domain.High[i]))
		case domain.Low != nil:
			t.addProduct(best, gain, big.NewFloat(domain.Low[i]))
		case i == 0 || gain.Cmp(best) > 0:
			best.Set(gain)
		}
	}
	return best
}
