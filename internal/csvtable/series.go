package csvtable

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/internal/textio"
)

// SeriesOptions selects columns from a table with one row for each round.
type SeriesOptions struct {
	// Columns and Outcome are headings or positions. If Columns is nil, every numeric column is selected.
	Columns []config.Node
	Outcome []config.Node
	// OutcomeOnly selects no other column. AllowsBooleans accepts words such as yes and no
	// in every column; the outcome always accepts them.
	OutcomeOnly, AllowsBooleans bool
	// IsBinary requires every cell to be a class: 0 or 1, or −1 or 1.
	IsBinary bool
	// Header is the user's game.header, or nil.
	Header *bool
	// Advice tells the user how to exclude a column, and HeaderAdvice how to resolve an ambiguous first row.
	Advice, HeaderAdvice string
}

// Series holds the selected columns of a table.
type Series struct {
	table     *Table
	HasHeader bool
	// ColumnIndexes and Headings describe the columns, and then the outcome, if any.
	ColumnIndexes []int
	Headings      []string
	Width         int       // the column count, excluding the outcome
	Values        []float64 // row-major
	Outcomes      []float64
	lines         []int32
}

func (s *Series) CountRows() int { return len(s.lines) }

func (s *Series) GetRow(i int) []float64 { return s.Values[i*s.Width:][:s.Width] }

// getCell returns the address of a cell. The outcome's column is s.Width.
func (s *Series) getCell(row, column int) *float64 {
	if column == s.Width {
		return &s.Outcomes[row]
	}
	return &s.GetRow(row)[column]
}

// Errorf returns an error with a cell's location. The outcome's column is s.Width.
func (s *Series) Errorf(row, column int, format string, args ...any) error {
	return annotateWithHeading(s.table.errorf(int(s.lines[row]), s.ColumnIndexes[column], format, args...), s.Headings[column])
}

func annotateWithHeading(err error, heading string) error {
	if heading == "" {
		return err
	}
	return fmt.Errorf("%w (under %s)", err, suggest.QuoteText(heading))
}

// ListNames returns the columns' headings if they are valid names, else "value" for a single column, else nil.
func (s *Series) ListNames() []string {
	if names := config.FilterValidNames(s.Headings[:s.Width]); names != nil || s.Width != 1 {
		return names
	}
	return []string{"value"}
}

// isDataValue reports whether a cell is data. A single letter is more often a heading.
func isDataValue(cell string) bool { return len(cell) > 1 && isBoolean(cell) || isNumeric(cell) }

// readPreamble is Table.readPreamble with the additional checks for a series.
func (o SeriesOptions) readPreamble(t *Table) (preamble, error) {
	l := layoutHints{header: o.Header, isValue: isDataValue}
	for _, n := range slices.Concat(o.Columns, o.Outcome) {
		if !config.IsInteger(n.Text) {
			l.headings = append(l.headings, n.Text)
		}
	}
	p, err := t.readPreamble(l)
	if err != nil {
		return p, err
	}
	firstCells := p.body[0].cells
	switch {
	case len(p.headings) > MaxDataColumns:
		return p, t.errorf(p.line, MaxDataColumns, "past the limit of %d columns of data", MaxDataColumns)
	case o.Header != nil:
	case !p.hasHeader && p.title.cells != nil:
		return p, t.errorf(p.line, len(p.title.cells), "this row has %d cells, and the text above it has %d; give every column a heading%s, or remove the title",
			len(firstCells), len(p.title.cells), t.getCommaAdvice())
	case !p.hasHeader && len(firstCells) > 2 && isConsecutive(firstCells):
		p.ambiguity = "counts the columns, like a header of numbers"
	case p.hasHeader && !l.hasHeading(p.headings):
		for i, heading := range p.headings[:min(len(p.headings), len(firstCells))] {
			if len(heading) == 1 && isBoolean(heading) && len(firstCells[i]) == 1 && isBoolean(firstCells[i]) {
				p.ambiguity = "has " + suggest.QuoteText(heading) + ", which is a heading or a boolean"
			}
		}
	}
	return p, p.checkAmbiguity(cmp.Or(o.HeaderAdvice, "give the file a header of names"))
}

