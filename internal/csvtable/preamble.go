package csvtable

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/internal/textio"
)

// layoutHints is what the caller knows about a table before it is read.
type layoutHints struct {
	// header is the user's game.header, or nil.
	header *bool
	// isValue reports whether a cell is data.
	isValue func(cell string) bool
	// headings identify the header, if a row has one of them.
	headings []string
	// isRowLabel, if not nil, reports whether a row's first cell is a label even without quotes.
	isRowLabel func(cell string) bool
}

// preamble is the start of a table, split into titles, a header and a sample of the data.
type preamble struct {
	table *Table
	// line is the header's line. Without a header it is the first row's, and the headings are blank.
	line      int
	headings  []string
	hasHeader bool
	// title is the last row that was skipped, other than a comment.
	title row
	// body is the first rows of data; it is never empty.
	body []row
	// ambiguity describes why the first row of body may be a header, or is "".
	ambiguity string
}

// HeaderAdvice ends the error for an ambiguous first row.
const HeaderAdvice = "set game.header to true if it is a header, or to false if it is data"

// readPreamble applies the rule under "CSV files" in docs/scenarios.md.
func (t *Table) readPreamble(l layoutHints) (preamble, error) {
	t.reader = newCSVReader(&t.source, detectSeparator(t.prefix, l.isValue))
	p := preamble{table: t}
	rows, err := t.readSample(l.hasValue)
	if err != nil {
		return p, err
	}
	var comment row
	for len(rows) > 0 && strings.HasPrefix(t.getRawLine(rows[0]), "# ") && !l.hasHeading(rows[0].cells[:1]) {
		comment, rows = rows[0], rows[1:]
		if comment.cells[0] = strings.TrimSpace(comment.cells[0][1:]); t.reader.Comma == ' ' {
			comment.cells = comment.cells[1:]
		}
	}
	rows = l.skipMetadata(rows)
	firstDataIndex := slices.IndexFunc(rows, l.hasValue)
	if firstDataIndex < 0 && len(rows) < 2 {
		return p, fmt.Errorf("%s: found no rows of data", t.Name)
	} else if firstDataIndex < 0 {
		firstDataIndex = len(rows) - 1 // the caller reports the first invalid cell
	}
	// The candidate header is the first of the widest text rows, so a later one is an error, not skipped.
	var candidate row
	candidateIndex, width := 0, len(rows[firstDataIndex].cells)
	for i, r := range rows[:firstDataIndex] {
		followsTitle := len(r.cells) == 1 && r.line > p.title.line+1 || l.hasHeading(r.cells)
		if len(r.cells) > len(candidate.cells) || len(r.cells) == len(candidate.cells) && followsTitle && !l.hasHeading(candidate.cells) {
			candidate, candidateIndex = r, i
		}
		p.title = r
	}
	var header row
	switch p.body = rows[firstDataIndex:]; {
	case l.header != nil && !*l.header:
		if len(candidate.cells) >= width {
			p.body = rows[candidateIndex:]
		}
	case len(candidate.cells) >= width:
		header, p.body = candidate, rows[candidateIndex+1:]
	case l.hasHeading(p.body[0].cells) || l.hasCornerCell(p.body) || l.isRowLabel != nil && hasNumericHeader(p.body):
		header, p.body = p.body[0], p.body[1:]
	case len(candidate.cells) == width-1 && l.omitsCornerCell(t, candidate, p.body[0]):
		header, p.body = row{line: candidate.line, cells: append([]string{""}, candidate.cells...)}, rows[candidateIndex+1:]
	case len(candidate.cells) > 1 && (l.header == nil || !slices.ContainsFunc(p.body[0].cells, isText)),
		len(candidate.cells) > 0 && len(candidate.cells) == width-1 && l.header != nil:
		advice := "label every column, or remove the row if it is a title"
		if l.isRowLabel != nil && len(candidate.cells) == width-1 {
			advice = "set game.row_labels to true if the first column holds labels, or " + advice
		}
		return p, t.errorf(candidate.line, len(candidate.cells), "ambiguous: this row has %s, and row %d has %d%s; %s",
			textio.FormatCount(len(candidate.cells), "cell"), p.body[0].line, width, t.getCommaAdvice(), advice)
	case len(comment.cells) == width:
		header = comment
	case l.header != nil:
		header, p.body = p.body[0], p.body[1:]
	default:
		p.ambiguity = l.describeAmbiguity(p.body)
	}
	if len(p.body) == 0 {
		return p, fmt.Errorf("%s: found no rows of data", t.Name)
	}
	if p.hasHeader = header.cells != nil; !p.hasHeader {
		header = row{line: p.body[0].line, cells: make([]string, len(p.body[0].cells))}
	}
	p.line, p.headings = header.line, header.cells
	return p, nil
}

