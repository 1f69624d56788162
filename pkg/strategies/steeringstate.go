package strategies

import (
	"fmt"
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kahan"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// confidenceFactor95 is the multiple of ρ/√n at which Theorem 6's 2ρ²/(nε²) equals 0.05.
var confidenceFactor95 = math.Sqrt(40)

// Tolerances, relative to the numbers involved unless they are powers of 2.
const (
	rewardRounding       = 1e-14 // the rounding error of one reward
	averageRounding      = 1e-13 // the rounding error of a compensated average
	maxRelativeShortfall = 1e-6  // a larger failure of Blackwell's condition always triggers a response
	minWitnessGap        = 1e-10 // a smaller gap is within the solver's error
	// These keep subnormal numbers, which are slow and inexact, out of a mix.
	minFaceWeight, minPositiveRegret = 0x1p-900, 0x1p-1000
)

// steeringState is the state shared by the strategies that steer towards a target.
type steeringState struct {
	problem    *target.Problem
	oracle     target.Oracle
	saddle     game.SaddleSolver
	tieBreaker *lifting.TieBreaker // allocated at the first solve
	feedback   Feedback
	isNoisy    bool

	mix     []float64 // p
	idleMix []float64 // nil to keep the last mix

	liftedReward []float64 // the last round's, in the vector game
	solveCount   int
	witness      *game.Witness
}

// targetResponse is an opponent's mix q*, the response p* to it, and the point r* of the
// target that they reach.
type targetResponse struct{ opponentMix, mix, point []float64 }

// newTargetResponse returns a targetResponse whose q* is uniform.
func newTargetResponse(p *target.Problem) *targetResponse {
	return &targetResponse{p.Game.Opponent.NewUniformMix(), make([]float64, p.Game.Agent.Size), make([]float64, p.Vector.Dim())}
}

func newSteeringState(p *target.Problem, seat game.Seat, f Feedback, initial, idleMix []float64) (steeringState, error) {
	a := steeringState{
		problem: p, oracle: p.NewOracle(), saddle: p.Vector.NewSaddleSolver(), feedback: f, isNoisy: f.isNoisy(seat) && !p.Game.Agent.IsBox(),
		liftedReward: make([]float64, p.Vector.Dim()),
	}
	if mix, gap := p.FindPrePlayWitness(); mix != nil {
		a.witness = &game.Witness{Mix: mix, Gap: gap, Round: 1}
	}
	var err error
	if a.mix, err = p.Game.Agent.NormalizeMix(initial); err != nil {
		return a, fmt.Errorf("initial: %w", err)
	}
	if idleMix != nil {
		if a.idleMix, err = p.Game.Agent.NormalizeMix(idleMix); err != nil {
			return a, fmt.Errorf("idle_mix: %w", err)
		}
	}
	return a, nil
}

// playIdleMix sets the mix for a round in which every mix keeps the bound.
func (a *steeringState) playIdleMix() { copy(a.mix, a.idleMix) }

// playMaximinMix sets an undominated maximin mix of the game projected on direction.
func (a *steeringState) playMaximinMix(direction []float64) (*game.Solution, error) {
	a.solveCount++
	s, err := a.saddle.Solve(direction)
	if err != nil {
		return nil, err
	}
	if a.tieBreaker == nil {
		a.tieBreaker = lifting.NewTieBreaker(a.saddle)
	}
	if !a.tieBreaker.SelectMix(a.mix, direction, s) {
		a.playIdleMix()
	}
	return s, nil
}

// findResponse computes p* and r* from q*, and keeps the first q* that has no
// response as a witness.
func (a *steeringState) findResponse(response *targetResponse, round int) error {
	gap, err := a.oracle.Respond(response.mix, response.point, response.opponentMix)
	if err == nil && gap > 0 && a.witness == nil {
		a.witness = &game.Witness{Mix: slices.Clone(response.opponentMix), Gap: gap, Round: round}
	}
	return err
}

// liftReward returns a round's feedback in the vector game.
func (a *steeringState) liftReward(r *game.Round) []float64 {
	mix, reward := a.feedback.selectReward(r)
	a.problem.Vector.Lift(a.liftedReward, mix, r.Opponent, reward)
	return a.liftedReward
}

// buildReport gives the guarantee factor · ρ/√n, or factor95 · ρ/√n under noisy
// feedback, for as long as every round's condition has held.
func (a *steeringState) buildReport(rounds int, factor, factor95 float64) game.Report {
	r := game.Report{SolveCount: new(a.solveCount), Witness: a.witness, IsNoisy: a.isNoisy}
	unit := a.problem.Span / math.Sqrt(float64(rounds))
	switch {
	case a.witness != nil || a.isNoisy && factor95 == noBound:
	case a.isNoisy:
		r.Bound95 = new(factor95 * unit)
	default:
		r.Bound = new(factor * unit)
		r.RegretBound = a.problem.ComputeRegretBound(*r.Bound)
	}
	return r
}

func transferSum(state *game.State, sum *kahan.Sum) {
	blockSum, total, compensation, termCount := sum.GetState()
	state.TransferVectors(blockSum, total, compensation)
	state.TransferInt(termCount)
}
