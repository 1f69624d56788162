package csvtable

import (
	"math"
	"slices"
	"strings"
)

// A spreadsheet's row or column of totals would parse as one more action or round. It is
// detected by its label or, in any language, by its values.

var (
	totalWords = []string{"total", "totals", "subtotal", "sum"}
	// summaryWords may be action names, so they apply only to a series.
	summaryWords = append([]string{"mean", "average", "avg"}, totalWords...)
)

// hasLastWord reports whether the last word of label, such as "Grand Total:", is one of words.
func hasLastWord(label string, words []string) bool {
	if label == "" || label[0] <= '9' {
		return false
	}
	label = strings.TrimRight(label, ".: ")
	last := label[strings.LastIndexByte(label, ' ')+1:]
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(last, word) })
}

// hasTrailingSum reports whether the last of four or more vectors is the sum of the others,
// and exceeds all of them in magnitude in some element.
// Element k of vector i is cells[i*vectorStride+k*elementStride].
func hasTrailingSum(cells []float64, vectorCount, length, vectorStride, elementStride int) bool {
	const displayTolerance = 5e-3      // a spreadsheet may show only three digits
	const cancellationTolerance = 1e-9 // rounding error of a sum near 0, relative to its largest term
	if vectorCount < 4 {
		return false
	}
	exceedsTerms := false
	for k := range length {
		sum, maxMagnitude, last := 0.0, 0.0, cells[(vectorCount-1)*vectorStride+k*elementStride]
		for i := range vectorCount - 1 {
			x := cells[i*vectorStride+k*elementStride]
			sum, maxMagnitude = sum+x, max(maxMagnitude, math.Abs(x))
		}
		if math.Abs(sum-last) > displayTolerance*math.Abs(sum)+cancellationTolerance*maxMagnitude {
			return false
		}
		exceedsTerms = exceedsTerms || math.Abs(last) > maxMagnitude
	}
	return exceedsTerms
}
