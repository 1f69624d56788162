package render

import (
	"encoding/csv"
	"encoding/json/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/expect"
	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/internal/reporttest"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

var threePlayers = scenario.About{
	Game: "3 players", Strategies: []string{"hedge"}, Rounds: 1000, Seed: 1, Play: "sampled",
	Players:       []string{"row", "column", "judge"},
	PlayerActions: [][]string{{"dare", "yield"}, {"left", "right"}, {"1", "2"}},
}

// newPlayersRun has the Hannan, correlated, Nash and last Nash gaps at rounds 100 and 1000.
func newPlayersRun(strategy string, earlierGaps, finalGaps [4]float64) report.Run {
	run := engine.Run{Strategy: strategy, Replication: 1, LargestGain: new(1.0)}
	joint := engine.NewJoint([]int{2, 2, 2}, []float64{0, 0, 0.25, 0, 0, 0.625, 0.125, 0})
	mixes := [][]float64{{0.25, 0.75}, {0.625, 0.375}, {0.375, 0.625}}
	for i, gaps := range [][4]float64{earlierGaps, finalGaps} {
		run.Checkpoints = append(run.Checkpoints, engine.Checkpoint{Round: 100 + 900*i, Equilibrium: &engine.Equilibrium{
			HannanGap: gaps[0], CorrelatedGap: gaps[1], NashGap: gaps[2], LastNashGap: gaps[3],
			Payoffs: []float64{1, 2, 3}, Regrets: []float64{-1, 0, gaps[0]}, InternalRegrets: []float64{0, 0, gaps[1]},
			Marginals: mixes, Mixes: mixes, Joint: &joint, ActualJoint: &joint,
		}})
	}
	return report.Run{Run: run}
}

func newPlayersResult(runs ...report.Run) *report.Result {
	r := reporttest.NewResult(runs...)
	r.About = threePlayers
	return r
}

func newCorrelatedRun() report.Run {
	return newPlayersRun("hedge", [4]float64{0.1, 0.1, 0.2, 0.5}, [4]float64{0.03, 0.03, 0.2, 0.5})
}

func TestManyPlayerTables(t *testing.T) {
	text := writeResult(t, Table, newPlayersResult(newCorrelatedRun()))
	reporttest.AssertContains(t, text, "1,000 0.03000 0.03000 0.2000 0.5000", "row 1.000 -1.000 0", "column left 0.6250, right 0.3750",
		"yield, left, 2 0.6250 0.6250 dare, right, 1 0.2500 0.2500 yield, right, 1 0.1250")
	if measureMaxWidth(strings.Split(text, "\n")) > textio.PageWidth || strings.Contains(text, "duality") {
		t.Errorf("too wide, or with a duality gap:\n%s", text)
	}
}

func TestTrendDescriptions(t *testing.T) {
	for phrase, gaps := range map[string][2][4]float64{
		"is approaching the Hannan set and the correlated equilibria":          {{0.1, 0.1}, {0.03, 0.03}},
		"is in the Hannan set. It shows no sign of approaching the correlated": {{0.1, 0.1}, {0, 0.1}},
		"average mixes shows no sign of approaching the Nash equilibria":       {{2: 0.03}, {2: 0.029}},
		"average mixes shows no clear trend towards the Nash equilibria":       {{2: 0}, {2: 0.002}},
		"for the averages only: the last round's mixes have a gap of 0.5000":   {{2: 0.1, 3: 0.5}, {2: 0.01, 3: 0.5}},
	} {
		reporttest.AssertContains(t, writeResult(t, Table, newPlayersResult(newPlayersRun("hedge", gaps[0], gaps[1]))), phrase)
	}
	short := newCorrelatedRun()
	short.Checkpoints = short.Checkpoints[:1]
	reporttest.AssertContains(t, writeResult(t, Table, newPlayersResult(short)), "too few checkpoints to show a trend")
	both := newPlayersResult(newCorrelatedRun(), newPlayersRun("settled", [4]float64{}, [4]float64{}))
	reporttest.AssertContains(t, writeResult(t, Table, both), "hedge approaching approaching not approaching", "settled inside inside inside")
}

func TestTrendIgnoresUnitsAndPenalties(t *testing.T) {
	for expected, gaps := range map[trendKind][3]float64{
		trendApproaching: {0.3, 0.1, 0.03}, trendNotApproaching: {0.001, 0.001, 0.002}, trendUnclear: {0.2, 0.4, 0.2}, trendInside: {0.1, 0.1, 1e-17},
	} {
		for _, c := range []struct{ unit, largestGain float64 }{{1, 1}, {1, 1e15}, {1e-15, 1e-15}, {1e9, 1e9}} {
			run := engine.Run{LargestGain: &c.largestGain}
			for i, round := range []int{10, 100, 1000} {
				run.Checkpoints = append(run.Checkpoints, engine.Checkpoint{
					Round: round, Equilibrium: &engine.Equilibrium{NashGap: c.unit * gaps[i], Payoffs: []float64{c.unit, c.unit}},
				})
			}
			if actual := computeTrend(snapshot{Group: report.Group{{Run: run}}, checkpoint: 2}, "nash_gap").kind; actual != expected {
				t.Errorf("gaps %v, %+v: %q, expected %q", gaps, c, actual, expected)
			}
		}
	}
}

func TestNestedFieldsInCSVAndJSON(t *testing.T) {
	r := newPlayersResult(newCorrelatedRun())
	rows := fixture.Must(csv.NewReader(strings.NewReader(writeResult(t, CSV, r))).ReadAll())
	for column, expected := range map[string]string{"joint_2_1_2": "0.625", "marginals_2_2": "0.375", "regrets_1": "-1", "duality_gap": ""} {
		if actual := rows[2][slices.Index(rows[0], column)]; actual != expected {
			t.Errorf("%s is %q, expected %q", column, actual, expected)
		}
	}
	text := writeResult(t, JSON, r)
	reporttest.AssertContains(t, text, `"opponent": null`, `"joint": { "mean": [ [ [0, 0], [0.25, 0] ], [ [0, 0.625], [0.125, 0] ] ] }`)
	var decoded report.Result
	if err := json.Unmarshal([]byte(text), &decoded); err != nil || !reflect.DeepEqual(decoded.Runs[0].Run, r.Runs[0].Run) {
		t.Errorf("the run changed in JSON: %v", err)
	}
}

func TestExpectationsOnNestedFields(t *testing.T) {
	r := newPlayersResult(newCorrelatedRun())
	for text, expected := range map[string]string{
		`joint[1][2][1] == 0.25 && actual_joint["yield"]["left"][2] == 5/8`: "",
		`marginals["column"]["right"] == 0.375 && mixes[1]["dare"] == 0.25`: "",
		`regrets["row"] == -1 && max(payoffs) == 3`:                         "",
		`sum(joint[2][1]) == 0.625 && sum(flatten(joint)) == 1`:             "",
		`all(1..3, marginals[#][1] > 0.2) && all(marginals, sum(#) == 1)`:   "",
		`any(1..2, joint[#]["left"][2] > 0.5)`:                              "",
		`joint["dare"][2][1] > 0.5`:                                         `joint["dare"][2][1] = 0.25`,
		`duality_gap < 1`:                                                   "duality_gap is null",
		`marginals["row"]["left"] > 0`:                                      `unknown name "left"`,
		`marginals["row"][dare] > 0`:                                        "put the name in quotes",
		`joint[1][3][1] > 0`:                                                "the last is 2",
		`joint[1][1][1][1] > 0`:                                             "not a vector",
		`joint[1][1] > 0`:                                                   "a vector is used as a number",
	} {
		s := newScenario(text)
		s.About = threePlayers
		actual := ""
		if compiled, err := expect.Compile(s); err != nil {
			actual = err.Error()
		} else if failures := compiled.Evaluate(r).FilterFailures(); len(failures) > 0 {
			actual = failures[0].Failures[0].Reason
		}
		if !strings.Contains(actual, expected) || expected == "" && actual != "" {
			t.Errorf("%s: actual %q, expected %q", text, actual, expected)
		}
	}
}
