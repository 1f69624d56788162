package render

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/expect"
	"github.com/approachsim/approachsim/internal/reporttest"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

func evaluateExpectation(t *testing.T, scope expect.Scope, text string, r *report.Result) expect.Verdicts {
	t.Helper()
	s := &scenario.Scenario{About: r.About}
	lists := map[expect.Scope]*[]scenario.Expectation{expect.AtEnd: &s.Expect, expect.Always: &s.ExpectAlways, expect.OnMean: &s.ExpectMean}
	*lists[scope] = []scenario.Expectation{{Text: text, Location: "here"}}
	expectations, err := expect.Compile(s)
	if err != nil {
		t.Fatal(err)
	}
	return expectations.Evaluate(r)
}

func TestExpectMean(t *testing.T) {
	r := reporttest.NewResult(reporttest.NewReplications("a", 0.25, 0.75)...)
	r.Runs[0].Solves, r.Runs[1].Solves, r.Runs[1].Checkpoints[0].Bound = new(1), new(2), nil
	for text, expected := range map[string]string{
		`distance == 0.5 && average["queue-a"] == 0.5 && solves == 1.5 && round == 1 && strategy == "a"`: "passed",
		"distance < 0.5": "mean of 2 runs, round 1: distance = 0.5",
		"bound > 0":      "bound is null",
	} {
		reporttest.AssertContains(t, evaluateExpectation(t, expect.OnMean, text, r)[0].String(), expected)
	}
}

func TestIncompleteResultsAreMarkedAndSkipped(t *testing.T) {
	r := reporttest.NewResult(reporttest.NewRun("a", 1, 1, 1, 0.25), reporttest.NewRun("a", 2, 1, 0.375))
	r.About.Replications, r.Partial = 4, true
	for _, scope := range []expect.Scope{expect.AtEnd, expect.OnMean} {
		reporttest.AssertContains(t, evaluateExpectation(t, scope, "distance < 0.3", r)[0].String(), "not judged", "play stopped early")
	}
	reporttest.AssertContains(t, evaluateExpectation(t, expect.Always, "distance < 0.3", r)[0].String(), "failed in 2 of 2 runs")
	reporttest.AssertContains(t, writeResult(t, Table, r), "PARTIAL RESULT: play stopped early", "1 of 4 runs finished", "After 100 rounds")
	reporttest.AssertContains(t, writeResult(t, JSON, r), `"partial": true`)
	r.Partial, r.Shard = false, &report.Shard{Index: 1, Count: 2}
	reporttest.AssertContains(t, evaluateExpectation(t, expect.OnMean, "distance < 0", r)[0].String(), "not judged", "shard")
	reporttest.AssertContains(t, writeResult(t, Markdown, r), "SHARD 1/2: it holds 2 of 4 runs")
}

func TestManyFailuresAreCounted(t *testing.T) {
	r := reporttest.NewResult(reporttest.NewReplications("a", slices.Repeat([]float64{0.125, 0.375}, 500)...)...)
	verdicts := evaluateExpectation(t, expect.AtEnd, "distance < 0.25", r)
	reporttest.AssertContains(t, verdicts[0].String(), "failed in 500 of 1,000 runs", "replication 2, round 1: distance = 0.375", "and 495 more runs")
	reporttest.AssertContains(t, writeReport(t, Markdown, &Result{r, verdicts}), "**failed:** `distance < 0.25`", "500 of 1,000 runs")
}

func TestJUnitEscapesText(t *testing.T) {
	r := reporttest.NewResult(reporttest.NewRun("<a> & \x00\x1b]]>", 1, 1), reporttest.NewRun("b", 1, 0))
	var out bytes.Buffer
	if err := WriteJUnit(&out, evaluateExpectation(t, expect.AtEnd, "distance < 1", r)); err != nil {
		t.Fatal(err)
	}
	var decoded junitFile
	if err := xml.Unmarshal(out.Bytes(), &decoded); err != nil {
		t.Fatal(err)
	}
	cases := decoded.Suite.Cases
	if decoded.Tests != 2 || decoded.Failures != 1 || cases[0].Class != `<a> & \x00\x1b]]>` || cases[0].Name != "expect: distance < 1" ||
		!strings.Contains(cases[0].Failure.Text, "distance = 1") || cases[1].Failure != nil {
		t.Errorf("actual %s", &out)
	}
}

func TestJUnitTimesSumToTheTimeOfPlay(t *testing.T) {
	r := reporttest.NewResult(slices.Concat(reporttest.NewReplications("a", 1, 1), reporttest.NewReplications("b", 1, 1))...)
	r.Runs[0].Seconds, r.Runs[1].Seconds = new(1.0), new(2.0)
	s := newScenario("distance > 0")
	s.ExpectAlways = s.Expect
	expectations, err := expect.Compile(s)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := WriteJUnit(&out, expectations.Evaluate(r)); err != nil {
		t.Fatal(err)
	}
	for attribute, expected := range map[string]int{`time="3.000"`: 2, `time="1.500"`: 2, `time="0.000"`: 2} {
		if strings.Count(out.String(), attribute) != expected {
			t.Errorf("expected %s %d times in %s", attribute, expected, &out)
		}
	}
}

func TestEachPointOfASweepHasItsOwnNamesAndRanking(t *testing.T) {
	r := reporttest.NewResult(reporttest.NewRun("a", 1, 0.125), reporttest.NewRun("b", 1, 0.25), reporttest.NewRun("a", 1, 0.5), reporttest.NewRun("b", 1, 0.375))
	swapped := reporttest.QueuesAbout
	swapped.Game, swapped.Coordinates = "another", []string{"queue-b", "queue-a"}
	for i, about := range []scenario.About{reporttest.QueuesAbout, swapped} {
		varied := map[string]jsontext.Value{"game.seed": {byte('1' + i)}}
		r.About.Sweep = append(r.About.Sweep, scenario.Point{Varied: varied, About: about})
		r.Runs[2*i].Varied, r.Runs[2*i+1].Varied = varied, varied
	}
	if failures := evaluateExpectation(t, expect.AtEnd, `average["queue-a"] < 0.75`, r).FilterFailures(); len(failures) != 2 || failures[0].Strategy != "a, game.seed=2" {
		t.Errorf("actual %v", failures)
	}
	reporttest.AssertContains(t, writeResult(t, Table, r), "game varies with the sweep", "game.seed=2 a 0.5000 0.5000 b 0.3750", "game.seed=1 a is nearest", "game.seed=2 b is nearest")
}

func TestNumbersAreWrittenAsByEncodingJSON(t *testing.T) {
	for _, x := range []float64{0, 1e-6, 9.5e-7, -1e-10, 1.0 / 3, 1e21, 1e20, 5e-324} {
		expected, _ := json.Marshal(x)
		reporttest.AssertContains(t, writeResult(t, JSON, reporttest.NewResult(reporttest.NewRun("a", 1, x))), `"distance": `+string(expected)+",")
	}
}
