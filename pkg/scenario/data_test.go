package scenario

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/opponents"
)

// generateTable makes a table of a 0/1 column y and others, which are 0 or 1 if binary.
func generateTable(rows, columns int, binary bool) string {
	rng := fixture.NewRand(3)
	text := []byte("y")
	for c := range columns {
		text = fmt.Appendf(text, ",c%d", c+1)
	}
	for range rows {
		text = fmt.Append(text, "\n", rng.IntN(2))
		for range columns {
			if binary {
				text = fmt.Append(text, ",", rng.IntN(2))
			} else {
				text = fmt.Appendf(text, ",%.4f", 0.01+0.98*rng.Float64())
			}
		}
	}
	return string(text) + "\n"
}

// playFirstMatch plays a scenario's first match, and returns its last checkpoint and every mix.
func playFirstMatch(t *testing.T, s *Scenario) (last engine.Checkpoint, mixes [][]float64) {
	t.Helper()
	m := s.Matches()[0]
	m.Trace = func(step *engine.Step) error {
		mixes = append(mixes, slices.Clone(step.Mix))
		return nil
	}
	run, err := engine.Play(t.Context(), m)
	if err == nil {
		_, err = checkGuarantees(run)
	}
	if err != nil {
		t.Fatal(err)
	}
	return run.Checkpoints[len(run.Checkpoints)-1], mixes
}

func assertTextRefused(t *testing.T, text string, o Options, expected string) {
	t.Helper()
	o.Stdin = strings.NewReader(text)
	if _, err := Load("-", o); err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("%s: actual %v, expected an error with %q", text, err, expected)
	}
}

func getReplayedPoints(s *Scenario) []float64 {
	return s.Matches()[0].Opponent.(opponents.Replay).Points
}

func TestDataFormatVariants(t *testing.T) {
	for _, text := range []string{
		"a,b,y\n0.5,0.25,1\n0.75,0,0\n",
		"\ufeffa;b;Y\r\n0,5;0,25;yes\r\n0,75;0;No\r\n",
		"a\tb\ty\n\n 0.5 \t0.25\tTRUE\n\t\t\n0.75\t0\tFALSE",
		"Forecasts\nYear,2024\n\na,b,y\n0.5,0.25,1\n0.75,0,0\n",
		",a,b,y\n0,0.5,0.25,1\n1,0.75,0,0\n",
		"round,case_id,when,a,note,b,y,\n1,907,01.02.2024,0.5,dry,0.25,1,\n2,33,02.02.2024,0.75,,0,0,\n",
	} {
		enterTempDirectory(t, "d.csv", text)
		s := mustLoadText(t, "game: {type: experts, data: d.csv, outcome: y, loss: absolute}", Options{})
		assertEqual(t, s.About.Actions, []string{"a", "b"})
		assertEqual(t, getReplayedPoints(s), []float64{0.5, 0.75, 0.75, 0})
		assertEqual(t, s.About.Data, "d.csv, 2 rows")
	}
}

func TestLossesOfPredictions(t *testing.T) {
	enterTempDirectory(t, "d.csv", "y,a,b\n1,0.25,1\n0,0.25,0\n")
	for loss, expected := range map[string][]float64{
		"brier": {9.0 / 16, 0, 1.0 / 16, 0},
		"log":   {math.Log(4), 0, math.Log(4.0 / 3), 0},
	} {
		actual := getReplayedPoints(mustLoadText(t, "game: {type: experts, data: d.csv, outcome: y, loss: "+loss+"}", Options{}))
		if !floats.EqualApprox(actual, expected, 1e-15) {
			t.Errorf("%s: actual %v, expected %v", loss, actual, expected)
		}
	}
}

