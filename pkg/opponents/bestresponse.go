package opponents

import (
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// BestResponse plays the action that minimises the utility of the agent's mix.
type BestResponse struct{}

// Start returns a player for one run.
func (BestResponse) Start(p *target.Problem, _ game.Seat) (game.Player, error) {
	if p.Utility == nil {
		return nil, target.ErrNoUtility
	}
	return &bestResponse{utility: p.Utility, gains: make([]float64, p.Game.Opponent.Size), tieTolerance: relativeTieTolerance * p.Utility.ComputeOrdinaryRange(0)}, nil
}

// relativeTieTolerance is the rounding error of a mix's utility, relative to the range.
const relativeTieTolerance = 1e-14

type bestResponse struct {
	oblivious
	utility      *game.Game
	gains        []float64
	tieTolerance float64
}

func (o *bestResponse) Play(r *game.Round) (game.Move, error) {
	kernel.Scale(o.gains, -1, o.utility.GetColumns(o.gains, game.Mixed(r.Mix)))
	if space := &o.utility.Opponent; space.IsBox() {
		space.MaximizeLinear(o.gains, o.gains, 0)
		return game.Mixed(o.gains), nil
	}
	return o.utility.Opponent.Pure(game.FindFirstMax(o.gains, o.tieTolerance)), nil
}