func (l layoutHints) hasValue(r row) bool { return slices.ContainsFunc(r.cells, l.isValue) }

func (l layoutHints) hasHeading(cells []string) bool {
	return slices.ContainsFunc(l.headings, func(heading string) bool { return FindHeading(cells, heading) != nil })
}

// skipMetadata skips rows such as "Year,2024": they start with text, and a blank row
// separates them from a wider table with a header.
func (l layoutHints) skipMetadata(rows []row) []row {
	const maxRowCount = 10
	width := 0
	for i := 1; i < min(maxRowCount, len(rows)-1) && !l.isValue(rows[i-1].cells[0]); i++ {
		width = max(width, len(rows[i-1].cells))
		if r := rows[i]; r.line > rows[i-1].line+1 && !l.hasValue(r) && min(len(r.cells), rows[i+1].fieldCount) > width {
			return rows[i:]
		}
	}
	return rows
}

// hasCornerCell reports whether the first cell is blank, or a heading such as "date", above row labels.
func (l layoutHints) hasCornerCell(rows []row) bool {
	corner, headings, labels := rows[0].cells[0], rows[0].cells[1:], getFirstColumn(rows[1:])
	if len(labels) == 0 || labels[0] == "" || corner != "" {
		return isKeyHeading(corner)
	}
	return !l.isValue(labels[0]) || slices.ContainsFunc(headings, l.isLabel) ||
		isConsecutive(labels) || isConsecutive(headings) && headings[0] == "0" ||
		len(labels) > 1 && areNumericLabels(headings) && slices.Equal(headings[:min(len(headings), len(labels))], labels)
}

// hasNumericHeader reports whether the first of labelled rows is like "order,10,20,30": an increasing
// arithmetic sequence of three or more integers, all above every number in later rows. As an action
// it would dominate all others.
func hasNumericHeader(rows []row) bool {
	headings := rows[0].cells[1:]
	if len(rows) < 3 || len(headings) < 3 || !allSatisfy(headings, config.IsInteger) || !allSatisfy(getFirstColumn(rows), isText) {
		return false
	}
	getValue := func(cell string) float64 {
		x, _ := parseCell(cell) // an invalid cell is reported with its row
		return x
	}
	first, step := getValue(headings[0]), getValue(headings[1])-getValue(headings[0])
	for i, heading := range headings {
		if step <= 0 || getValue(heading) != first+float64(i)*step {
			return false
		}
	}
	return allSatisfy(rows[1:], func(r row) bool {
		return allSatisfy(r.cells[1:], func(cell string) bool { return getValue(cell) < first })
	})
}

func (l layoutHints) isLabel(cell string) bool { return cell != "" && !l.isValue(cell) }

// omitsCornerCell reports whether header has no cell above the row labels, as R writes it.
// R quotes headings and labels; a quoted title above two quoted cells does not match.
func (l layoutHints) omitsCornerCell(t *Table, header, first row) bool {
	if header.cells == nil || header.cells[0] == "" || header.fieldCount >= first.fieldCount {
		return false
	}
	line := t.getRawLine(first)
	return l.isRowLabel != nil && l.isRowLabel(first.cells[0]) ||
		strings.HasPrefix(t.getRawLine(header), `"`) && strings.HasPrefix(line, `"`) &&
			(len(header.cells) > 1 || t.reader.Comma == ' ' || !strings.HasSuffix(line, `"`))
}

// describeAmbiguity returns why rows[0] may be a header although it has values, or "".
func (l layoutHints) describeAmbiguity(rows []row) string {
	cells := rows[0].cells
	isFractional := func(r row) bool { return !slices.ContainsFunc(r.cells, config.IsInteger) }
	isName := func(cell string) bool { return l.isLabel(cell) && !datePattern.MatchString(cell) }
	switch i := slices.IndexFunc(cells[1:], isName); {
	case i >= 0:
		return "has both values and the text " + suggest.QuoteText(cells[i+1])
	case isName(cells[0]) && len(rows) > 1 && areNumericLabels(cells[1:]):
		return "has " + suggest.QuoteText(cells[0]) + " and then numbers that may label the columns"
	case cells[0] == "":
		return "starts with a blank cell, which may be a missing number or the corner of a header"
	case len(rows) < 3:
		return ""
	case cells[0] == "0" && (len(cells) == 1 || isConsecutive(cells)):
		return "counts from 0, like the default header of pandas"
	case allSatisfy(cells, config.IsInteger) && areNumericLabels(cells) && allSatisfy(rows[1:], isFractional):
		return "is the only one with integers"
	}
	return ""
}