func TestDataErrorsNameTheirLocation(t *testing.T) {
	for _, c := range [][3]string{
		{"experts", "a,b\n1,2\n3,\n5,6\n", "row 3, column 2: expected a number, found a blank"},
		{"experts", "a,b\n1,oops\n3,4\n5,6\n", "row 2, column 2"},
		{"experts", "a,b\n?,?\n3,4\n5,6\n", "row 2, column 1"},
		{"experts", "a,b\n1,NA\n3,NA\n", "row 2, column 2"},
		{"experts", "a,b\n1,5%\n3,7%\n", "row 2, column 2"},
		{"experts", "a,b\n" + strings.Repeat("1,\n", 300) + "1,2\n", "row 2, column 2"},
		{"experts", "a\n0,5\n0,7\n", "this row has 2 cells"},
		{"experts", "day,a\nmon,1\ntue,2\nTotal,3\n", "row of totals"},
		{"experts", "day,a\nmon,1\ntue,2\nAvg.,1.5\n", "row of totals"},
		{"experts", "day,a,b\nmon,1,2\ntue,3,1\nwed,2,2\nSumme,6,5\n", ":5: row 5, column 1: this row is the sum"},
		{"experts", "day,a,b\nmon,0.111,2\ntue,0.333,1\nwed,0.222,2\n,0.667,5\n", "row of totals"},
		{"experts", "day,a\nmon,51%\ntue,2\n", "saved as 0.51"},
		{"experts", "month,a\n1,5\n1,6\n2,5\n", `under "columns"`},
		{"experts", "1,2,3\n5,6,7\n", "header of numbers"},
		{"experts", "a,b,c\n1,2,\n3,4,\n", "every cell is blank"},
		{"experts", "a,b\n1,2\nhere, we, paused\n3,4\n", "row 3, column 3"},
		{"experts", "a,b\n", "no rows"},
		{"experts, range: [0, 1]", "a,b\n0,1\n\n1,1.5\n", "row 4, column 2: the value 1.5 is outside the range"},
		{"experts, columns: [cost]", "a,costs\n0,1\n", `did you mean "costs"`},
		{"experts, columns: [a]", "a,a\n0,1\n", "both headed"},
		{"experts, loss: log", "a\n1\n", `needs an "outcome"`},
		{"experts, outcome: y, loss: log", "y,a\n1,0.5\n1,0\n", "row 3, column 2: a prediction of 0"},
		{"experts, outcome: y", "y,a\n1,70\n0,20\n", "row 2, column 2: expected a probability"},
		{"classifiers, outcome: y", "y,a\n1,1\n0,0.4\n", "row 3, column 2: expected 0 or 1"},
		{"experts", "a,b,note\n1,0,\"x\" y\n0,1,z\n", "row 2, column 3: unbalanced or misplaced quote"},
		{"experts", "0,1\n1,0\n0,2\n", "game.header"},
		{"experts, header: true", "a,b\nmon,1,2\ntue,3,4\n", "label every column"},
		{"experts", "a,b,total\n1,2,3\n2,2,4\n", "column of totals"},
		{"forecast", "y\n1\n0\n-1\n", "both 0 and -1"},
		{"forecast", "y\n1\n2\n", "row 3, column 1"},
		{"forecast", "y,z\n1,0\n0,0\n", "several columns"},
	} {
		enterTempDirectory(t, "d.csv", c[1])
		assertTextRefused(t, "game: {data: d.csv, type: "+c[0]+"}", Options{}, c[2])
	}
}

func TestDefaultsOfAGameWithData(t *testing.T) {
	enterTempDirectory(t, "d.csv", "y,a\n1,1\n0,1\n1,0\n1,1\n")
	const text = "game: {type: classifiers, data: d.csv, outcome: y}\n"
	s := mustLoadText(t, text, Options{})
	assertEqual(t, s.About.Strategies, []string{"response-based, opportunistic true"})
	assertEqual(t, s.About.Actions, []string{"a", "never"})
	assertEqual(t, s.About.Rounds, 4)
	assertEqual(t, s.About.Rows, []Bits{{true, false}, {false, false}, {true, false}})
	assertEqual(t, s.About.Positive, Bits{false, true, true})
	assertEqual(t, s.Matches()[0].Opponent.(opponents.Sequence).Actions, []int{2, 0, 1, 2})
	assertEqual(t, mustLoadText(t, text, Options{Command: Compare}).About.Strategies, []string{"blackwell", "response-based, opportunistic true"})
	assertEqual(t, mustLoadText(t, text+"agent: response-based", Options{}).About.Strategies, []string{"response-based"})
	assertEqual(t, mustLoadText(t, text, Options{Opponent: "adversary", Rounds: "9"}).About.Rounds, 9)
	assertTextRefused(t, text, Options{Rounds: "5"}, "more than the 4 rows")
	assertTextRefused(t, text+"target: {type: box, max: 0}", Options{}, "brings its own target")
}

