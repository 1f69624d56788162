package worstcase

import (
	"math"

	"github.com/approachsim/approachsim/pkg/game"
)

const (
	// baseBudget is the operations of a search at effort 1; a long run adds up to half as many.
	// An operation takes about a nanosecond.
	baseBudget = 9e8
	// maxParallelState limits the numbers in the states of agents that are simulated at once.
	maxParallelState = 1 << 22
)

// costs are estimates, in operations. They come from sizes alone, so that a search is reproducible.
type costs struct {
	startCost, roundCost float64 // of the agent
	scoreCost            float64 // of one evaluation of the objective
	coldSolveCost        float64 // of a projected game with no warm start
	stateSize            int
}

// estimateCosts takes a simulator whose agent has started.
func (s *search) estimateCosts(sim *simulator) (c costs) {
	g, dim := s.problem.Game, float64(s.problem.GetDim())
	m, n, d := float64(g.Agent.Size), float64(g.Opponent.Size), float64(g.Dim)
	if _, ok := sim.agent.(game.Snapshotter); ok {
		c.stateSize = len(sim.state.Save(nil, sim))
	}
	// A strategy may factorise its state, which takes the cube of its side.
	stateSize := float64(c.stateSize)
	c.scoreCost = 40 + m*d + sim.objective.Cost
	c.roundCost = 100 + m*d + n + 2*dim + stateSize*(2+math.Sqrt(stateSize)/4)
	c.startCost = 3000 + 10*c.roundCost
	c.coldSolveCost = 2000 + m*n*(30+d+2*min(m, n)) + sim.objective.ProjectionCost
	if reporter, ok := sim.agent.(game.Reporter); !ok {
		c.roundCost += 1000 + m*n*d // a user's strategy, of which nothing is known
	} else if report := reporter.GetReport(1); report.SolveCount != nil {
		if report.UsesProjection {
			c.roundCost += sim.objective.ProjectionCost
		}
		cellCost := 4 + min(m, n)/16 // the tableau of a scalar game is kept
		if g.Dim > 1 || dim > m+n || g.HasBox() {
			cellCost = 25 + d + min(m, n)/4
		}
		c.roundCost += 300 + m*n*cellCost + sim.objective.Cost
		c.startCost += 5000 + c.coldSolveCost
	}
	return c
}
