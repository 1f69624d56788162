package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/guptarohit/asciigraph"
	"github.com/mattn/go-runewidth"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/target"
)

// A terminal plot distinguishes series by their symbols, and uses no color.
const (
	terminalColumns = 64
	terminalRows    = 20
)

func getSymbol(i int) string {
	symbols := []rune("*o+x#@%=&$abcdfghijk")
	return string(symbols[i%len(symbols)])
}

// findCell returns the index of the cell that contains v, on an axis of cellCount cells.
func (a axis) findCell(v float64, cellCount int) int {
	return int(math.Round((v - a.low) / (a.high - a.low) * float64(cellCount-1)))
}

// listCellLabels returns the tick label of each cell, or "".
func (a axis) listCellLabels(cellCount int) []string {
	labels := make([]string, cellCount)
	for _, t := range a.ticks {
		if i := a.findCell(t.Value, cellCount); !t.IsMinor() && labels[i] == "" {
			labels[i] = t.Label
		}
	}
	return labels
}

// formatAxes adds labelled axes to rows, which are ordered from top to bottom.
func formatAxes(rows []string, x, y axis) string {
	labels, width := y.listCellLabels(len(rows)), 0
	for _, label := range labels {
		width = max(width, len([]rune(label)))
	}
	var b strings.Builder
	b.WriteString(wrapTerminalText("", y.label))
	for i, row := range rows {
		label, edge := labels[len(rows)-1-i], "┤"
		if label == "" {
			edge = "│"
		}
		fmt.Fprintln(&b, strings.TrimRight(fmt.Sprintf("%*s %s%s", width, label, edge, row), " "))
	}
	axisLine, tickLabels := strings.Repeat(" ", width)+" └", ""
	for i, label := range x.listCellLabels(terminalColumns) {
		if gap := width + 2 + i - len([]rune(label))/2 - len([]rune(tickLabels)); label != "" && gap > 0 {
			axisLine, tickLabels = axisLine+"┬", tickLabels+strings.Repeat(" ", gap)+label
		} else {
			axisLine += "─"
		}
	}
	name := truncateTerminalText(x.label, terminalColumns)
	fmt.Fprintf(&b, "%s\n%s\n%*s%s\n\n", axisLine, tickLabels, width+2+(terminalColumns-runewidth.StringWidth(name))/2, "", name)
	return b.String()
}

func (f *convergencePlot) renderText() string {
	var data [][]float64
	var symbols []asciigraph.CharSet
	addSeries := func(l seriesLine, symbol string) string {
		data, symbols = append(data, f.sampleRows(l)), append(symbols, asciigraph.CreateCharSet(symbol))
		return wrapTerminalText("  "+symbol+" ", l.Label)
	}
	var lines, guarantees string
	for i, g := range f.guarantees {
		dashes := []rune("-·~'")
		guarantees += addSeries(g, string(dashes[i%len(dashes)]))
	}
	for i, l := range f.lines {
		lines += addSeries(l, getSymbol(i))
	}
	// asciigraph's axis cannot be broken at 0, so it is stripped and formatAxes draws one.
	graph := asciigraph.PlotMany(data, asciigraph.SeriesChars(symbols...), asciigraph.Height(terminalRows-1),
		asciigraph.LowerBound(0), asciigraph.UpperBound(terminalRows-1))
	rows := strings.Split(graph, "\n")
	for i, row := range rows {
		rows[i] = row[strings.IndexAny(row, "┤┼")+len("┤"):]
	}
	return f.formatText(formatAxes(rows, f.x, f.y) + lines + guarantees)
}

// sampleRows returns the row of l in each column, or NaN where it has no value.
// asciigraph draws the steps between values, so there is one extra column.
func (f *convergencePlot) sampleRows(l seriesLine) []float64 {
	rows := slices.Repeat([]float64{math.NaN()}, terminalColumns+1)
	findColumn := func(i int) int { return f.x.findCell(math.Log10(float64(l.Rounds[i])), terminalColumns) }
	for i, v := range l.Mean {
		if !isFinite(v) {
			continue
		}
		to, height := findColumn(i), f.scale.transformValue(v)
		rows[to] = float64(f.y.findCell(height, terminalRows))
		if i == 0 || !isFinite(l.Mean[i-1]) {
			continue
		}
		from, previousHeight := findColumn(i-1), f.scale.transformValue(l.Mean[i-1])
		for c := from + 1; c < to; c++ {
			rows[c] = float64(f.y.findCell(previousHeight+(height-previousHeight)*float64(c-from)/float64(to-from), terminalRows))
		}
	}
	return rows
}

// raster is the cells of a path plot, from the bottom row up.
type raster struct {
	cells [][]string
	x, y  axis
}

func (r *raster) setCell(v target.Vertex, symbol string) {
	row, column := r.y.findCell(v[1], len(r.cells)), r.x.findCell(v[0], terminalColumns)
	if row >= 0 && row < len(r.cells) && column >= 0 && column < terminalColumns {
		r.cells[row][column] = symbol
	}
}

func (r *raster) drawPolyline(points []target.Vertex, symbol string) {
	const stepCount = 4 * terminalColumns
	for i, to := range points {
		from := points[max(i-1, 0)]
		for step := range stepCount + 1 {
			t := float64(step) / stepCount
			r.setCell(target.Vertex{from[0] + t*(to[0]-from[0]), from[1] + t*(to[1]-from[1])}, symbol)
		}
	}
}

