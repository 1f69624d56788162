package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
)

// buildIncompleteNotice marks a shard or a partial result.
func (r *Result) buildIncompleteNotice() (d document) {
	expectedCount := r.About.CountRuns()
	if r.Shard != nil {
		d.addParagraph(fmt.Sprintf("SHARD %s: it holds %s. Join all the shards with approachsim report.", r.Shard, formatPortion(len(r.Runs), expectedCount, "run")))
		expectedCount = r.Shard.CountRuns(expectedCount)
	}
	if r.Partial {
		finishedCount := len(filterSlice(r.Runs, func(run report.Run) bool { return r.IsFinished(&run) }))
		text := fmt.Sprintf("PARTIAL RESULT: %s, and %s finished.", report.StoppedEarly, formatPortion(finishedCount, cmp.Or(expectedCount, len(r.Runs)), "run"))
		if finishedCount > 0 && finishedCount < len(r.Runs) {
			text += " Where a strategy has finished runs, its figures come from those alone."
		}
		d.addParagraph(text)
	}
	return d
}

// buildSymbolLegend explains the symbols that the tables of d use.
func buildSymbolLegend(d document, finals []snapshot) document {
	var columns, cells []string
	for _, b := range d {
		t, _ := b.(table)
		columns = append(columns, t.header...)
		for _, row := range t.rows {
			cells = append(cells, row[1:]...)
		}
	}
	var list definitionList
	if isReplicated(finals) {
		runs := getCommonText(finals, "each row's runs", func(s snapshot) string { return textio.FormatCount(s.countRuns(), "replication") })
		list.addItem("±", "the 95% confidence interval of the mean of "+runs+" (Student's t); a table shows none where all agree")
	}
	if slices.Contains(cells, equalMark) {
		list.addItem(equalMark, "equal to the least in every replication")
	}
	if slices.Contains(columns, "p") {
		list.addItem(noiseMark, "within noise: p ≥ 0.05 in a paired t-test on replications that share seeds, with Bonferroni's correction")
	}
	if slices.Contains(columns, "rate") {
		list.addItem("rate", "the slope of a log-log fit from round 10 on, where a line fits; -0.5 means 1/√n")
	}
	return choose(list.items == nil, nil, document{list})
}

// formatNotes explains the values that are easily misread.
func formatNotes(finals []snapshot) string {
	var sentences []string
	if slices.ContainsFunc(finals, func(s snapshot) bool { return s.about.Lifted }) {
		sentences = append(sentences, "The bound is in the lifted game's units; it does not cover regret, which is in the payoffs' own.")
	}
	if slices.ContainsFunc(finals, snapshot.hasGoalOutcome) {
		sentences = append(sentences, "Regret is measured from the benchmark that the goal promises, since hindsight may be out of reach.")
	}
	rows := finals
	if len(finals) == 1 {
		rows = newHistoryTemplate(finals[0]).snapshots
	}
	if slices.ContainsFunc(rows, snapshot.isBenchmarkInexact) {
		sentences = append(sentences, "Where ≤ or ≥ is shown, the benchmark is only a bound, on the side that is harder to meet.")
	}
	for _, section := range gameSections {
		if len(filterByKind(finals, section.kind)) > 0 {
			sentences = append(sentences, section.note)
		}
	}
	if len(finals) > 1 && finals[0].hasField("violation") {
		sentences = append(sentences, "No strategy is ranked first, since regret can be traded for violation.")
	}
	return joinNonEmpty(" ", sentences...)
}
