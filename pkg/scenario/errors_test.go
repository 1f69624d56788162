package scenario

import (
	"fmt"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/config"
)

func assertRefused(t *testing.T, path string, o Options, expected string) {
	t.Helper()
	if _, err := Load(path, o); err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("actual %v\nexpected %s", err, expected)
	}
}

func TestBadScenarios(t *testing.T) {
	exponentialAliases := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		exponentialAliases += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for _, c := range [][2]string{
		{"", "s.yaml: empty"},
		{"1,2\n3,4", "s.yaml:1: expected a scenario"},
		{"rounds: 5", `needs the key "game"`},
		{"payoffs: [[1]]", `s.yaml:1: payoffs: this key belongs under "game"`},
		{"game:\n\tpayoffs: [[1]]", "indent with spaces"},
		{"name: caf\xe9\n" + pennies, "s.yaml: not UTF-8"},
		{pennies + "---\n" + pennies, "s.yaml:2: a second document"},
		{pennies + "round: 5", `s.yaml:2: unknown key "round"; did you mean "rounds"?`},
		{pennies + "seed: 1\nseed: 2", `s.yaml:3: the key "seed" is repeated; it is first on line 2`},
		{pennies + "rounds: 2.5", `s.yaml:2: rounds: expected a whole number, found "2.5"`},
		{pennies + "rounds: 0x10", "expected a whole number"},
		{pennies + "rounds: 0", "expected at least 1"},
		{pennies + "rounds: 1e30", "past the limit of 1000000000000"},
		{pennies + "seed: -1", "expected at least 0"},
		{pennies + "play: mixd", `did you mean "mixed"?`},
		{pennies + "expect: [!approachable ]", "put text that starts with ! in quotes"},
		{pennies + "expect:\n- ! (distance >= 0)", `s.yaml:3: expect: "!" is a YAML tag`},
		{"name: café ! ok\r\n" + pennies + "expect: [é, &a ! (distance >= 0)]", `s.yaml:3: expect: "!" is a YAML tag`},
		{pennies + "expect: !\n  (distance >= 0)", `s.yaml:2: expect: "!" is a YAML tag`},
		{"name: x\nrounds: 5\ngame:\n  actions:\n    - a\n  # note\n payoffs: [[1]]\nseed: 1\n", "s.yaml:7: not valid YAML or JSON: did not find expected key; check this line's indentation"},
		{"name: x\nrounds: 5\ngame:\n  actions: [a]\n  coordinates: [c]\n\n    payoffs: [[1]]\nseed: 1\n", "s.yaml:7: not valid YAML"},
		{"name: x\ngame:\n  payoffs:\n    - [1]\n    - [2]\n    actions: [a, b]\nseed: 1\n", "s.yaml:6: not valid YAML"},
		{"name: x\ngame:\n  payoffs: [\n    [1],\n    [2]\n    [3]\n  ]\n", "s.yaml:6: not valid YAML or JSON: did not find expected ',' or ']' for the bracket that opens on line 3"},
		{"name: x\ngame:\n  payoffs: [\n    [1],\n    ,\n  ]\n", "s.yaml:5: not valid YAML"},
		{pennies + "rounds: 1e9\ncheckpoints: {every: 1}", "s.yaml:3: checkpoints: 1000000000 checkpoints are past the limit"},
		{"game:\n  payoffs:\n  - [1, 2]\n  - [3]", "s.yaml:4: game.payoffs[2]: expected a list of 2 numbers"},
		{"game: {payoffs: [[1, 2], [1,5, 3]]}", "write one and a half as 1.5"},
		{"game: {payoffs: [[1,5, 2,5], [0,5, 3,5]]}", "game.payoffs: ambiguous: 1,5 may be one number or two"},
		{pennies + "agent: {type: fixed, mix: {1: 0,5, 2: 0,5}}", "write one and a half as 1.5"},
		{pennies + "agent: {type: fixed, mix: {1: 1,2}}", "write one and a half as 1.5"},
		{pennies + "rounds: 10.000", "may be decimal or group thousands"},
		{queuesGame + "target: {type: box, max: 1e100/1e-300}", "outside the limits"},
		{"game: {payoffs: [[1e-300/1e100]]}", "outside the limits"},
		{"```yaml\n" + pennies + "```", "s.yaml:1: not valid YAML or JSON: found character that cannot start any token (remove the Markdown fence)"},
		{"rounds:\u00a05\n" + pennies, "(replace the no-break spaces"},
		{"{\"seed\": 1,\r\n\"game\": {},\r\"seed\": 2}", `s.yaml:3: the key "seed" is repeated; it is first on line 1`},
		{"{\"game\": {\"payoffs\": [\n[1],\n[null]]}}", "s.yaml:3: game.payoffs[2][1]: expected a number, found null"},
		{"game: {payoffs: [[1, ~, 3]]}", "game.payoffs[1][2]: expected a number, found null"},
		{"game: {payoffs: [[[1, .nan]]]}", `game.payoffs[1][1][2]: expected a number, found ".nan"`},
		{"game: {payoffs: [[inf]]}", "expected a finite number"},
		{"game: {payoffs: [[1/0]]}", "expected a number"},
		{"game: {payoffs: [[1e300]]}", "outside the limits"},
		{"game: {payoffs: [[1e-400]]}", "outside the limits"},
		{"game: {payoffs: [[[1, 2], 3]]}", "game.payoffs[1][2]: expected a list of 2 numbers"},
		{"game: {payoffs: [[1]], losses: [[1]]}", `give "payoffs" or "losses", not both`},
		{"game: {losses: [[[1, 2]]]}", "losses are single numbers"},
		{"game: {payoffs: [[1], [2]], actions: [a, 2]}", `game.actions[2]: the name "2" is an integer`},
		{"game: {payoffs: [[1], [2]], actions: [a, a]}", "is repeated"},
		{"game: {payoffs: [[1], [2]], actions: [a]}", "expected a list of 2 names"},
		{"game: {type: random, size: [1e5, 1e5]}", "past the limit of 4000000"},
		{"game: {file: s.yaml}", "includes itself"},
		{"game: {file: gone.csv}", "s.yaml:1: game.file: gone.csv: "},
		{"game: &g [*g]", "contains itself"},
		{exponentialAliases, "aliases expand past the limit"},
		{"game: " + strings.Repeat("[", 99) + strings.Repeat("]", 99), "limit of 64 levels"},
		{"game: [" + strings.Repeat("0,", config.MaxYAMLValues) + "]", "limit of 2000000 values"},
		{queuesGame, "target: missing"},
		{queuesGame + "target: {type: bal}", `s.yaml:5: target: unknown target "bal"; did you mean "ball"?`},
		{queuesGame + "target: {max: 1}", `type no-regret has no key "max"; it belongs to box`},
		{queuesGame + "target: {type: ball, center: [0, 0]}", `ball needs the key "radius"`},
		{queuesGame + "target: {type: ball, center: [0, 0], radius: 1,5}", "write one and a half as 1.5"},
		{queuesGame + "target: {type: point, at: [0]}", "target.at: expected a list of 2 numbers, one for each coordinate"},
		{queuesGame + "target: {type: box, min: 1, max: 0}", "empty"},
		{queuesGame + "target: {type: polytope, a: [[1, 0], [-1, 0]], b: [0, -1]}", "empty"},
		{queues + "agent: {type: fixed, mix: [0.5, 0.4]}", "s.yaml:6: agent.mix: a mix must sum to 1, and this sums to 0.9"},
		{queues + "agent: {type: fixed, mix: [2, -1]}", "found -1 for action serve-b"},
		{queues + "agent: {type: fixed, action: serve-bb}", `did you mean "serve-b"?`},
		{queues + "agent: {type: fixed, action: 0}", "positions run from 1 to 2"},
		{queues + "agent: regret-matching", "these do: blackwell, response-based, potential, online-gradient, calibrated, fixed"},
		{queues + "opponent: best-response", "s.yaml:6: opponent: best-response does not apply"},
		{queues + "compare: [fixed, blackwel]", `compare[2]: unknown strategy "blackwel"; did you mean "blackwell"?`},
		{queues + "compare: [{label: x}, {label: x}]", `two strategies have the label "x"`},
		{queues + "opponent: {type: markov, transition: [[1, 0]]}", "expected a list of 2 rows"},
		{queues + "opponent: {type: phases, phases: [{rounds: 1, opponent: fixd}]}", "opponent.phases[1].opponent: unknown opponent"},
	} {
		t.Run(c[1], func(t *testing.T) {
			enterTempDirectory(t, "s.yaml", c[0])
			assertRefused(t, "s.yaml", Options{}, c[1])
		})
	}
}

