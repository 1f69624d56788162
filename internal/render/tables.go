package render

import (
	"fmt"
	"slices"
)

// The tables' columns are fields, under the names that JSON and expectations use.
// Each bound follows the fields that it covers.
var (
	distanceColumns    = []string{"distance", "steering", "bound", "actual_distance", "bound_95"}
	regretColumns      = []string{"outcome", "benchmark", "hindsight", "regret", "regret_bound", "violation", "actual_regret"}
	calibrationColumns = []string{"calibration_error", "calibration_bound"}
	rateColumns        = []string{"true_positive_rate", "false_positive_rate"}
	workColumns        = []string{"solves", "seconds", "microseconds_per_round"}
	gapColumns         = []string{"hannan_gap", "correlated_gap", "nash_gap", "last_nash_gap", "duality_gap"}
)

// A history of more than maxHistoryRows checkpoints is subsampled to subsampledRows.
const maxHistoryRows, subsampledRows = 50, 20

// tableTemplate is what tables of the same rows share: the leading columns, and the caption's suffix.
type tableTemplate struct {
	table
	snapshots []snapshot
}

// newHistoryTemplate has a row for each checkpoint of one group.
func newHistoryTemplate(final snapshot) tableTemplate {
	t, count := tableTemplate{header: []string{"round"}, hasNumericKeys: true}, final.CountCheckpoints()
	for _, i := range selectEvenIndexes(count, choose(count > maxHistoryRows, subsampledRows, maxHistoryRows)) {
		t.snapshots = append(t.snapshots, final.selectCheckpoint(i))
	}
	if len(t.snapshots) < count {
		t.caption = fmt.Sprintf(" (%s; CSV and JSON have all)", formatPortion(len(t.snapshots), count, "checkpoint"))
	}
	return t
}

// newFinalTemplate has a row for each group, and columns for the round and the run count if those differ.
func newFinalTemplate(finals []snapshot) tableTemplate {
	t := tableTemplate{newTable(formatRoundSuffix(finals...), "strategy"), finals}
	if !isUniform(finals, snapshot.getRound) {
		t.header = append(t.header, "round")
	}
	if !isUniform(finals, snapshot.countRuns) {
		t.header = append(t.header, "runs")
	}
	return t
}

// buildTable returns a table of the fields that have a value, or nil if none has.
func (template tableTemplate) buildTable(title string, fields []string) document {
	t := template.table
	t.caption, t.header = title+t.caption, slices.Concat(t.header, fields)
	for _, s := range template.snapshots {
		row := []string{s.name}
		for _, field := range t.header[1:] {
			row = append(row, s.formatCell(field))
		}
		t.addRow(s.section, row...)
	}
	t = t.dropEmptyColumns()
	return choose(len(t.header) > len(template.header), document{t}, nil)
}

// buildWorkTable returns nil if nothing was timed and no matrix game was solved.
func (template tableTemplate) buildWorkTable() document {
	if !slices.ContainsFunc(template.snapshots, func(s snapshot) bool { return s.describeWork() != "" }) {
		return nil
	}
	return template.buildTable("Work", workColumns)
}

// buildMetricTables returns the distance, regret, calibration and rate tables that are not empty.
func (template tableTemplate) buildMetricTables() document {
	rows := template.snapshots
	isRedundant := func(field string) bool {
		if field == "actual_distance" || field == "actual_regret" { // equal to the expected values unless actions are sampled
			return !slices.ContainsFunc(rows, func(s snapshot) bool { return s.about.Play != "mixed" && !s.about.AgentBox })
		}
		return field == "hindsight" && !slices.ContainsFunc(rows, snapshot.canHindsightDiffer)
	}
	_, title := selectDistanceField(rows)
	outcome := capitalize(getCommonText(rows, "outcome", snapshot.getOutcomeName))
	d := slices.Concat(
		template.buildTable(title, slices.DeleteFunc(slices.Clone(distanceColumns), isRedundant)),
		template.buildTable(outcome+" and regret", slices.DeleteFunc(slices.Clone(regretColumns), isRedundant)),
		template.buildTable("Calibration", calibrationColumns))
	if template.hasNumericKeys { // a comparison has its rates in buildClassifierTables
		d = append(d, template.buildTable("Rates of the merged classifier", rateColumns)...)
	}
	return d
}

// buildComparison has a row, not a column, for each strategy, so that many fit the page.
func (r *Result) buildComparison(finals []snapshot) document {
	template := newFinalTemplate(finals)
	d := slices.Concat(template.buildMetricTables(), template.buildWorkTable())
	if field := getCommonText(finals, "", snapshot.getRankingField); field != "" {
		d = append(d, r.buildDifferenceTable(finals, field)...)
	}
	field, title := selectDistanceField(finals)
	progress := buildProgressTable(finals, field, title)
	if progress == nil {
		return d
	}
	// A table with only these columns would repeat the last column of progress.
	if first, isTable := d[0].(table); isTable && slices.Equal(first.header, []string{"strategy", field, "bound"}) {
		d = d[1:]
	}
	return append(progress, d...)
}

// selectDistanceField returns the field that measures the distance from the target. Without
// a projection there is only the steering vector's norm, an upper bound on the distance.
func selectDistanceField(snapshots []snapshot) (field, title string) {
	if slices.ContainsFunc(snapshots, func(s snapshot) bool { return s.hasField("distance") }) {
		return "distance", "Distance from the target"
	}
	return "steering", "Steering towards the target"
}

// selectEvenIndexes returns at most limit evenly spaced indexes below n, ending with n-1.
func selectEvenIndexes(n, limit int) (indexes []int) {
	step := (n + limit - 1) / limit
	for i := (n - 1) % step; i < n; i += step {
		indexes = append(indexes, i)
	}
	return indexes
}
