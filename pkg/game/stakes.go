package game

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
)

// Stakes holds the constants of a game that a Learner needs before round 1.
type Stakes struct {
	Actions int
	// Spread is Δ, the maximum difference between two actions' utilities in one round.
	Spread float64
	// Radius is G, the maximum norm of a round's regret vector; against a box,
	// an upper bound.
	Radius float64
}

// ComputeAgentStakes returns the agent's Stakes in a scalar game.
func (g *Game) ComputeAgentStakes() Stakes {
	return g.computeStakes(&g.Agent, &g.Opponent, g.byAgent, g.byOpponent)
}

// ComputeOpponentStakes returns the opponent's Stakes in a scalar game.
func (g *Game) ComputeOpponentStakes() Stakes {
	return g.computeStakes(&g.Opponent, &g.Agent, g.byOpponent, g.byAgent)
}

func (g *Game) computeStakes(own, other *Space, byOwn, byOther []float64) Stakes {
	if !other.IsBox() {
		return computeTableStakes(own.Size, byOther)
	}
	limits := g.computeRegretLimits(own.Size, other, byOwn)
	stakes := Stakes{Actions: own.Size, Spread: kernel.Max(limits)}
	for row := range slices.Chunk(limits, own.Size) {
		stakes.Radius = max(stakes.Radius, kernel.Norm(row))
	}
	return stakes
}

// computeTableStakes takes the utilities of m actions at table[b·m+a], for each
// action b of the other players.
func computeTableStakes(m int, table []float64) Stakes {
	stakes := Stakes{Actions: m}
	for utilities := range slices.Chunk(table, m) {
		stakes.Spread = max(stakes.Spread, slices.Max(utilities)-slices.Min(utilities))
		stakes.Radius = max(stakes.Radius, math.Sqrt(ComputeMaxSquaredRegret(utilities)))
	}
	return stakes
}

// ComputeMaxSquaredRegret returns the maximum of ‖u − uₐ·1‖² over the actions a.
// It is convex in uₐ, so only the extremes of u are evaluated.
func ComputeMaxSquaredRegret(u []float64) float64 {
	return max(SumSquaredDeviations(u, kernel.Min(u)), SumSquaredDeviations(u, kernel.Max(u)))
}

// SumSquaredDeviations returns ‖x − center·1‖².
func SumSquaredDeviations(x []float64, center float64) float64 {
	sum := 0.0
	for _, value := range x {
		sum += (value - center) * (value - center)
	}
	return sum
}

// computeRegretLimits returns, at [a·m+k], the maximum of |u(k, y) − u(a, y)| over the
// points y of box. Row a of table holds the coefficients of u(a, ·).
func (g *Game) computeRegretLimits(m int, box *Space, table []float64) []float64 {
	n := box.Size
	limits, difference := make([]float64, m*m), make([]float64, n)
	for a := range m {
		for k := range a {
			var low, high float64
			if g.IsDiagonal() {
				low, high = g.diagonal*(box.Low[k]-box.High[a]), g.diagonal*(box.High[k]-box.Low[a])
			} else {
				copy(difference, table[k*n:])
				kernel.Axpy(difference, -1, table[a*n:][:n])
				low, high = box.computeInterval(difference)
			}
			limits[a*m+k] = max(math.Abs(low), math.Abs(high))
			limits[k*m+a] = limits[a*m+k]
		}
	}
	return limits
}

// ListExtremeRegrets returns the concatenated regret vectors of each column's worst and
// best action in a scalar game. The column's other regret vectors lie between the two.
// Against a box it returns vectors that bound the magnitude of each regret.
func (g *Game) ListExtremeRegrets() []float64 {
	if g.Opponent.IsBox() {
		return g.computeRegretLimits(g.Agent.Size, &g.Opponent, g.byAgent)
	}
	regrets := make([]float64, 0, 2*len(g.byOpponent))
	for column := range slices.Chunk(g.byOpponent, g.Agent.Size) {
		for _, extreme := range [2]float64{slices.Min(column), slices.Max(column)} {
			for _, u := range column {
				regrets = append(regrets, u-extreme)
			}
		}
	}
	return regrets
}
