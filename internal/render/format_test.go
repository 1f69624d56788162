package render

import (
	"encoding/csv"
	"encoding/json/v2"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/approachsim/approachsim/internal/reporttest"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
)

func TestJSONRoundTrip(t *testing.T) {
	r := reporttest.NewResult(reporttest.NewRun(`a "[`, 1, 0.25, 1e-300), reporttest.NewRun("]{", 1, 0.5, 0.125))
	r.About.Actions = []string{"[", "]"}
	text := writeResult(t, JSON, r)
	var decoded report.Result
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	if !reflect.DeepEqual(decoded.Runs[0].Run, r.Runs[0].Run) {
		t.Errorf("read back %+v", decoded.Runs[0])
	}
	for _, format := range ListFormats() {
		if actual, expected := writeResult(t, Format(format), &decoded), writeResult(t, Format(format), r); actual != expected {
			t.Errorf("%s differs once read back:\n%s\nwant:\n%s", format, actual, expected)
		}
	}
	for _, line := range []string{
		`"mix": [0.125, 0.875]`, `"varied": {},`, `"witness": null,`, `"regret": null,`,
		`"distance": {"mean": 0.25, "standard_error": null, "median": 0.25, "q05": 0.25, "q95": 0.25},`,
	} {
		if !strings.Contains(text, line+"\n") {
			t.Errorf("missing the line %s in:\n%s", line, text)
		}
	}
}

func TestCSVHasARowForEachRunAndCheckpoint(t *testing.T) {
	r := reporttest.NewResult(reporttest.NewRun("a", 1, 0.25, 1.0/3), reporttest.NewRun("b", 1, 0.5, 0.125))
	r.Runs[1].Witness = []float64{0.25, 0.75}
	rows, err := csv.NewReader(strings.NewReader(writeResult(t, CSV, r))).ReadAll()
	if err != nil || len(rows) != 5 {
		t.Fatalf("actual %q, %v", rows, err)
	}
	for name, expected := range map[string]string{
		"strategy": "a a b b", "round": "1 10 1 10", "distance": "0.25 0.3333333333333333 0.5 0.125",
		"regret": "   ", "witness_2": "  0.75 0.75", "mix_1": "0.125 0.125 0.125 0.125", "span_exact": "true true true true",
	} {
		var cells []string
		for _, row := range rows[1:] {
			cells = append(cells, row[slices.Index(rows[0], name)])
		}
		if actual := strings.Join(cells, " "); actual != expected {
			t.Errorf("%s is %q, expected %q", name, actual, expected)
		}
	}
}

func TestTenStrategiesFitThePage(t *testing.T) {
	r := reporttest.NewResult()
	r.About.Name, r.About.Outcome = strings.Repeat("長い", 50), "ratio"
	for i := range 10 {
		run := reporttest.NewRun(fmt.Sprint(strings.Repeat("long-name-", i), i), 1, 0.5, 0.4, 0.3, 0.2, 0.1, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9)
		c, x := run.Checkpoints[9], new(-1.234e-100)
		c.Outcome, c.Benchmark, c.Hindsight, c.Regret, c.RegretBound, c.Violation = x, x, x, x, x, x
		r.Runs = append(r.Runs, run)
	}
	text := writeResult(t, Table, r)
	for line := range strings.SplitSeq(text, "\n") {
		if twwidth.Width(line) > textio.PageWidth || strings.HasSuffix(line, " ") {
			t.Errorf("too wide, or ends in a space: %q", line)
		}
	}
	if actual := strings.Count(text, "-1.234e-100"); actual != 60 {
		t.Errorf("%d of the 60 values are shown:\n%s", actual, text)
	}
}

func TestInexactValuesHaveInequalitySigns(t *testing.T) {
	r := reporttest.NewResult(reporttest.NewRun("a", 1, 0.25))
	r.Runs[0].SpanExact = new(false)
	c := r.Runs[0].Checkpoints[0]
	c.Outcome, c.Benchmark, c.Regret, c.BenchmarkExact = new(2.0), new(3.0), new(1.0), new(false)
	r.About.Outcome = "utility"
	reporttest.AssertContains(t, writeResult(t, Table, r), "ρ ≤ 2.000, an upper bound", "2.000 ≤ 3.000 ≤ 1.000")
	r.About.Outcome, c.Outcome = "cost", new(4.0)
	reporttest.AssertContains(t, writeResult(t, Table, r), "4.000 ≥ 3.000 ≤ 1.000")
}

func TestConclusionMatchesCheckpoints(t *testing.T) {
	within := reporttest.NewResult(reporttest.NewRun("a", 1, 0.25))
	reporttest.AssertContains(t, writeResult(t, Table, within), "round distance bound -", "the distance is 0.2500, within the guarantee of 0.5000.")
	reporttest.AssertContains(t, writeResult(t, Table, reporttest.NewResult(reporttest.NewRun("a", 1, 0.75))), "above the guarantee", "above its bound in round 1")
	reporttest.AssertContains(t, writeResult(t, Table, reporttest.NewResult(reporttest.NewRun("a", 1, 0.25), reporttest.NewRun("b", 1, 0.125))), "b is nearest")
	reporttest.AssertContains(t, writeResult(t, Table, reporttest.NewResult(reporttest.NewRun("a", 1, 0), reporttest.NewRun("b", 1, 0))), "every strategy is at distance 0.")

	run := &within.Runs[0]
	run.Checkpoints[0].Bound = nil
	run.Witness, run.WitnessGap, run.WitnessRound = []float64{0.25, 0.75}, new(0.125), new(1)
	reporttest.AssertContains(t, writeResult(t, Table, within), "no guarantee applies",
		"mix (burst-a 0.2500, burst-b 0.7500) has no response", "misses the target by 0.1250")
}
