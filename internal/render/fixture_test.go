package render

import (
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/reporttest"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

func writeResult(t *testing.T, format Format, r *report.Result) string {
	t.Helper()
	return writeReport(t, format, &Result{Result: r})
}

func writeReport(t *testing.T, format Format, r Report) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, format, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func newScenario(text string) *scenario.Scenario {
	return &scenario.Scenario{About: reporttest.QueuesAbout, Expect: []scenario.Expectation{{Text: text, Location: "--expect"}}}
}
