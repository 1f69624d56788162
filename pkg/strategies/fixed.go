package strategies

import (
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Fixed plays the same mix in every round, whatever its feedback. It is a
// baseline, and has no guarantee.
type Fixed struct {
	Feedback
	// Mix is uniform if it is nil.
	Mix []float64
}

// Start returns a player for one run.
func (s Fixed) Start(p *target.Problem, _ game.Seat) (game.Player, error) {
	mix, err := p.Game.Agent.NormalizeMix(s.Mix)
	return fixed{mix}, err
}

type fixed struct{ mix []float64 }

func (s fixed) Play(*game.Round) (game.Move, error) { return game.Mixed(s.mix), nil }
func (fixed) Observe(*game.Round)                   {}

func (fixed) TransferState(*game.State) {}
