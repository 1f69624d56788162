package strategies_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

// restoringAgent moves its state into a new player between every Play and Observe.
type restoringAgent struct {
	agent   engine.Contestant
	problem *target.Problem
	game.Player
}

func (a restoringAgent) Start(p *target.Problem, seat game.Seat) (_ game.Player, err error) {
	a.problem = p
	a.Player, err = a.agent.Start(p, seat)
	return &a, err
}

func (a *restoringAgent) Observe(r *game.Round) {
	var state game.State
	snapshot := state.Save(nil, a.Player.(game.Snapshotter))
	a.Player = fixture.Must(a.agent.Start(a.problem, game.Seat{}))
	state.Restore(snapshot, a.Player.(game.Snapshotter))
	a.Player.Observe(r)
}

// The games are random, so that no solve has a tie for a warm start to break. Calibrated and
// Unbounded have ties in any game, since their directions have zeros.
func TestRestoredPlayerPlaysTheSameMixes(t *testing.T) {
	rng := fixture.NewRand(4)
	problems := []*target.Problem{
		fixture.DrawPayoffs(rng, 3, 3, 1).PoseProblem(target.NoRegret{}),
		fixture.DrawPayoffs(rng, 3, 3, 2).PoseProblem(target.Box{Max: []float64{0.3, 0.3}}),
		fixture.DrawPayoffs(rng, 3, 3, 2).PoseProblem(target.GlobalCost{Norm: 2}),
	}
	agents := []engine.Contestant{
		strategies.ResponseBased{}, strategies.ResponseBased{Idle: true}, strategies.ResponseBased{Lazy: 0.3}, strategies.ResponseBased{Opportunistic: true},
		strategies.Blackwell{}, strategies.OnlineGradient{}, strategies.Potential{Exponential: true},
		strategies.Hedge{RangeUnknown: true}, strategies.RegretMatching{Plus: true, Predictive: true}, strategies.InternalRegretMatching{}, strategies.FictitiousPlay{},
	}
	listMixes := func(p *target.Problem, agent engine.Contestant) (mixes []float64) {
		fixture.Must(engine.Play(t.Context(), engine.Match{Problem: p, Agent: agent, Opponent: opponents.Fixed{}, Rounds: 40, Trace: func(s *engine.Step) error {
			mixes = slices.Concat(mixes, s.Mix)
			return nil
		}}))
		return mixes
	}
	for _, agent := range agents {
		testedCount := 0
		for _, p := range problems {
			if _, err := agent.Start(p, game.Seat{}); err != nil {
				continue
			}
			testedCount++
			if difference := floats.Distance(listMixes(p, agent), listMixes(p, restoringAgent{agent: agent}), 1); difference > 1e-7 {
				t.Errorf("%T%+v on %T: the mixes differ by %g", agent, agent, p.Target, difference)
			}
		}
		if testedCount == 0 {
			t.Errorf("%T applies to no problem", agent)
		}
	}
}
