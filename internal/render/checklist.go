package render

import (
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/expect"
	"github.com/approachsim/approachsim/internal/textio"
)

// checklist is the block that gives the expectations' outcomes.
type checklist []checklistItem

type checklistItem struct {
	status            checkStatus
	expression, scope string
	details           []string
}

type checkStatus string

const (
	failed  checkStatus = "failed"
	skipped checkStatus = "skipped"
	passed  checkStatus = "passed"
)

var scopeDescriptions = map[expect.Scope]string{
	expect.AtEnd: "at the last round", expect.Always: "at every checkpoint", expect.OnMean: "on the means",
}

// formatCaption counts the outcomes: "Expectations: 1 failed, 2 passed".
func (c checklist) formatCaption() string {
	var parts []string
	for _, status := range []checkStatus{failed, skipped, passed} {
		if count := len(filterSlice(c, func(item checklistItem) bool { return item.status == status })); count > 0 {
			parts = append(parts, textio.FormatInteger(count)+" "+string(status))
		}
	}
	return "Expectations: " + strings.Join(parts, ", ")
}

// buildChecklist has an item for each expectation, with a line for each group that failed it.
func buildChecklist(remaining expect.Verdicts) document {
	const maxFailureLines = 10
	var list checklist
	for len(remaining) > 0 {
		var verdicts expect.Verdicts
		verdicts, remaining = cutEqualPrefix(remaining, func(v expect.Verdict) [3]string { return [3]string{v.Text, v.Location, string(v.Scope)} })
		item := checklistItem{status: passed, expression: verdicts[0].TrimText(), scope: scopeDescriptions[verdicts[0].Scope]}
		failures := verdicts.FilterFailures()
		if i := slices.IndexFunc(verdicts, func(v expect.Verdict) bool { return v.SkipReason != "" }); len(failures) > 0 {
			item.status = failed
		} else if i >= 0 {
			item.status, item.details = skipped, []string{"not judged: " + verdicts[i].SkipReason}
		}
		for _, v := range failures[:min(len(failures), maxFailureLines)] {
			line := v.Failures[0].String()
			if v.RunCount > 1 && v.Scope != expect.OnMean {
				line = formatPortion(v.FailureCount, v.RunCount, "run") + "; the first is " + line
			}
			item.details = append(item.details, line)
		}
		if omittedCount := len(failures) - maxFailureLines; omittedCount > 0 {
			item.details = append(item.details, "and "+textio.FormatInteger(omittedCount)+" more")
		}
		list = append(list, item)
	}
	return choose(list == nil, nil, document{list})
}
