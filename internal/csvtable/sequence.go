package csvtable

import (
	"slices"
	"strconv"
	"strings"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/suggest"
)

var actionHeadings = []string{"action", "actions", "opponent action", "opponent actions", "opponent", "opponents", "move", "moves"}

// ActionResolver maps cells to actions.
type ActionResolver struct {
	Names []string
	// FindAction returns the index for a name or position, and NewUnknownError the error if there is none.
	FindAction      func(cell string) (int, bool)
	NewUnknownError func(cell string) error
}

// ReadSequence reads actions that run down one column or along one row. In a table of
// several columns it reads the one that is headed "action", or the one beside row labels.
func (resolver ActionResolver) ReadSequence(t *Table) ([]int, error) {
	findAction := func(cell string) (int, bool) {
		if i, found := resolver.FindAction(cell); found {
			return i, true
		}
		// numpy.savetxt writes the position 1 as 1.000000000000000000e+00.
		position, err := config.ParseNumber(cell)
		if err != nil || !strings.Contains(cell, "e+") {
			return 0, false
		}
		return resolver.FindAction(strconv.FormatFloat(position, 'f', -1, 64))
	}
	isAction := func(cell string) bool {
		_, found := findAction(cell)
		return found
	}
	// An ambiguous first row needs no check: unless it is all actions, it is rejected below.
	p, err := t.readPreamble(layoutHints{
		isValue:  func(cell string) bool { return isAction(cell) || isNumeric(cell) },
		headings: slices.DeleteFunc(slices.Clone(actionHeadings), isAction),
	})
	if err != nil {
		return nil, err
	}
	column := slices.IndexFunc(p.headings, func(heading string) bool { return slices.Contains(actionHeadings, normalizeHeading(heading)) })
	firstRow := p.body[0]
	if column < 0 && p.hasHeader && len(p.headings) == 2 && p.headings[0] == "" {
		column = 1
	}
	// Other text above the actions may be a misspelt action, unless they are positions and it resembles no name.
	if title := p.title; column < 0 && title.cells != nil &&
		(!slices.ContainsFunc(firstRow.cells, isNumeric) || suggest.FindNearest(title.cells[0], resolver.Names) != "") {
		return nil, t.errorf(title.line, 0, "%v (a heading must be \"action\")", resolver.NewUnknownError(title.cells[0]))
	}
	if len(p.headings) == 1 {
		column = -1
	}

	var actions []int
	err = p.visitRows(func(r row) error {
		start, end := 0, len(r.cells)
		switch {
		case column >= end:
			return t.errorf(r.line, column, "expected an action, found a blank cell")
		case column >= 0:
			if err := p.checkRow(r, nil); err != nil {
				return err
			}
			start, end = column, column+1
		case r.line != firstRow.line && max(len(firstRow.cells), end) > 1:
			return t.errorf(r.line, 0, "ambiguous: the file has several rows and several columns; keep one of either, or head one column \"action\"")
		}
		for cellIndex := start; cellIndex < end; cellIndex++ {
			i, found := findAction(r.cells[cellIndex])
			if !found {
				return t.errorf(r.line, cellIndex, "%v", resolver.NewUnknownError(r.cells[cellIndex]))
			}
			if len(actions) == MaxSequenceLength {
				return t.errorf(r.line, cellIndex, "past the limit of %d actions in a sequence", MaxSequenceLength)
			}
			actions = append(actions, i)
		}
		return nil
	})
	return actions, err
}
