package solver

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func listVertices(s Domain) (vertices [][]float64) {
	count := s.Size
	if s.Low != nil {
		count = 1 << s.Size
	}
	for v := range count {
		x := make([]float64, s.Size)
		for i := range x {
			switch {
			case s.Low == nil && i == v:
				x[i] = 1
			case s.Low != nil:
				x[i] = []float64{s.Low[i], s.High[i]}[v>>i&1]
			}
		}
		vertices = append(vertices, x)
	}
	return vertices
}

// No vertex of either domain may improve on the saddle point.
func TestBoxGameSolutionIsSaddlePoint(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for trial := range 600 {
		drawNumber := rng.NormFloat64
		if trial%2 == 0 {
			drawNumber = func() float64 { return float64(rng.IntN(3) - 1) }
		}
		makeDomain := func(box bool) Domain {
			s := Domain{Size: 1 + rng.IntN(5)}
			for i := 0; box && i < s.Size; i++ {
				low := drawNumber()
				s.Low, s.High = append(s.Low, low), append(s.High, low+math.Abs(drawNumber()))
			}
			return s
		}
		row, column := makeDomain(trial%3 != 0), makeDomain(trial%3 != 1)
		game, a, offset := newBoxGame(row, column), make([]float64, row.Size*column.Size), make([]float64, column.Size)
		for _, units := range [][2]float64{{1, 1}, {-1, 1}, {1e-9, 1e-9}, {1e9, 1e9}, {0, 1}, {1e-12, 1}, {1, 0}} {
			for i := range a {
				a[i] = drawNumber()
			}
			for j := range offset {
				offset[j] = units[1] * drawNumber()
			}
			game.SetPayoffs(a)
			s, err := game.Solve(units[0], offset)
			if err != nil {
				t.Fatalf("trial %d, units %v: %v", trial, units, err)
			}
			computePayoff := func(x, y []float64) float64 {
				total := floats.Dot(offset, y)
				for i := range x {
					total += units[0] * x[i] * floats.Dot(a[i*len(y):][:len(y)], y)
				}
				return total
			}
			tolerance := 1e-9 * max(math.Abs(units[0]), units[1])
			for _, x := range listVertices(row) {
				for _, y := range listVertices(column) {
					if computePayoff(x, s.Column) > s.Value+tolerance || computePayoff(s.Row, y) < s.Value-tolerance {
						t.Fatalf("trial %d, units %v: %+v is not a saddle point", trial, units, s)
					}
				}
			}
		}
	}
}

// Each payoff is within rounding of 3, 0, 1 or −1. The value is 0, at x = (−1/3, 1/3, 1).
func TestBoxGameWithRoundingResidue(t *testing.T) {
	row := Domain{Size: 3, Low: []float64{-1, -1, 1}, High: []float64{1, 1, 1}}
	column := Domain{Size: 2, Low: []float64{-1, -1}, High: []float64{1, 1}}
	solver := NewGameSolver(row, column)
	solver.SetPayoffs([]float64{3, 0, 0x1p-53, 3.0000000000000004, 0.9999999999999999, -1})
	if s, err := solver.Solve(1, nil); err != nil || math.Abs(s.Value) > 1e-14 || math.Abs(s.Row[0]+1.0/3) > 1e-14 {
		t.Errorf("the solution is %v, with error %v; expected value 0", s, err)
	}
}
