package lifting

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

const (
	// tieTolerance is the relative difference under which two rows may be tied.
	tieTolerance = 1e-9
	// tieCacheBits is the base-2 logarithm of the number of cache entries.
	tieCacheBits = 12
)

// TieBreaker selects an undominated mix among the maximin mixes of a SaddleSolver's games.
type TieBreaker struct {
	solver        *projectedSolver
	game          *game.Game
	rowPayoffs    []float64
	isExpertsGame bool
	isProjection  bool             // the matrix is weights · r, which is false for swaps
	dominance     *dominanceSolver // allocated at the first tie

	// With a fixed matrix, ties depend only on the minimax mix and the sign of the
	// scale. tieFreeCache holds the hashes of such pairs that have no tie. It is
	// nil if the matrix depends on the direction.
	tieFreeCache   *[1 << tieCacheBits]uint64
	hashWeights    []float64
	fixedMagnitude float64
}

// NewTieBreaker returns a TieBreaker for s, which must be a solver of this package.
func NewTieBreaker(s game.SaddleSolver) *TieBreaker {
	solver := s.(interface{ getProjectedSolver() *projectedSolver }).getProjectedSolver()
	g := solver.game
	_, isSwaps := s.(*swapsSolver)
	t := &TieBreaker{solver: solver, game: g, rowPayoffs: make([]float64, g.Agent.Size), isProjection: !isSwaps}
	if t.isProjection && g.Dim == 1 {
		t.isExpertsGame, t.fixedMagnitude = g.IsExpertsGame(), kernel.FindMaxMagnitude(g.GetAgentTable())
		t.tieFreeCache, t.hashWeights = new([1 << tieCacheBits]uint64), make([]float64, g.Opponent.Size)
		stream := game.NewStream(0, 0, 0)
		for b := range t.hashWeights {
			t.hashWeights[b] = stream.Float64()
		}
	}
	return t
}

// SelectMix writes a maximin mix that is not weakly dominated in the game projected on
// direction, whose solution s the solver has just returned. It is s.AgentMix unless that is
// dominated. If the projected game does not depend on the agent's action, SelectMix writes
// nothing and returns false.
func (t *TieBreaker) SelectMix(mix, direction []float64, s *game.Solution) bool {
	weights := t.solver.weights
	if weights == nil {
		weights = direction
	}
	if t.isExpertsGame && weights[0] != 0 {
		copy(mix, s.AgentMix) // no mix of experts dominates another
		return true
	}
	// The game is scale·matrix, up to an offset for each column.
	matrix, scale := t.solver.payoffs, 1.0
	var hash uint64
	var entry *uint64
	if t.tieFreeCache != nil {
		matrix, scale = t.game.GetAgentTable(), weights[0]
		hash = math.Float64bits(math.Copysign(kernel.Dot(t.hashWeights, s.OpponentMix), scale)) + 1
		entry = &t.tieFreeCache[hash*0x9e3779b97f4a7c15>>(64-tieCacheBits)]
	}
	switch {
	case scale == 0:
		return false
	case entry != nil && *entry == hash:
	case !t.hasTie(matrix, weights, scale, s.OpponentMix):
		if entry != nil {
			*entry = hash
		}
	case kernel.FindMaxMagnitude(matrix) == 0:
		return false
	default:
		if t.dominance == nil {
			t.dominance = newDominanceSolver(&t.game.Agent, &t.game.Opponent)
		}
		copy(mix, s.AgentMix)
		t.dominance.improveMix(mix, matrix, math.Copysign(1, scale), s.OpponentMix)
		return true
	}
	copy(mix, s.AgentMix)
	return true
}

// hasTie reports whether another maximin mix may dominate the solver's. Every maximin
// mix is a best response to the basic solution q, and each dimension of q's face adds an
// independent equation. So the mix is unique unless the best responses have more dimensions.
func (t *TieBreaker) hasTie(matrix, weights []float64, scale float64, q []float64) bool {
	agent, opponent := &t.game.Agent, &t.game.Opponent
	equationCount, qNormBound := 0, 1.0
	if opponent.IsBox() {
		qNormBound = float64(len(q)) * kernel.FindMaxMagnitude(q)
		for j, y := range q {
			if opponent.Low[j] < y && y < opponent.High[j] {
				equationCount++
			}
		}
	} else {
		// The sign bit of the negated bit pattern is set for a positive weight only.
		for _, weight := range q {
			equationCount += int(-math.Float64bits(weight) >> 63)
		}
		if equationCount == len(q) {
			return false // every maximin mix attains the value in every column
		}
		equationCount--
	}
	kernel.DotRows(t.rowPayoffs, matrix, q)
	best, dimension := 0.0, 0
	switch {
	case agent.IsBox(): // a coordinate is free where its gradient is 0
	case scale > 0:
		best, dimension = kernel.Max(t.rowPayoffs), -1
	default:
		best, dimension = kernel.Min(t.rowPayoffs), -1
	}
	tolerance := tieTolerance * (qNormBound * t.boundMagnitude(matrix, weights))
	for _, payoff := range t.rowPayoffs {
		if math.Abs(payoff-best) <= tolerance {
			dimension++
		}
	}
	return dimension > equationCount
}

// boundMagnitude returns an upper bound on the magnitude of the matrix's entries.
func (t *TieBreaker) boundMagnitude(matrix, weights []float64) (bound float64) {
	if t.tieFreeCache != nil {
		return t.fixedMagnitude
	}
	if !t.isProjection || t.game.HasBox() {
		return kernel.FindMaxMagnitude(matrix)
	}
	for k, weight := range weights {
		low, high := t.game.GetLimits(k)
		bound += math.Abs(weight) * (math.Abs(low) + math.Abs(high))
	}
	return bound
}
