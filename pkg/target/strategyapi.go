package target

import (
	"errors"

	"github.com/approachsim/approachsim/pkg/game"
)

// These methods are the stable interface for a user's strategy. Their vectors are in the game
// in which the target is a set: for a [Set], the game itself, measured from its Origin.

// GetDim returns the number of coordinates of the vectors that the methods below use.
func (p *Problem) GetDim() int { return p.Vector.Dim() }

// LiftReward writes the vector reward r(p, b) of a finished round.
func (p *Problem) LiftReward(dst []float64, r *game.Round) {
	p.Vector.Lift(dst, r.Mix, r.Opponent, r.Expected)
}

// NewProjector returns the Euclidean projection on the target, for one player.
func (p *Problem) NewProjector() (Projector, error) {
	if projector, ok := p.NewOracle().(Projector); ok {
		return projector, nil
	}
	return nil, errors.New("the target has no projection")
}

// NewSaddleSolver returns a solver of the zero-sum games direction · r, for one player.
func (p *Problem) NewSaddleSolver() game.SaddleSolver { return p.Vector.NewSaddleSolver() }
