package lifting

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// NewGraph returns the lifting of §5.2, whose reward is (v, q): the game's reward and
// then the opponent's mix, each coordinate times its scale. Only a box's point,
// which replaces q, has scales other than 1.
func NewGraph(g *game.Game, scale []float64) game.Vector { return NewUtilityGraph(g, nil, scale) }

// NewUtilityGraph returns the lifting of §5.1a, whose reward is (u, q), scaled as in
// NewGraph. utility is the game projected on weights, or the game itself if weights is nil.
func NewUtilityGraph(utility *game.Game, weights, scale []float64) game.Vector {
	v := &graph{game: utility, scale: scale[:utility.Dim], weights: weights}
	if utility.Opponent.IsBox() {
		v.moveScale = scale[utility.Dim:]
	}
	return v
}

// ComputeGraphScale returns the scales that give each coordinate of a graph a range of 1,
// or all 1 if rawUnits is set.
func ComputeGraphScale(g *game.Game, rawUnits bool) []float64 {
	scale := make([]float64, g.Dim+g.Opponent.Size)
	for k := range scale {
		width := 1.0
		if k < g.Dim {
			width = g.GetRange(k)
		} else if g.Opponent.IsBox() {
			width = g.Opponent.High[k-g.Dim] - g.Opponent.Low[k-g.Dim]
		}
		if scale[k] = 1; width > 0 && !rawUnits {
			scale[k] = 1 / width
		}
	}
	return scale
}

type graph struct {
	game             *game.Game
	scale, moveScale []float64 // moveScale is nil unless the opponent has a box
	weights          []float64 // map the played game's reward to game's; nil if the games are the same
}

func (v *graph) Dim() int { return v.game.Dim + v.game.Opponent.Size }

func (v *graph) Lift(dst, _ []float64, q game.Move, reward []float64) {
	if v.weights != nil {
		dst[0] = v.scale[0] * game.ScalarizeReward(v.weights, reward)
	} else {
		for k, s := range v.scale {
			dst[k] = s * reward[k]
		}
	}
	v.liftMove(dst[len(v.scale):], q)
}

func (v *graph) liftMove(dst []float64, q game.Move) {
	if v.moveScale == nil {
		copy(dst, q.Mix)
		return
	}
	for j, s := range v.moveScale {
		dst[j] = s * q.Mix[j]
	}
}

func (v *graph) GetOrigin() []float64 {
	origin := make([]float64, v.Dim())
	for k, s := range v.scale {
		origin[k] = s * v.game.Origin()[k]
	}
	return origin
}

func (v *graph) ComputeSpan() (float64, bool) {
	g := v.game
	if !g.HasBox() {
		return computeDiameter(g.ListScaledRewards(v.scale), g.Dim, g.Opponent.Size)
	}
	return computeBoxSpan(g, &graph{game: g, scale: v.scale, moveScale: v.moveScale}, func() float64 {
		squaredMoveSpan := 2.0 // between two unit vectors
		if v.moveScale != nil {
			squaredMoveSpan = 0
			for j, s := range v.moveScale {
				squaredMoveSpan += math.Pow(s*(g.Opponent.High[j]-g.Opponent.Low[j]), 2)
			}
		}
		return math.Sqrt(boundSquaredSpan(g, v.scale) + squaredMoveSpan)
	})
}

func (v *graph) NewSaddleSolver() game.SaddleSolver {
	return &graphSolver{projectedSolver{game: v.game, weights: make([]float64, len(v.scale))}, v, make([]float64, len(v.moveScale))}
}

type graphSolver struct {
	projectedSolver
	graph  *graph
	offset []float64
}

// Solve uses λ · r(a, b) = λᵥ · v(a, b) + λ_q(b).
func (s *graphSolver) Solve(direction []float64) (*game.Solution, error) {
	for k, scale := range s.graph.scale {
		s.weights[k] = scale * direction[k]
	}
	offset := direction[len(s.weights):]
	if s.graph.moveScale != nil {
		s.graph.liftMove(s.offset, game.Mixed(offset))
		offset = s.offset
	}
	return s.solveWithOffset(s.weights, offset)
}

func (v *graph) NewRewardSet() game.RewardSet {
	return adaptToOpponent(v.game, graphRewardSet{newScaledRewardSet(v.game, v.scale), v}, v.Dim())
}

type graphRewardSet struct {
	*scaledRewardSet
	graph *graph
}

// ComputeSquaredDistances uses ‖y − e_b‖² = ‖y‖² − 2y_b + 1 for the last n coordinates y of x.
func (s graphRewardSet) ComputeSquaredDistances(x []float64) []float64 {
	y := x[s.game.Dim:]
	constant, distances := kernel.Dot(y, y)+1, s.distances[:len(y)]
	for b, weight := range y {
		distances[b] = constant - 2*weight
	}
	s.addSquaredDistances(x)
	return distances
}

func (s graphRewardSet) GetReward(dst []float64, b int) {
	s.scaledRewardSet.GetReward(dst, b)
	s.graph.liftMove(dst[s.game.Dim:], s.game.Opponent.Pure(b))
}
