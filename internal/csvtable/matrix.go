package csvtable

import (
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/suggest"
)

// Matrix is a table of numbers. Names that are absent or invalid are nil.
type Matrix struct {
	RowCount, ColumnCount int
	Values                []float64 // row-major
	RowNames, ColumnNames []string
}

// MatrixOptions are the user's game.header and game.row_labels, or nil.
type MatrixOptions struct{ Header, RowLabels *bool }

// ReadMatrix reads a table of numbers, with or without a header and row labels.
func (o MatrixOptions) ReadMatrix(t *Table) (*Matrix, error) {
	isRowLabel := isText
	if o.RowLabels != nil {
		isRowLabel = func(string) bool { return *o.RowLabels }
	}
	p, err := t.readPreamble(layoutHints{header: o.Header, isValue: isNumeric, isRowLabel: isRowLabel})
	if err == nil {
		err = p.checkAmbiguity(HeaderAdvice)
	}
	if err != nil {
		return nil, err
	}
	firstColumn := 0 // of the numbers
	if hasLabels, err := o.detectRowLabels(p); err != nil {
		return nil, err
	} else if hasLabels {
		firstColumn = 1
	}
	width := len(p.headings)
	m := &Matrix{ColumnCount: width - firstColumn}
	if m.ColumnCount == 0 {
		return nil, t.errorf(p.body[0].line, 0, "expected a number, found only the row label %s", suggest.QuoteText(p.body[0].cells[0]))
	}
	var labels []string
	var lastLine int
	allHaveCommas := t.reader.Comma != ';'
	err = p.visitRows(func(r row) error {
		if err := p.checkRow(r, totalWords); err != nil {
			return err
		}
		if len(m.Values)+m.ColumnCount > config.MaxPayoffCount {
			return t.errorf(r.line, 0, "past the limit of %d numbers for a game", config.MaxPayoffCount)
		}
		labels, lastLine = append(labels, strings.Clone(r.cells[0])), r.line
		for column := firstColumn; column < width; column++ {
			x, err := t.parseNumber(r, column)
			if err != nil {
				return err
			}
			m.Values = append(m.Values, x)
			allHaveCommas = allHaveCommas && strings.Contains(r.cells[column], ",")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if m.RowCount = len(labels); firstColumn == 1 {
		m.RowNames = config.FilterValidNames(labels)
	}
	m.ColumnNames = config.FilterValidNames(p.headings[firstColumn:])

	switch totalColumn := slices.IndexFunc(p.headings[firstColumn:], func(heading string) bool { return hasLastWord(heading, totalWords) }); {
	case allHaveCommas:
		return nil, t.errorf(p.body[0].line, firstColumn, "ambiguous: %s may have a decimal comma, or be a pair of payoffs; for decimals, use points or separate the cells by semicolons%s",
			suggest.QuoteText(p.body[0].cells[firstColumn]), bimatrixAdvice)
	case totalColumn >= 0:
		return nil, p.errorf(firstColumn+totalColumn, "this appears to be a column of totals; remove it, or rename it")
	case firstColumn == 1 && isText(labels[m.RowCount-1]) && hasTrailingSum(m.Values, m.RowCount, m.ColumnCount, m.ColumnCount, 1):
		return nil, t.errorf(lastLine, 0, "this row is the sum of those above, so it appears to be a row of totals; remove it, or move it up if it is an action")
	case p.hasHeader && isText(p.headings[width-1]) && hasTrailingSum(m.Values, m.ColumnCount, m.RowCount, 1, m.ColumnCount):
		return nil, p.errorf(width-1, "this column is the sum of the others, so it appears to be a column of totals; remove it, or move it left if it is an action")
	}
	return m, t.checkDecimalMarks()
}

// detectRowLabels reports whether the first column holds labels: it does if it is text, or its heading is blank.
func (o MatrixOptions) detectRowLabels(p preamble) (bool, error) {
	const advice = "set game.row_labels to true if it holds labels, or to false if it holds payoffs"
	corner, headings, cells := p.headings[0], p.headings[1:], getFirstColumn(p.body)
	switch {
	case o.RowLabels != nil:
		return *o.RowLabels, nil
	case p.hasHeader && corner == "":
		return true, nil
	case cells[0] == "" && strings.Join(cells, "") != "":
		return false, p.table.errorf(p.body[0].line, 0, "expected a number or a label, found a blank cell")
	case isText(cells[0]) && len(cells) > 1 && allSatisfy(cells[1:], isNumeric):
		return false, p.table.errorf(p.body[0].line, 0, "ambiguous: this column has %s above numbers; %s", suggest.QuoteText(cells[0]), advice)
	case isText(cells[0]):
		return true, nil
	case !p.hasHeader && len(p.title.cells) == len(headings) && len(headings) > 0 && isConsecutive(cells),
		p.hasHeader && len(headings) > 1 && (isConsecutive(cells) || isKeyHeading(corner) || isIndexHeading(corner)),
		p.hasHeader && len(headings) > 0 && isText(corner) && allSatisfy(headings, isNumeric):
		return false, p.errorf(0, "ambiguous: this column may number the rows; %s", advice)
	}
	return false, nil
}
