package csvtable

import (
	"slices"
	"strings"
	"testing"
)

// If a file and one of its prefixes both parse, they must agree on the common rows.
func TestReadSeriesIsPrefixConsistent(t *testing.T) {
	rows := []string{"1,0,1", "2,0.5,0", "0,1,1", ",1,0", "x,1,0", "0.5,,1", "3,x,0", "1;2;3"}
	comparisonCount := 0
	var checkExtensions func(text string, depth int, prefixSeries *Series)
	checkExtensions = func(text string, depth int, prefixSeries *Series) {
		if actual, err := (SeriesOptions{}).ReadSeries(NewTable(strings.NewReader(text), "d.csv"), 0); err == nil {
			if prefixSeries != nil {
				comparisonCount++
				if !slices.Equal(actual.ColumnIndexes, prefixSeries.ColumnIndexes) || actual.table.margin != prefixSeries.table.margin ||
					actual.CountRows() <= prefixSeries.CountRows() || !slices.Equal(actual.Values[:len(prefixSeries.Values)], prefixSeries.Values) {
					t.Errorf("%q: read %v, but %v from a prefix", text, actual.Values, prefixSeries.Values)
				}
			}
			prefixSeries = actual
		}
		for i := 0; depth > 0 && i < len(rows); i++ {
			checkExtensions(text+rows[i]+"\n", depth-1, prefixSeries)
		}
	}
	for _, header := range []string{"", "a,b,c\n", "t,b,c\n", ",b,c\n"} {
		checkExtensions(header, 3, nil)
	}
	if comparisonCount < 100 {
		t.Errorf("only %d comparisons", comparisonCount)
	}
}
