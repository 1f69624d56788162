package lifting_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/pkg/game"
)

// listGridMixes returns the mixes of three actions in steps of 1/12.
func listGridMixes() (mixes [][]float64) {
	for i := range 13 {
		for j := range 13 - i {
			mixes = append(mixes, []float64{float64(i) / 12, float64(j) / 12, float64(12-i-j) / 12})
		}
	}
	return mixes
}

// computeGains returns the minimum and the maximum gain of mix over base, among the opponent's moves.
func computeGains(r fixture.Payoffs, direction, mix, base []float64, moves [][]float64) (minGain, maxGain float64) {
	var gains []float64
	for _, q := range moves {
		gains = append(gains, floats.Dot(direction, r.ComputeReward(mix, q))-floats.Dot(direction, r.ComputeReward(base, q)))
	}
	return slices.Min(gains), slices.Max(gains)
}

func TestSelectedMixIsMaximinAndUndominated(t *testing.T) {
	rng, mixes := fixture.NewRand(1), listGridMixes()
	box := game.ActionSet{Low: []float64{0, 0, 0}, High: []float64{1, 1, 1}}
	units := [][]float64{fixture.NewUnitVector(3, 0), fixture.NewUnitVector(3, 1), fixture.NewUnitVector(3, 2)}
	var vertices [][]float64
	for bits := range 8 {
		vertices = append(vertices, []float64{float64(bits & 1), float64(bits >> 1 & 1), float64(bits >> 2)})
	}
	replacedCount := 0
	for trial := range 400 {
		dim, agentPoints, opponentMoves := 1+trial%2, mixes, units
		r := fixture.BuildPayoffs(3, 3, dim, func(_, _, _ int) float64 { return float64(rng.IntN(3) - 1) })
		agent, opponent := game.ActionSet{Points: units}, game.ActionSet{Points: units}
		if trial&2 != 0 {
			agent, agentPoints = box, vertices
		}
		if trial&4 != 0 {
			opponent, opponentMoves = box, vertices
		}
		g := fixture.Must(game.Bilinear(agent, opponent, r))
		saddle := lifting.NewIdentity(g).NewSaddleSolver()
		tieBreaker := lifting.NewTieBreaker(saddle)
		for range 4 {
			direction := []float64{float64(2*rng.IntN(2) - 1), float64(rng.IntN(3) - 1)}[:dim]
			solution := fixture.Must(saddle.Solve(direction))
			selected := slices.Clone(solution.AgentMix)
			tieBreaker.SelectMix(selected, direction, solution)
			minGain, maxGain := computeGains(r, direction, selected, solution.AgentMix, opponentMoves)
			if minGain < -1e-12 || g.Agent.ValidateMix(selected) != nil {
				t.Fatalf("trial %d, %v, direction %v: %v loses %g to %v", trial, r, direction, selected, -minGain, solution.AgentMix)
			}
			if maxGain > 1e-6 {
				replacedCount++
			}
			for _, other := range agentPoints {
				if minGain, maxGain := computeGains(r, direction, other, selected, opponentMoves); minGain > -1e-12 && maxGain > 1e-6 {
					t.Fatalf("trial %d, %v, direction %v: %v dominates %v", trial, r, direction, other, selected)
				}
			}
		}
	}
	if replacedCount < 50 {
		t.Errorf("only %d of the solver's mixes were dominated", replacedCount)
	}
}