func (r *raster) strokePolygon(p target.Polygon, symbol string) {
	r.drawPolyline(slices.Concat(p, p[:min(len(p), 1)]), symbol)
}

// fillPolygon sets the cells on the edges of the counterclockwise convex polygon p, and inside it.
func (r *raster) fillPolygon(p target.Polygon, symbol string) {
	r.strokePolygon(p, symbol)
	for row := range r.cells {
		for column := range terminalColumns {
			x := r.x.low + (r.x.high-r.x.low)*float64(column)/(terminalColumns-1)
			y := r.y.low + (r.y.high-r.y.low)*float64(row)/float64(len(r.cells)-1)
			isInside := true
			for i, a := range p {
				b := p[(i+1)%len(p)]
				isInside = isInside && (b[0]-a[0])*(y-a[1]) > (b[1]-a[1])*(x-a[0])
			}
			if isInside {
				r.cells[row][column] = symbol
			}
		}
	}
}

func (f *pathPlot) renderText() string {
	r, legend := raster{x: f.x, y: f.y}, ""
	for range terminalRows + 8 {
		r.cells = append(r.cells, slices.Repeat([]string{" "}, terminalColumns))
	}
	r.strokePolygon(f.outline.Payoffs, "·")
	for _, set := range f.outline.Sets {
		r.fillPolygon(set, "░")
	}
	for i, t := range f.trajectories {
		r.drawPolyline(t.points, getSymbol(i))
		end := t.points[len(t.points)-1]
		legend += wrapTerminalText("  "+getSymbol(i)+" ", fmt.Sprintf("%s, which ends at (%.4g, %.4g)", t.label, end[0], end[1]))
	}
	for _, t := range f.trajectories {
		r.setCell(t.points[0], "S")
		r.setCell(t.points[len(t.points)-1], "E")
	}
	if legend += "  S start  E end"; f.outline.Sets != nil {
		legend += "  ░ " + f.setName
	}
	if f.outline.Payoffs != nil {
		legend += "  · " + f.hullName
	}
	var rows []string
	for _, cells := range slices.Backward(r.cells) {
		rows = append(rows, strings.Join(cells, ""))
	}
	return f.formatText(formatAxes(rows, f.x, f.y) + legend)
}

func (f *jointPlot) renderText() string {
	const maxRowCount, maxColumnCount, cellWidth, nameWidth = 30, 7, 8, 14
	shades := []rune(" ░▒▓█")
	var b strings.Builder
	for _, p := range f.panels {
		rowSums, columnSums := make([]float64, len(f.rows)), make([]float64, len(f.columns))
		for i, row := range p.weights {
			for j, weight := range row {
				rowSums[i], columnSums[j] = rowSums[i]+weight, columnSums[j]+weight
			}
		}
		rows, columns, indent := selectLargest(rowSums, maxRowCount), selectLargest(columnSums, maxColumnCount), 0
		for _, i := range rows {
			indent = max(indent, runewidth.StringWidth(truncateTerminalText(f.rows[i], nameWidth)))
		}
		fmt.Fprintf(&b, "%s  %*s", wrapTerminalText("", p.label), indent, "")
		for _, j := range columns {
			b.WriteString(" " + runewidth.FillLeft(truncateTerminalText(f.columns[j], cellWidth), cellWidth))
		}
		for _, i := range rows {
			b.WriteString("\n  " + runewidth.FillLeft(truncateTerminalText(f.rows[i], nameWidth), indent))
			for _, j := range columns {
				shade := shades[f.findShade(p.weights[i][j], len(shades))]
				fmt.Fprintf(&b, "  %c%c%5s", shade, shade, formatProbability(p.weights[i][j]))
			}
		}
		b.WriteString("\n\n")
	}
	c := f.caption
	c.addNote("Rows are the actions of %s, and columns those of %s.", f.players[0], f.players[1])
	if len(f.rows) > maxRowCount || len(f.columns) > maxColumnCount {
		c.addNote("Only the most played actions are shown; a plot in a file has them all.")
	}
	return c.formatText(b.String())
}

// selectLargest returns the sorted indexes of the maxCount largest weights.
func selectLargest(weights []float64, maxCount int) []int {
	indexes := make([]int, len(weights))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortStableFunc(indexes, func(i, j int) int { return cmp.Compare(weights[j], weights[i]) })
	return slices.Sorted(slices.Values(indexes[:min(maxCount, len(indexes))]))
}

// wrapTerminalText escapes text and wraps it to the page width, with a hanging indent of prefix.
func wrapTerminalText(prefix, text string) string {
	indent := len([]rune(prefix))
	lines := textio.WrapLines(textio.EscapeControls(text), textio.PageWidth-indent)
	return prefix + strings.Join(lines, "\n"+strings.Repeat(" ", indent)) + "\n"
}

// formatText returns body with the titles above it and the notes below it.
func (c caption) formatText(body string) string {
	text := wrapTerminalText("", c.title) + wrapTerminalText("", c.subtitle) + "\n" + strings.TrimRight(body, "\n") + "\n"
	if c.notes != nil {
		text += "\n"
	}
	for _, note := range c.notes {
		text += wrapTerminalText("", note)
	}
	return text
}

// truncateTerminalText escapes text and truncates it to width columns.
func truncateTerminalText(text string, width int) string {
	return runewidth.Truncate(textio.EscapeControls(text), width, "…")
}
