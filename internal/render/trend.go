package render

import (
	"fmt"
	"strings"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
)

// equilibriumSets lists the sets that play may approach, with their gaps' fields. The
// Nash gap is that of the average mixes, whatever the correlation in the play.
var equilibriumSets = []struct{ name, field string }{
	{"Hannan set", "hannan_gap"},
	{"correlated equilibria", "correlated_gap"},
	{"Nash equilibria", "nash_gap"},
}

// maxDecayRatio is the largest gap(10n)/gap(n) that counts as decreasing. A gap of
// order 1/√n has 0.32; the excess allows for noise.
const maxDecayRatio = 0.6

const trendCaption, trendCaveat = "Where the gaps are heading", "This is read from the checkpoints, and is no proof of a limit."

// trendKind classifies a gap's values over the checkpoints.
type trendKind string

const (
	trendInside         trendKind = "inside"
	trendApproaching    trendKind = "approaching"
	trendUnclear        trendKind = "no clear trend"
	trendNotApproaching trendKind = "not approaching"
	trendUnknown        trendKind = "too few rounds"
)

type trend struct {
	kind                 trendKind
	finalGap, earlierGap float64
	// earlierRound is the last checkpoint's round in the first tenth of the run, or 0.
	earlierRound int
}

// computeTrend compares the gap at round n with those at n/10 and n/100. It has no
// threshold in the game's units, which an unplayed penalty would inflate.
func computeTrend(final snapshot, field string) trend {
	t := trend{kind: trendNotApproaching, finalGap: final.computeMean(field)}
	t.earlierRound, t.earlierGap = findEarlierGap(final, field, final.getRound()/10)
	isDecreasing := t.finalGap <= maxDecayRatio*t.earlierGap
	earliestRound, earliestGap := findEarlierGap(final, field, t.earlierRound/10)
	switch tolerance := final.ComputeZeroTolerance(); {
	case t.finalGap <= tolerance:
		t.kind = trendInside
	case t.earlierRound == 0:
		t.kind = trendUnknown
	case t.earlierGap <= tolerance, earliestRound > 0 && isDecreasing != (t.finalGap <= maxDecayRatio*maxDecayRatio*earliestGap):
		t.kind = trendUnclear
	case isDecreasing:
		t.kind = trendApproaching
	}
	return t
}

// findEarlierGap returns the last checkpoint's round up to maxRound, or 0, and the mean gap there.
func findEarlierGap(final snapshot, field string, maxRound int) (round int, gap float64) {
	for i := final.checkpoint; i >= 0 && final.GetRound(i) >= report.MinTrendRound; i-- {
		if final.GetRound(i) <= maxRound {
			return final.GetRound(i), final.selectCheckpoint(i).computeMean(field)
		}
	}
	return 0, 0
}

func (t trend) String() string {
	switch {
	case t.kind == trendInside:
		return "inside: the gap is 0" + choose(t.finalGap == 0, "", ", up to rounding")
	case t.earlierRound == 0:
		return fmt.Sprintf("%s: the gap is %s", t.kind, formatNumber(t.finalGap))
	}
	return fmt.Sprintf("%s: %s, from %s at round %s", t.kind, formatNumber(t.finalGap), formatNumber(t.earlierGap), textio.FormatInteger(t.earlierRound))
}

// formatPredicate returns the predicate of a sentence that relates the play to sets.
func (k trendKind) formatPredicate(sets ...string) string {
	switch k {
	case trendInside:
		return "is in " + joinWithAnd(sets)
	case trendApproaching:
		return "is approaching " + joinWithAnd(sets)
	case trendUnclear:
		return "shows no clear trend towards " + strings.Join(sets, " or ")
	case trendNotApproaching:
		return "shows no sign of approaching " + strings.Join(sets, " or ")
	}
	return "is outside " + joinWithAnd(sets) + ", with too few checkpoints to show a trend"
}

// buildTrendSummary describes the trends of a single group.
func buildTrendSummary(final snapshot) document {
	list := definitionList{caption: trendCaption}
	var kinds []trendKind
	for _, set := range equilibriumSets {
		t := computeTrend(final, set.field)
		kinds = append(kinds, t.kind)
		list.addItem(set.name, t.String())
	}
	hannan, correlated, nash := kinds[0], kinds[1], kinds[2]
	text := hannan.formatPredicate("the Hannan set", "the correlated equilibria")
	if hannan != correlated {
		text = hannan.formatPredicate("the Hannan set") + ". It " + correlated.formatPredicate("the correlated equilibria")
	}
	text += ". The product of the average mixes " + nash.formatPredicate("the Nash equilibria")
	if last := computeTrend(final, "last_nash_gap"); (nash == trendInside || nash == trendApproaching) && last.kind == trendNotApproaching {
		text += ". That holds for the averages only: the last round's mixes have a gap of " + formatNumber(last.finalGap)
	}
	return document{list, paragraph(final.formatRoundPrefix() + "the play " + text + ". " + trendCaveat)}
}

// buildTrendTable has a row of trends for each of several groups.
func buildTrendTable(finals []snapshot) document {
	t := newTable(trendCaption, "strategy")
	for _, set := range equilibriumSets {
		t.header = append(t.header, strings.TrimSuffix(set.name, " equilibria"))
	}
	for _, s := range finals {
		row := []string{s.name}
		for _, set := range equilibriumSets {
			row = append(row, string(computeTrend(s, set.field).kind))
		}
		t.addRow(s.section, row...)
	}
	return document{t, paragraph("The Nash equilibria are judged by the product of the average mixes. " + trendCaveat)}
}
