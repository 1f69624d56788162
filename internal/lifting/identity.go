// Package lifting implements game.Vector: a game itself, and the vector games in
// which a goal becomes a set to approach. Their rewards are computed, never stored.
// The notation and the § numbers are those of package game.
package lifting

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/pkg/game"
)

// NewIdentity returns the game itself as a Vector.
func NewIdentity(g *game.Game) game.Vector { return identity{g} }

type identity struct{ game *game.Game }

func (v identity) Dim() int                                           { return v.game.Dim }
func (v identity) GetOrigin() []float64                               { return v.game.Origin() }
func (identity) Lift(dst, _ []float64, _ game.Move, reward []float64) { copy(dst, reward) }
func (v identity) NewSaddleSolver() game.SaddleSolver                 { return &projectedSolver{game: v.game} }

func (v identity) NewRewardSet() game.RewardSet {
	return adaptToOpponent(v.game, newScaledRewardSet(v.game, nil), v.Dim())
}

func (v identity) ComputeSpan() (float64, bool) {
	g := v.game
	if !g.HasBox() {
		return computeDiameter(g.ListRewards(), g.Dim, 1)
	}
	return computeBoxSpan(g, v, func() float64 { return math.Sqrt(boundSquaredSpan(g, slices.Repeat([]float64{1}, g.Dim))) })
}
