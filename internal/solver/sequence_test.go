package solver

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/approachsim/approachsim/internal/kernel"
)

// gameSequence makes the games that the response-based strategy solves in play.
type gameSequence interface {
	// nextGame sets solver's payoffs and returns the round's game.
	nextGame(solver *MatrixGame) (g testGame, scale float64, offset []float64)
	// applySolution updates the steering vector.
	applySolution(s *Solution)
}

// liftedSequence is play for no regret, with the payoff lifted to (u, q): the
// matrix is fixed, and the steering vector is its scale and offset.
type liftedSequence struct {
	u               testGame
	adversary       bool
	r               *rand.Rand
	scale           float64
	offset          []float64
	byRow, byColumn []float64
}

func newLiftedSequence(r *rand.Rand, u testGame, adversary bool) (*liftedSequence, *MatrixGame) {
	return &liftedSequence{u, adversary, r, 0, make([]float64, u.n), make([]float64, u.m), make([]float64, u.n)}, newLoadedSolver(u)
}

func (l *liftedSequence) nextGame(*MatrixGame) (testGame, float64, []float64) {
	return l.u, l.scale, l.offset
}

func (l *liftedSequence) applySolution(s *Solution) {
	kernel.DotRows(l.byRow, l.u.a, s.Column)
	kernel.CombineRows(l.byColumn, s.Row, l.u.a)
	l.scale += kernel.Max(l.byRow)
	kernel.Axpy(l.offset, 1, s.Column)
	b := l.r.IntN(l.u.n)
	if l.adversary {
		worst := math.Inf(-1)
		for j, reward := range l.byColumn {
			if growth := (l.scale-reward)*(l.scale-reward) - 2*l.offset[j]; growth > worst {
				b, worst = j, growth
			}
		}
	}
	l.scale -= l.byColumn[b]
	l.offset[b]--
}

// denseSequence is play in a game with four coordinates, where the response to q
// is the row best for the first: the matrix changes with the steering vector.
type denseSequence struct {
	payoffs         testGame // a matrix for each coordinate
	projected       testGame
	adversary       bool
	r               *rand.Rand
	steering        [4]float64
	byRow, byColumn []float64
}

func newDenseSequence(r *rand.Rand, n int, adversary bool) (*denseSequence, *MatrixGame) {
	return &denseSequence{
		payoffs: makeUniformGame(r, 4, n*n), projected: makeUniformGame(r, n, n), adversary: adversary, r: r,
		byRow: make([]float64, n), byColumn: make([]float64, 4*n),
	}, NewMatrixGame(n, n)
}

func (d *denseSequence) nextGame(solver *MatrixGame) (testGame, float64, []float64) {
	kernel.CombineRows(d.projected.a, d.steering[:], d.payoffs.a)
	solver.SetPayoffs(d.projected.a)
	return d.projected, 1, nil
}

func (d *denseSequence) applySolution(s *Solution) {
	n := d.projected.n
	kernel.DotRows(d.byRow, d.payoffs.a, s.Column)
	response := kernel.ArgMax(d.byRow)
	growth := d.byRow
	clear(growth)
	for k := range d.steering {
		matrix, rewards := d.payoffs.a[k*n*n:], d.byColumn[k*n:][:n]
		d.steering[k] += kernel.Dot(s.Column, matrix[response*n:])
		kernel.CombineRows(rewards, s.Row, matrix)
		for j, reward := range rewards {
			growth[j] += (d.steering[k] - reward) * (d.steering[k] - reward)
		}
	}
	b := d.r.IntN(n)
	if d.adversary {
		b = kernel.ArgMax(growth)
	}
	for k := range d.steering {
		d.steering[k] -= d.byColumn[k*n+b]
	}
}

func playAndCheck(t *testing.T, sequence gameSequence, solver *MatrixGame, rounds int, limit float64) {
	t.Helper()
	for range rounds {
		g, scale, offset := sequence.nextGame(solver)
		sequence.applySolution(mustSolveGame(t, solver, g, scale, offset, limit))
	}
}

