package csvtable

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/suggest"
)

// decimalMark records the use of a point or a comma in the numbers of a table.
type decimalMark struct {
	firstCell error // locates and quotes the first cell with the mark
	isDecimal bool  // in some cell the mark cannot be a thousands separator
}

const pointMark, commaMark = 0, 1

func parseCell(cell string) (float64, error) {
	if strings.IndexByte(cell, ',') >= 0 { // faster than Replace alone, for the usual cell
		cell = strings.Replace(cell, ",", ".", 1)
	}
	return config.ParseNumber(cell)
}

// malformedNumberPattern matches invalid numbers that must not be classified as labels:
// grouped digits, and common notations for a missing value.
var malformedNumberPattern = regexp.MustCompile(`(?i)^([-+−]?\d[\d.,'\pZ]*|nan|n/?a|#(n/a|div/0!|value!|ref!))$`)

func isNumeric(cell string) bool {
	_, err := parseCell(cell)
	return !errors.Is(err, config.ErrNotNumber) || malformedNumberPattern.MatchString(cell)
}

func isText(cell string) bool { return !isNumeric(cell) }

// parseNumber parses a cell with either decimal mark. Call checkDecimalMarks after the last cell.
func (t *Table) parseNumber(r row, column int) (float64, error) {
	if column >= len(r.cells) || r.cells[column] == "" {
		return 0, t.errorf(r.line, column, "expected a number, found a blank cell")
	}
	cell := r.cells[column]
	x, err := parseCell(cell)
	switch {
	case errors.Is(err, config.ErrMagnitude):
		return 0, t.errorf(r.line, column, "%s is %v", suggest.QuoteText(cell), err)
	case err != nil || math.IsInf(x, 0):
		return 0, t.errorf(r.line, column, "expected a finite number, found %s%s", suggest.QuoteText(cell), getCellAdvice(cell))
	}
	for i, symbol := range [...]byte{pointMark: '.', commaMark: ','} {
		if mark := &t.decimalMarks[i]; !mark.isDecimal {
			if offset := strings.IndexByte(cell, symbol); offset >= 0 {
				if mark.firstCell == nil {
					mark.firstCell = t.errorf(r.line, column, "%s", suggest.QuoteText(cell))
				}
				mark.isDecimal = !config.IsPossibleDigitGroup(cell[:offset], cell[offset+1:])
			}
		}
	}
	return x, nil
}

const bimatrixAdvice = `; for pairs, write a scenario with "players" and "payoffs"`

var pairPattern = regexp.MustCompile(`^[(\[]?[-−]?[\d.]+,( ?[-−]| )[\d.]+[)\]]?$|^[(\[][-−]?[\d.]+,[\d.]+[)\]]$`)

func getCellAdvice(cell string) string {
	switch {
	case pairPattern.MatchString(cell):
		return "; a cell holds one number" + bimatrixAdvice
	case strings.HasSuffix(cell, "%"):
		return "; format the cells as plain numbers, so that 51% is saved as 0.51"
	case malformedNumberPattern.MatchString(cell) && strings.ContainsAny(cell, "0123456789") && cell[0] != '#':
		return "; separate cells by commas, semicolons or tabs, and do not group thousands"
	}
	return ""
}

// checkDecimalMarks returns an error if the table's numbers are ambiguous. The default decimal
// mark is a comma if the separator is a semicolon, and otherwise a point. The other mark
// is accepted only if it cannot be a thousands separator in some cell.
func (t *Table) checkDecimalMarks() error {
	nonDefault := t.decimalMarks[commaMark]
	if t.reader.Comma == ';' {
		nonDefault = t.decimalMarks[pointMark]
	}
	switch {
	case t.decimalMarks[pointMark].firstCell != nil && t.decimalMarks[commaMark].firstCell != nil:
		return fmt.Errorf("%w has a comma, but %w has a point; use one decimal mark, and do not group thousands",
			t.decimalMarks[commaMark].firstCell, t.decimalMarks[pointMark].firstCell)
	case nonDefault.firstCell != nil && !nonDefault.isDecimal:
		return fmt.Errorf("%w is ambiguous: the mark may be decimal or group thousands; remove it, or add a fourth decimal", nonDefault.firstCell)
	}
	return nil
}
