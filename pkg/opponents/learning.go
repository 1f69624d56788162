package opponents

import (
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Learning is a scalar learner whose utility is the negative of the agent's.
// It does not look at the agent's mix before it moves.
type Learning struct{ Learner game.Learner }

// Start returns a player for one run.
func (o Learning) Start(p *target.Problem, _ game.Seat) (game.Player, error) {
	if p.Utility == nil {
		return nil, target.ErrNoUtility
	}
	if p.Game.Opponent.IsBox() {
		return nil, target.ErrNoActionList
	}
	state, err := o.Learner.Begin(p.Utility.ComputeOpponentStakes())
	if err != nil {
		return nil, err
	}
	return &learning{
		state: state, learnsFromDraws: o.Learner.LearnsFromDraws(),
		utility: p.Utility, gains: make([]float64, p.Game.Opponent.Size),
	}, nil
}

type learning struct {
	state           game.Learning
	learnsFromDraws bool
	utility         *game.Game
	gains           []float64
	mix             []float64 // nil in a round that another opponent played
}

func (o *learning) Play(*game.Round) (game.Move, error) {
	o.mix = o.state.Mix()
	return game.Mixed(o.mix), nil
}

func (o *learning) Observe(r *game.Round) {
	played := o.mix
	if o.learnsFromDraws || played == nil {
		played = r.Opponent.Mix
	}
	kernel.Scale(o.gains, -1, o.utility.GetColumns(o.gains, r.Agent))
	o.state.Learn(o.gains, played, kernel.Dot(played, o.gains))
	o.mix = nil
}
