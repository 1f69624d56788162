package render

import (
	"bufio"
	"cmp"
	"io"
	"slices"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/approachsim/approachsim/pkg/scenario"
)

// document is a human-readable report. It holds raw text, which a formatter escapes.
type document []block

// block is a heading, paragraph, definitionList, table or checklist.
type block interface {
	write(out *bufio.Writer, f formatter) error
}

// formatter writes blocks in one output format: terminal or markdown.
type formatter interface {
	writeHeading(out *bufio.Writer, text string)
	writeParagraph(out *bufio.Writer, text string)
	writeDefinitions(out *bufio.Writer, list definitionList)
	writeTable(out *bufio.Writer, t table) error
	writeChecklist(out *bufio.Writer, c checklist)
}

type heading string

type paragraph string

// definitionList is a list of labelled phrases, with an optional caption.
type definitionList struct {
	caption string
	items   []definition
}

type definition struct {
	label   string
	phrases []string // each starts a line
}

// table has row keys in its first column. An empty cell is a value that does not apply.
type table struct {
	caption        string
	header         []string
	rows           [][]string
	sections       []string // for each row, its point of a sweep or ""
	hasNumericKeys bool
}

func (h heading) write(out *bufio.Writer, f formatter) error {
	f.writeHeading(out, string(h))
	return nil
}
func (p paragraph) write(out *bufio.Writer, f formatter) error {
	f.writeParagraph(out, string(p))
	return nil
}
func (l definitionList) write(out *bufio.Writer, f formatter) error {
	f.writeDefinitions(out, l)
	return nil
}
func (c checklist) write(out *bufio.Writer, f formatter) error { f.writeChecklist(out, c); return nil }
func (t table) write(out *bufio.Writer, f formatter) error     { return f.writeTable(out, t) }

// newDocument starts a document with the scenario's name, if it has one.
func newDocument(about scenario.About) document {
	return choose(about.Name == "", nil, document{heading(about.Name)})
}

// addParagraph appends text, unless it is empty.
func (d *document) addParagraph(text string) {
	if text != "" {
		*d = append(*d, paragraph(text))
	}
}

// addItem appends a definition, unless it has no text.
func (l *definitionList) addItem(label string, phrases ...string) {
	if len(phrases) > 0 && phrases[0] != "" {
		l.items = append(l.items, definition{label, phrases})
	}
}

func newTable(caption string, header ...string) table { return table{caption: caption, header: header} }

// addRow appends cells, padded with empty cells to the header's length.
func (t *table) addRow(section string, cells ...string) {
	row := make([]string, len(t.header))
	copy(row, cells)
	t.rows, t.sections = append(t.rows, row), append(t.sections, section)
}

func (t table) dropEmptyColumns() table {
	var columns []int
	for j := 1; j < len(t.header); j++ {
		if slices.ContainsFunc(t.rows, func(row []string) bool { return row[j] != "" }) {
			columns = append(columns, j)
		}
	}
	return t.selectColumns(columns)
}

// selectColumns returns a table of column 0 and the given columns.
func (t table) selectColumns(columns []int) table {
	return t.mapRows(func(row []string) []string {
		return append([]string{row[0]}, mapSlice(columns, func(j int) string { return row[j] })...)
	})
}

// escapeCells applies escape to every cell, and puts a dash in the empty ones.
func (t table) escapeCells(escape func(string) string) table {
	return t.mapRows(func(row []string) []string {
		return mapSlice(row, func(cell string) string { return choose(cell == "", "–", escape(cell)) })
	})
}

// mapRows applies transform to the header and to each row.
func (t table) mapRows(transform func([]string) []string) table {
	t.header, t.rows = transform(t.header), mapSlice(t.rows, transform)
	return t
}

// writeCells calls tablewriter, with its reformatting of text disabled.
func (t table) writeCells(out io.Writer, renderer tw.Renderer) error {
	alignment := tw.CellAlignment{PerColumn: slices.Repeat([]tw.Align{tw.AlignRight}, len(t.header))}
	if !t.hasNumericKeys {
		alignment.PerColumn[0] = tw.AlignLeft
	}
	writer := tablewriter.NewTable(out,
		tablewriter.WithRenderer(renderer),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithHeaderAlignmentConfig(alignment),
		tablewriter.WithRowAlignmentConfig(alignment),
	)
	writer.Header(t.header)
	return cmp.Or(writer.Bulk(t.rows), writer.Render())
}
