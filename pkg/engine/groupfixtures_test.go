package engine_test

import (
	"math"
	"slices"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
)

// scriptedLearner plays its mixes over and over, and keeps the utilities that it is shown.
type scriptedLearner struct {
	mixes, shown [][]float64
}

func (s *scriptedLearner) Begin(game.Stakes) (game.Learning, error) { return s, nil }
func (s *scriptedLearner) LearnsFromDraws() bool                    { return false }
func (s *scriptedLearner) Mix() []float64                           { return s.mixes[len(s.shown)%len(s.mixes)] }
func (s *scriptedLearner) Learn(utilities, _ []float64, _ float64) {
	s.shown = append(s.shown, slices.Clone(utilities))
}

// newPureScript is the script of these actions, from 1.
func newPureScript(size int, actions ...int) *scriptedLearner {
	s := new(scriptedLearner)
	for _, a := range actions {
		s.mixes = append(s.mixes, fixture.NewUnitVector(size, a-1))
	}
	return s
}

// newSymmetricGame is the two-player game with payoffs a and aᵀ.
func newSymmetricGame(a [][]float64) *game.Multi {
	var payoffs []float64
	for i := range a {
		for j := range a {
			payoffs = append(payoffs, a[i][j], a[j][i])
		}
	}
	return fixture.Must(game.NewMulti([]int{len(a), len(a)}, payoffs))
}

// listProfiles lists the joint actions in row-major order.
func listProfiles(sizes []int) [][]int {
	if len(sizes) == 0 {
		return [][]int{nil}
	}
	var all [][]int
	rests := listProfiles(sizes[1:])
	for a := range sizes[0] {
		for _, rest := range rests {
			all = append(all, append([]int{a}, rest...))
		}
	}
	return all
}

// drawPayoffs are multiples of 1/64 in [0, 1), which a large shift keeps exact.
func drawPayoffs(seed uint64, sizes []int) []float64 {
	rng, payoffs := fixture.NewRand(seed), make([]float64, len(sizes)*len(listProfiles(sizes)))
	for i := range payoffs {
		payoffs[i] = float64(rng.IntN(64)) / 64
	}
	return payoffs
}

func newSelfPlayGroup(g *game.Multi, learner game.Learner) *engine.Group {
	return &engine.Group{Game: g, Learners: slices.Repeat([]game.Learner{learner}, len(g.Actions))}
}

func playGroup(t *testing.T, g *engine.Group, rounds int, mixed bool) engine.Checkpoint {
	t.Helper()
	return getLastCheckpoint(fixture.Must(engine.Play(t.Context(), engine.Match{Group: g, Rounds: rounds, Mixed: mixed, Seed: 1})))
}

func assertFigures(t *testing.T, name string, actual []float64, expected ...float64) {
	t.Helper()
	if !slices.EqualFunc(actual, expected, func(x, y float64) bool { return math.Abs(x-y) <= 1e-12 }) {
		t.Errorf("%s: actual %v, expected %v", name, actual, expected)
	}
}

func listGaps(c engine.Checkpoint) []float64 {
	return []float64{c.HannanGap, c.CorrelatedGap, c.NashGap, c.LastNashGap}
}
