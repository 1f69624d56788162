package lifting

import (
	"github.com/approachsim/approachsim/internal/solver"
	"github.com/approachsim/approachsim/pkg/game"
)

// projectedSolver solves the games weights · r(a, b) + offset[b], each warm-started
// from the previous basis. It is the identity's SaddleSolver, and the other liftings'
// solvers embed it.
type projectedSolver struct {
	game *game.Game
	// weights is an embedding solver's buffer for its weights, which TieBreaker reads.
	// It is nil if the direction itself is used.
	weights []float64

	matrixSolver solver.GameSolver // allocated at the first Solve
	payoffs      []float64         // the last matrix, unless it is the game's own table
	// solution is returned by pointer: a copy in each caller would cost a fifth of a
	// small game's round.
	solution game.Solution
}

func (s *projectedSolver) getProjectedSolver() *projectedSolver { return s }

func (s *projectedSolver) Solve(direction []float64) (*game.Solution, error) {
	return s.solveWithOffset(direction, nil)
}

func (s *projectedSolver) solveWithOffset(weights, offset []float64) (*game.Solution, error) {
	g := s.game
	if s.matrixSolver == nil {
		s.matrixSolver, s.payoffs = g.NewSolver(), make([]float64, g.Agent.Size*g.Opponent.Size)
		if g.Dim == 1 {
			g.ProjectInto(s.payoffs, []float64{1})
			s.matrixSolver.SetPayoffs(s.payoffs)
			s.payoffs = nil
		}
	}
	// A scalar game's matrix never changes, so the solver keeps its tableau.
	scale := weights[0]
	if g.Dim > 1 {
		scale = 1
		g.ProjectInto(s.payoffs, weights)
		s.matrixSolver.SetPayoffs(s.payoffs)
	}
	return s.storeSolution(s.matrixSolver.Solve(scale, offset))
}

func (s *projectedSolver) storeSolution(solution *solver.Solution, err error) (*game.Solution, error) {
	if err != nil {
		return nil, err
	}
	s.solution.Value, s.solution.AgentMix, s.solution.OpponentMix = solution.Value, solution.Row, solution.Column
	return &s.solution, nil
}
