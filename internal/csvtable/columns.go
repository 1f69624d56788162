package csvtable

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// selectColumns sets the column indexes and headings of s, and returns the columns ignored as text.
func (o SeriesOptions) selectColumns(p preamble, s *Series) (ignored []columnStats, err error) {
	outcomeIndex := -1
	if len(o.Outcome) > 0 {
		if outcomeIndex, err = p.findColumn(o.Outcome[0].Text); err != nil {
			return nil, o.Outcome[0].Errorf("%w", err)
		}
	}
	for _, n := range o.Columns {
		index, err := p.findColumn(n.Text)
		switch {
		case err != nil:
			return nil, n.Errorf("%w", err)
		case index == outcomeIndex:
			return nil, n.Errorf("this column is the outcome")
		case slices.Contains(s.ColumnIndexes, index):
			return nil, n.Errorf("this column is given twice")
		}
		s.ColumnIndexes = append(s.ColumnIndexes, index)
	}
	if o.Columns == nil && !(o.OutcomeOnly && outcomeIndex >= 0) {
		if s.ColumnIndexes, ignored, err = o.detectNumericColumns(p, outcomeIndex); err != nil {
			return nil, err
		}
	}
	if o.OutcomeOnly && outcomeIndex < 0 {
		if len(s.ColumnIndexes) > 1 {
			return nil, p.errorf(s.ColumnIndexes[1], "ambiguous: several columns could be the outcome; %s", o.Advice)
		}
		outcomeIndex, s.ColumnIndexes = s.ColumnIndexes[0], nil
	}
	if s.Width = len(s.ColumnIndexes); outcomeIndex >= 0 {
		s.ColumnIndexes = append(s.ColumnIndexes, outcomeIndex)
	}
	for _, index := range s.ColumnIndexes {
		s.Headings = append(s.Headings, strings.Clone(p.headings[index]))
	}
	return ignored, nil
}

// detectNumericColumns selects by the header and the first row, so that later rows can
// cause an error but never a different selection.
func (o SeriesOptions) detectNumericColumns(p preamble, outcomeIndex int) (selected []int, ignored []columnStats, err error) {
	for index, heading := range p.headings {
		if index == outcomeIndex || isKeyHeading(heading) {
			continue
		}
		stats, values := columnStats{index: index, allowsBooleans: o.AllowsBooleans}, []float64{}
		startsWithNumber := false
		for i, r := range p.body {
			if index >= len(r.cells) {
				continue
			}
			if stats.countCell(r); i == 0 {
				startsWithNumber = stats.numberCount > 0
			}
			cell := r.cells[index]
			if x, err := parseCell(cell); err == nil {
				values = append(values, x)
			} else if resemblesNumber(cell) {
				stats.numberCount++
			}
		}
		isIncreasing, hasUnitSteps := detectTrend(values)
		startsWithInteger := startsWithNumber && len(values) > 0 && values[0] == math.Trunc(values[0])
		isIndex := isIndexHeading(heading) && startsWithInteger
		switch {
		case p.hasHeader && heading == "" && index == 0 && (!startsWithNumber || startsWithInteger || isIncreasing):
		case !startsWithNumber && !stats.isNumeric():
			ignored = append(ignored, columnStats{index: index, allowsBooleans: o.AllowsBooleans})
		case isIndex && (isIncreasing || len(p.body) == 1):
		case hasLastWord(heading, totalWords):
			return nil, nil, p.errorf(index, "this appears to be a column of totals; remove it, or %s", o.Advice)
		case p.hasHeader && heading == "", isIndex, isIndexHeading(heading) && isIncreasing, hasUnitSteps && len(values) >= 10:
			return nil, nil, p.errorf(index, "ambiguous: this column may hold data, or number or date the rows; %s", o.Advice)
		default:
			selected = append(selected, index)
		}
	}
	if selected == nil {
		err = fmt.Errorf("%s: found no column of numbers to use", p.table.Name)
	}
	return selected, ignored, err
}

// detectTrend reports whether there are several values that strictly increase, and whether each step is 1.
func detectTrend(values []float64) (isIncreasing, hasUnitSteps bool) {
	isIncreasing, hasUnitSteps = len(values) > 1, len(values) > 1
	for i := 1; i < len(values); i++ {
		isIncreasing, hasUnitSteps = isIncreasing && values[i] > values[i-1], hasUnitSteps && values[i] == values[i-1]+1
	}
	return isIncreasing, hasUnitSteps
}

// columnStats counts a column's cells.
type columnStats struct {
	index                      int
	allowsBooleans             bool
	numberCount, nonBlankCount int
}

func (c *columnStats) countCell(r row) {
	if c.index >= len(r.cells) || r.cells[c.index] == "" {
		return
	}
	cell := r.cells[c.index]
	if _, err := parseCell(cell); err == nil || c.allowsBooleans && isBoolean(cell) {
		c.numberCount++
	}
	c.nonBlankCount++
}

// isNumeric is biased towards true: an invalid cell of a numeric column is an error, whereas
// a text column is silently ignored.
func (c columnStats) isNumeric() bool { return c.numberCount > 0 && 4*c.numberCount >= c.nonBlankCount }

// checkIgnored returns an error if an ignored column turns out to be numeric or blank.
func (c columnStats) checkIgnored(p preamble) error {
	commentHeadings := []string{"", "note", "comment", "remark"}
	switch {
	case c.isNumeric():
		return annotateWithHeading(p.table.errorf(p.body[0].line, c.index, "this column starts with blanks or text, and later has numbers"), p.headings[c.index])
	case c.nonBlankCount == 0 && !slices.Contains(commentHeadings, strings.TrimSuffix(normalizeHeading(p.headings[c.index]), "s")):
		return p.errorf(c.index, "this column has a heading, and every cell is blank")
	}
	return nil
}

var (
	datePattern   = regexp.MustCompile(`^(\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](\d\d|\d{4}))\b`)
	amountPattern = regexp.MustCompile(`^[-+−(']?\pZ*\p{Sc}?\pZ*[-+−]?\d[\d.,]*\pZ*(%|\p{Sc}|°[CF]?|\)|-)?$`)
)

// resemblesNumber reports whether cell is a number or a formatted amount, such as "$5", and not a date.
func resemblesNumber(cell string) bool {
	return (isNumeric(cell) || amountPattern.MatchString(cell)) && !datePattern.MatchString(cell)
}

// isKeyHeading reports whether the column under heading certainly identifies the rows.
func isKeyHeading(heading string) bool {
	name := normalizeHeading(heading)
	return slices.Contains([]string{"id", "date", "datetime", "timestamp", "unnamed: 0"}, name) ||
		strings.HasSuffix(name, " id") || strings.HasSuffix(name, " date")
}

// isIndexHeading reports whether the column under heading may either number the rows or hold data.
func isIndexHeading(heading string) bool {
	return slices.Contains([]string{
		"#", "i", "n", "t", "no", "no.", "nr", "number", "idx", "index", "row", "round", "step", "trial", "case", "sample",
		"obs", "iteration", "epoch", "period", "time", "hour", "day", "weekday", "week", "month", "quarter", "year",
	}, normalizeHeading(heading))
}
