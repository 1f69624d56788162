package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/approachsim/approachsim/pkg/report"
)

// relation is how a group's replications compare with those of the group with the least mean.
type relation int

const (
	leastInCohort relation = iota
	equalToLeast
	withinNoise
	greaterByTest
	greaterByConstant // by the same amount in every replication, so there is no noise to test
)

// equalityTolerance is the relative difference up to which two values are equal:
// the accuracy of the solvers.
const equalityTolerance = 1e-9

// The table's symbols for equalToLeast and withinNoise.
const equalMark, noiseMark = "=", "~"

// comparison relates a group's mean to the least in its cohort.
type comparison struct {
	snapshot
	relation relation
	excess   float64
	pValue   float64 // corrected; set under withinNoise and greaterByTest
}

// compareSamples pairs a sample with the least one. The p-value is multiplied by pairCount.
func compareSamples(sample, leastSample []float64, zeroTolerance, pairCount float64) (relation, float64) {
	// A complete result has each group's replications in order, from 1.
	differences := make([]float64, min(len(sample), len(leastSample)))
	tolerance := zeroTolerance
	for i := range differences {
		differences[i] = sample[i] - leastSample[i]
		tolerance = max(tolerance, equalityTolerance*math.Abs(leastSample[i]))
	}
	switch low, high := slices.Min(differences), slices.Max(differences); {
	case max(-low, high) <= tolerance:
		return equalToLeast, 0
	case high-low <= tolerance:
		return greaterByConstant, 0
	}
	p := min(1, pairCount*report.ComputePairedPValue(differences))
	return choose(p >= report.SignificanceLevel, withinNoise, greaterByTest), p
}

// hasUnequalBenchmarkBounds reports whether some regret is only an upper bound, and the
// opponents played differently. The bounds' errors then do not cancel in a difference.
func (c cohort) hasUnequalBenchmarkBounds() bool {
	return slices.ContainsFunc(c.finals, snapshot.isBenchmarkInexact) && len(splitByOpponentFrequency(c.finals)) > 1
}

// compareToLeast returns nil unless there are several groups, and all have comparable values of field.
// The least is known only after play, so each p-value is multiplied by the number
// of pairs of groups (Bonferroni), which keeps the familywise error rate at most 5%.
func (c cohort) compareToLeast(field string) []comparison {
	samples := mapSlice(c.finals, func(s snapshot) []float64 { return s.sampleField(field) })
	hasNull := slices.ContainsFunc(samples, func(sample []float64) bool { return sample == nil })
	if len(samples) < 2 || hasNull || field == "regret" && c.hasUnequalBenchmarkBounds() {
		return nil
	}
	means := mapSlice(samples, report.ComputeMean)
	least, pairCount := slices.Index(means, slices.Min(means)), float64(len(means)*(len(means)-1)/2)
	comparisons := make([]comparison, len(means))
	for k, s := range c.finals {
		relation, p := compareSamples(samples[k], samples[least], s.ComputeZeroTolerance(), pairCount)
		comparisons[k] = comparison{s, relation, means[k] - means[least], p}
	}
	comparisons[least].relation = leastInCohort
	return comparisons
}

// buildDifferenceTable compares each group with the least of its cohort.
func (r *Result) buildDifferenceTable(finals []snapshot, field string) document {
	if !isReplicated(finals) || r.DescribeMissingRuns() != "" {
		return nil
	}
	marks := map[relation]string{leastInCohort: "least", equalToLeast: equalMark, withinNoise: noiseMark}
	t := newTable("Differences in "+field+" at the last round", "strategy", field, "vs least", "p")
	for _, cohort := range listCohorts(finals) {
		for _, c := range cohort.compareToLeast(field) {
			isTested := c.relation == withinNoise || c.relation == greaterByTest
			t.addRow(c.section, c.name, c.formatCell(field), cmp.Or(marks[c.relation], "+"+formatNumber(c.excess)), choose(isTested, formatPValue(c.pValue), ""))
		}
	}
	return choose(t.rows == nil, nil, document{t.dropEmptyColumns()})
}

// getRankingField returns "" under a constraint, where regret can be traded for violation.
func (s snapshot) getRankingField() string {
	switch {
	case s.hasField("calibration_error"):
		return "calibration_error"
	case !s.hasGoalOutcome():
		return "distance"
	case s.hasField("violation"):
		return ""
	}
	return "regret"
}

// buildRankings names the best strategies of each cohort.
func (r *Result) buildRankings(finals []snapshot) document {
	if r.DescribeMissingRuns() != "" {
		return nil
	}
	list := definitionList{caption: "At each point of the sweep"}
	for _, c := range listCohorts(finals) {
		sentence := c.describeRanking()
		if sentence != "" && len(c.finals) == len(finals) {
			return document{paragraph(c.finals[0].formatRoundPrefix() + sentence)}
		}
		list.addItem(c.label, sentence)
	}
	return choose(list.items == nil, nil, document{list})
}

// describeRanking mentions noise only for the differences that were tested.
func (c cohort) describeRanking() string {
	field := c.finals[0].getRankingField()
	if field == "" {
		return ""
	}
	comparisons := c.compareToLeast(field)
	if comparisons == nil {
		return ""
	}
	selectRelation := func(r relation) []comparison {
		return filterSlice(comparisons, func(x comparison) bool { return x.relation == r })
	}
	least, isSingleRun := selectRelation(leastInCohort)[0].formatCell(field), !isReplicated(c.finals)
	best := mapSlice(filterSlice(comparisons, func(x comparison) bool {
		// Single runs also tie if their formatted values are equal.
		return x.relation == leastInCohort || x.relation == equalToLeast || isSingleRun && x.formatCell(field) == least
	}), comparison.formatStrategyLabel)
	undecided := mapSlice(selectRelation(withinNoise), comparison.formatStrategyLabel)
	leastMean := conjugateVerb(best, "has", "share") + " the least mean " + field + ", " + least
	switch areAllEqual := len(best) == len(comparisons); {
	case isSingleRun && areAllEqual:
		return "every strategy " + choose(field == "distance", "is at ", "has ") + field + " " + least + "."
	case isSingleRun && field == "distance":
		return conjugateVerb(best, "is", "are") + " nearest in this play, at " + least + "."
	case isSingleRun:
		return conjugateVerb(best, "has", "have") + " the least " + field + " in this play, at " + least + "."
	case areAllEqual:
		return "the strategies are equal in " + field + " in every replication, with a mean of " + least + "."
	case len(undecided) > 0 && len(comparisons) == 2:
		return "the differences in " + field + " are within noise."
	case len(undecided) > 0:
		return leastMean + ", but " + conjugateVerb(undecided, "is", "are") + " within noise of it."
	case len(selectRelation(greaterByTest)) > 0:
		return leastMean + ", by more than noise."
	}
	return leastMean + ", and the differences do not vary between replications."
}
