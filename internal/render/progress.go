package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/textio"
)

// A progress table has at most this many rounds, and fewer if its cells have margins.
const maxRoundColumns, maxRoundColumnsWithMargins = 5, 3

// buildProgressTable gives each group's field at a few rounds and its fitted rate, with
// its bound below it, or one row of bounds for a section whose bounds are equal. It returns
// nil if fewer than two columns have values.
func buildProgressTable(finals []snapshot, field, title string) document {
	longest := slices.MaxFunc(finals, func(a, b snapshot) int { return a.getRound() - b.getRound() })
	rounds := selectProgressRounds(longest, finals)
	t := newTable(title+", by round", slices.Concat([]string{"strategy"}, mapSlice(rounds, textio.FormatInteger), []string{"rate"})...)
	if count := longest.CountCheckpoints(); count > maxHistoryRows {
		t.caption += " (" + formatPortion(len(rounds), count, "checkpoint") + ")"
	}
	for len(finals) > 0 {
		var section []snapshot
		section, finals = cutEqualPrefix(finals, func(s snapshot) string { return s.section })
		bounds := mapSlice(section, func(s snapshot) []string { return s.formatAtRounds("bound", rounds) })
		isCommonBound := !slices.ContainsFunc(bounds, func(row []string) bool { return !slices.Equal(row, bounds[0]) })
		for k, s := range section {
			row := append([]string{s.name}, s.formatAtRounds(field, rounds)...)
			if slope, isFitted := s.FitRate(field); isFitted {
				// Adding 0 turns -0 into 0.
				row = append(row, fmt.Sprintf("%.2f", math.Round(100*slope)/100+0))
			}
			t.addRow(s.section, row...)
			if hasBound := cmp.Or(bounds[k]...) != ""; hasBound && (!isCommonBound || k == len(section)-1) {
				t.addRow(s.section, append([]string{choose(isCommonBound, "bound for each", "  its bound")}, bounds[k]...)...)
			}
		}
	}
	t = t.dropEmptyColumns()
	return choose(len(t.header) > 2, document{t}, nil)
}

// formatAtRounds returns field's cell at each of rounds, or "" where the group has no checkpoint.
func (s snapshot) formatAtRounds(field string, rounds []int) []string {
	cells := make([]string, len(rounds))
	for i := range s.checkpoint + 1 {
		if j := slices.Index(rounds, s.GetRound(i)); j >= 0 {
			cells[j] = s.selectCheckpoint(i).formatCell(field)
		}
	}
	return cells
}

// selectProgressRounds returns rounds of longest's checkpoints: those at which groups
// end if there are several, and else evenly spaced ones.
func selectProgressRounds(longest snapshot, finals []snapshot) []int {
	limit := choose(isReplicated(finals), maxRoundColumnsWithMargins, maxRoundColumns)
	finalRounds := mapSlice(finals, snapshot.getRound)
	var rounds []int
	for i := range longest.CountCheckpoints() {
		if slices.Contains(finalRounds, longest.GetRound(i)) {
			rounds = append(rounds, longest.GetRound(i))
		}
	}
	if len(rounds) > 1 {
		return rounds[max(0, len(rounds)-limit):]
	}
	return mapSlice(selectEvenIndexes(longest.CountCheckpoints(), limit), longest.GetRound)
}
