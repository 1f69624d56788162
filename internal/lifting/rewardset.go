package lifting

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// scaledRewardSet is the RewardSet of a game's own rewards, scaled by coordinate.
type scaledRewardSet struct {
	game               *game.Game
	scale              []float64 // nil for 1
	columns, distances []float64 // r(p, b)ₖ at [k·n+b], and the result by b
}

func newScaledRewardSet(g *game.Game, scale []float64) *scaledRewardSet {
	n := g.Opponent.Size
	return &scaledRewardSet{g, scale, make([]float64, g.Dim*n), make([]float64, n)}
}

func (s *scaledRewardSet) getColumn(k int) []float64 {
	return s.columns[k*len(s.distances):][:len(s.distances)]
}

func (s *scaledRewardSet) SetMix(p []float64) {
	s.game.GetColumns(s.columns, game.Mixed(p))
	for k, scale := range s.scale {
		kernel.Scale(s.getColumn(k), scale, s.getColumn(k))
	}
}

func (s *scaledRewardSet) ComputeSquaredDistances(x []float64) []float64 {
	clear(s.distances)
	s.addSquaredDistances(x)
	return s.distances
}

func (s *scaledRewardSet) addSquaredDistances(x []float64) {
	distances := s.distances
	for k, coordinate := range x[:s.game.Dim] {
		for b, value := range s.getColumn(k)[:len(distances)] {
			distances[b] += (coordinate - value) * (coordinate - value)
		}
	}
}

func (s *scaledRewardSet) GetReward(dst []float64, b int) {
	for k := range s.game.Dim {
		dst[k] = s.getColumn(k)[b]
	}
}

// adaptToOpponent returns set or, if the opponent has a box, the zonotope that set's
// rewards generate.
func adaptToOpponent(g *game.Game, set game.RewardSet, dim int) game.RewardSet {
	if !g.Opponent.IsBox() {
		return set
	}
	return &boxRewardSet{
		RewardSet: set, box: &g.Opponent, boxCenter: g.Opponent.NewUniformMix(),
		center: make([]float64, dim), difference: make([]float64, dim), products: make([]float64, g.Opponent.Size),
	}
}

// boxRewardSet bounds the distance to the zonotope c + Σ sⱼhⱼgⱼ, where |sⱼ| ≤ 1 and hⱼ
// is half the box's width: with e = x − c, its square is at most
// ‖e‖² + 2Σ hⱼ|e · gⱼ| + ‖Σ hⱼ|gⱼ|‖².
type boxRewardSet struct {
	game.RewardSet
	box                           *game.Space
	boxCenter, generators, center []float64
	difference, products          []float64
	squaredRadius                 float64
	isComputed                    bool // generators, center and squaredRadius are those of the current mix
	bound                         [1]float64
}

func (s *boxRewardSet) getHalfWidth(j int) float64 { return s.box.High[j] - s.boxCenter[j] }

func (s *boxRewardSet) SetMix(p []float64) {
	s.RewardSet.SetMix(p)
	s.isComputed = false
}

// computeGenerators is deferred to the first ComputeSquaredDistances: the generators
// may be large, and GetReward does not need them.
func (s *boxRewardSet) computeGenerators() {
	if s.generators == nil {
		s.generators = make([]float64, len(s.boxCenter)*len(s.center))
	}
	s.isComputed = true
	extents := s.difference
	clear(extents)
	for j := range s.boxCenter {
		generator, halfWidth := s.generators[j*len(extents):][:len(extents)], s.getHalfWidth(j)
		s.GetReward(generator, j)
		for k, x := range generator {
			extents[k] += halfWidth * math.Abs(x)
		}
	}
	s.squaredRadius = kernel.Dot(extents, extents)
	kernel.CombineRows(s.center, s.boxCenter, s.generators)
}

func (s *boxRewardSet) ComputeSquaredDistances(x []float64) []float64 {
	if !s.isComputed {
		s.computeGenerators()
	}
	copy(s.difference, x)
	kernel.Axpy(s.difference, -1, s.center)
	kernel.DotRows(s.products, s.generators, s.difference)
	s.bound[0] = kernel.Dot(s.difference, s.difference) + s.squaredRadius
	for j, product := range s.products {
		s.bound[0] += 2 * s.getHalfWidth(j) * math.Abs(product)
	}
	return s.bound[:]
}
