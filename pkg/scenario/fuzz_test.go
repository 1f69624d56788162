package scenario

import (
	"fmt"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/textio"
)

// loadSealed loads a scenario that can name no file, and requires its filled form to load as itself.
func loadSealed(t *testing.T, text string, o Options) {
	root, err := config.ReadTree(textio.NewDecodingReader(strings.NewReader(text), config.MaxFileBytes), config.NewFileOrigin("s"))
	if err != nil || root.Shape != config.Mapping {
		return
	}
	o.Commands = listCommands(text)
	if s, err := resolveScenario(catalog.NewFiles(true), root, o); err == nil && s.About.CountRuns() <= 100 {
		checkRoundTrip(t, s, o.Command)
	}
}

func FuzzScenario(f *testing.F) {
	f.Add(queues+"compare: [&a fixed, *a]\nopponent: {type: markov, transition: [uniform, [1, 0]]}", true)
	f.Add(pennies+"checkpoints: {every: 1e3}\nexpect: regret < 1\nvary: {agent.idle: [true, false]}", true)
	f.Add("game: {players: [a, b], payoffs: [[[1, 2], [3, 4]]]}\nstrategies: [hedge, fictitious-play]", false)
	for _, text := range approachableAtScale {
		f.Add(strings.ReplaceAll(text, "@", ""), false)
	}
	f.Fuzz(func(t *testing.T, text string, compare bool) {
		o := Options{}
		if compare {
			o.Command = Compare
		}
		loadSealed(t, text, o)
	})
}

func FuzzAssignment(f *testing.F) {
	f.Add("game.payoffs[1][2].1=1/3", "agent.feedback=[actual, expected]")
	f.Add("opponent={type: sequence, actions: [1, burst-b]}", "target.max=[0.3, [1, ~]]")
	f.Add("vary.seed=[1, 2]", "compare[2].lazy=[0.5]")
	f.Fuzz(func(t *testing.T, set, vary string) {
		loadSealed(t, queues, Options{Sets: []string{set}})
		loadSealed(t, queues, Options{Command: Compare, Sets: []string{set}})
		loadSealed(t, queues, Options{Command: Compare, Vary: []string{vary}})
	})
}

// FuzzTable reads one text as each game's data.
func FuzzTable(f *testing.F) {
	for _, seed := range []string{
		"title\n;a;b\nx;1,5;2\n", ",1,2\n1,\"3\",4\n2,5,6", "action\nup\n2\n", "\tup\tdown\r\n",
		"id,a,b,y\n1,0,1,yes\n2,1,1,no\n", "a,y\n0.5,1\n0.25,0\n", "1\n0\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, keys := range []string{`"experts"`, `"experts", "outcome": "y"`, `"classifiers", "outcome": "y"`, `"forecast"`} {
			loadSealed(t, fmt.Sprintf(`{"game": {"type": %s, "data": %s}}`, keys, config.EncodeJSON(text+"\n")), Options{})
		}
	})
}
