package game_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/game"
)

func TestNewRejectsInvalidPayoffs(t *testing.T) {
	for expected, payoffs := range map[string][][][]float64{
		"an action":       {},
		"row 2 has 1":     {{{1}, {2}}, {{3}}},
		"column 2 has 2":  {{{1}, {2, 3}}},
		"column 2 holds":  {{{1}, {math.NaN()}}},
		"within ±1e+100":  {{{1e300}}},
		"varies by only ": {{{0}, {1e-300}}},
	} {
		if _, err := game.New(payoffs); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error %v; expected %q", err, expected)
		}
	}
}

func TestAgentStakesOfAScalarGame(t *testing.T) {
	s := fixture.NewScalarPayoffs([][]float64{{0, 5}, {3, 5}, {4, 4}}).NewGame().ComputeAgentStakes()
	if s.Spread != 4 || s.Radius != 5 {
		t.Errorf("stakes %+v; expected Δ = 4 and G = ‖(0, 3, 4)‖ = 5", s)
	}
}

func TestAdjacentStreamsAreUncorrelated(t *testing.T) {
	const sampleCount = 4000
	drawFirstValues := func(newStream func(i int) *game.Stream) (draws []float64) {
		for i := range sampleCount + 1 {
			draws = append(draws, newStream(i).Float64())
		}
		return draws
	}
	bySeed := drawFirstValues(func(i int) *game.Stream { return game.NewStream(uint64(i), 1, 0) })
	byReplication := drawFirstValues(func(i int) *game.Stream { return game.NewStream(1, i, 0) })
	otherSide := drawFirstValues(func(i int) *game.Stream { return game.NewStream(1, i, 1) })
	for _, pair := range [][2][]float64{
		{bySeed[1:], bySeed[:sampleCount]}, {byReplication[1:], byReplication[:sampleCount]},
		{byReplication, otherSide}, {bySeed, byReplication},
	} {
		if correlation := stat.Correlation(pair[0], pair[1], nil); math.Abs(correlation) > 4/math.Sqrt(sampleCount) {
			t.Errorf("correlation %g; expected 0 within 4 standard errors", correlation)
		}
	}
}
