package render

import (
	"strings"
	"testing"

	"github.com/approachsim/approachsim/pkg/target"
)

func TestDescribeVerdictRoundsBoundsOutward(t *testing.T) {
	for _, c := range []struct {
		decision target.Decision
		expected string
	}{
		{target.Decision{Verdict: target.NotApproachable, GapLower: 0.123489, GapUpper: 1}, "at least 0.1234 away"},
		{target.Decision{Verdict: target.NotApproachable, GapLower: 0.49 - 1e-16, GapUpper: 1}, "at least 0.4900 away"},
		{target.Decision{Verdict: target.NotApproachable, GapLower: 999.999, GapUpper: 1000}, "at least 999.99 away"},
		{target.Decision{Verdict: target.NotApproachable, GapLower: 1e-8, GapUpper: 1e-7, Tolerance: 1e-6}, "within the tolerance"},
		{target.Decision{Verdict: target.Approachable, GapUpper: 0.123411, Tolerance: 1}, "within 0.1235 of it"},
		{target.Decision{Verdict: target.Approachable, GapLower: 0.49, GapUpper: 0.49, Tolerance: 1}, "not approachable exactly"},
	} {
		if text := (Decision{Decision: c.decision}).describeVerdict(); !strings.Contains(text, c.expected) {
			t.Errorf("%+v gives %q, expected %q in it", c.decision, text, c.expected)
		}
	}
}
