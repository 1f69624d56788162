package scenario

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
)

// loadWithRows loads a scenario whose text has a %q for the data.
func loadWithRows(t *testing.T, format string, rows []string) *Scenario {
	t.Helper()
	text := fmt.Sprintf(format, strings.Join(rows, "\n")+"\n")
	s, err := Load("-", Options{Stdin: strings.NewReader(text)})
	if err != nil {
		t.Fatalf("%s: %v", format, err)
	}
	return s
}

// checkCausality compares the mixes on rows with those after laterRows are appended, after
// they replace the last rows, after truncation, and with fewer rounds than rows.
func checkCausality(t *testing.T, format string, rows, laterRows []string) {
	t.Helper()
	_, expected := playFirstMatch(t, loadWithRows(t, format, rows))
	keptCount := len(rows) - len(laterRows)
	for _, c := range []struct {
		name, suffix string
		rows         []string
		roundCount   int
	}{
		{"appended", "", slices.Concat(rows, laterRows), len(rows) - 1},
		{"edited", "", slices.Concat(rows[:keptCount], laterRows), keptCount},
		{"truncated", "", rows[:keptCount], keptCount - 1},
		{"fewer rounds", "\nrounds: 20", slices.Concat(rows, laterRows), 20},
	} {
		if _, mixes := playFirstMatch(t, loadWithRows(t, format+c.suffix, c.rows)); !reflect.DeepEqual(mixes[:c.roundCount], expected[:c.roundCount]) {
			t.Errorf("%s: %s rows changed an earlier mix", format, c.name)
		}
	}
}

func splitLines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

var causalAgents = []string{
	"{}", "response-based", "{idle: true, unbounded: true, lazy: 0.5}", "{feedback: actual}", "blackwell",
	"hedge", "regret-matching", "{type: regret-matching, plus: true, predictive: true}", "internal-regret-matching", "fictitious-play",
}

func TestLaterRowsChangeNoMixOfExperts(t *testing.T) {
	rows, laterRows := splitLines(generateTable(60, 3, false)), []string{"1,100,0.5,0.5", "0,0.5,-3e12,0.5"}
	for goal, otherAgents := range map[string][]string{
		"{type: no-regret, form: regrets}": {"online-gradient", "potential", "{type: potential, kind: exponential}"},
		"{type: no-regret, form: graph}":   nil,
		"internal-regret":                  {"online-gradient", "potential", "{type: potential, kind: exponential}"},
	} {
		for _, agent := range slices.Concat(causalAgents, otherAgents) {
			for _, values := range []string{"losses", "payoffs"} {
				format := "game: {type: experts, columns: [c1, c2, c3], values: " + values + ", data: %q}\ntarget: " + goal + "\nagent: " + agent
				checkCausality(t, format, rows, laterRows)
			}
		}
	}
	checkCausality(t, "game: {type: experts, outcome: y, loss: absolute, data: %q}", rows, laterRows)
}

func TestLaterRowsChangeNoForecastOrClassifier(t *testing.T) {
	// All 8 distinct rows occur early.
	rows := splitLines(generateTable(100, 2, true))
	for _, gameType := range []string{"forecast", "classifiers"} {
		checkCausality(t, "game: {type: "+gameType+", outcome: y, data: %q}", rows, slices.Repeat([]string{"1,0,1"}, 20))
	}
}

func TestRangeKnownIsSavedAndReplayed(t *testing.T) {
	rows := append(splitLines(generateTable(40, 3, false)), "1,100,0.5,0.5")
	for _, agent := range []string{"{lazy: 0.1, opportunistic: false}", "hedge"} {
		playWithOptions := func(options string) [][]float64 {
			s := loadWithRows(t, "game: {type: experts, data: %q"+options+"}\nagent: "+agent, rows)
			_, mixes := playFirstMatch(t, s)
			saved := fixture.Must(Load("-", Options{Stdin: bytes.NewReader(s.EncodeFilled())}))
			if _, replayedMixes := playFirstMatch(t, saved); !reflect.DeepEqual(replayedMixes, mixes) {
				t.Errorf("agent %s, options %q: the saved scenario plays other mixes", agent, options)
			}
			return mixes
		}
		// A scenario saved before range_known existed has only the range.
		known := playWithOptions(", range: [0, 100]")
		if !reflect.DeepEqual(playWithOptions(", range_known: true"), known) || reflect.DeepEqual(playWithOptions(""), known) {
			t.Errorf("agent %s: expected range_known: true, and only that, to play as the data's range does", agent)
		}
	}
}

func TestOtherTargetsNeedTheRange(t *testing.T) {
	assertTextRefused(t, `{game: {type: experts, data: "a,b\n0,1\n1,0\n"}, target: {type: box, max: 1}}`, Options{}, `"range"`)
}
