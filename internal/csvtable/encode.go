package csvtable

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"github.com/approachsim/approachsim/internal/config"
)

// ListEncodedHeadings returns the header that EncodeRows writes.
func (s *Series) ListEncodedHeadings() []string {
	cells := slices.Clone(s.Headings)
	if config.FilterValidNames(cells) == nil {
		cells = slices.Repeat([]string{"value"}, len(cells))
		copy(cells, s.ListNames())
	}
	return cells
}

// EncodeRows returns the rows with these indexes as CSV that parses to the same numbers and names.
func (s *Series) EncodeRows(rows []int) string {
	cells := s.ListEncodedHeadings()
	var text strings.Builder
	w := csv.NewWriter(&text) // a Builder never fails
	_ = w.Write(cells)
	for _, i := range rows {
		for column := range cells {
			cells[column] = string(config.AppendNumber(nil, *s.getCell(i, column)))
		}
		_ = w.Write(cells)
	}
	w.Flush()
	return text.String()
}

// RenumberColumns returns options that select the same columns from the output of EncodeRows.
func (o SeriesOptions) RenumberColumns() SeriesOptions {
	selectors := slices.Concat(o.Columns, o.Outcome)
	for i, n := range selectors {
		if config.IsInteger(n.Text) {
			selectors[i].Value = n.NewSibling(config.Scalar, strconv.Itoa(i+1))
		}
	}
	if o.Outcome = selectors[len(o.Columns):]; o.Columns != nil {
		o.Columns = selectors[:len(o.Columns)]
	}
	return o
}
