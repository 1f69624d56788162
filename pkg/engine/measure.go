package engine

import (
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// measureRound returns the metrics after n rounds.
func (d *twoPlayerRun) measureRound(n int) (Checkpoint, error) {
	g, report := d.game, d.getAgentReport(n)
	means := make([]float64, 2*g.Dim+g.Agent.Size+g.Opponent.Size)
	d.totals.ComputeMean(means, float64(n))
	takeMeans := func(length int) (part []float64) {
		part, means = means[:length:length], means[length:]
		return part
	}
	a := &Approach{
		Steering: report.SteeringNorm, TargetAverage: report.TargetAverage,
		Bound: report.Bound, Bound95: report.Bound95, RegretBound: report.RegretBound,
		Average: takeMeans(g.Dim), ActualAverage: takeMeans(g.Dim),
		AgentFrequency: takeMeans(g.Agent.Size), OpponentFrequency: takeMeans(g.Opponent.Size),
		Mix: slices.Clone(d.round.Mix),
	}
	g.Agent.ClampPoint(a.AgentFrequency)
	g.Opponent.ClampPoint(a.OpponentFrequency)
	if err := d.checkMoves(a.AgentFrequency, a.OpponentFrequency); err != nil {
		return Checkpoint{}, err
	}
	vector := d.problem.Vector
	expected, actual := make([]float64, vector.Dim()), make([]float64, vector.Dim())
	if d.lifted != nil {
		d.lifted.expected.ComputeMean(expected, float64(n))
		d.lifted.actual.ComputeMean(actual, float64(n))
	} else {
		vector.Lift(expected, nil, game.Mixed(a.OpponentFrequency), a.Average)
		vector.Lift(actual, nil, game.Mixed(a.OpponentFrequency), a.ActualAverage)
	}
	if err := d.setScores(a); err != nil {
		return Checkpoint{}, err
	}
	steeredAverage := expected
	if report.IsNoisy {
		steeredAverage = actual
	}
	if a.Steering != nil {
		d.clampLength(a.Steering, a, steeredAverage, a.TargetAverage, a.Bound)
	}
	var err error
	if a.Distance, err = d.computeDistance(a, expected, a.Bound, a.Steering); err != nil {
		return Checkpoint{}, err
	}
	if a.ActualDistance, err = d.computeDistance(a, actual, a.Bound95, a.Steering); err != nil {
		return Checkpoint{}, err
	}
	if a.RegretBound != nil {
		low, high := d.problem.Utility.GetLimits(0)
		getMagnitude := func() float64 { return computeMagnitudes(d.problem.Utility, a)[0] }
		clampToBound(a.Regret, regretRounding*max(-low, high), 0, getMagnitude, a.RegretBound)
	}

	kernel.Axpy(a.Average, 1, g.Origin())
	kernel.Axpy(a.ActualAverage, 1, g.Origin())
	if source, ok := d.problem.Target.(target.MetricSource); ok {
		m := source.ComputeMetrics(a.Average, a.OpponentFrequency, a.Bound, a.Violation)
		a.TruePositiveRate, a.FalsePositiveRate, a.CalibrationError, a.CalibrationBound = m.TruePositiveRate, m.FalsePositiveRate, m.CalibrationError, m.CalibrationBound
	}
	if a.TargetAverage != nil {
		kernel.Axpy(a.TargetAverage, 1, d.problem.Vector.GetOrigin())
	}
	return Checkpoint{Round: n, Approach: a}, nil
}

func (d *twoPlayerRun) getAgentReport(n int) game.Report {
	if agent, ok := d.agent.(game.Reporter); ok {
		return agent.GetReport(n)
	}
	return game.Report{}
}

// computeDistance is that of a lifted average, or nil if the target has no projection.
func (d *twoPlayerRun) computeDistance(a *Approach, lifted []float64, limits ...*float64) (*float64, error) {
	// A fresh oracle has no warm start, so a metric does not depend on which other
	// rounds are checkpoints.
	projector, err := d.problem.NewProjector()
	if err != nil {
		return nil, nil
	}
	nearest := make([]float64, len(lifted))
	distance, err := projector.Project(nearest, lifted)
	d.clampLength(&distance, a, lifted, nearest, limits...)
	return &distance, err
}

func (d *twoPlayerRun) setScores(a *Approach) error {
	if !d.problem.HasOutcome() {
		return nil
	}
	benchmark, err := d.problem.ComputeBenchmark(a.OpponentFrequency)
	if err != nil {
		return err
	}
	expected, actual := d.problem.ComputeScore(a.Average, benchmark), d.problem.ComputeScore(a.ActualAverage, benchmark)
	a.Outcome, a.ActualOutcome, a.Violation = &expected.Outcome, &actual.Outcome, expected.Violation
	if !benchmark.IsInfeasible {
		a.Benchmark, a.BenchmarkExact, a.Hindsight = &benchmark.Value, &benchmark.IsExact, &benchmark.Hindsight
		a.Regret, a.ActualRegret = &expected.Regret, &actual.Regret
	}
	return nil
}

// finalizeRun sets the metrics of the whole run, except the security level.
func (d *twoPlayerRun) finalizeRun(run *Run) {
	run.Span, run.SpanExact = new(d.problem.Span), new(d.problem.SpanExact)
	report := d.getAgentReport(max(d.round.Number, 1))
	run.Solves, run.SeparationFailedRound = report.SolveCount, report.SeparationFailedRound
	if searcher, ok := d.opponent.(game.Searcher); ok {
		run.WorstCase = new(string(searcher.GetSearchMethod()))
	}
	if w := report.Witness; w != nil {
		run.Approachable, run.Witness, run.WitnessGap, run.WitnessRound = new(false), w.Mix, &w.Gap, &w.Round
	}
}
