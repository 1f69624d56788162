package render

import (
	"cmp"
	"fmt"
	"math"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
)

func (s snapshot) getExpertsNoun() string {
	return choose(s.about.Outcome == "loss", "mean loss", "mean payoff")
}

// rankExperts returns the columns, the best first. A column's mean loss or payoff is its
// coordinate of the opponent's mean point.
func (s snapshot) rankExperts() []int {
	sign := choose(s.about.Outcome == "loss", 1, -1)
	return sortIndexes(s.computeMeanEntries("opponent_frequency"), func(x, y float64) int { return sign * cmp.Compare(x, y) })
}

// buildExpertTables lists the outcome of each strategy, and then of each column.
func buildExpertTables(finals []snapshot) document {
	t := newTable("Combined and single columns"+formatRoundSuffix(finals...)+", the best column first",
		"column", getCommonText(finals, "mean", snapshot.getExpertsNoun), "final_weight", "mean_weight")
	for _, c := range splitByOpponentFrequency(finals) {
		for _, s := range c.finals {
			t.addRow(c.label, "combined by "+s.formatStrategyLabel(), s.formatCell("outcome"))
		}
		first := c.finals[0]
		t.addColumnRows(c.label, finals, first.rankExperts(), func(column int) []string {
			return []string{first.about.Actions[column], first.formatEntry("opponent_frequency", column)}
		})
	}
	return append(document{t.dropEmptyColumns()}, buildFinalWeights(finals)...)
}

func (s snapshot) describeExperts() string {
	ranking, means := s.rankExperts(), s.computeMeanEntries("opponent_frequency")
	best := ranking[0]
	ties := filterSlice(ranking[1:], func(column int) bool {
		return math.Abs(means[column]-means[best]) <= report.RoundingTolerance*math.Abs(means[best])
	})
	name := s.about.Actions[best]
	if len(ties) > 0 {
		name += ", which ties with " + textio.FormatCount(len(ties), "other column")
	}
	return fmt.Sprintf("the %s is %s, beside %s for the best column, %s.",
		s.getExpertsNoun(), s.formatCell("outcome"), s.formatEntry("opponent_frequency", best), name)
}
