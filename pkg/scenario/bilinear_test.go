package scenario

import (
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/pkg/external"
	"github.com/approachsim/approachsim/pkg/opponents"
)

const (
	machines = "game: {type: load-balancing, machines: 2, opponent_actions: [a, b]}\n"
	interval = "game: {type: bilinear, payoffs: [[1]], agent_set: {type: box, min: -1, max: 3}, opponent_set: {type: hull, points: [[2], [-1]]}}\n"
)

func TestScriptedOpponentsOnABox(t *testing.T) {
	enterTempDirectory(t, "loads.csv", "round;B;A\n1;0,5;1\n2;0;0,5\n")
	for _, opponent := range []string{
		"{type: fixed, point: [3/4, 1/4]}",
		"{type: fixed, mix: {a: 3/4, b: 1/4}}",
		"{type: sequence, points: [[1, 0.5], [0.5, 0]]}",
		"{type: sequence, actions: [[1, 0.5], [0.5, 0]]}",
		"{type: sequence, file: loads.csv}",
		"{type: markov, points: [[1, 0.5], [0.5, 0]], transition: [[0, 1], [1, 0]]}",
		"{type: phases, phases: [{rounds: 1, opponent: {type: fixed, point: 1/2}}, {rounds: 1, opponent: {type: fixed, point: [1, 0]}}]}",
	} {
		s := mustLoadText(t, machines, Options{Opponent: opponent, Rounds: "100"})
		if last, _ := playFirstMatch(t, s); !floats.EqualApprox(last.OpponentFrequency, []float64{0.75, 0.25}, 1e-12) {
			t.Errorf("%s: average loads %v", opponent, last.OpponentFrequency)
		}
		assertEqual(t, mustLoadText(t, string(s.EncodeFilled()), Options{}).Matches()[0].Opponent, s.Matches()[0].Opponent)
	}
	drawn := mustLoadText(t, machines, Options{Opponent: "fixed"})
	assertEqual(t, mustLoadText(t, string(drawn.EncodeFilled()), Options{}).Matches()[0].Opponent.(opponents.Fixed), opponents.Fixed{})
	assertTextRefused(t, machines, Options{Opponent: "{type: fixed, point: [0, 2]}"}, "runs from 0 to 1")
	assertTextRefused(t, machines, Options{Opponent: "{type: fixed, action: 1}"}, "points of a box")
	assertTextRefused(t, pennies, Options{Opponent: "{type: fixed, point: [0, 1]}"}, "list of actions")
}

func TestAnAgentWithABoxPlaysPoints(t *testing.T) {
	s := mustLoadText(t, interval+"target: {type: point, at: 0}\nagent: {type: fixed, point: 3}\nopponent: {type: fixed, action: 1}", Options{Rounds: "3"})
	last, _ := playFirstMatch(t, s)
	assertEqual(t, last.Average, []float64{6})
	assertTextRefused(t, interval, Options{Sets: []string{"game.agent_set.max=inf"}}, "finite")
	assertTextRefused(t, interval, Options{Sets: []string{"game.agent_set=ball"}}, "type: hull")
}

func TestLoadBalancingImpliesGlobalCost(t *testing.T) {
	target := func(sets ...string) string { return mustLoadText(t, machines, Options{Sets: sets}).About.Target }
	assertEqual(t, target(), "global-cost, norm inf")
	assertEqual(t, target("game.norm=1"), "global-cost, norm 1")
	assertEqual(t, target("target.norm=1"), "global-cost, norm 1")
	assertEqual(t, target("target={type: box, max: 1/2}"), "box, max [0.5, 0.5]")
	assertTextRefused(t, machines, Options{Sets: []string{"game.norm=1", "target.norm=2"}}, "the game's norm is 1")
	assertTextRefused(t, machines, Options{Sets: []string{"game.norm=1", "target={type: box, max: 1}"}}, "a norm belongs")
}

func TestOnlyAFlagNamesAProgram(t *testing.T) {
	const text = pennies + "agent: {type: external, name: mine, timeout: 0.5}\n"
	s := mustLoadText(t, text, Options{Commands: []string{"mine=play --level=2"}})
	assertEqual(t, listAgentLabels(s)[0], "mine")
	assertEqual(t, s.Matches()[0].Agent.(external.Player), external.Player{Name: "mine", Command: "play --level=2", Timeout: time.Second / 2})
	assertTextRefused(t, string(s.EncodeFilled()), Options{}, `--command "mine=CMD"`)
	assertTextRefused(t, pennies, Options{Opponent: "{type: external, name: x}"}, `--command "x=CMD"`)
	assertTextRefused(t, pennies+"agent: {type: external, name: x, command: play}", Options{}, "unknown key")
	assertTextRefused(t, text, Options{Commands: []string{"play"}}, "NAME=CMD")
	for _, command := range []Command{Compare, Solve, Check} {
		mustLoadText(t, text, Options{Command: command})
	}
}
