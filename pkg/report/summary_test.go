package report_test

import (
	"encoding/json/jsontext"
	"math"
	"reflect"
	"testing"

	"github.com/approachsim/approachsim/internal/reporttest"
	"github.com/approachsim/approachsim/pkg/report"
)

func TestStatisticsOverReplications(t *testing.T) {
	var runs []report.Run
	for i, distance := range []float64{7, 1, 4, 2} {
		runs = append(runs, reporttest.NewRun("blackwell", i+1, distance))
	}
	g := reporttest.NewResult(runs...).ListGroups()[0]
	s := report.ComputeStatistics(g.SampleField("distance", 0))
	// The squared deviations from 3.5 sum to 21, so the variance is 7.
	actual := []float64{s.Mean, *s.StandardError, s.Median, s.Q05, s.Q95}
	for i, expected := range []float64{3.5, math.Sqrt(7.0 / 4), 3, 1.15, 6.55} {
		if math.Abs(actual[i]-expected) > 1e-12 {
			t.Errorf("statistic %d is %v, expected %v", i, actual[i], expected)
		}
	}
	if average := g.ComputeMeanEntries("average", 0); !reflect.DeepEqual(average, []float64{3.5, 0.75}) {
		t.Errorf("mean average is %v", average)
	}
}

func TestNullInOneReplicationIsNullInSummary(t *testing.T) {
	r := reporttest.NewResult(reporttest.NewRun("a", 1, 1), reporttest.NewRun("a", 2, 1))
	r.Runs[1].Checkpoints[0].Bound = nil
	if s := r.ListGroups()[0].ComputeMeanValue(report.MustLookupField("bound"), 0); s.IsValid() {
		t.Errorf("actual %+v", s)
	}
}

func TestGroupsByStrategyAndVariedValues(t *testing.T) {
	r := reporttest.NewResult(reporttest.NewRun("b", 1, 1, 1), reporttest.NewRun("a", 1, 1), reporttest.NewRun("b", 2, 1), reporttest.NewRun("b", 1, 1))
	r.Runs[3].Varied = map[string]jsontext.Value{"seed": []byte("2")}
	groups := r.ListGroups()
	expected := []report.Group{{&r.Runs[0], &r.Runs[2]}, {&r.Runs[1]}, {&r.Runs[3]}}
	if !reflect.DeepEqual(groups, expected) || groups[0].CountCheckpoints() != 1 {
		t.Errorf("actual %v, expected %v, with one shared checkpoint", groups, expected)
	}
}

func TestZeroToleranceScalesWithSmallestAverage(t *testing.T) {
	for expected, average := range map[float64][]float64{1e-12: {1e9, 0.5}, 1e-6: {1e9, -1e6}} {
		run := reporttest.NewRun("a", 1, 0)
		run.Span, run.Checkpoints[0].Average = new(1e15), average
		if actual := (report.Group{&run}).ComputeZeroTolerance(); math.Abs(actual/expected-1) > 1e-12 {
			t.Errorf("average %v: tolerance %g, expected %g", average, actual, expected)
		}
	}
}

func TestRateIsFittedOnlyToAPowerLaw(t *testing.T) {
	fitRate := func(distances ...float64) (float64, bool) {
		return reporttest.NewResult(reporttest.NewRun("a", 1, distances...)).ListGroups()[0].FitRate("distance")
	}
	if slope, isFitted := fitRate(7, 1/math.Sqrt(10), 0.1, 1/math.Sqrt(1000)); !isFitted || math.Abs(slope+0.5) > 1e-12 {
		t.Errorf("1/√n has the rate %v, %v", slope, isFitted)
	}
	// R's confint gives the slope the 95% interval -0.5 ± 0.2449, and ± 0.2612 in the last case below.
	if slope, isFitted := fitRate(1, math.Pow(10, -0.41), math.Pow(10, -1.09), math.Pow(10, -1.59), math.Pow(10, -1.91)); !isFitted || math.Abs(slope+0.5) > 1e-12 {
		t.Errorf("1/√n with small residuals has the rate %v, %v", slope, isFitted)
	}
	for _, distances := range [][]float64{
		{1, 0.1, 0.01}, {1, 1, 0.1, 0.01, 0}, {1, 1e-16, 1e-17, 1e-16}, {1, 1, 0, 0, 0.1, 0.01}, {1, 0.1, 0.001, 0.01},
		{1, math.Pow(10, -0.404), math.Pow(10, -1.096), math.Pow(10, -1.596), math.Pow(10, -1.904)},
	} {
		if slope, isFitted := fitRate(distances...); isFitted {
			t.Errorf("%v has the rate %v", distances, slope)
		}
	}
}
