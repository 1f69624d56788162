package target

import (
	"context"
	"math"

	"github.com/approachsim/approachsim/internal/envelope"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/pkg/game"
)

// A goal of §5.2 asks that the average reward v be in a set V*(q) that depends on
// the opponent's frequencies q. Algorithm 2 is Algorithm 1 on the game lifted to
// (v, q), whose target is the closed convex hull of the graph of V*.

// goalRule is the definition of one such goal, with working memory for one
// goroutine. Rewards are in the user's units, from the game's origin.
type goalRule interface {
	// findResponse writes the best mix against rewards laid out as game.GetRows gives them.
	findResponse(mix, rows []float64) error
	// computeObjective orders rewards: V*(q) is those that have at least a response's objective value,
	// and meet the constraint.
	computeObjective(v []float64) float64
	// projectOnConstraint moves v to meet the goal's constraint, and says how far it was from
	// doing so as a fraction of the costs' range; 0 if that is only rounding.
	projectOnConstraint(v []float64) float64
	// computeViolation is that distance for a v that violates the constraint, and otherwise minus its
	// distance from the constraint's boundary.
	computeViolation(v []float64) float64
	// removeRecession is RecessionProjector.RemoveRecession for the part of a lifted vector that belongs to v.
	removeRecession(dst, lambda []float64)
}

// unconstrained is embedded by the rules that have no constraint.
type unconstrained struct{}

func (unconstrained) projectOnConstraint([]float64) float64 { return 0 }
func (unconstrained) computeViolation([]float64) float64    { return math.Inf(-1) }

// envelopeSource is a goal's envelope and security level, in the user's units.
type envelopeSource interface {
	ComputeEnvelope(q []float64) (envelope.Value, error)
	ComputeSecurityLevel() (*float64, error)
}

type liftedGoal struct {
	problem *Problem
	scale   []float64 // of the lifted game's coordinates
	vector  game.Vector
	newRule func() goalRule
	// Where a side has a box there is no envelope, and hindsight replaces it: as a
	// bound, unless it is known to be attainable.
	envelope              envelopeSource
	isHindsightAttainable bool
	securityLevel         *float64
	// An outcome is sign·objective + shift. The objective varies by about extent.
	sign, shift, extent float64
	// computeUserViolation is the distance from the constraint in the user's units; nil if none.
	computeUserViolation func(v []float64) float64
	checkConstraint      func(ctx context.Context, tolerance float64) (Decision, error) // nil if nothing is assumed
}

// bindProblem lifts the problem's game for g, with a scale for each coordinate of (v, q).
func (g *liftedGoal) bindProblem(p *Problem, scale []float64) *liftedGoal {
	g.problem, g.scale, g.vector = p, scale, lifting.NewGraph(p.Game, scale)
	return g
}

// installGoal makes g the problem's goal and scorer.
func (g *liftedGoal) installGoal(outcome string) {
	p := g.problem
	p.Vector, p.posed, p.scorer, p.liftedMagnitude = g.vector, g, g, computeGraphMagnitude(p.Game, g.scale)
	p.terms = Terms{Outcome: outcome, Lifted: true}
}

// unscaleLifted undoes a graph's scales in dst, and returns the reward and the move.
func unscaleLifted(dst, x, scale []float64, dim int) (v, q []float64) {
	for k, s := range scale {
		dst[k] = x[k] / s
	}
	return dst[:dim], dst[dim:]
}

func (g *liftedGoal) checkApproachability(ctx context.Context, tolerance float64) (Decision, error) {
	if g.checkConstraint != nil {
		return g.checkConstraint(ctx, tolerance)
	}
	return g.problem.newApproachableDecision(tolerance, "the best mix against an opponent's mix is a response to it"), nil
}

func (g *liftedGoal) toOutcome(objectiveValue float64) float64 {
	return roundToZero(g.sign*objectiveValue+g.shift, g.extent)
}

func (g *liftedGoal) computeBenchmark(q []float64) (Benchmark, error) {
	o := g.newLiftedOracle()
	violation, err := o.findBestReward(o.mix, g.problem.Game.GetRows(o.rows, game.Mixed(q)))
	if err != nil || violation > 0 {
		return Benchmark{IsInfeasible: true}, err
	}
	hindsight := g.toOutcome(o.rule.computeObjective(o.reward))
	value := envelope.Value{Estimate: hindsight, Exact: g.isHindsightAttainable}
	if g.envelope != nil {
		// If the envelope cannot be computed, hindsight is still a bound on it.
		if found, err := g.envelope.ComputeEnvelope(q); err == nil {
			value = found
		}
	}
	// The envelope is never stricter than hindsight, except by rounding.
	value.Estimate = roundToZero(g.sign*min(g.sign*value.Estimate, g.sign*hindsight), g.extent)
	return Benchmark{Value: value.Estimate, IsExact: value.Exact, Hindsight: hindsight, relativeValue: g.sign * (value.Estimate - g.shift)}, nil
}

func (g *liftedGoal) computeScore(average []float64, s Benchmark) Score {
	objectiveValue := g.newRule().computeObjective(average)
	score := Score{Outcome: g.toOutcome(objectiveValue), Regret: roundToZero(s.relativeValue-objectiveValue, g.extent)}
	if g.computeUserViolation != nil {
		score.Violation = new(g.computeUserViolation(average))
	}
	return score
}

func (g *liftedGoal) computeSecurityLevel() (*float64, error) {
	if g.envelope == nil {
		return g.securityLevel, nil
	}
	// A level that cannot be computed is omitted, so that the run keeps its results.
	if level, err := g.envelope.ComputeSecurityLevel(); err == nil {
		return level, nil
	}
	return nil, nil
}

func (g *liftedGoal) newOracle() Oracle { return g.newLiftedOracle() }

func (g *liftedGoal) newLiftedOracle() *liftedOracle {
	m, d := g.problem.Game.Agent.Size, g.problem.Game.Dim
	return &liftedOracle{
		liftedGoal: g, rule: g.newRule(),
		rows: make([]float64, d*m), mix: make([]float64, m), reward: make([]float64, d), average: make([]float64, d),
	}
}

type liftedOracle struct {
	*liftedGoal
	rule                       goalRule
	rows, mix, reward, average []float64
}

// findBestReward writes the response to rows, leaves its reward, projected on the constraint, in
// o.reward, and returns the projection's length.
func (o *liftedOracle) findBestReward(mix, rows []float64) (violation float64, err error) {
	err = o.rule.findResponse(mix, rows)
	kernel.DotRows(o.reward, rows, mix)
	return o.rule.projectOnConstraint(o.reward), err
}

func (o *liftedOracle) Respond(mix, point, q []float64) (float64, error) {
	violation, err := o.findBestReward(mix, o.problem.Game.GetRows(o.rows, game.Mixed(q)))
	o.vector.Lift(point, mix, game.Mixed(q), o.reward)
	return violation, err
}

// Contains tests v ∈ V*(q).
func (o *liftedOracle) Contains(x, q []float64) (bool, error) {
	for k := range o.average {
		o.average[k] = x[k] / o.scale[k]
	}
	if o.rule.projectOnConstraint(o.average) > 0 {
		return false, nil
	}
	violation, err := o.findBestReward(o.mix, o.problem.Game.GetRows(o.rows, game.Mixed(q)))
	return violation == 0 && o.rule.computeObjective(o.average) >= o.rule.computeObjective(o.reward), err
}

func (o *liftedOracle) RemoveRecession(dst, lambda []float64) {
	d := len(o.average)
	o.rule.removeRecession(dst[:d], lambda[:d])
	copy(dst[d:], lambda[d:])
}