func TestBadFlags(t *testing.T) {
	enterTempDirectory(t, "s.yaml", queues)
	for expected, o := range map[string]Options{
		`--rounds: rounds: expected a whole number`:    {Rounds: "2.5"},
		`--strategy: agent: unknown strategy`:          {Strategies: []string{"x"}},
		`--strategy: YAML would take`:                  {Strategies: []string{"# x"}},
		`--strategy: run plays one strategy`:           {Strategies: []string{"fixed", "fixed"}},
		`--opponent: not valid YAML`:                   {Opponent: "{type: "},
		`--set: expected KEY=VALUE`:                    {Sets: []string{"rounds"}},
		`--set: expected a key such as`:                {Sets: []string{"a..b=1"}},
		`--set: unknown key "sed"`:                     {Sets: []string{"sed=1"}},
		`--set: game.payoffs: a list of 2 has no`:      {Sets: []string{"game.payoffs[3]=1"}},
		`has the key "feedbak"; did you mean`:          {Command: Compare, Sets: []string{"agent.feedbak=actual"}},
		`--direction: expected a list of 2 numbers`:    {Command: Solve, Direction: "1"},
		`has no single value; give --direction, with `: {Command: Solve},
	} {
		assertRefused(t, "s.yaml", o, expected)
	}
}
