package scenario

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/scenarios"
)

// newSchemaValidator returns what an editor would make of a scenario's text.
func newSchemaValidator(t *testing.T) func(text string) error {
	var written bytes.Buffer
	if err := WriteSchema(&written); err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("scenario.json", fixture.Must(jsonschema.UnmarshalJSON(&written))); err != nil {
		t.Fatal(err)
	}
	compiled := fixture.Must(compiler.Compile("scenario.json"))
	return func(text string) error {
		var decoded any
		if err := yaml.Unmarshal([]byte(text), &decoded); err != nil {
			t.Fatal(err)
		}
		return compiled.Validate(decoded)
	}
}

func TestSchemaAcceptsEveryExample(t *testing.T) {
	check := newSchemaValidator(t)
	for _, example := range scenarios.ListExamples() {
		if err := check(example.Text); err != nil {
			t.Errorf("%s: %v", example.Name, err)
		}
		for _, command := range []Command{Run, Compare} {
			s := fixture.Must(Load("-", Options{Stdin: strings.NewReader(example.Text), Command: command}))
			if err := check(string(s.EncodeFilled())); err != nil {
				t.Errorf("%s, filled in: %v", example.Name, err)
			}
		}
	}
}

func TestSchemaAgreesWithTheReader(t *testing.T) {
	check := newSchemaValidator(t)
	const game = "game: {payoffs: [[1, 0], [0, 1/2]]}\n"
	for text, valid := range map[string]bool{
		game + "rounds: 1e3\nagent: {lazy: 0.5, idle: yes, initial: null}":                   true,
		game + "target: {type: box, min: 1/4, max: [inf]}\ncheckpoints: {every: 500}":        true,
		game + "target: {form: graph}\ncompare: [hedge, {type: fixed, action: 1}]":           true,
		game + "target: {type: union, of: [{type: point, at: 1}, box]}\nagent: blackwell":    true,
		game + "opponent: {type: phases, phases: [{rounds: 2, opponent: best-response}]}":    true,
		game + "opponent: {type: markov, transition: [uniform, [1, 0]]}\nexpect: regret < 1": true,
		game + "strategies: [hedge, {plus: true}]\nvary: {seed: [1, 2]}":                     true,
		"game: {players: 2, actions: [[a], null], payoffs: [[[1, 2], [3, 4]]]}":              true,
		"game: {type: load-balancing, machines: 3}\ntarget: {normalize: false}":              true,
		`{"$schema": "scenario.schema.json", "game": {"payoffs": [[1]]}}`:                    true,
		"game: {type: random, size: [2, 2], dimension: 0}":                                   false,
		"game: forecast": true,
		game + "agent: null\nstrategies: hedge\nexpect: []\ncheckpoints: []": true,

		"rounds: 10":                                           false,
		"game: random":                                         false,
		"game: {type: random, size: [3]}":                      false,
		"game: {payoffs: [[1, one]]}":                          false,
		"game: {payofs: [[1]]}":                                false,
		game + "round: 10":                                     false,
		game + "rounds: 2.5":                                   false,
		game + "play: mix":                                     false,
		game + "agent: blackwel":                               false,
		game + "agent: {lazy: 2}":                              false,
		game + "agent: {type: hedge, plus: true}":              false,
		game + "agent: {type: hedge, feedback: all}":           false,
		game + "strategies: [hedge, blackwell]":                false,
		game + "target: {type: ball, center: [0]}":             false,
		game + "target: {type: global-cost, norm: 3}":          false,
		game + "target: {type: union, of: [{at: 1}]}":          false,
		game + "checkpoints: {every: 5, per_decade: 2}":        false,
		game + "checkpoints: {}":                               false,
		game + "compare: []":                                   false,
		game + "agent: {type: hedge, rate: 0}":                 false,
		game + "agent: {lazy: 0}":                              false,
		game + "agent: {type: fixed, mix: uniform, action: 1}": false,
		game + "agent: hedge\nstrategies: hedge":               false,
		game + "opponent: fixed\naveraging: linear":            false,
		"game: {payoffs: [1, 2]}":                              false,
		"game: {payoffs: [[1, null]]}":                         false,
		"game: {payoffs: [[1]], losses: [[1]]}":                false,
		game + "checkpoints: {each: 5}":                        false,
		game + "opponent: {type: phases, phases: [{rounds: 2, opponent: nobody}]}": false,
	} {
		_, read := Load("-", Options{Stdin: strings.NewReader(text)})
		if checked := check(text); (read == nil) != valid || (checked == nil) != valid {
			t.Errorf("%s\nvalid: %v\nthe reader says: %v\nthe schema says: %v", text, valid, read, checked)
		}
	}
	if err := check("game: {file: game.yaml, seed: 2}\ntarget: {type: ball, file: ball.yaml}"); err != nil {
		t.Errorf("a file may hold the other keys: %v", err)
	}
}

// Every option of a strategy or an opponent is given every probe. What the loader accepts,
// the schema must; and where no size or name is involved, the converse holds too.
func TestSchemaAgreesOnEveryOption(t *testing.T) {
	check := newSchemaValidator(t)
	const game = "game: {payoffs: [[1, 0], [0, 1]]}\nrounds: 5\n"
	probes := []string{"-1", "0", "0.5", "1", "1.5", "2", "true", "false", "[]", "[null]", "[[]]", "[0.5, 0.5]", "[1, 2]", "{x: []}"}
	otherKeys := map[string]string{"potential.rate": ", kind: exponential"}
	for _, e := range ListEntries() {
		key := map[Kind]string{Strategy: "agent", Opponent: "opponent"}[e.Kind]
		if key == "" || e.Name == "replay" || slices.ContainsFunc(e.Options, func(o Option) bool { return o.Required }) { // replay needs data
			continue
		}
		for _, o := range e.Options {
			dependsOnGame := slices.ContainsFunc([]string{"mix", "point", "action", "path"}, func(word string) bool { return strings.Contains(o.Type, word) })
			for _, probe := range probes {
				text := fmt.Sprintf("%s%s: {type: %s, %s: %s%s}", game, key, e.Name, o.Name, probe, otherKeys[e.Name+"."+o.Name])
				_, loadErr := Load("-", Options{Stdin: strings.NewReader(text)})
				if schemaErr := check(text); (loadErr == nil) != (schemaErr == nil) && (loadErr == nil || !dependsOnGame) {
					t.Errorf("%s\nloader: %v\nschema: %v", text, loadErr, schemaErr)
				}
			}
		}
	}
}

func TestSchemaKnowsEveryKey(t *testing.T) {
	if actual, expected := slices.Sorted(maps.Keys(topOptions.BuildSchema().Properties)), slices.Sorted(slices.Values(topKeys)); !slices.Equal(actual, expected) {
		t.Errorf("the schema has %v, and the reader %v", actual, expected)
	}
}