func TestNoStrategyLooksAhead(t *testing.T) {
	all := generateTable(400, 3, false)
	enterTempDirectory(t, "all.csv", all, "start.csv", strings.Join(strings.SplitAfter(all, "\n")[:201], ""))
	for _, kind := range []string{"experts, range: [0, 1]", "forecast"} {
		strategies, played := []string{"{}"}, 0
		for _, e := range listStandaloneEntries(Strategy) {
			strategies = append(strategies, e.Name)
		}
		for _, strategy := range strategies {
			mixes := func(file string) [][]float64 {
				text := fmt.Sprintf("game: {type: %s, outcome: y, data: %s}\nagent: %s", kind, file, strategy)
				s, err := Load("-", Options{Stdin: strings.NewReader(text)})
				if err != nil {
					assertTextRefused(t, text, Options{}, "does not apply")
					return nil
				}
				_, mixes := playFirstMatch(t, s)
				played++
				return mixes[:200]
			}
			if !slices.EqualFunc(mixes("all.csv"), mixes("start.csv"), slices.Equal) {
				t.Errorf("%s on %s depends on later rows", strategy, kind)
			}
		}
		if played < 8 {
			t.Errorf("only %d runs on %s", played, kind)
		}
	}
}

func TestFilledDataPlaysAgain(t *testing.T) {
	for _, rows := range []int{50, catalog.MaxInlineNumbers + 1} {
		for _, header := range []string{"y,c1,c2", "y,c,c"} {
			for _, kind := range []string{"experts", "classifiers", "forecast"} {
				data := strings.Replace(generateTable(rows, 2, kind == "classifiers"), "y,c1,c2", header, 1)
				enterTempDirectory(t, "d.csv", data)
				s := mustLoadText(t, "game: {data: d.csv, outcome: y, type: "+kind+"}", Options{})
				filled := string(s.EncodeFilled())
				again := mustLoadText(t, filled, Options{})
				assertEqual(t, string(again.EncodeFilled()), filled)
				assertEqual(t, again.About, s.About)
				assertEqual(t, again.Matches()[0].Opponent, s.Matches()[0].Opponent)
				if len(filled) > 4000 {
					t.Errorf("%s on %d rows fills %d bytes", kind, rows, len(filled))
				}
				enterTempDirectory(t, "d.csv", data+"1,1,1\n")
				assertEqual(t, CheckFilled(s.EncodeFilled(), s.About), nil)
				if rows > catalog.MaxInlineNumbers {
					assertTextRefused(t, filled, Options{}, "not the file that was recorded")
				}
			}
		}
	}
}

// TestRealData needs APPROACHSIM_DATA_SAMPLES to name a directory with these files.
func TestRealData(t *testing.T) {
	directory := os.Getenv("APPROACHSIM_DATA_SAMPLES")
	if directory == "" {
		t.Skip("APPROACHSIM_DATA_SAMPLES is not set")
	}
	last := func(kind, file string) engine.Checkpoint {
		c, _ := playFirstMatch(t, mustLoadText(t, fmt.Sprintf("game: {type: %s, data: %q}", kind, filepath.Join(directory, file)), Options{}))
		return c
	}
	within := func(what string, actual, low, high float64) {
		if t.Logf("%s: %.5f", what, actual); !(low <= actual && actual <= high) {
			t.Errorf("%s is outside [%g, %g]", what, low, high)
		}
	}
	tumours := last("classifiers, outcome: malignant, max_false_positive_rate: 0.05", "tumour-classifiers.csv")
	within("true positive rate", *tumours.TruePositiveRate, 0.65, 1)
	within("false positive rate", *tumours.FalsePositiveRate, 0, 0.06)
	rain := last("forecast, levels: 11, outcome: rain", "seattle-rain.csv")
	within("calibration error", *rain.CalibrationError, 0, 0.1)
	within("share of wet days", rain.OpponentFrequency[1], 0.42635, 0.42645)
	rules := last("experts", "seattle-forecast-errors.csv")
	within("best rule's error", *rules.Hindsight, 2.22785, 2.22795)
	within("distance", *rules.Distance, 0, *rules.Bound)
}

func BenchmarkReplay(b *testing.B) {
	for _, rows := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "losses.csv")
			if err := os.WriteFile(path, []byte(generateTable(rows, 9, false)), 0o644); err != nil {
				b.Fatal(err)
			}
			text := fmt.Sprintf("game: {type: experts, data: %q}\nagent: regret-matching", path)
			b.ReportAllocs()
			for b.Loop() {
				s := fixture.Must(Load("-", Options{Stdin: strings.NewReader(text)}))
				fixture.Must(engine.Play(b.Context(), s.Matches()[0]))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
		})
	}
}