// ReadSeries streams the rows of t. lineCount is the file's line count, or 0 if it is unknown.
func (o SeriesOptions) ReadSeries(t *Table, lineCount int) (*Series, error) {
	p, err := o.readPreamble(t)
	if err != nil {
		return nil, err
	}
	s := &Series{table: t, HasHeader: p.hasHeader}
	ignored, err := o.selectColumns(p, s)
	if err != nil {
		return nil, err
	}
	// One allocation for all rows halves the peak memory.
	capacity := max(0, lineCount-p.body[0].line+1)
	if err := s.checkSize(capacity); err != nil {
		return nil, err
	}
	s.Values, s.lines = make([]float64, 0, capacity*s.Width), make([]int32, 0, capacity)
	err = p.visitRows(func(r row) error {
		if err := p.checkRow(r, summaryWords); err != nil {
			return err
		}
		for i := range ignored {
			ignored[i].countCell(r)
		}
		return s.appendRow(r, o.AllowsBooleans)
	})
	if err != nil {
		return nil, err
	}
	for _, stats := range ignored {
		if err := stats.checkIgnored(p); err != nil {
			return nil, fmt.Errorf("%w; %s", err, o.Advice)
		}
	}
	if hasTrailingSum(s.Values, s.CountRows(), s.Width, s.Width, 1) {
		return nil, t.errorf(int(s.lines[s.CountRows()-1]), 0, "this row is the sum of those above, so it appears to be a row of totals; remove it")
	}
	if o.IsBinary {
		if err := s.normalizeClasses(o.Advice); err != nil {
			return nil, err
		}
	}
	return s, t.checkDecimalMarks()
}

func (s *Series) checkSize(rowCount int) error {
	if rowCount*len(s.ColumnIndexes) > MaxDataValues {
		return fmt.Errorf("%s: %s × %s are past the limit of %d numbers in a game's data",
			s.table.Name, textio.FormatCount(rowCount, "line"), textio.FormatCount(len(s.ColumnIndexes), "column"), MaxDataValues)
	}
	return nil
}

func (s *Series) appendRow(r row, allowsBooleans bool) error {
	if err := s.checkSize(s.CountRows() + 1); err != nil {
		return err
	}
	for i, index := range s.ColumnIndexes {
		x, isBooleanWord := 0.0, false
		if (allowsBooleans || i == s.Width) && index < len(r.cells) {
			x, isBooleanWord = parseBoolean(r.cells[index])
		}
		if !isBooleanWord {
			var err error
			if x, err = s.table.parseNumber(r, index); err != nil {
				return annotateWithHeading(err, s.Headings[i])
			}
		}
		if i == s.Width {
			s.Outcomes = append(s.Outcomes, x)
		} else {
			s.Values = append(s.Values, x)
		}
	}
	s.lines = append(s.lines, int32(r.line))
	return nil
}

// parseBoolean returns 1 or 0 for a word such as yes or no, and whether cell is such a word.
func parseBoolean(cell string) (float64, bool) {
	if cell == "" || cell[0] <= '9' {
		return 0, false
	}
	for i, word := range [...]string{"no", "yes", "false", "true", "n", "y", "f", "t"} {
		if strings.EqualFold(cell, word) {
			return float64(i % 2), true
		}
	}
	return 0, false
}

func isBoolean(cell string) bool {
	_, ok := parseBoolean(cell)
	return ok
}

func IsNonBinary(x float64) bool { return x != 0 && x != 1 }

// normalizeClasses requires each column to hold 0 and 1, or −1 and 1, and replaces −1 by 0.
func (s *Series) normalizeClasses(advice string) error {
	// negativeClasses has each column's first value other than 1, or else 1.
	negativeClasses := slices.Repeat([]float64{1}, s.Width+1)
	for i := range s.Outcomes {
		for column := range negativeClasses {
			switch x := s.getCell(i, column); {
			case *x == 1:
			case *x != 0 && *x != -1:
				return s.Errorf(i, column, "expected 0 or 1, -1 or 1, yes or no, or true or false, found %g; correct it, or %s", *x, advice)
			case negativeClasses[column] != 1 && negativeClasses[column] != *x:
				return s.Errorf(i, column, "this column has both 0 and -1; use one of them for the negative class")
			default:
				negativeClasses[column], *x = *x, 0
			}
		}
	}
	return nil
}
