package decide

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
	"github.com/approachsim/approachsim/pkg/game"
)

// projectedGame is the matrix game with payoff normalₕ·r(a, b) − offsetₕ, in which the opponent
// maximizes over b and the agent minimizes over the half-space h and the action a.
type projectedGame struct {
	*searchContext
	matrix           *solver.MatrixGame
	payoffs, offsets []float64
	table            []float64
}

func newProjectedGame(g *searchContext, halfspaceCount int) *projectedGame {
	width := halfspaceCount * g.m
	return &projectedGame{g, solver.NewMatrixGame(g.n, width), make([]float64, g.n*width), make([]float64, width), make([]float64, g.d*g.m)}
}

// setHalfspace sets half-space h to normal·x ≤ offset.
func (g *projectedGame) setHalfspace(h int, normal []float64, offset float64) {
	for b := range g.n {
		rows := g.game.GetRows(g.table, g.game.Opponent.Pure(b))
		kernel.CombineRows(g.payoffs[b*len(g.offsets)+h*g.m:][:g.m], normal, rows)
	}
	kernel.Fill(g.offsets[h*g.m:][:g.m], -offset)
}

// findSaddlePoint returns a saddle point whose Row is the opponent's mix.
func (g *projectedGame) findSaddlePoint() (*solver.Solution, error) {
	g.work += g.estimateSaddleWork(len(g.offsets))
	g.matrix.SetPayoffs(g.payoffs)
	return g.matrix.Solve(1, g.offsets)
}

// solveDirection solves the game w·r(p, q). It requires a game of one half-space.
func (g *projectedGame) solveDirection(w []float64) (*solver.Solution, error) {
	g.setHalfspace(0, w, 0)
	return g.findSaddlePoint()
}

// evaluateGap returns a lower bound on min_p d(r(p, q), S), and records q as the witness if
// that improves s.lower.
func (s *gapSearch) evaluateGap(q []float64) float64 {
	gap := math.Inf(1)
	for _, member := range s.members {
		gap = min(gap, member.findResponse(q))
	}
	if gap > s.lower {
		s.lower, s.witness = gap, slices.Clone(q)
	}
	return gap
}

// ascendGap increases the gap from q by alternating maximization: it separates the rewards from
// the set, then takes the opponent's minimax mix in that direction. Neither step decreases it.
func (s *gapSearch) ascendGap(q []float64) {
	const maxIterations = 40
	gap := s.evaluateGap(q)
	for iteration := 0; iteration < maxIterations && gap > 0 && !s.isStopped(); iteration++ {
		for h, member := range s.members {
			s.projectedGame.setHalfspace(h, member.normal, member.offset)
		}
		solution, err := s.projectedGame.findSaddlePoint()
		if err != nil {
			return // the ascent is optional: the current witness remains valid
		}
		gain := s.evaluateGap(normalizeMix(solution.Row)) - gap
		if gap += gain; gain <= roundingTolerance*s.span || gap+gain*maxIterations < s.lower {
			return
		}
	}
}

// witnessSearch restarts ascendGap from each face's minimax mix, then from the pure actions,
// then from seeded random points.
type witnessSearch struct {
	*gapSearch
	halfspaceGame *projectedGame
	normals       [][]float64 // of all members' faces
	rng           *rand.Rand
	restartCount  int
}

func newWitnessSearch(s *gapSearch) *witnessSearch {
	w := &witnessSearch{gapSearch: s, halfspaceGame: newProjectedGame(s.searchContext, 1), rng: rand.New(game.NewStream(0, 0, 0))}
	for _, member := range s.members {
		normals, _, _ := member.set.GetFaces()
		w.normals = append(w.normals, normals...)
	}
	return w
}

func (w *witnessSearch) getUpperBound() float64 { return math.Inf(1) }

func (w *witnessSearch) estimateStepWork() float64 { return w.estimateResponseWork() }

func (w *witnessSearch) runStep() bool {
	faceCount := len(w.normals)
	switch i := w.restartCount; {
	case i < faceCount:
		w.ascendFromDirection(w.normals[i])
	case i < faceCount+w.n:
		w.ascendGap(w.game.Opponent.Pure(i - faceCount).Mix)
	case i%2 == 0:
		w.ascendFromDirection(w.drawDirection())
	default:
		w.ascendGap(w.drawSparseMix(w.n))
	}
	w.restartCount++
	return true
}

// ascendFromDirection starts from the opponent's minimax mix in direction.
func (w *witnessSearch) ascendFromDirection(direction []float64) {
	if solution, err := w.halfspaceGame.solveDirection(direction); err == nil {
		w.ascendGap(normalizeMix(solution.Row))
	}
}

// drawSparseMix favors small supports, which are typical of witnesses.
func (w *witnessSearch) drawSparseMix(size int) []float64 {
	weights := make([]float64, size)
	for range 2 + w.rng.IntN(min(size, w.d+1)) {
		weights[w.rng.IntN(size)] += 1 - w.rng.Float64()
	}
	return normalizeMix(weights)
}

func (w *witnessSearch) drawDirection() []float64 {
	direction := make([]float64, w.d)
	if len(w.normals) > 0 {
		for i, weight := range w.drawSparseMix(len(w.normals)) {
			kernel.Axpy(direction, weight, w.normals[i])
		}
		return direction
	}
	for k := range direction {
		direction[k] = 2*w.rng.Float64() - 1
	}
	return direction
}
