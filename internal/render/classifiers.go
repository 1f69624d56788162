package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// rates are a classifier's true and false positive rates. One is NaN while its class
// has not appeared.
type rates struct{ truePositive, falsePositive float64 }

// computeClassifierRates returns each classifier's rates on rows of the given frequencies.
func computeClassifierRates(about *scenario.About, frequencies []float64) []rates {
	var totals rates
	sums := make([]rates, len(about.Actions))
	for b, frequency := range frequencies {
		row := choose(about.Positive[b], rates{truePositive: frequency}, rates{falsePositive: frequency})
		totals = totals.addScaled(1, row)
		for a, predictsPositive := range about.Rows[b] {
			if predictsPositive {
				sums[a] = sums[a].addScaled(1, row)
			}
		}
	}
	return mapSlice(sums, func(sum rates) rates {
		return rates{sum.truePositive / totals.truePositive, sum.falsePositive / totals.falsePositive}
	})
}

func (r rates) addScaled(weight float64, other rates) rates {
	return rates{r.truePositive + weight*other.truePositive, r.falsePositive + weight*other.falsePositive}
}

// compareRates orders by descending truePositive, and then by ascending falsePositive.
func (r rates) compareRates(other rates) int {
	return cmp.Or(cmp.Compare(other.truePositive, r.truePositive), cmp.Compare(r.falsePositive, other.falsePositive))
}

// isWithinLimit allows for the rounding of frequencies. It is true if falsePositive is NaN.
func (r rates) isWithinLimit(limit float64) bool {
	return !(r.falsePositive > limit*(1+report.RoundingTolerance))
}

func (r rates) formatRow(name string) []string {
	formatRate := func(rate float64) string { return choose(math.IsNaN(rate), "", formatNumber(rate)) }
	return []string{name, formatRate(r.truePositive), formatRate(r.falsePositive)}
}

// findBestFixedMix maximises truePositive subject to falsePositive ≤ limit. With one
// constraint, an optimal mix is one classifier, or two that meet the limit exactly.
func findBestFixedMix(classifiers []rates, limit float64) (mix []float64, best rates) {
	mix = make([]float64, len(classifiers))
	isFound := false
	tryPair := func(a, b int, weight float64) {
		if mixed := (rates{}).addScaled(1-weight, classifiers[a]).addScaled(weight, classifiers[b]); !isFound || mixed.compareRates(best) < 0 {
			clear(mix)
			mix[b] = weight
			mix[a] += 1 - weight
			best, isFound = mixed, true
		}
	}
	for a, low := range classifiers {
		if !low.isWithinLimit(limit) {
			continue
		}
		tryPair(a, a, 0)
		for b, high := range classifiers {
			if !high.isWithinLimit(limit) && high.truePositive > low.truePositive && low.falsePositive < limit {
				tryPair(a, b, (limit-low.falsePositive)/(high.falsePositive-low.falsePositive))
			}
		}
	}
	return mix, best
}

// buildClassifierTables lists the rates of each strategy, of the best fixed mix, and of
// each classifier, those within the limit first.
func buildClassifierTables(finals []snapshot) document {
	limitSuffix := getCommonText(finals, "", func(s snapshot) string {
		return fmt.Sprintf(", with a cap of %g on false positives", *s.about.MaxFalsePositiveRate)
	})
	t := newTable("Rates"+formatRoundSuffix(finals...)+limitSuffix, "classifier", "true_positive", "false_positive", "final_weight", "mean_weight")
	mixes := definitionList{caption: "In hindsight"}
	for _, c := range splitByOpponentFrequency(finals) {
		for _, s := range c.finals {
			t.addRow(c.label, "merged by "+s.formatStrategyLabel(), s.formatCell("true_positive_rate"), s.formatCell("false_positive_rate"))
		}
		about := c.finals[0].about
		classifiers, limit := computeClassifierRates(about, c.finals[0].computeMeanEntries("opponent_frequency")), *about.MaxFalsePositiveRate
		mix, best := findBestFixedMix(classifiers, limit)
		t.addRow(c.label, best.formatRow("best fixed mix")...)
		mixes.addItem(joinNonEmpty(", ", "best fixed mix", c.label), formatLargestEntries(mix, about.Actions, "column"))
		ranking := sortIndexes(classifiers, func(x, y rates) int {
			if x.isWithinLimit(limit) && y.isWithinLimit(limit) {
				return x.compareRates(y)
			}
			return cmp.Compare(x.falsePositive, y.falsePositive)
		})
		t.addColumnRows(c.label, finals, ranking, func(a int) []string { return classifiers[a].formatRow(about.Actions[a]) })
	}
	return slices.Concat(document{t.dropEmptyColumns()}, buildFinalWeights(finals), document{mixes})
}

func (s snapshot) describeClassifiers() string {
	if !s.hasField("true_positive_rate") || !s.hasField("false_positive_rate") {
		return "one of the two classes has not appeared, so it has no rate."
	}
	limit := *s.about.MaxFalsePositiveRate
	_, best := findBestFixedMix(computeClassifierRates(s.about, s.computeMeanEntries("opponent_frequency")), limit)
	falsePositives, limitRelation := s.sampleField("false_positive_rate"), "within"
	if slices.Max(falsePositives) > limit {
		limitRelation = choose(slices.Min(falsePositives) <= limit, "in some runs above", "above")
	}
	return fmt.Sprintf("the true positive rate is %s, beside the best fixed mix's %s. The false positive rate is %s, %s the cap of %g.",
		s.formatCell("true_positive_rate"), formatNumber(best.truePositive), formatEstimate(falsePositives), limitRelation, limit)
}
