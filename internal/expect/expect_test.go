package expect

import (
	"testing"

	"github.com/approachsim/approachsim/internal/reporttest"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

func newScenario(text string) *scenario.Scenario {
	return &scenario.Scenario{About: reporttest.QueuesAbout, Expect: []scenario.Expectation{{Text: text, Location: "--expect"}}}
}

func evaluateFailures(t *testing.T, s *scenario.Scenario, r *report.Result) Verdicts {
	t.Helper()
	expectations, err := Compile(s)
	if err != nil {
		t.Fatal(err)
	}
	return expectations.Evaluate(r).FilterFailures()
}

func TestExpectationsAtTheLastRound(t *testing.T) {
	r := reporttest.NewResult(reporttest.NewRun("blackwell", 1, 9, 0.25))
	for text, reason := range map[string]string{
		`distance <= bound`: "",
		`average["queue-a"] == 0.25 && average[2] == 3/4`:   "",
		`mix["serve-b"] == 0.875`:                           "",
		`opponent_frequency["burst-a"] == 1`:                "",
		`mix[round - 9] == 0.125`:                           "",
		`all(1..2, mix[#] > 0) && sum(mix) == 1`:            "",
		`sort(opponent_frequency)[1] == 0`:                  "",
		`let v = average; v[1] == 0.25`:                     "",
		`distance < span / sqrt(round) && span_exact`:       "",
		`abs(log(exp(distance)) - 1/4) < 1e-12`:             "",
		`strategy == "blackwell" && replication == 1`:       "",
		`distance > bound`:                                  "distance = 0.25, bound = 0.5",
		`average["queue-b"] < average[1]`:                   `average["queue-b"] = 0.75, average[1] = 0.25`,
		`max(mix) < 0.5`:                                    "mix = [0.125, 0.875]",
		`regret < 1`:                                        "regret is null",
		`!(regret > 1)`:                                     "regret is null",
		`approachable != false`:                             "approachable is null",
		`witness[1] >= 0`:                                   "witness is null",
		`mix[round] > 0`:                                    "there is no position 10; the last is 2",
		`round(distance) == 0 && round(round / 3) == 3`:     "",
		`(mix[2] | round()) == 1 && mix[4/2] == 0.875`:      "",
		`let v = mix; let i = "serve-b"; v[i] > v[1]`:       "",
		`all(1..2, let i = #; any(1..2, mix[i] != mix[#]))`: "",
		`1 > 2`: "it is false",
	} {
		actual := ""
		if failures := evaluateFailures(t, newScenario(text), r); len(failures) > 0 {
			actual = failures[0].Failures[0].Reason
		}
		if actual != reason {
			t.Errorf("%s: actual %q, expected %q", text, actual, reason)
		}
	}
}

func TestCompileRejectsInvalidExpectations(t *testing.T) {
	for text, message := range map[string]string{
		`distnace < 1`:           `"distance"`,
		`average["queue-c"] < 1`: `"queue-a"`,
		`mix["queue-a"] < 1`:     `unknown name "queue-a"`,
		`average[queue-a] < 1`:   `average["queue-a"]`,
		`distance = 0`:           "write ==",
		`average[0] < 1`:         "positions count from 1",
		`mix[-1] > 0`:            "there is no position -1",
		`mix[1 + 2] > 0`:         "the last is 2",
		`mix[nil] > 0`:           "neither a name nor a position",
		`sort(mix)[0] > 0`:       "positions count from 1",
		`let i = -1; mix[i] > 0`: "there is no position -1",
		`let v = mix; v[3] > 0`:  "the last is 2",
		`round(mix) > 0`:         "invalid argument for round",
		`average[3] < 1`:         "the last is 2",
		`average[1.5] < 1`:       "neither a name nor a position",
		`distance[1] < 1`:        "not a vector",
		`sum(mix[1:2]) < 1`:      "a range of entries",
		`average < 1`:            "a vector is used as a number",
		`distance`:               "true or false",
		`average[1]`:             "true or false",
		`distance <`:             "unexpected token",
		`get(mix, 1) > 0`:        "get",
	} {
		if _, err := Compile(newScenario(text)); err == nil {
			t.Errorf("%s was accepted", text)
		} else {
			reporttest.AssertContains(t, err.Error(), "--expect: "+text, message)
		}
	}
}

func TestExpectAlwaysReportsRunAndFirstRound(t *testing.T) {
	s := newScenario("distance <= bound")
	s.Expect, s.ExpectAlways = nil, s.Expect
	failures := evaluateFailures(t, s, reporttest.NewResult(reporttest.NewRun("good", 1, 0, 0), reporttest.NewRun("bad", 2, 0, 0.75, 1, 0)))
	if len(failures) != 1 {
		t.Fatalf("actual %v", failures)
	}
	reporttest.AssertContains(t, failures[0].String(),
		"bad against adversary, replication 2, round 10 (and 1 later checkpoint): distance = 0.75, bound = 0.5")
}
