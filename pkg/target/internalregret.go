package target

import (
	"fmt"
	"math"

	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/internal/solver"
	"github.com/approachsim/approachsim/pkg/game"
)

// InternalRegret asks that no swap of one action for another would have gained:
// the m×m matrix of those gains approaches the negative orthant.
type InternalRegret struct{}

func (InternalRegret) poseProblem(p *Problem) error {
	if p.Utility == nil {
		return fmt.Errorf("internal-regret does not apply: %w", ErrNoUtility)
	}
	if p.Game.Agent.IsBox() {
		return fmt.Errorf("internal-regret does not apply: %w", ErrNoActionList)
	}
	if err := game.CheckSwapCount(p.Game.Agent.Size); err != nil {
		return err
	}
	p.Vector, p.posed, p.liftedMagnitude = lifting.NewSwaps(p.Utility), swapsGoal{orthant{p}}, getMagnitude(p.Utility, 0)
	p.HasRegretCoordinates = true
	return nil
}

type swapsGoal struct{ orthant }

func (g swapsGoal) newOracle() Oracle {
	return &swapsOracle{g.orthant, make([]float64, g.problem.Vector.Dim())}
}

type swapsOracle struct {
	orthant
	scratch []float64
}

func (o *swapsOracle) Respond(mix, point, q []float64) (float64, error) {
	regrets := o.scratch[:len(mix)]
	action := o.findBestResponse(mix, regrets, q)
	clear(point)
	copy(point[action*len(mix):], regrets)
	return 0, nil
}

// FindSeparatingMix plays a stationary mix of the chain with rates R⁺, whose balance makes
// R⁺ · r(p, b) = 0 for every b.
func (o *swapsOracle) FindSeparatingMix(mix, direction []float64) {
	for i, x := range direction {
		o.scratch[i] = math.Abs(x)
	}
	solver.ComputeStationary(mix, o.scratch)
}

func (o *swapsOracle) NewObjective() Objective {
	objective := o.problem.newDistanceObjective(computeOrthantDistance)
	objective.newFastEvaluator = func() MoveEvaluator { return newSwapsEvaluator(o.problem.Utility) }
	return objective
}
