package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/internal/reporttest"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

// playAndRender plays each fixed mix for four rounds, and returns the result's table.
func playAndRender(t *testing.T, about scenario.About, g *game.Game, goal target.Target, opponent engine.Contestant, mixes ...[]float64) string {
	t.Helper()
	p, r := fixture.Must(target.Pose(g, goal)), reporttest.NewResult()
	about.Outcome, about.Lifted, about.Rounds, about.Replications, about.Play = p.GetTerms().Outcome, p.GetTerms().Lifted, 4, 1, "sampled"
	for i, mix := range mixes {
		label := fmt.Sprint("fixed-", i+1)
		about.Strategies = append(about.Strategies, label)
		r.Runs = append(r.Runs, report.Run{Run: *fixture.Must(engine.Play(t.Context(), engine.Match{
			Problem: p, Agent: strategies.Fixed{Mix: mix}, AgentLabel: label, Opponent: opponent, Rounds: 4, Replication: 1,
		}))})
	}
	r.About = about
	text := writeResult(t, Table, r)
	if width := measureMaxWidth(strings.Split(text, "\n")); width > textio.PageWidth {
		t.Errorf("%d columns:\n%s", width, text)
	}
	return text
}

func newExpertsAbout(names []string) scenario.About {
	return scenario.About{Kind: report.ExpertsGame, OpponentBox: true, Actions: names, OpponentActions: names, Coordinates: []string{"1"}}
}

func TestExpertsAreRankedByLossOrPayoff(t *testing.T) {
	about, g := newExpertsAbout([]string{"a", "b"}), fixture.Must(game.Experts(2, 0, 9))
	data, mix := opponents.Replay{Points: []float64{4, 1, 2, 3}}, []float64{0.25, 0.75}
	reporttest.AssertContains(t, playAndRender(t, about, g.ConvertToLosses(), target.NoRegret{}, data, mix),
		"columns a, b", "fixed-1 2.250 – – b 2.000 0.7500 0.7500 a 3.000 0.2500", "mean loss is 2.250, beside 2.000 for the best column, b.")
	reporttest.AssertContains(t, playAndRender(t, about, g, target.NoRegret{}, data, mix), "mean payoff is 2.250, beside 3.000 for the best column, a.")
	reporttest.AssertContains(t, playAndRender(t, about, g.ConvertToLosses(), target.NoRegret{}, data, mix, []float64{1, 0}),
		"fixed-1 2.250 combined by fixed-2 3.000 b 2.000 a 3.000", "fixed-1 b 0.7500, a 0.2500 fixed-2 a 1.000")
}

func TestExpertTableTruncatesByRankAndWeight(t *testing.T) {
	names, losses, mix := make([]string, 100), make([]float64, 100), slices.Repeat([]float64{0.005}, 100)
	for i := range names {
		names[i], losses[i] = fmt.Sprint("e", i), float64(i)
	}
	mix[70] += 0.5
	text := playAndRender(t, newExpertsAbout(names), fixture.Must(game.Experts(100, 0, 99)).ConvertToLosses(), target.NoRegret{}, opponents.Replay{Points: losses}, mix)
	reporttest.AssertContains(t, text, "and 60 more", "e11 11.00 0.0050 0.0050 e70 70.00 0.5050 0.5050 the other 87 – 0.4350 0.4350")
}

func TestClassifierTableValues(t *testing.T) {
	rows, positive := [][]bool{{true, true}, {false, true}, {false, true}, {false, false}}, []bool{true, true, false, false}
	about := scenario.About{
		Kind: report.ClassifiersGame, Actions: []string{"strict", "loose", "never"}, OpponentActions: []string{"1", "2", "3", "4"},
		Coordinates: []string{"1", "2"}, MaxFalsePositiveRate: new(0.1), Positive: positive,
	}
	for _, row := range rows {
		about.Rows = append(about.Rows, row)
	}
	g, goal := fixture.Must(game.NewClassifiers(rows, positive, 0.1)), target.Classification{Positive: positive, MaxFalsePositiveRate: 0.1}
	reporttest.AssertContains(t, playAndRender(t, about, g, goal, opponents.Sequence{Actions: []int{0, 1, 2, 3}}, []float64{0.5, 0.5, 0}),
		"fixed-1 0.7500 0.2500 – – best fixed mix 0.6000 0.1000 – – strict 0.5000 0 0.5000", "loose 1.000 0.5000",
		"strict 0.8000, loose 0.2000", "0.2500, above the cap of 0.1.")
	text := playAndRender(t, about, g, goal, opponents.Sequence{Actions: []int{0, 1}}, []float64{0.5, 0.5, 0})
	if reporttest.AssertContains(t, text, "best fixed mix 1.000", "has not appeared"); strings.Contains(text, "NaN") {
		t.Error(text)
	}
}

func TestReliabilityTableValues(t *testing.T) {
	names := []string{"1", "2", "3"}
	about := scenario.About{Kind: report.ForecastGame, Levels: []float64{0, 0.5, 1}, Actions: names, Coordinates: names, OpponentActions: names[:2]}
	// The outcome's frequency is 3/4 at both levels: the error is 0.2·0.75 + 0.8·0.25.
	reporttest.AssertContains(t, playAndRender(t, about, fixture.Must(game.NewForecast(3)), target.Calibration{}, opponents.Sequence{Actions: []int{1, 1, 0, 1}}, []float64{0.2, 0.8, 0}),
		"without unused levels", "0 0.2000 0.7500 0.5 0.8000 0.7500", "calibration error is 0.3500; no guarantee applies.")
}

func TestBoxMovesAreFormattedAsPoints(t *testing.T) {
	about := reporttest.QueuesAbout
	about.OpponentBox = true
	d := Decision{About: about, Verdict: target.NotApproachable, GapLower: 1, GapUpper: 1, Witness: []float64{-2, 3}}
	reporttest.AssertContains(t, writeReport(t, Table, d), "the point below", "the opponent's point coordinate value", "burst-a -2 burst-b 3")
	run := reporttest.NewRun("blackwell", 1, 0.25)
	run.Witness, run.WitnessGap, run.WitnessRound = []float64{-2, 3}, new(1.0), new(1)
	r := reporttest.NewResult(run)
	r.About = about
	reporttest.AssertContains(t, writeResult(t, Table, r), "opponent the point (burst-a 1.000, burst-b 0)", "opponent's point (burst-a -2.000, burst-b 3.000) has no response")
}
