package engine

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

const (
	spanResolution  = 1e-15 // a few units in the last place
	averageRounding = 1e-13 // of a compensated average over 1e9 rounds
	regretRounding  = 1e-12 // of the difference of two such averages
	maxDualityGap   = 1e-8  // the largest duality gap that a round's solve accepts
)

// clampToBound makes proved inequalities hold in floating point: it lowers metric to a limit that it
// exceeds by at most tolerance, and leaves a larger excess visible. A length below the span's resolution becomes 0.
//
// tolerance and span may come from a huge payoff that metric does not depend on, so both
// are capped by a multiple of getMagnitude, the size of the numbers that it does depend on.
func clampToBound(metric *float64, tolerance, span float64, getMagnitude func() float64, limits ...*float64) {
	if 0 < *metric && *metric <= spanResolution*span && *metric <= averageRounding*getMagnitude() {
		*metric = 0
	}
	for _, limit := range limits {
		if limit != nil && *limit < *metric && *metric <= *limit+tolerance && *metric <= *limit+maxDualityGap*max(getMagnitude(), *limit) {
			*metric = *limit
		}
	}
}

// clampLength applies clampToBound to the length between two points of the problem's Vector.
// Each coordinate's magnitude counts by its part in that length.
func (d *twoPlayerRun) clampLength(length *float64, a *Approach, from, to []float64, limits ...*float64) {
	p := d.problem
	getMagnitude := func() float64 {
		if p.HasRegretCoordinates {
			return computeMagnitudes(p.Utility, a)[0]
		}
		magnitudes := make([]float64, len(from))
		p.Vector.Lift(magnitudes, nil, game.Mixed(computeAbsoluteMeans(&p.Game.Opponent, a.OpponentFrequency)), computeMagnitudes(p.Game, a))
		total, distance := 0.0, kernel.Distance(from, to)
		if distance == 0 {
			return kernel.FindMaxMagnitude(magnitudes) // length is below the resolution of both points
		}
		for k, magnitude := range magnitudes {
			total += math.Abs(magnitude * ((to[k] - from[k]) / distance))
		}
		return total
	}
	clampToBound(length, p.ComputeRoundingTolerance(from, to), p.Span, getMagnitude, limits...)
}

// computeMagnitudes returns each coordinate's mean absolute payoff under both sides' frequencies.
func computeMagnitudes(g *game.Game, a *Approach) []float64 {
	n := g.Opponent.Size
	magnitudes, scratch := make([]float64, g.Dim), make([]float64, g.Dim*n)
	for k, origin := range g.Origin() {
		magnitudes[k] = math.Abs(origin)
	}
	opponentWeights := computeAbsoluteMeans(&g.Opponent, a.OpponentFrequency)
	for action, weight := range computeAbsoluteMeans(&g.Agent, a.AgentFrequency) {
		if weight > 0 {
			for i, payoff := range g.GetColumns(scratch, g.Agent.Pure(action)) {
				magnitudes[i/n] += weight * opponentWeights[i%n] * math.Abs(payoff)
			}
		}
	}
	return magnitudes
}

// computeAbsoluteMeans bounds the mean of |x| for each coordinate of moves whose mean is given.
func computeAbsoluteMeans(s *game.Space, mean []float64) []float64 {
	bounds := slices.Clone(mean)
	for j, low := range s.Low {
		bounds[j] = math.Abs(mean[j]) + 2*max(0, min(-low, s.High[j]))
	}
	return bounds
}