func playRound(tb testing.TB, sequence gameSequence, solver *MatrixGame) *Solution {
	_, scale, offset := sequence.nextGame(solver)
	s, err := solver.Solve(scale, offset)
	if err != nil {
		tb.Fatal(err)
	}
	sequence.applySolution(s)
	return s
}

func TestLiftedSequences(t *testing.T) {
	for _, kind := range gameKinds {
		t.Run(kind.name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(19, 20))
			for _, shape := range gameShapes {
				for _, adversary := range []bool{false, true} {
					u := kind.generate(r, shape[0], shape[1])
					kernel.Scale(u.a, 1/max(1, kernel.FindMaxMagnitude(u.a)), u.a)
					sequence, solver := newLiftedSequence(r, u, adversary)
					playAndCheck(t, sequence, solver, 300, 1e-8)
				}
			}
		})
	}
}

func TestWarmStartsDoNotAccumulateError(t *testing.T) {
	r := rand.New(rand.NewPCG(21, 22))
	for _, n := range []int{3, 10, 30} {
		for _, adversary := range []bool{false, true} {
			for _, u := range []testGame{makeUniformGame(r, n, n), makeIntegerGame(r, n, n, 2)} {
				lifted, solver := newLiftedSequence(r, u, adversary)
				playAndCheck(t, lifted, solver, 100_000/n, 1.01e-11)
			}
			dense, solver := newDenseSequence(r, n, adversary)
			playAndCheck(t, dense, solver, 20_000/n, 1.01e-11)
		}
	}
}

var sequenceKinds = []struct {
	name     string
	generate func(n int, adversary bool) (gameSequence, *MatrixGame)
}{
	{"lifted", func(n int, adversary bool) (gameSequence, *MatrixGame) {
		r := rand.New(rand.NewPCG(23, 24))
		return newLiftedSequence(r, makeUniformGame(r, n, n), adversary)
	}},
	{"dense", func(n int, adversary bool) (gameSequence, *MatrixGame) {
		return newDenseSequence(rand.New(rand.NewPCG(25, 26)), n, adversary)
	}},
}

func TestSequencesAreDeterministicAndDoNotAllocate(t *testing.T) {
	for _, kind := range sequenceKinds {
		first, firstSolver := kind.generate(12, false)
		second, secondSolver := kind.generate(12, false)
		firstSolver.getTableau(-1)
		secondSolver.getTableau(-1)
		firstSolver.cacheThreshold, secondSolver.cacheThreshold = 20, 20 // so that it is made in the warm-up
		allocations := testing.AllocsPerRun(4, func() {
			for range 500 {
				a, b := playRound(t, first, firstSolver), playRound(t, second, secondSolver)
				if a.Value != b.Value || !slices.Equal(a.Row, b.Row) || !slices.Equal(a.Column, b.Column) {
					t.Fatalf("%s: %v, then %v", kind.name, a, b)
				}
			}
		})
		if allocations != 0 {
			t.Errorf("%s: %g allocations", kind.name, allocations)
		}
	}
}

func (g *MatrixGame) countPivots() (pivotCount int) {
	for _, tableau := range g.tableaus {
		if tableau != nil {
			pivotCount += tableau.pivotCount
		}
	}
	return pivotCount
}

func BenchmarkSequence(b *testing.B) {
	for _, kind := range sequenceKinds {
		for _, n := range []int{3, 10, 50, 200} {
			for k, opponent := range []string{"random", "adversary"} {
				b.Run(fmt.Sprintf("%s/%d/%s", kind.name, n, opponent), func(b *testing.B) {
					sequence, solver := kind.generate(n, k == 1)
					for b.Loop() {
						playRound(b, sequence, solver)
					}
					b.ReportMetric(float64(solver.countPivots())/float64(b.N), "pivots/op")
					b.ReportMetric(float64(solver.recoveryCount)/float64(b.N), "recoveries/op")
				})
			}
		}
	}
}
