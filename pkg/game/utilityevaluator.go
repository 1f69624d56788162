package game

import (
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
)

// UtilityEvaluator computes the utility of each action of a player in a Multi, without
// allocating. Utilities are relative to the player's own origin, and losses
// are negated. A result is read-only, and valid until the next call.
type UtilityEvaluator struct {
	game            *Multi
	scratch, result []float64
}

// NewUtilityEvaluator returns an evaluator for one run.
func (m *Multi) NewUtilityEvaluator() *UtilityEvaluator {
	return &UtilityEvaluator{m, make([]float64, m.jointCount), make([]float64, slices.Max(m.ListActionCounts()))}
}

// EvaluateActions returns player k's utilities when the others play their components
// of a joint action.
func (e *UtilityEvaluator) EvaluateActions(k, joint int) []float64 {
	size, table := e.game.Actions[k].Size, &e.game.tables[k]
	others := joint/(size*table.stride)*table.stride + joint%table.stride
	return e.applySign(table.values[others*size:][:size])
}

// EvaluateMixes returns player k's utilities when the others play mixes.
// It marginalises one player at a time. Each step at least halves the table, so
// all of them together read less than twice its length, for any K.
func (e *UtilityEvaluator) EvaluateMixes(k int, mixes [][]float64) []float64 {
	values, buffer := e.game.tables[k].values, e.scratch
	for other, mix := range mixes {
		if other == k || len(mix) == 1 {
			continue
		}
		length := len(values) / len(mix)
		kernel.CombineRows(buffer[:length], mix, values)
		values, buffer = buffer[:length], buffer[length:]
	}
	return e.applySign(values)
}

// EvaluateJoint returns Σ P(i)·u(j, others' components of i) for each action j of player
// k, over the joint actions i in which it plays action.
func (e *UtilityEvaluator) EvaluateJoint(k, action int, weights []float64) []float64 {
	size, table := e.game.Actions[k].Size, &e.game.tables[k]
	others := e.scratch[:0]
	for start := action * table.stride; start < len(weights); start += size * table.stride {
		others = append(others, weights[start:][:table.stride]...)
	}
	kernel.CombineRows(e.result[:size], others, table.values)
	return e.applySign(e.result[:size])
}

// applySign negates the payoffs of a game in losses.
func (e *UtilityEvaluator) applySign(payoffs []float64) []float64 {
	if !e.game.InLosses {
		return payoffs
	}
	utilities := e.result[:len(payoffs)]
	kernel.Scale(utilities, -1, payoffs)
	return utilities
}

// ToReportedPayoff converts a mean of a UtilityEvaluator's utilities for player k to a
// payoff or loss, including the origin.
func (m *Multi) ToReportedPayoff(k int, utility float64) float64 {
	if m.InLosses {
		return m.tables[k].origin - utility
	}
	return m.tables[k].origin + utility
}
