package scenario

import (
	"testing"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/strategies"
)

const (
	chicken = `game:
  players: [row, column]
  actions: [[dare, yield], [dare, yield]]
  payoffs: [[[0, 0], [7, 2]], [[2, 7], [6, 6]]]
`
	unequalSides = "game: {payoffs: [[1, 2, 3], [4, 5, 6]]}\n"
)

func TestManyPlayerGameForms(t *testing.T) {
	enterTempDirectory(t, "m.csv", "1,2,3\n4,5,6\n", "m.nfg", `NFG 1 R "" {"" ""} {2 3} 1 -1 4 -4 2 -2 5 -5 3 -3 6 -6`, "outer.yaml", "game: {file: m.nfg}")
	const pairs = "[[[1, -1], [2, -2], [3, -3]], [[4, -4], [5, -5], [6, -6]]]"
	for text, losses := range map[string]bool{
		unequalSides + "strategies: fictitious-play":          false,
		unequalSides + "averaging: linear":                    false,
		"game: {players: 2, payoffs: [[1, 2, 3], [4, 5, 6]]}": false,
		"game: {players: [a, b], file: m.csv}":                false,
		"game: {file: m.csv}\nstrategies: hedge":              false,
		"game: {file: outer.yaml}":                            false,
		"game: {payoffs: " + pairs + "}\nstrategies: hedge":   false,
		"game: {players: 2, losses: " + pairs + "}":           true,
		"game: {players: 2, losses: [[1, 2, 3], [4, 5, 6]]}":  true,
		"game: {file: m.nfg, values: losses}":                 true,
	} {
		for _, command := range []Command{Run, Compare} {
			s := mustLoadText(t, text, Options{Command: command})
			assertEqual(t, s.Multi.ListActionCounts(), []int{2, 3})
			assertEqual(t, s.Multi.InLosses, losses)
			for joint := range 6 {
				assertEqual(t, []float64{s.Multi.GetPayoff(0, joint), -s.Multi.GetPayoff(1, joint)}, []float64{float64(joint + 1), float64(joint + 1)})
			}
			checkRoundTrip(t, s, command)
		}
	}
}

func TestFlagsReachThePlayers(t *testing.T) {
	plain, plus, hedge := strategies.RegretMatching{}, strategies.RegretMatching{Plus: true}, strategies.Hedge{}
	const both = "strategies: [hedge, regret-matching]"
	for _, c := range []struct {
		text     string
		o        Options
		label    string
		expected []game.Learner
	}{
		{"", Options{}, "regret-matching", []game.Learner{plain, plain}},
		{both, Options{}, "hedge / regret-matching", []game.Learner{hedge, plain}},
		{both, Options{Strategies: []string{"hedge"}}, "hedge", []game.Learner{hedge, hedge}},
		{"", Options{Sets: []string{"strategies.plus=true"}}, "regret-matching", []game.Learner{plus, plus}},
		{both, Options{Sets: []string{"strategies.plus=true"}}, "hedge / regret-matching(plus=true)", []game.Learner{hedge, plus}},
		{both, Options{Sets: []string{"strategies[2]=hedge"}}, "hedge", []game.Learner{hedge, hedge}},
		{"", Options{Command: Compare, Sets: []string{"agent.plus=true"}}, "regret-matching", []game.Learner{plus, plus}},
		{"compare: [[{}, hedge], hedge]", Options{Command: Compare, Sets: []string{"strategies.plus=true"}}, "regret-matching(plus=true) / hedge", []game.Learner{plus, hedge}},
	} {
		s := mustLoadText(t, chicken+c.text, c.o)
		assertEqual(t, s.matches[0].AgentLabel, c.label)
		assertEqual(t, s.matches[0].Group.Learners, c.expected)
		checkRoundTrip(t, s, c.o.Command)
	}
	s := mustLoadText(t, chicken+"updates: alternating\nplay: mixed\naveraging: quadratic", Options{Command: Compare})
	assertEqual(t, len(s.matches), len(catalog.NewLearnerRegistry().Entries))
	assertEqual(t, s.matches[1].Group.Alternating, true)
	assertEqual(t, s.matches[1].Group.Averaging, engine.Quadratic)
}

func TestConstantSumFileAsAgentAgainstOpponent(t *testing.T) {
	for _, o := range []Options{
		{Opponent: "adversary"},
		{Strategies: []string{"blackwell"}},
		{Strategies: []string{"hedge"}, Sets: []string{"target=internal-regret"}},
		{Command: Compare, Strategies: []string{"hedge", "blackwell"}},
		{Command: Solve},
		{Command: Check},
	} {
		s := mustLoad(t, nfgDirectory+"penalty.nfg", o)
		assertEqual(t, s.Multi, nil)
		assertEqual(t, s.Game.GetCell(0, 1), []float64{0.9})
		assertEqual(t, s.About.OpponentActions, []string{"left", "right"})
		checkRoundTrip(t, s, o.Command)
		assertRefused(t, nfgDirectory+"payoffs.nfg", o, "needs a two-player constant-sum game, and this one has 3 players")
	}
}

func TestBadGroups(t *testing.T) {
	for _, c := range [][2]string{
		{chicken + "strategies: hedge\nagent: hedge", `s.yaml:6: agent: a scenario with "strategies" has no agent, opponent or target`},
		{chicken + "strategies: hedge\nopponent: fixed", `opponent: a scenario with "strategies"`},
		{chicken + "strategies: hedge\ntarget: no-regret", `target: a scenario with "strategies"`},
		{chicken + "agent: hedge", "payoffs do not sum to a constant"},
		{pennies + "agent: hedge\nupdates: alternating", `updates: this key goes with "strategies"`},
		{chicken + "strategies: [hedge]", "one for each of 2 players, found a list of 1"},
		{chicken + "strategies: [hedge, blackwell]", "strategies[2]: blackwell does not apply: each of many players needs a scalar learner; these do: regret-matching"},
		{chicken + "strategies: hedg", `did you mean "hedge"?`},
		{chicken + "updates: alternating", `s.yaml:5: updates: alternating needs "play: mixed"`},
		{chicken + "averaging: liner", `did you mean "linear"?`},
		{unequalSides + "strategies: {type: fictitious-play, initial: [1, 0]}", "for player 2"},
		{"game: {players: 3, payoffs: [[[0, 0, 0]]]}", "expected lists 4 deep"},
		{"game: {players: 2, payoffs: [[[0, 0], [1]]]}", "game.payoffs[1][2]: expected a list of 2 numbers, one for each player"},
		{"game: {players: 2, payoffs: [[[0, 0], [1, 1]], [[0, 0]]]}", "game.payoffs[2]: expected a list of 2 lists, one for each action of player 2"},
		{"game: {actions: [[a], [b, c]], payoffs: [[[0, 0]]]}", "game.actions[2]: expected a list of 1 name"},
		{"game: {players: 1e9}", "limit of 32"},
		{"game: {players: 2}", `a game needs "payoffs"`},
		{"game: {type: random, size: [2, 2], dimension: 3}\nstrategies: hedge", "this game has 3 coordinates"},
	} {
		t.Run(c[1], func(t *testing.T) {
			enterTempDirectory(t, "s.yaml", c[0])
			assertRefused(t, "s.yaml", Options{}, c[1])
		})
	}
}
