package lifting

import "github.com/approachsim/approachsim/pkg/game"

// maxVertexPairs limits the pairs of vertices that computeBoxSpan enumerates.
const maxVertexPairs = 1024

// computeBoxSpan returns the span of v, a lifting of a game g with a box. The problem
// is NP-hard, so above maxVertexPairs it returns computeBound().
func computeBoxSpan(g *game.Game, v game.Vector, computeBound func() float64) (span float64, isExact bool) {
	agent := g.Agent.ListVertices(maxVertexPairs)
	opponent := g.Opponent.ListVertices(maxVertexPairs / max(len(agent), 1))
	if agent == nil || opponent == nil {
		return computeBound(), false
	}
	d, n := v.Dim(), len(opponent)
	points, rewards := make([]float64, len(agent)*n*d), g.RestrictToVertices(agent, opponent).ListRewards()
	for i := range len(agent) * n {
		v.Lift(points[i*d:][:d], agent[i/n], game.Mixed(opponent[i%n]), rewards[i*g.Dim:][:g.Dim])
	}
	return computeDiameter(points, d, 1)
}

// boundSquaredSpan bounds the squared distance between two scaled rewards by the limits
// of each coordinate. If the agent has a list, it uses the limits of each pair of actions.
func boundSquaredSpan(g *game.Game, scale []float64) float64 {
	d, bound := g.Dim, 0.0
	low, high := make([]float64, d), make([]float64, d)
	for k := range d {
		low[k], high[k] = g.GetLimits(k)
	}
	if !g.Agent.IsBox() && g.Agent.Size*g.Agent.Size*d <= maxSpanOperations {
		low, high = g.ComputeRewardLimits()
	}
	for i := 0; i < len(low); i += d {
		for j := 0; j <= i; j += d {
			sum := 0.0
			for k := range d {
				width := scale[k] * max(high[i+k]-low[j+k], high[j+k]-low[i+k])
				sum += width * width
			}
			bound = max(bound, sum)
		}
	}
	return bound
}
