package strategies

import (
	"slices"

	"github.com/approachsim/approachsim/internal/solver"
	"github.com/approachsim/approachsim/pkg/game"
)

// hullBlackwell is Blackwell's strategy for a target that only responds. It
// projects on the hull H of some response points, which lies in the target. Each
// round adds the response r* to the minimax q*, so H holds ((n − 1)c + r*)/n,
// which is within ρ/√n of the new average as in Theorem 4. The new c is no farther.
type hullBlackwell struct {
	projectionState
	projector       *solver.HullProjector
	points, weights []float64 // those that make up c, and then r*
	distance        float64
	err             error // from the last projection
}

func newHullBlackwell(common projectionState) *hullBlackwell {
	return &hullBlackwell{projectionState: common, projector: solver.NewHullProjector(len(common.average))}
}

func (b *hullBlackwell) Play(r *game.Round) (game.Move, error) {
	return game.Mixed(b.mix), b.chooseMix(r.Number)
}

func (b *hullBlackwell) chooseMix(round int) error {
	b.explanation = game.Explanation{}
	switch {
	case b.err != nil:
		return b.err
	case round == 1:
	case b.isNegligible(b.distance):
		b.playIdleMix()
		return nil
	default:
		if _, err := b.solveSeparation(); err != nil {
			return err
		}
	}
	err := b.findResponse(b.response, round)
	b.explanation.MinimaxMix, b.explanation.Response = b.response.opponentMix, b.response.mix
	b.points, b.weights = append(b.points, b.response.point...), append(b.weights, 0)
	return err
}

func (b *hullBlackwell) Observe(r *game.Round) {
	b.total.Add(b.liftReward(r))
	b.total.ComputeMean(b.average, float64(r.Number))
	b.distance, b.err = b.projector.Project(b.weights, b.nearest, b.average, b.points)

	d, keptCount := len(b.average), 0
	for i, weight := range b.weights {
		if weight > 0 {
			copy(b.points[keptCount*d:], b.points[i*d:][:d])
			b.weights[keptCount] = weight
			keptCount++
		}
	}
	if keptCount < len(b.weights) {
		b.points, b.weights = b.points[:keptCount*d], b.weights[:keptCount]
		b.projector.SetWarmStart(b.weights)
	}
}

func (b *hullBlackwell) GetReport(rounds int) game.Report {
	r := b.buildReport(rounds, 1, confidenceFactor95)
	r.SteeringNorm, r.TargetAverage = new(b.distance), slices.Clone(b.nearest)
	return r
}

func (b *hullBlackwell) TransferState(state *game.State) {
	b.projectionState.TransferState(state)
	state.TransferSlice(&b.points)
	state.TransferSlice(&b.weights)
	b.projector.SetWarmStart(b.weights)
}
