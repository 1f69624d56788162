package target

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/pkg/game"
)

// Goal is a goal of §5.2 that is defined by its response alone. Whatever sets
// V*(q) the responses' rewards lie in, a response-based agent attains their closed
// convex hull (Proposition 10). Its functions may be called by several runs at once.
type Goal struct {
	// Respond writes into p, which is all 0, the agent's response to the opponent's
	// mix q.
	Respond func(p, q []float64) error
	// Cost, if it is set, is the G that Respond minimises. Results then have an
	// outcome and a regret. Their benchmark is hindsight, marked as a bound, since
	// the theory guarantees only the envelope.
	Cost func(v []float64) float64
	// RawUnits lifts the rewards as they are, and not divided by their ranges.
	RawUnits bool
}

func (t Goal) poseProblem(p *Problem) error {
	if t.Respond == nil {
		return errors.New("a goal needs a response")
	}
	g := &customGoal{t, p, lifting.ComputeGraphScale(p.Game, t.RawUnits)}
	p.Vector, p.posed, p.scorer, p.terms = lifting.NewGraph(p.Game, g.scale), g, nil, Terms{Lifted: true}
	if p.liftedMagnitude = computeGraphMagnitude(p.Game, g.scale); t.Cost != nil {
		p.scorer, p.terms.Outcome = g, "cost"
	}
	return nil
}

type customGoal struct {
	Goal
	problem *Problem
	scale   []float64
}

func (g *customGoal) checkApproachability(_ context.Context, tolerance float64) (Decision, error) {
	return g.problem.newApproachableDecision(tolerance, responseHullReason), nil
}

func (g *customGoal) newOracle() Oracle { return g.newCustomOracle() }

func (g *customGoal) newCustomOracle() *customOracle {
	playedGame := g.problem.Game
	m, d := playedGame.Agent.Size, playedGame.Dim
	return &customOracle{
		customGoal: g, rows: make([]float64, d*m), mix: make([]float64, m),
		reward: make([]float64, d), userBuffer: make([]float64, d), unscaled: make([]float64, len(g.scale)),
	}
}

func (g *customGoal) computeBenchmark(q []float64) (Benchmark, error) {
	o := g.newCustomOracle()
	err := o.findResponse(o.mix, q)
	cost := o.computeCost(o.reward)
	return Benchmark{Value: cost, Hindsight: cost, IsInfeasible: math.IsNaN(cost - cost)}, err
}

func (g *customGoal) computeScore(average []float64, s Benchmark) Score {
	cost := g.newCustomOracle().computeCost(average)
	return Score{Outcome: cost, Regret: cost - s.Value}
}

func (*customGoal) computeSecurityLevel() (*float64, error) { return nil, nil }

type customOracle struct {
	*customGoal
	rows, mix, reward, userBuffer, unscaled []float64
}

// findResponse writes the response to q, and leaves its reward in o.reward.
func (o *customOracle) findResponse(mix, q []float64) error {
	playedGame := o.problem.Game
	clear(mix)
	if err := o.Goal.Respond(mix, q); err != nil {
		return err
	}
	if err := playedGame.Agent.ValidateMix(mix); err != nil {
		return fmt.Errorf("the goal's response to %v: %w", slices.Clone(q), err)
	}
	if !playedGame.Agent.IsBox() {
		kernel.Scale(mix, 1/kernel.Sum(mix), mix)
	}
	kernel.DotRows(o.reward, playedGame.GetRows(o.rows, game.Mixed(q)), mix)
	return nil
}

func (o *customOracle) computeCost(v []float64) float64 {
	copy(o.userBuffer, v)
	kernel.Axpy(o.userBuffer, 1, o.problem.Game.Origin())
	return o.Cost(o.userBuffer)
}

func (o *customOracle) Respond(mix, point, q []float64) (float64, error) {
	err := o.findResponse(mix, q)
	o.problem.Vector.Lift(point, mix, game.Mixed(q), o.reward)
	return 0, err
}

// computeShortfall is by how much a lifted average costs more than the response to its
// frequencies or, without a Cost, how far it is from that response's reward.
func (o *customOracle) computeShortfall(x []float64) (float64, error) {
	v, q := unscaleLifted(o.unscaled, x, o.scale, len(o.reward))
	if err := o.findResponse(o.mix, q); err != nil {
		return 0, err
	}
	if o.Cost != nil {
		return o.computeCost(v) - o.computeCost(o.reward), nil
	}
	square := 0.0
	for k, value := range v {
		square += math.Pow(o.scale[k]*(value-o.reward[k]), 2)
	}
	return math.Sqrt(square), nil
}

func (o *customOracle) Contains(x, _ []float64) (bool, error) {
	shortfall, err := o.computeShortfall(x)
	return shortfall <= 0, err
}

func (o *customOracle) NewObjective() Objective {
	return Objective{Vector: o.problem.Vector, Evaluate: o.newCustomOracle().computeShortfall, Cost: estimateGoalCost(o.problem.Game)}
}
