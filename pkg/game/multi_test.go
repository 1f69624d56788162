package game_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/game"
)

func TestNewMultiRejectsInvalidGames(t *testing.T) {
	for _, c := range []struct {
		sizes   []int
		payoffs []float64
		message string
	}{
		{nil, nil, "from 1 to 32 players, not 0"},
		{[]int{2, 0}, nil, "player 2 has no action"},
		{[]int{1000, 1000, 1000}, nil, "1000000000 joint actions; the limit is 1048576"},
		{slices.Repeat([]int{1 << 16}, 4), nil, "joint actions; the limit"}, // 2⁶⁴ wraps to 0
		{[]int{2, 5000}, nil, "player 2 has 5000 actions; the limit is 4096"},
		{[]int{1, 2}, []float64{1, 2, 3}, "need 4 payoffs, not 3"},
		{[]int{1, 2}, []float64{1, 2, 3, math.NaN()}, "player 2 gets NaN at the joint action [1 2]"},
		{[]int{1, 2}, []float64{1e101, 2, 3, 4}, "within ±1e+100"},
		{[]int{1, 2}, []float64{0, 2, 1e-120, 4}, "player 1's payoffs vary by only 1e-120"},
	} {
		if _, err := game.NewMulti(c.sizes, c.payoffs); err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%v: error %v; expected %q", c.sizes, err, c.message)
		}
	}
}

func TestConstantSumToleranceIsRelativeToTheRange(t *testing.T) {
	for _, c := range []struct {
		payoffs  []float64
		expected bool
	}{
		{[]float64{0.1, 0.2, 0.3, 0}, true},
		{[]float64{1e6 + 0.1, 0.2, 1e6 + 0.3, 0}, true},
		{[]float64{5, 7, 5, 7}, true},
		{[]float64{1e-50, 0, 0, 2e-50}, false},
		{[]float64{1e15 + 1, 0, 1e15, 1.25}, false},
		{[]float64{1, 0, 0, 1 + 1e-9}, false},
	} {
		m := fixture.Must(game.NewMulti([]int{2, 1}, c.payoffs))
		if _, err := m.ConvertToGame(); m.IsConstantSum() != c.expected || (err == nil) != c.expected {
			t.Errorf("%v: constant-sum is %v, conversion error is %v; expected constant-sum %v", c.payoffs, m.IsConstantSum(), err, c.expected)
		}
	}
}

func TestGameAndMultiConversionsRoundTrip(t *testing.T) {
	g := fixture.DrawPayoffs(fixture.NewRand(1), 3, 2, 1).ScaleAndShift(1, 1e9).NewGame().ConvertToLosses()
	g.Opponent.Names = []string{"left", "right"}
	m := fixture.Must(g.ConvertToMulti())
	roundTrip := fixture.Must(m.ConvertToGame())
	if !m.InLosses || !roundTrip.InLosses || roundTrip.Opponent.GetActionName(1) != "right" {
		t.Error("InLosses or Names changed in the round trip")
	}
	for joint := range 6 {
		expected := g.GetCell(joint/2, joint%2)[0]
		if m.GetPayoff(0, joint) != expected || m.GetPayoff(1, joint) != -expected || roundTrip.GetCell(joint/2, joint%2)[0] != expected {
			t.Errorf("the payoffs of joint action %d changed; expected ±%g", joint, expected)
		}
	}
	if _, err := fixture.NewQueuesPayoffs().NewGame().ConvertToMulti(); err == nil {
		t.Error("converting a vector game succeeded; expected an error")
	}
}