// areNumericLabels reports whether cells are distinct numbers that ascend or are not negative.
func areNumericLabels(cells []string) bool {
	numbers := make([]float64, len(cells))
	for i, cell := range cells {
		var err error
		if numbers[i], err = parseCell(cell); err != nil {
			return false
		}
	}
	isAscending := slices.IsSorted(numbers)
	slices.Sort(numbers)
	return len(numbers) > 0 && (isAscending || numbers[0] >= 0) && len(slices.Compact(numbers)) == len(cells)
}

func allSatisfy[T any](items []T, predicate func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !predicate(item) })
}

// checkAmbiguity returns an error if the first row may be either a header or data.
func (p preamble) checkAmbiguity(advice string) error {
	if p.ambiguity == "" {
		return nil
	}
	return p.table.errorf(p.line, 0, "ambiguous: this row %s; %s", p.ambiguity, advice)
}

// visitRows calls visit for each row of data, until the first error.
func (p preamble) visitRows(visit func(row) error) error {
	for _, r := range p.body {
		if err := visit(r); err != nil {
			return err
		}
	}
	for {
		r, err := p.table.readRow()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if err := visit(r); err != nil {
			return err
		}
	}
}

func (p preamble) errorf(column int, format string, args ...any) error {
	return annotateWithHeading(p.table.errorf(p.line, column, format, args...), p.headings[column])
}

// checkRow returns an error if r is wider than the header, or its label ends in one of totalLabels.
func (p preamble) checkRow(r row, totalLabels []string) error {
	if width := len(p.headings); len(r.cells) > width {
		return p.table.errorf(r.line, width, "this row has %d cells, and the first has %d; give every column a heading%s", len(r.cells), width, p.table.getCommaAdvice())
	}
	if label := r.cells[0]; hasLastWord(label, totalLabels) {
		return p.table.errorf(r.line, 0, "%s appears to be a row of totals; remove it, or rename it", suggest.QuoteText(label))
	}
	return nil
}

func getFirstColumn(rows []row) []string {
	cells := make([]string, len(rows))
	for i, r := range rows {
		cells[i] = r.cells[0]
	}
	return cells
}

// isConsecutive reports whether cells are 0, 1, ... or 1, 2, ...
func isConsecutive(cells []string) bool {
	for i, cell := range cells {
		if cells[0] == "0" && cell != strconv.Itoa(i) || cells[0] != "0" && cell != strconv.Itoa(i+1) {
			return false
		}
	}
	return len(cells) > 1
}

var separatorReplacer = strings.NewReplacer("_", " ", "-", " ")

// normalizeHeading returns heading in lower case and NFC, with one space between words.
func normalizeHeading(heading string) string {
	return strings.Join(strings.Fields(separatorReplacer.Replace(strings.ToLower(norm.NFC.String(heading)))), " ")
}

// FindHeading returns the indexes of the headings that equal name or, if none does, that
// equal it after normalization.
func FindHeading(headings []string, name string) (indexes []int) {
	for _, normalize := range []func(string) string{strings.TrimSpace, normalizeHeading} {
		key := normalize(name)
		for i, heading := range headings {
			if heading != "" && normalize(heading) == key {
				indexes = append(indexes, i)
			}
		}
		if indexes != nil {
			break
		}
	}
	return indexes
}

// findColumn returns the index of the column whose 1-based position or heading is name.
func (p preamble) findColumn(name string) (int, error) {
	if position, err := strconv.Atoi(name); err == nil && 1 <= position && position <= len(p.headings) {
		return position - 1, nil
	}
	switch indexes := FindHeading(p.headings, name); {
	case len(indexes) == 1:
		return indexes[0], nil
	case len(indexes) > 1:
		return 0, fmt.Errorf("ambiguous: columns %d and %d of %s are both headed %s; give a position", indexes[0]+1, indexes[1]+1, p.table.Name, suggest.QuoteText(name))
	case config.IsInteger(name) || !p.hasHeader:
		return 0, fmt.Errorf("%s has no column %s; positions run from 1 to %d", p.table.Name, suggest.QuoteText(name), len(p.headings))
	}
	return 0, fmt.Errorf("%s has no column %s%s", p.table.Name, suggest.QuoteText(name), suggest.FormatAdvice(name, p.headings))
}
