package scenario

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
	"github.com/approachsim/approachsim/scenarios"
)

const (
	queuesGame = `game:
  actions: [serve-a, serve-b]
  opponent_actions: [burst-a, burst-b]
  payoffs: [[[0, 0], [0, 1]], [[1, 0], [0, 0]]]
`
	queues  = queuesGame + "target: {type: box, max: 1/4}\n"
	pennies = "game: {payoffs: [[1, -1], [-1, 1]]}\n"
)

// listCommands gives the external player "mine" a program, if the text has one.
func listCommands(text string) []string {
	if strings.Contains(text, "external") && strings.Contains(text, "mine") {
		return []string{"mine=play"}
	}
	return nil
}

// enterTempDirectory changes to a temporary directory with the given names and contents.
func enterTempDirectory(t *testing.T, pairs ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(pairs); i += 2 {
		if err := os.MkdirAll(filepath.Dir(pairs[i]), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(pairs[i], []byte(pairs[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func mustLoad(t *testing.T, path string, o Options) *Scenario {
	t.Helper()
	s, err := Load(path, o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func mustLoadText(t *testing.T, text string, o Options) *Scenario {
	t.Helper()
	o.Stdin = strings.NewReader(text)
	return mustLoad(t, "-", o)
}

func assertEqual[T any](t *testing.T, actual, expected T) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual %+v, expected %+v", actual, expected)
	}
}

func listAgentLabels(s *Scenario) (all []string) {
	for _, m := range s.Matches() {
		all = append(all, m.AgentLabel)
	}
	return all
}

func checkRoundTrip(t *testing.T, s *Scenario, command Command) {
	t.Helper()
	if !json.Valid(s.EncodeFilled()) {
		t.Fatalf("not JSON: %s", s.EncodeFilled())
	}
	again := mustLoad(t, "-", Options{Commands: listCommands(string(s.EncodeFilled())), Command: command, Stdin: bytes.NewReader(s.EncodeFilled())})
	assertEqual(t, string(again.EncodeFilled()), string(s.EncodeFilled()))
	assertEqual(t, again.Game, s.Game)
	assertEqual(t, again.Multi, s.Multi)
	assertEqual(t, len(again.Inputs), 0)
	assertEqual(t, again.About.CountRuns(), s.About.CountRuns())
	for i, expected := range s.Matches() {
		actual := again.Matches()[i]
		if expected.Group == nil {
			assertEqual(t, actual.Problem.Target, expected.Problem.Target)
		}
		actual.Problem, expected.Problem = nil, nil
		assertEqual(t, actual, expected)
	}
}

func TestBuiltInsLoadAndRoundTrip(t *testing.T) {
	for _, example := range scenarios.ListExamples() {
		t.Run(example.Name, func(t *testing.T) {
			for _, command := range []Command{Run, Compare} {
				s := mustLoadText(t, example.Text, Options{Command: command})
				if !strings.HasPrefix(example.Text, "# ") || len(s.ExpectAlways) == 0 {
					t.Error("an example needs a comment and an expectation")
				}
				checkRoundTrip(t, s, command)
			}
		})
	}
}

func TestDefaults(t *testing.T) {
	s := mustLoadText(t, pennies, Options{})
	m := s.Matches()[0]
	assertEqual[target.Target](t, m.Problem.Target, target.NoRegret{})
	assertEqual(t, []string{m.AgentLabel, m.OpponentLabel}, []string{"response-based", "worst-case"})
	assertEqual(t, m.Checkpoints, []int{1, 10, 100, 1000, 10000})
	assertEqual(t, []any{m.Rounds, m.Seed, m.Mixed}, []any{10000, uint64(1), false})
	assertEqual(t, listAgentLabels(mustLoadText(t, pennies, Options{Command: Compare})), catalog.DefaultComparison)
	assertEqual(t, listAgentLabels(mustLoadText(t, queues, Options{Command: Compare})), []string{"blackwell", "response-based"})
}

func TestEveryEntryBuildsAndRoundTrips(t *testing.T) {
	samples := map[string]string{
		"game matrix":         "payoffs: [[[1, 2], [3, 4]], [[0, 1], [1, 0]]], utility: [1, -1/3]",
		"game random":         "size: [2, 3], dimension: 2, utility: 2",
		"game strategic-form": "players: 2, actions: [[a], null], payoffs: [[[1, 0], [1/4, 3/4]]]",
		"game bilinear":       "payoffs: [[1, 2]], agent_set: {type: box, min: 0, max: 1}, opponent_set: {type: hull, points: [[0, 1], [1, 1]]}",
		"game load-balancing": "machines: 3, norm: 2",
		"game experts":        `data: "a,b\n1,2\n", values: payoffs`,
		"game classifiers":    `data: "a,b\n1,0\n1,1\n", outcome: b`,
		"game forecast":       "levels: 3",
		"strategy external":   "name: mine",
		"opponent external":   "name: mine, timeout: 1m",
		"target point":        "at: [0, 0]",
		"target halfspace":    "normal: [1, 1], offset: 1/3",
		"target box":          "min: [null, -inf], max: [.inf, 1]",
		"target ball":         "center: [0, 0], radius: 1",
		"target polytope":     "a: [[1, 0]], b: [1]",
		"target hull":         "points: [[0, 0], [1, 1]]",
		"target union":        "of: [{type: box, max: 0}, {type: point, at: [1, 1]}]",
		"target constrained":  "constraint: {type: box, max: 1/2}",
		"target response":     "maximize: [-1, -2]",
		"strategy fixed":      "action: serve-b",
		"opponent sequence":   "actions: [1, burst-b]",
		"opponent phases":     "phases: [{rounds: 3, opponent: fixed}], growth: 1.5",
		"opponent markov":     "given: agent, transition: [uniform, {burst-a: 1}]",
	}
	for _, e := range ListEntries() {
		name := string(e.Kind) + " " + e.Name
		t.Run(name, func(t *testing.T) {
			key := strings.Replace(string(e.Kind), "strategy", "agent", 1)
			sets := []string{"game.utility=1", key + "={type: " + e.Name + ", " + samples[name] + "}"}
			switch name {
			case "target union":
				sets = append(sets, "agent=blackwell")
			case "target classification":
				sets = append(sets, "game={type: classifiers, "+samples["game classifiers"]+"}")
			case "target calibration", "opponent replay":
				sets = append(sets, `game={type: forecast, data: "y\n1\n0\n"}`)
			case "target ratio":
				sets = append(sets, "game.payoffs=[[[3, 1], [1, 2]], [[2, 2], [4, 3]]]")
			}
			checkRoundTrip(t, mustLoadText(t, queuesGame, Options{Sets: sets, Commands: listCommands(strings.Join(sets, " "))}), Run)
		})
	}
}

func TestValuesAreReadAsTyped(t *testing.T) {
	s := mustLoadText(t, `name: "a\x7f \"b\" é 😀"
game: {actions: [no, on], opponent_actions: [null, 1.50], losses: [[010, 1/4], [1e-3, -2]]}
agent: {type: fixed, action: on}
rounds: 0100
seed: 18446744073709551615
checkpoints: [1e3, 20, 5, 20]`, Options{})
	m := s.Matches()[0]
	assertEqual(t, s.About.Actions, []string{"no", "on"})
	assertEqual(t, s.About.OpponentActions, []string{"null", "1.50"})
	assertEqual(t, []float64{s.Game.GetCell(0, 0)[0], s.Game.GetCell(0, 1)[0]}, []float64{10, 0.25})
	assertEqual(t, s.Game.InLosses, true)
	assertEqual[engine.Contestant](t, m.Agent, strategies.Fixed{Mix: []float64{0, 1}})
	assertEqual(t, m.Checkpoints, []int{5, 20, 100})
	assertEqual(t, m.Seed, math.MaxUint64)
	checkRoundTrip(t, s, Run)
}

func TestFilesAreRelativeAndInlined(t *testing.T) {
	enterTempDirectory(t,
		"é/s.yaml", "game: {file: parts/g.yaml, actions: [x, y]}\ntarget: {file: t.json}\nopponent: {type: sequence, file: moves.txt}",
		"é/parts/g.yaml", "game: {file: m.csv, values: losses}",
		"é/parts/m.csv", ",l,r\nu,1,2\nd,3,0\n",
		"é/t.json", "{\n\t\"type\": \"box\",\n\t\"max\": 2\n}",
		"é/moves.txt", "r\nl\n2\n")
	s := mustLoad(t, "é/s.yaml", Options{Sets: []string{"target.min=-1"}})
	m := s.Matches()[0]
	assertEqual(t, len(s.Inputs), 5)
	assertEqual(t, s.Game.InLosses, true)
	assertEqual(t, append(s.About.Actions, s.About.OpponentActions...), []string{"x", "y", "l", "r"})
	assertEqual[target.Target](t, m.Problem.Target, target.Box{Min: []float64{-1}, Max: []float64{2}})
	assertEqual[engine.Contestant](t, m.Opponent, opponents.Sequence{Actions: []int{1, 0, 1}})
	checkRoundTrip(t, s, Run)
}

func TestOverrides(t *testing.T) {
	s := mustLoadText(t, queues, Options{
		Command: Compare, Rounds: "1e6", Seed: "7", Opponent: "{type: fixed, action: 2}",
		Strategies: []string{"blackwell", "{type: blackwell, feedback: actual}", "fixed", "fixed"},
		Sets:       []string{"agent.initial=[1, 0]", "game.payoffs[1][2][2]=5", "seed=8"},
		Expect:     []string{"distance < 1"},
	})
	m := s.Matches()[1]
	assertEqual(t, listAgentLabels(s), []string{"blackwell(initial=[1, 0])", "blackwell(initial=[1, 0], feedback=actual)", "fixed", "fixed #2"})
	assertEqual[engine.Contestant](t, m.Agent, strategies.Blackwell{Feedback: strategies.Actual, Initial: []float64{1, 0}})
	assertEqual(t, []any{m.Rounds, m.Seed}, []any{1000000, uint64(8)})
	assertEqual(t, s.Game.GetCell(0, 1), []float64{0, 5})
	assertEqual(t, s.Expect, []Expectation{{"distance < 1", "--expect"}})
	checkRoundTrip(t, s, Compare)

	s = mustLoadText(t, queues, Options{Command: Compare, Sets: []string{"agent.feedback=actual"}})
	assertEqual(t, s.About.Strategies, []string{"blackwell, feedback actual", "response-based, feedback actual"})
}

func TestOverridesDoNotMutateTree(t *testing.T) {
	root, err := parseFlagYAML("test", "game: {payoffs: [&row [1, 2], *row]}")
	if err != nil {
		t.Fatal(err)
	}
	base := scenarioTree{root: root, command: Solve}
	for _, c := range []struct {
		set      string
		expected []float64
	}{{"game.payoffs[1][1]=7", []float64{7, 1}}, {"game.payoffs.2.1=9", []float64{1, 9}}} {
		d, err := base.applyOverrides(&catalog.Files{}, Options{Sets: []string{c.set}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		s := &Scenario{}
		if err := s.readSizes(&catalog.Files{}, d); err != nil {
			t.Fatal(err)
		}
		assertEqual(t, []float64{s.Game.GetCell(0, 0)[0], s.Game.GetCell(1, 0)[0]}, c.expected)
	}
}

func TestUnusedStrategiesNeedNotApply(t *testing.T) {
	assertEqual(t, listAgentLabels(mustLoadText(t, queues+"compare: [regret-matching]", Options{})), []string{"response-based"})
	s := mustLoadText(t, queuesGame, Options{Command: Solve, Direction: "1/2, -1"})
	assertEqual(t, s.Direction, []float64{0.5, -1})
}

func TestMergeKeys(t *testing.T) {
	s := mustLoadText(t, queues+"agent: &a {type: blackwell, label: one}\ncompare: [*a, {<<: *a, label: two}]", Options{Command: Compare})
	assertEqual(t, listAgentLabels(s), []string{"one", "two"})
	assertEqual(t, s.About.Strategies, []string{"blackwell", "blackwell"})
}

func TestReferenceNamesEveryOption(t *testing.T) {
	page, err := os.ReadFile("../../docs/scenarios.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range ListEntries() {
		for _, o := range append(e.Options, Option{Name: e.Name}) {
			if !bytes.Contains(page, []byte("`"+o.Name+"`")) {
				t.Errorf("%s %s: the reference lacks %s", e.Kind, e.Name, o.Name)
			}
		}
	}
}
