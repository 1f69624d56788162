package render

import (
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
)

// A table has rows for the best maxColumnRows columns of data, and the header names maxColumnNames.
const maxColumnRows, maxColumnNames = 12, 40

// describeColumns names the columns of data that a game combines.
func (s snapshot) describeColumns() string {
	names := s.about.Actions
	if !s.getGameSection().listsColumns || !report.HasNames(names) {
		return ""
	}
	if omittedCount := len(names) - maxColumnNames; omittedCount > 0 {
		return strings.Join(names[:maxColumnNames], ", ") + ", and " + textio.FormatInteger(omittedCount) + " more (JSON has all)"
	}
	return strings.Join(names, ", ")
}

// addColumnRows appends the first maxColumnRows columns of ranking, with formatRow's cells,
// and one row for the remainder. If finals has one group, t's last two cells are the final
// and mean weight, and every column of final weight 1/maxColumnRows or more is shown too.
func (t *table) addColumnRows(section string, finals []snapshot, ranking []int, formatRow func(column int) []string) {
	finalWeights, meanWeights := finals[0].computeMeanEntries("mix"), finals[0].computeMeanEntries("agent_frequency")
	addWeightedRow := func(cells []string, columns ...int) {
		if t.addRow(section, cells...); len(finals) == 1 {
			var finalSum, meanSum float64
			for _, column := range slices.Sorted(slices.Values(columns)) {
				finalSum, meanSum = finalSum+finalWeights[column], meanSum+meanWeights[column]
			}
			copy(t.rows[len(t.rows)-1][len(t.header)-2:], []string{formatWeight(finalSum), formatWeight(meanSum)})
		}
	}
	var omitted []int
	for rank, column := range ranking {
		if rank < maxColumnRows || len(finals) == 1 && finalWeights[column] >= 1.0/maxColumnRows {
			addWeightedRow(formatRow(column), column)
		} else {
			omitted = append(omitted, column)
		}
	}
	if omitted != nil {
		addWeightedRow([]string{"the other " + textio.FormatInteger(len(omitted))}, omitted...)
	}
}

// buildFinalWeights lists each group's last mix, if there are several groups.
func buildFinalWeights(finals []snapshot) document {
	list := definitionList{caption: "Final weights" + finals[0].formatRunCountSuffix()}
	for _, s := range finals {
		list.addItem(s.FormatLabel(), formatLargestEntries(s.computeMeanEntries("mix"), s.about.Actions, "column"))
	}
	return choose(len(finals) > 1, document{list}, nil)
}
