package expect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// Verdicts has a Verdict for each expectation and group, by expectation.
type Verdicts []Verdict

// Verdict is the outcome of one expectation for one group.
type Verdict struct {
	scenario.Expectation
	Scope Scope
	// Scenario is the scenario's name, or else its path, and Strategy the group's label.
	Scenario, Strategy string
	// Seconds is the group's time of play, divided equally among its verdicts. It is
	// 0 unless play was timed.
	Seconds float64
	// RunCount runs were evaluated, and FailureCount of them failed; a mean fails once.
	RunCount, FailureCount int
	// Failures describes the first maxFailures failures.
	Failures []Failure
	// SkipReason, unless empty, is why the expectation was not evaluated.
	SkipReason string
}

const maxFailures = 5

// Failure is where one run, or a mean, failed an expectation.
type Failure struct {
	// Run names the run. Round is the first at which it failed, and Reason gives
	// the values there.
	Run    string
	Round  int
	Reason string
	// LaterCount counts the subsequent checkpoints at which it failed too.
	LaterCount int
}

func (f Failure) String() string {
	location := fmt.Sprintf("%s, round %d", f.Run, f.Round)
	if f.LaterCount > 0 {
		location += " (and " + textio.FormatCount(f.LaterCount, "later checkpoint") + ")"
	}
	return textio.EscapeControls(location + ": " + f.Reason)
}

func (v *Verdict) addFailure(f Failure) {
	v.FailureCount, v.Failures = v.FailureCount+1, append(v.Failures, f)
}

// FilterFailures returns the verdicts that failed.
func (verdicts Verdicts) FilterFailures() Verdicts {
	return slices.DeleteFunc(slices.Clone(verdicts), func(v Verdict) bool { return v.FailureCount == 0 })
}

// String formats a verdict as lines with control characters escaped.
func (v Verdict) String() string {
	lines := []string{textio.EscapeControls(v.Location + ": expectation " + v.FormatOutcome() + ": " + v.TrimText())}
	if v.SkipReason != "" {
		lines = append(lines, v.SkipReason)
	}
	for _, f := range v.Failures {
		lines = append(lines, f.String())
	}
	if omittedCount := v.FailureCount - len(v.Failures); omittedCount > 0 {
		lines = append(lines, "and "+textio.FormatCount(omittedCount, "more run"))
	}
	return strings.Join(lines, "\n  ")
}

// TrimText returns the expression without surrounding space.
func (v Verdict) TrimText() string { return strings.TrimSpace(v.Text) }

// FormatOutcome returns a phrase such as "passed" or "failed in 2 of 10 runs".
func (v Verdict) FormatOutcome() string {
	switch {
	case v.SkipReason != "":
		return "not judged"
	case v.FailureCount == 0:
		return "passed"
	case v.RunCount == 1 || v.Scope == OnMean:
		return "failed"
	}
	return "failed in " + textio.FormatInteger(v.FailureCount) + " of " + textio.FormatCount(v.RunCount, "run")
}
