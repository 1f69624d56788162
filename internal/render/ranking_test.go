package render

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/reporttest"
)

func TestConstantDifferencesSkipTheTTest(t *testing.T) {
	for _, c := range []struct {
		span, first, second float64
		expected            string
	}{
		{2, 0.0004, 2.165, "a has the least mean distance, 0.0004000, and the differences do not vary"},
		{1e15, 0.0004, 0.0005, "a has the least mean distance, 0.0004000, and the differences do not vary"},
		{2e-20, 1e-21, 2e-21, "a has the least mean distance, 1.000e-21, and the differences do not vary"},
		{2, 0.3, 0.3 + 1e-16, "the strategies are equal in distance in every replication"},
		{2, 0, 1e-17, "the strategies are equal in distance in every replication"},
	} {
		for _, count := range []int{2, 5, 10} {
			r := reporttest.NewResult(slices.Concat(
				reporttest.NewReplications("a", slices.Repeat([]float64{c.first}, count)...), reporttest.NewReplications("b", slices.Repeat([]float64{c.second}, count)...))...)
			for i := range r.Runs {
				r.Runs[i].Span = &c.span
			}
			text := writeResult(t, Table, r)
			if reporttest.AssertContains(t, text, c.expected); strings.Contains(text, "noise") {
				t.Errorf("%+v: constant runs are said to have noise:\n%s", c, text)
			}
		}
	}
}

func TestRankingSeparatesEqualFromWithinNoise(t *testing.T) {
	r := reporttest.NewResult(slices.Concat(reporttest.NewReplications("a", 0.1, 0.2, 0.3), reporttest.NewReplications("b", 0.1, 0.2, 0.3),
		reporttest.NewReplications("c", 0.3, 0.25, 0.1), reporttest.NewReplications("d", 0.2, 0.3, 0.4))...)
	reporttest.AssertContains(t, writeResult(t, Table, r), "a and b share the least mean distance", "but c is within noise of it",
		"= – c", "~ 1.000 d", "+0.1000 –", "equal to the least in every replication")
}

func TestRankingFalsePositiveRate(t *testing.T) {
	const trials = 2000
	random := rand.New(rand.NewPCG(1, 2))
	for _, labels := range [][]string{{"a", "b"}, {"a", "b", "c", "d"}} {
		significantCount := 0
		for range trials {
			r := reporttest.NewResult()
			for i := range 8 {
				commonNoise := 10 + random.NormFloat64()
				for _, label := range labels {
					r.Runs = append(r.Runs, reporttest.NewRun(label, i+1, commonNoise+random.NormFloat64()))
				}
			}
			if slices.ContainsFunc(listCohorts((&Result{Result: r}).listFinalSnapshots(r.ListGroups()))[0].compareToLeast("distance"), func(p comparison) bool { return p.relation == greaterByTest }) {
				significantCount++
			}
		}
		// 100 are expected of two strategies, with a standard deviation of 9.7; of more, at most that.
		if significantCount > 130 || len(labels) == 2 && significantCount < 70 {
			t.Errorf("%d strategies differed in %d of %d trials", len(labels), significantCount, trials)
		}
	}
}

func TestRankingRequiresSignificance(t *testing.T) {
	a := reporttest.NewReplications("a", 0.1, 0.2, 0.3, 0.4)
	// The intervals overlap, but the pairs agree.
	significant := writeResult(t, Table, reporttest.NewResult(slices.Concat(a, reporttest.NewReplications("b", 0.11, 0.212, 0.309, 0.411))...))
	reporttest.AssertContains(t, significant, "a has the least mean distance, 0.2500 ± 82%", "+0.01050 <0.001", "95% confidence", "paired t-test")
	insignificant := writeResult(t, Table, reporttest.NewResult(slices.Concat(a, reporttest.NewReplications("b", 0.4, 0.3, 0.25, 0.1))...))
	reporttest.AssertContains(t, insignificant, " ~ 0.9", "the differences in distance are within noise")
	if strings.Contains(insignificant, "has the least") {
		t.Errorf("a winner is named in:\n%s", insignificant)
	}
}

func TestWitnessesAndBoundsAreCountedOverRuns(t *testing.T) {
	r := reporttest.NewResult(reporttest.NewReplications("a", 0.1, 0.6, 0.75, 0.1)...)
	for i, gap := range []float64{0.125, 0.25} {
		r.Runs[i].Witness, r.Runs[i].WitnessGap, r.Runs[i].WitnessRound = []float64{1, 0}, new(gap), new(1)
	}
	reporttest.AssertContains(t, writeResult(t, Table, r), "the worst run's is 0.7500", "within the guarantee of 0.5000: 2 of 4",
		"in 2 of 4 runs; at worst in replication 3, round 1, by 0.2500", "by 0.2500. Replication 2 of a", "2 of 4 runs found a witness")
}
