package engine_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

// playQueues plays the game of two queues for 10,000 rounds.
func playQueues(goal target.Target, agent, opponent engine.Contestant) engine.Checkpoint {
	queues, err := game.New([][][]float64{{{0, 0}, {0, 1}}, {{1, 0}, {0, 0}}})
	if err != nil {
		log.Fatal(err)
	}
	problem, err := target.Pose(queues, goal)
	if err != nil {
		log.Fatal(err)
	}
	run, err := engine.Play(context.Background(), engine.Match{Problem: problem, Agent: agent, Opponent: opponent, Rounds: 10_000})
	if err != nil {
		log.Fatal(err)
	}
	return run.Checkpoints[len(run.Checkpoints)-1]
}

var shortQueues = target.Box{Max: []float64{0.25, 0.25}}

func ExamplePlay() {
	c := playQueues(shortQueues, strategies.Blackwell{}, opponents.Adversary{})
	fmt.Printf("within %.4f of the target: %t\n", *c.Bound, *c.Distance <= *c.Bound)
	// Output: within 0.0141 of the target: true
}

// A goal needs only its response. This one keeps the longer queue short, where a
// wait at the second queue counts double.
func Example_goal() {
	fair := target.Goal{
		// The waits are p[1]·q[0] and p[0]·q[1]; the best mix makes their costs equal.
		Respond: func(p, q []float64) error {
			p[0] = q[0] / (q[0] + 2*q[1])
			p[1] = 1 - p[0]
			return nil
		},
		Cost: func(waits []float64) float64 { return math.Max(waits[0], 2*waits[1]) },
	}
	c := playQueues(fair, strategies.ResponseBased{Opportunistic: true}, opponents.Sequence{Actions: []int{0, 1}})
	fmt.Printf("cost %.2f, best in hindsight %.2f\n", *c.Outcome, *c.Hindsight)
	// Output: cost 0.33, best in hindsight 0.33
}

// longestFirst serves the queue that has waited more.
type longestFirst struct {
	actions *game.Space
	lead    float64
}

func (longestFirst) Start(p *target.Problem, _ game.Seat) (game.Player, error) {
	return &longestFirst{actions: &p.Game.Agent}, nil
}

func (s *longestFirst) Play(*game.Round) (game.Move, error) {
	if s.lead >= 0 {
		return s.actions.Pure(0), nil
	}
	return s.actions.Pure(1), nil
}

func (s *longestFirst) Observe(r *game.Round) { s.lead += r.Actual[0] - r.Actual[1] }

// A strategy is a Contestant that starts a Player. This one never mixes, so an
// adversary always sends the burst to the queue that it is not serving.
func Example_strategy() {
	c := playQueues(shortQueues, longestFirst{}, opponents.Adversary{})
	fmt.Printf("waits %.2f, distance %.3f\n", c.Average, *c.Distance)
	// Output: waits [0.50 0.50], distance 0.354
}

// contrary sends each burst where the agent is less likely to serve.
type contrary struct{ mix []float64 }

func (contrary) Start(*target.Problem, game.Seat) (game.Player, error) {
	return contrary{mix: make([]float64, 2)}, nil
}

func (o contrary) Play(r *game.Round) (game.Move, error) {
	o.mix[0], o.mix[1] = r.Mix[1], r.Mix[0]
	return game.Mixed(o.mix), nil
}

func (contrary) Observe(*game.Round) {}

// An opponent is written as a strategy is, and also sees the agent's mix.
func Example_opponent() {
	c := playQueues(shortQueues, strategies.ResponseBased{}, contrary{})
	fmt.Println("the guarantee holds:", *c.Distance <= *c.Bound)
	// Output: the guarantee holds: true
}

// myBlackwell is Blackwell's strategy, written with the projection and the saddle point of a Problem.
type myBlackwell struct {
	problem                    *target.Problem
	projector                  target.Projector
	solver                     game.SaddleSolver
	average, reward, direction []float64
}

func (myBlackwell) Start(p *target.Problem, _ game.Seat) (game.Player, error) {
	projector, err := p.NewProjector()
	d := p.GetDim()
	return &myBlackwell{p, projector, p.NewSaddleSolver(), make([]float64, d), make([]float64, d), make([]float64, d)}, err
}

func (s *myBlackwell) Play(*game.Round) (game.Move, error) {
	if _, err := s.projector.Project(s.direction, s.average); err != nil {
		return game.Move{}, err
	}
	for k, x := range s.average {
		s.direction[k] -= x // from the average to its projection
	}
	saddle, err := s.solver.Solve(s.direction)
	if err != nil {
		return game.Move{}, err
	}
	return game.Mixed(saddle.AgentMix), nil
}

func (s *myBlackwell) Observe(r *game.Round) {
	s.problem.LiftReward(s.reward, r)
	for k, x := range s.reward {
		s.average[k] += (x - s.average[k]) / float64(r.Number)
	}
}

// Theorem 3 bounds the distance by ρ/√n, which is √2/100 here.
func Example_projection() {
	c := playQueues(shortQueues, myBlackwell{}, opponents.Sequence{Actions: []int{0, 1}})
	fmt.Println("within the bound:", *c.Distance <= math.Sqrt2/100)
	// Output: within the bound: true
}
