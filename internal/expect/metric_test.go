package expect

import (
	"math"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/reporttest"
	"github.com/approachsim/approachsim/pkg/report"
)

func TestParseMetricAndComputeSeries(t *testing.T) {
	r := reporttest.NewResult(reporttest.NewReplications("a", 7, 1, 4, 2)...)
	selector, err := ParseMetric(r.About, `average["queue-a"]`)
	series := r.ComputeSeries(selector)
	if err != nil || series[0].Mean[0] != 3.5 || math.Abs(series[0].Low[0]-1.15) > 1e-12 || series[0].Replications != 4 {
		t.Errorf("actual %+v, %v", series, err)
	}
	if series := r.ComputeSeries(report.Selector{Field: report.MustLookupField("regret")}); !math.IsNaN(series[0].Mean[0]) {
		t.Errorf("null gives %+v", series)
	}
	for field, expected := range map[string]string{
		"distnace": `"distance"`, "average": "average[1]", "average[3]": "the last is 2", "span": "whole run", "2 * distance": "expected a field",
	} {
		if _, err := ParseMetric(reporttest.QueuesAbout, field); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: actual %v, expected %q", field, err, expected)
		}
	}
}
