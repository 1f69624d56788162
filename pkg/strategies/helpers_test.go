package strategies_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// playClamped runs a match with a checkpoint at every round, unless it names its own.
func playClamped(t testing.TB, m engine.Match) *engine.Run {
	t.Helper()
	if m.Checkpoints == nil {
		m.Checkpoints = engine.ListStepCheckpoints(1, m.Rounds)
	}
	run, err := engine.Play(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// playUnclamped is playClamped with raw figures. The engine receives no bound and no steering to
// clamp a figure to; the agent's own are copied into the checkpoints afterwards.
func playUnclamped(t testing.TB, m engine.Match) *engine.Run {
	t.Helper()
	if m.Agent == nil {
		return playClamped(t, m)
	}
	reports := map[int]game.Report{}
	m.Agent = reportEditor{m.Agent, func(round int, r *game.Report) {
		reports[round] = *r
		r.Bound, r.Bound95, r.RegretBound, r.SteeringNorm = nil, nil, nil, nil
	}}
	run := playClamped(t, m)
	for _, c := range run.Checkpoints {
		r := reports[c.Round]
		c.Bound, c.Bound95, c.RegretBound, c.Steering = r.Bound, r.Bound95, r.RegretBound, r.SteeringNorm
	}
	return run
}

// reportEditor is an agent whose reports pass through editReport.
type reportEditor struct {
	agent      engine.Contestant
	editReport func(round int, r *game.Report)
}

func (e reportEditor) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	player, err := e.agent.Start(p, seat)
	return editedPlayer{player, e}, err
}

type editedPlayer struct {
	game.Player
	editor reportEditor
}

func (p editedPlayer) GetReport(rounds int) (r game.Report) {
	if reporter, ok := p.Player.(game.Reporter); ok {
		r = reporter.GetReport(rounds)
	}
	p.editor.editReport(rounds, &r)
	return r
}

func (p editedPlayer) ExplainMove() game.Explanation {
	if explainer, ok := p.Player.(game.MoveExplainer); ok {
		return explainer.ExplainMove()
	}
	return game.Explanation{}
}

// rawTolerance is the rounding error allowed in a raw figure, relative to ρ. The engine's
// clamp allows 1e-9.
const rawTolerance = 1e-12

func getLastCheckpoint(run *engine.Run) engine.Checkpoint {
	return run.Checkpoints[len(run.Checkpoints)-1]
}

// checkTheoremBounds checks distance ≤ steering ≤ bound ≤ ρ/√n at every checkpoint.
func checkTheoremBounds(run *engine.Run) error {
	if run.Witness != nil {
		return fmt.Errorf("false witness %v, gap %g", run.Witness, *run.WitnessGap)
	}
	tolerance := rawTolerance * *run.Span
	for _, c := range run.Checkpoints {
		chain := []float64{}
		for _, figure := range []*float64{c.Distance, c.Steering, c.Bound} {
			if figure != nil {
				chain = append(chain, *figure)
			}
		}
		if c.Bound == nil || len(chain) < 2 {
			return fmt.Errorf("round %d: no bound, or nothing for it to bound", c.Round)
		}
		chain = append(chain, *run.Span/math.Sqrt(float64(c.Round))*(1+1e-15))
		for i := range chain[1:] {
			if !(chain[i] <= chain[i+1]+tolerance) {
				return fmt.Errorf("round %d: distance, steering, bound and ρ/√n are %v", c.Round, chain)
			}
		}
		if c.RegretBound != nil && !(*c.Regret <= *c.RegretBound+tolerance) {
			return fmt.Errorf("round %d: regret %g is over %g", c.Round, *c.Regret, *c.RegretBound)
		}
	}
	return nil
}

// listSetProblems returns a tight problem for every kind of convex set.
func listSetProblems(seed uint64) []fixture.Named[*target.Problem] {
	rng := fixture.NewRand(seed)
	n, d := 3+rng.IntN(3), 2+rng.IntN(2)
	payoffs, sets := fixture.DrawTightSets(rng, n, d)
	problems := []fixture.Named[*target.Problem]{
		{Name: "point", Value: fixture.DrawAntisymmetric(rng, n, d).PoseProblem(target.Point{At: make([]float64, d)})},
	}
	for _, set := range sets {
		problems = append(problems, fixture.Named[*target.Problem]{Name: set.Name, Value: payoffs.PoseProblem(set.Value)})
	}
	return problems
}

// listRegretProblems returns no-regret in each of its forms.
func listRegretProblems(seed uint64) []fixture.Named[*target.Problem] {
	rng := fixture.NewRand(seed)
	payoffs := fixture.DrawPayoffs(rng, 2+rng.IntN(5), 2+rng.IntN(5), 1).ScaleAndShift(7, -3)
	vector := fixture.DrawPayoffs(rng, 3, 4, 2).NewGame()
	vector.Utility = []float64{2, -1}
	return []fixture.Named[*target.Problem]{
		{Name: "regrets", Value: payoffs.PoseProblem(target.NoRegret{})},
		{Name: "internal", Value: payoffs.PoseProblem(target.InternalRegret{})},
		{Name: "graph", Value: payoffs.PoseProblem(target.NoRegret{Graph: true})},
		{Name: "raw graph", Value: payoffs.PoseProblem(target.NoRegret{Graph: true, RawUnits: true})},
		{Name: "losses", Value: fixture.Must(target.Pose(payoffs.NewGame().ConvertToLosses(), target.NoRegret{}))},
		{Name: "utility", Value: fixture.Must(target.Pose(vector, target.NoRegret{Graph: true}))},
	}
}
