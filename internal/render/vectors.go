package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
)

// maxVectorEntries is the most entries of a vector that a sentence gives.
const maxVectorEntries = 8

// formatVector returns "queue-a 0.25, queue-b 0.25", or "(0.25, 0.25)" without names.
// A longer vector than maxVectorEntries is given by formatLargestEntries.
func formatVector(vector []float64, names []string, noun string) string {
	if len(vector) > maxVectorEntries {
		return formatLargestEntries(vector, names, noun)
	}
	entries := mapSlice(vector, formatNumber)
	if report.HasNames(names) {
		for i := range entries {
			entries[i] = names[i] + " " + entries[i]
		}
	} else if len(entries) > 1 {
		return "(" + strings.Join(entries, ", ") + ")"
	}
	return strings.Join(entries, ", ")
}

// formatLargestEntries lists the entries above rounding error, the largest first. Without
// names, an entry is labelled by noun and its index from 1.
func formatLargestEntries(vector []float64, names []string, noun string) string {
	ranking := rankNonzeroEntries(vector)
	if len(ranking) == 0 {
		return "0 for every " + noun
	}
	threshold := report.RoundingTolerance * min(math.Abs(vector[ranking[0]]), 1)
	ranking = slices.DeleteFunc(ranking, func(i int) bool { return math.Abs(vector[i]) <= threshold })
	entries := mapSlice(ranking[:min(len(ranking), maxVectorEntries)], func(i int) string {
		if report.HasNames(names) {
			return names[i] + " " + formatNumber(vector[i])
		}
		return fmt.Sprintf("%s %d: %s", noun, i+1, formatNumber(vector[i]))
	})
	if omittedCount := len(ranking) - len(entries); omittedCount > 0 {
		entries = append(entries, "and "+textio.FormatInteger(omittedCount)+" more, none larger")
	}
	return strings.Join(entries, ", ")
}

// rankNonzeroEntries returns the indexes of the nonzero entries, by descending magnitude.
func rankNonzeroEntries(vector []float64) []int {
	ranking := sortIndexes(vector, func(x, y float64) int { return cmp.Compare(math.Abs(y), math.Abs(x)) })
	return slices.DeleteFunc(ranking, func(i int) bool { return vector[i] == 0 })
}

// getMoveNoun names a side's move: a mix of its actions, or a point of its box.
func getMoveNoun(isBox bool) string { return choose(isBox, "point", "mix") }

// getEntryNoun names an entry of a side's move.
func (s snapshot) getEntryNoun(isBox bool) string {
	return cmp.Or(s.getGameSection().entryNoun, choose(isBox, "coordinate", "action"))
}

// formatMove is formatVector, always in parentheses.
func (s snapshot) formatMove(move []float64, names []string, isBox bool) string {
	text := formatVector(move, names, s.getEntryNoun(isBox))
	if !report.HasNames(names) && len(move) > 1 && len(move) <= maxVectorEntries {
		return text
	}
	return "(" + text + ")"
}
