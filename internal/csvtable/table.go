// Package csvtable reads matrices, series and action sequences from CSV as spreadsheets,
// R and pandas write it. It detects the separator, header, row labels and decimal mark,
// and rejects an ambiguous table.
package csvtable

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/internal/textio"
)

// Table streams the rows of a CSV file. Pass it to one of ReadMatrix, ReadSeries and ReadSequence.
type Table struct {
	Name         string
	prefix       string // the start of the text, for the separator and for raw lines
	reader       *csv.Reader
	source       io.LimitedReader // limits each record, which encoding/csv would buffer whole
	line         int              // of the last record
	margin       int              // the count of blank columns to the left of the table
	decimalMarks [2]decimalMark
}

// row is a non-blank record, with its cells trimmed and trailing blank cells removed.
// cells is valid until the next call of readRow.
type row struct {
	line       int
	cells      []string
	fieldCount int // includes the trailing blank cells
}

// NewTable reads r as UTF-8 or UTF-16. Errors start with name.
func NewTable(r io.Reader, name string) *Table {
	const prefixBytes = 256 << 10
	text := bufio.NewReaderSize(textio.NewDecodingReader(r, MaxFileBytes), prefixBytes)
	prefix, _ := text.Peek(prefixBytes) // the decoder repeats its error when the rows are read
	return &Table{Name: name, prefix: string(prefix), source: io.LimitedReader{R: text}}
}

// detectSeparator scores each separator by the rows that it splits into cells with a value, and
// returns the first that scores more than half the maximum. A comma follows tab and semicolon
// because it may be a decimal mark. A space is last because it may be part of a label.
func detectSeparator(prefix string, isValue func(string) bool) rune {
	const separators, maxRows = "\t;, ", 50
	var scores [len(separators)]int
	for i, separator := range separators {
		if !strings.ContainsRune(prefix, separator) {
			continue
		}
		reader := newCSVReader(strings.NewReader(prefix), separator)
		reader.Comment = '#'
		rowCount, splitCount, splitsLastRow := 0, 0, false
		for ; rowCount < maxRows; rowCount++ {
			cells, err := reader.Read()
			if err == io.EOF {
				break
			}
			if splitsLastRow = err == nil && len(cells) > 1; !splitsLastRow {
				continue
			}
			if splitCount++; separator != ' ' {
				scores[i]++ // decides only if no row has a value
			} else if joined := strings.TrimSpace(strings.Join(cells, " ")); isValue(joined) && isText(joined) {
				continue // an action such as "route 1"
			}
			if slices.ContainsFunc(cells, func(cell string) bool { return isValue(strings.TrimSpace(cell)) }) {
				scores[i] += maxRows
			}
		}
		// A title or heading above a single column may contain any of them.
		if splitCount == 1 && !splitsLastRow || separator == ' ' && (!splitsLastRow || 2*scores[i] < rowCount*maxRows) {
			scores[i] = 0
		}
		if 2*scores[i] > rowCount*(maxRows+1) {
			break // no later separator can score twice as much
		}
	}
	for i, separator := range separators {
		if 2*scores[i] > slices.Max(scores[:]) {
			return separator
		}
	}
	return ','
}

// newCSVReader leaves LazyQuotes off: with it, a stray quote merges rows.
func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t' // it would drop blank cells between tabs
	return reader
}

// readRow returns the next row, or io.EOF.
func (t *Table) readRow() (row, error) {
	for {
		start := t.reader.InputOffset()
		t.source.N = config.MaxRowBytes + 1
		cells, err := t.reader.Read()
		if t.reader.InputOffset()-start > config.MaxRowBytes {
			return row{}, fmt.Errorf("%s:%d: a row is past the limit of %d MiB", t.Name, t.line+1, config.MaxRowBytes>>20)
		}
		if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
			return row{}, t.errorf(parseErr.StartLine, len(cells)-t.margin, `unbalanced or misplaced quote; quote the whole cell, and write a quote inside it as ""`)
		} else if err == io.EOF {
			return row{}, err
		} else if err != nil {
			return row{}, textio.WrapReadError(t.Name, err)
		}
		t.line, _ = t.reader.FieldPos(0)
		end := 0
		for i, cell := range cells {
			if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
				end = i + 1
			}
		}
		if end == 0 {
			continue
		}
		if strings.HasPrefix(cells[0], "```") {
			return row{}, t.errorf(t.line, -t.margin, "remove the Markdown fence")
		}
		r := row{t.line, cells[:end], len(cells)}
		err = t.trimMargin(&r)
		return r, err
	}
}

// readSample returns the first rows. Those up to the first with a value set the margin,
// so that a later row cannot shift the columns.
func (t *Table) readSample(hasValue func(row) bool) ([]row, error) {
	// Fewer rows of a wide table, since the garbage collector scans every cell that is kept.
	const minRows, maxRows, maxSampleCells = 20, 200, 10_000
	var rows []row
	margin, foundValue := config.MaxRowBytes, false
	for cellCount := 0; len(rows) < maxRows && cellCount <= config.MaxPayoffCount && (len(rows) < minRows || cellCount < maxSampleCells); {
		r, err := t.readRow()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(r.cells, func(cell string) bool { return strings.IndexByte(cell, '\r') >= 0 }); i >= 0 {
			return nil, t.errorf(r.line, i, "a line ends in CR alone; save the file with LF or CRLF line ends")
		}
		// The blank first cell of the first row may be the corner of a header.
		if !foundValue || len(rows) < 2 {
			margin = min(margin, slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" }))
			foundValue = foundValue || hasValue(r)
		}
		r.cells = slices.Clone(r.cells)
		rows, cellCount = append(rows, r), cellCount+len(r.cells)
	}
	if len(rows) > 1 {
		t.margin = margin
	}
	for i := range rows {
		if err := t.trimMargin(&rows[i]); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func (t *Table) trimMargin(r *row) error {
	for i, cell := range r.cells[:min(t.margin, len(r.cells))] {
		if cell != "" {
			return t.errorf(r.line, i-t.margin, "%s is to the left of the table; give its column a heading", suggest.QuoteText(cell))
		}
	}
	r.cells = r.cells[t.margin:]
	return nil
}

// getRawLine returns r's first line with its quotes, or "" if it is past the prefix.
func (t *Table) getRawLine(r row) string {
	lineNumber := 0
	for line := range strings.Lines(t.prefix) {
		if lineNumber++; lineNumber == r.line {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}

// getCommaAdvice explains a row with too many cells, if decimal commas may be the cause.
func (t *Table) getCommaAdvice() string {
	if t.reader.Comma != ',' {
		return ""
	}
	return config.CommaAdvice
}

// errorf returns an error with a cell's spreadsheet coordinates. column is 0-based and excludes the margin.
func (t *Table) errorf(line, column int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: row %d, column %d: %s", t.Name, line, line, t.margin+column+1, fmt.Sprintf(format, args...))
}
