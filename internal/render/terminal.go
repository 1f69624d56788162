package render

import (
	"bufio"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/approachsim/approachsim/internal/textio"
)

const (
	// minNameWidth is the least width that a column of row names is wrapped to.
	minNameWidth = 20
	columnGap    = "  "
)

// terminal formats a document as plain text of at most textio.PageWidth columns.
type terminal struct{}

// wrapText escapes text, and wraps it to the page with each line after the first indented.
func wrapText(text string, indent int) string {
	return strings.Join(textio.WrapLines(textio.EscapeControls(text), textio.PageWidth-indent), "\n"+strings.Repeat(" ", indent))
}

func (terminal) writeHeading(out *bufio.Writer, text string) {
	text = wrapText(text, 0)
	out.WriteString(text + "\n" + strings.Repeat("=", measureMaxWidth(strings.Split(text, "\n"))) + "\n")
}

func (terminal) writeParagraph(out *bufio.Writer, text string) {
	out.WriteString(wrapText(text, 0) + "\n")
}

func (f terminal) writeDefinitions(out *bufio.Writer, list definitionList) {
	margin := ""
	if list.caption != "" {
		f.writeParagraph(out, list.caption)
		margin = columnGap
	}
	labels := mapSlice(list.items, func(item definition) string { return margin + textio.EscapeControls(item.label) + columnGap })
	indent := min(measureMaxWidth(labels), textio.PageWidth/2)
	for i, item := range list.items {
		label := labels[i]
		if twwidth.Width(label) > indent { // it gets its own line
			out.WriteString(margin + wrapText(item.label, len(margin)) + "\n")
			label = ""
		}
		for _, phrase := range item.phrases {
			out.WriteString(label + strings.Repeat(" ", indent-twwidth.Width(label)) + wrapText(phrase, indent) + "\n")
			label = ""
		}
	}
}

func (f terminal) writeChecklist(out *bufio.Writer, c checklist) {
	list := definitionList{caption: c.formatCaption()}
	for _, item := range c {
		list.addItem(choose(item.status == failed, "FAILED", string(item.status)), append([]string{item.expression + ", " + item.scope}, item.details...)...)
	}
	f.writeDefinitions(out, list)
}

// writeTable splits a table that fitToPage leaves too wide, and repeats column 0 in each part.
func (f terminal) writeTable(out *bufio.Writer, t table) error {
	f.writeParagraph(out, t.caption)
	t = insertSectionRows(t.escapeCells(textio.EscapeControls))
	alignMargins(t)
	widths := measureColumns(fitToPage(t))
	var columns []int
	usedWidth := widths[0]
	for j := 1; j < len(widths); j++ {
		if usedWidth+widths[j] > textio.PageWidth && len(columns) > 0 {
			if err := writeRuledTable(out, fitToPage(t.selectColumns(columns))); err != nil {
				return err
			}
			out.WriteByte('\n')
			columns, usedWidth = nil, widths[0]
		}
		columns, usedWidth = append(columns, j), usedWidth+widths[j]
	}
	return writeRuledTable(out, fitToPage(t.selectColumns(columns)))
}

// insertSectionRows indents each section, after a blank row that writeRuledTable
// replaces with its heading, so that a long heading widens no column.
func insertSectionRows(t table) table {
	rows := t.rows
	t.rows = nil
	for i, row := range rows {
		if section := t.sections[i]; section != "" {
			if row[0] = columnGap + row[0]; i == 0 || section != t.sections[i-1] {
				t.rows = append(t.rows, make([]string, len(row)))
			}
		}
		t.rows = append(t.rows, row)
	}
	return t
}

// alignMargins pads each column's cells so that their ± signs align.
func alignMargins(t table) {
	for j := 1; j < len(t.header); j++ {
		margins := mapSlice(t.rows, func(row []string) string {
			mean, _, _ := strings.Cut(row[j], plusMinus)
			return row[j][len(mean):]
		})
		width := measureMaxWidth(margins)
		for i, row := range t.rows {
			row[j] += strings.Repeat(" ", width-twwidth.Width(margins[i]))
		}
	}
}

// fitToPage narrows a table that is wider than the page: it breaks each header at its
// first underscore, and then wraps the row names.
func fitToPage(t table) table {
	t = t.mapRows(slices.Clone)
	measureExcess := func() (total int) {
		for _, width := range measureColumns(t) {
			total += width
		}
		return total - textio.PageWidth
	}
	if measureExcess() <= 0 {
		return t
	}
	for j := range t.header {
		t.header[j] = strings.Replace(t.header[j], "_", "_\n", 1)
	}
	columnWidth := max(measureColumns(t)[0]-len(columnGap)-measureExcess(), minNameWidth)
	for _, row := range t.rows {
		name := strings.TrimLeft(row[0], " ")
		indent := row[0][:min(len(row[0])-len(name), 2*len(columnGap))]
		width := columnWidth - len(indent)
		lines := textio.WrapLines(name, width)
		// A label such as blackwell(feedback=actual) is broken before its parenthesis.
		if i := strings.IndexByte(name, '('); len(lines) > 1 && i > 0 {
			lines = append(textio.WrapLines(name[:i], width), textio.WrapLines(name[i:], width)...)
		}
		row[0] = indent + strings.Join(lines, "\n"+indent)
	}
	return t
}

// measureColumns returns each column's width, including columnGap.
func measureColumns(t table) []int {
	widths := make([]int, len(t.header))
	for _, row := range append([][]string{t.header}, t.rows...) {
		for j, cell := range row {
			widths[j] = max(widths[j], len(columnGap)+measureMaxWidth(strings.Split(cell, "\n")))
		}
	}
	return widths
}

// writeRuledTable writes a table with no borders and a rule under its header.
func writeRuledTable(out *bufio.Writer, t table) error {
	var buffer strings.Builder
	err := t.writeCells(&buffer, renderer.NewBlueprint(tw.Rendition{
		Borders:  tw.BorderNone,
		Symbols:  tw.NewSymbols(tw.StyleASCII),
		Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}, Lines: tw.Lines{ShowHeaderLine: tw.On}},
	}))
	headings := slices.Compact(slices.Clone(t.sections))
	for line := range strings.Lines(buffer.String()) {
		// Each line has a column of padding at either end, which the rule covers too.
		text := strings.TrimRight(line[1:len(line)-len(" \n")], " ")
		if text == "" && len(headings) > 0 {
			text, headings = wrapText(headings[0], len(columnGap)), headings[1:]
		}
		out.WriteString(columnGap + text + "\n")
	}
	return err
}

func measureMaxWidth(lines []string) (width int) {
	for _, line := range lines {
		width = max(width, twwidth.Width(line))
	}
	return width
}
