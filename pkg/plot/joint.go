package plot

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/report"
)

// jointPlot shows two players' joint distribution, as one heat map for each strategy.
type jointPlot struct {
	caption
	players       [2]string
	rows, columns []string
	panels        []panel
	maxWeight     float64 // over all panels, which share one color scale
}

type panel struct {
	label   string
	weights [][]float64
}

func newJointPlot(r *report.Result, o Options) (*jointPlot, error) {
	const maxPanelCount = 24
	p, err := selectJointAxes(o, r.About)
	if err != nil {
		return nil, err
	}
	actions := r.About.PlayerActions
	f := &jointPlot{rows: actions[p.players[0]], columns: actions[p.players[1]]}
	for i, k := range p.players {
		f.players[i] = formatName("player", r.About.Players[k])
	}
	groups := r.ListPlayedGroups()
	var runCounts []int
	for _, g := range groups[:min(len(groups), maxPanelCount)] {
		weights := make([][]float64, len(f.rows))
		for i := range weights {
			weights[i] = make([]float64, len(f.columns))
		}
		for _, run := range g {
			if err := p.accumulateJoint(weights, run, actions, 1/float64(len(g))); err != nil {
				return nil, err
			}
		}
		f.panels, runCounts = append(f.panels, panel{g.FormatLabel(), weights}), append(runCounts, len(g))
		f.maxWeight = max(f.maxWeight, slices.Max(slices.Concat(weights...)))
	}
	subject := map[string]string{"joint": "joint distribution of play", "actual_joint": "joint distribution of the drawn actions"}[p.metric]
	f.caption = newCaption(r, subject+" at "+formatLastRound(groups))
	if slices.Max(runCounts) > 1 {
		f.addNote("Values are means of %s replications.", formatCountRange(runCounts))
	}
	if len(actions) > 2 {
		f.addNote("The other players' actions are summed over.")
	}
	if len(groups) > maxPanelCount {
		f.addNote("Only the first %d of %d strategies are shown.", maxPanelCount, len(groups))
	}
	return f, nil
}

// accumulateJoint adds scale times the last joint distribution of run to weights,
// marginalized over the other players.
func (p jointAxes) accumulateJoint(weights [][]float64, run *report.Run, actions [][]string, scale float64) error {
	strides, size := make([]int, len(actions)), 1
	for k, names := range slices.Backward(actions) {
		strides[k], size = size, size*len(names)
	}
	var joint []float64
	if last := run.Checkpoints[len(run.Checkpoints)-1].Equilibrium; last != nil {
		if stored := map[string]*engine.Joint{"joint": last.Joint, "actual_joint": last.ActualJoint}[p.metric]; stored != nil {
			joint = stored.Flat()
		}
	}
	if len(joint) != size {
		return fmt.Errorf("there is nothing to plot: a run has no %s with %d entries", p.metric, size)
	}
	for i, weight := range joint {
		row := weights[i/strides[p.players[0]]%len(weights)]
		row[i/strides[p.players[1]]%len(row)] += scale * weight
	}
	return nil
}

// formatProbability formats weight to 3 decimals, and never a positive one as 0.
func formatProbability(weight float64) string {
	switch {
	case weight == 0:
		return "0"
	case weight < 0.0005:
		return "<.001"
	}
	return fmt.Sprintf("%.3f", weight)
}

// getColorMap returns colors from light to dark, in equal steps of perceived lightness.
var getColorMap = sync.OnceValue(func() []color.Color {
	scale, err := moreland.NewLuminance([]color.Color{newColor(0x0b2559), newColor(0x1f64a8), newColor(0x4aaec0), newColor(0xc4e6c3), newColor(0xfbfcec)})
	if err != nil {
		panic(err) // unreachable: the control colors increase in lightness
	}
	colors := scale.Palette(129).Colors()
	slices.Reverse(colors)
	return colors
})

// findShade maps weight from [0, maxWeight] to an index in [0, shadeCount).
func (f *jointPlot) findShade(weight float64, shadeCount int) int {
	return max(0, min(int(math.Round(weight/f.maxWeight*float64(shadeCount-1))), shadeCount-1))
}

// panelLayout is the geometry common to all panels.
type panelLayout struct {
	cellSize          vg.Point
	top, left, bottom vg.Length
	width, height     vg.Length
	hasRotatedLabels  bool
}

const (
	labelFontSize = 9
	maxLabelWidth = 70
)

func (f *jointPlot) computeLayout(width vg.Length) panelLayout {
	style := newTextStyle(labelFontSize, textColor)
	measureMaxWidth := func(names []string) (w vg.Length) {
		for _, name := range names {
			w = max(w, style.Width(truncateMiddle(style, name, maxLabelWidth)))
		}
		return w
	}
	l := panelLayout{left: 22 + measureMaxWidth(f.rows), bottom: 42}
	side := min(width-l.left-12, 270)
	l.cellSize.X = min(side/vg.Length(len(f.columns)), 100)
	l.cellSize.Y = min(side/vg.Length(len(f.rows)), max(l.cellSize.X, 16))
	if l.hasRotatedLabels = measureMaxWidth(f.columns) > l.cellSize.X-3; l.hasRotatedLabels {
		l.bottom += measureMaxWidth(f.columns) - labelFontSize
	}
	l.width = l.left + l.cellSize.X*vg.Length(len(f.columns))
	for _, p := range f.panels {
		l.top = max(l.top, l.buildHeading(p).height+4)
	}
	l.height = l.top + l.cellSize.Y*vg.Length(len(f.rows)) + l.bottom
	return l
}

func (l panelLayout) buildHeading(p panel) block {
	return layOutParagraph(alignText(newTextStyle(9.5, textColor), draw.XCenter, draw.YTop), p.label, max(l.width-l.left, 90), 3)
}

func (f *jointPlot) buildPage() page {
	const colorBarHeight = 32
	panelColumnCount := min(len(f.panels), 2)
	if len(f.panels) > 2 && len(f.panels) != 4 && len(f.columns) <= 4 {
		panelColumnCount = 3
	}
	panelWidth := textWidth / vg.Length(panelColumnCount)
	l := f.computeLayout(panelWidth)
	panelRowCount := (len(f.panels) + panelColumnCount - 1) / panelColumnCount
	return page{caption: f.caption, body: block{vg.Length(panelRowCount)*l.height + colorBarHeight, func(c draw.Canvas) {
		for i, p := range f.panels {
			inset := max(0, panelWidth-l.width-l.left) / 2
			corner := vg.Point{X: c.Min.X + vg.Length(i%panelColumnCount)*panelWidth + inset + l.left, Y: c.Max.Y - vg.Length(i/panelColumnCount)*l.height - l.top}
			f.drawCells(c, corner, l, p)
			f.drawLabels(c, corner, l, p)
		}
		f.drawColorBar(c, vg.Point{X: c.Center().X, Y: c.Min.Y + colorBarHeight - 6})
	}}}
}

// drawCells draws p with its top left at corner, and prints the weights if the cells are large enough.
func (f *jointPlot) drawCells(c draw.Canvas, corner vg.Point, l panelLayout, p panel) {
	getGridPoint := func(row, column int) vg.Point {
		return corner.Add(vg.Point{X: vg.Length(column) * l.cellSize.X, Y: -vg.Length(row) * l.cellSize.Y})
	}
	frame, colors := vg.Rectangle{Min: getGridPoint(len(f.rows), 0), Max: getGridPoint(0, len(f.columns))}, getColorMap()
	c.FillPolygon(colors[0], listCorners(frame))
	size := min(11, l.cellSize.X/3.2, l.cellSize.Y/1.4)
	for i, row := range p.weights {
		for j, weight := range row {
			cell := vg.Rectangle{Min: getGridPoint(i+1, j), Max: getGridPoint(i, j+1)}
			if cellColor := colors[f.findShade(weight, len(colors))]; cellColor != colors[0] {
				c.FillPolygon(cellColor, listCorners(cell))
			}
			if size < 5.5 {
				continue
			}
			c.StrokeLines(newLineStyle(white, 1), closePolygon(listCorners(cell)))
			style := alignText(newTextStyle(size, textColor), draw.XCenter, draw.YCenter)
			if weight > 0.55*f.maxWeight {
				style.Color = white
			}
			c.FillText(style, cell.Min.Add(l.cellSize.Scale(0.5)), formatProbability(weight))
		}
	}
	drawFrame(c, frame)
}

// drawLabels draws the heading and axis labels of p. It skips action names that would overlap.
func (f *jointPlot) drawLabels(c draw.Canvas, corner vg.Point, l panelLayout, p panel) {
	width, height := l.width-l.left, l.height-l.top-l.bottom
	drawLabel := func(x, y vg.Length, size vg.Length, xAlign draw.XAlignment, isRotated bool, label string, maxWidth vg.Length) {
		style := alignText(newTextStyle(size, textColor), xAlign, draw.YCenter)
		if label = truncateMiddle(style, label, maxWidth); isRotated {
			style.Rotation = math.Pi / 2
		}
		c.FillText(style, corner.Add(vg.Point{X: x, Y: -y}), label)
	}
	getLabelStep := func(cell vg.Length) int { return int(math.Ceil(float64((labelFontSize + 1) / cell))) }
	for i := 0; i < len(f.rows); i += getLabelStep(l.cellSize.Y) {
		drawLabel(-4, (vg.Length(i)+0.5)*l.cellSize.Y, labelFontSize, draw.XRight, false, f.rows[i], maxLabelWidth)
	}
	for j := 0; j < len(f.columns); j += getLabelStep(l.cellSize.X) {
		if x := (vg.Length(j) + 0.5) * l.cellSize.X; l.hasRotatedLabels {
			drawLabel(x, height+4, labelFontSize, draw.XRight, true, f.columns[j], maxLabelWidth)
		} else {
			drawLabel(x, height+8, labelFontSize, draw.XCenter, false, f.columns[j], maxLabelWidth)
		}
	}
	drawLabel(6-l.left, height/2, 10, draw.XCenter, true, f.players[0], max(height, maxLabelWidth))
	drawLabel(width/2, height+l.bottom-19, 10, draw.XCenter, false, f.players[1], max(width, maxLabelWidth))
	c.Min.X, c.Max.X, c.Max.Y = corner.X, corner.X+width, corner.Y+l.top
	l.buildHeading(p).draw(c)
}

// drawColorBar draws the color scale, with the midpoint of its top edge at top.
func (f *jointPlot) drawColorBar(c draw.Canvas, top vg.Point) {
	const width, height = 180, 9
	bar := vg.Rectangle{Min: top.Sub(vg.Point{X: width / 2, Y: height}), Max: top.Add(vg.Point{X: width / 2})}
	colors := getColorMap()
	for i, segmentColor := range colors {
		segment := bar // each color extends to the right edge, which avoids antialiasing gaps
		segment.Min.X += width * vg.Length(i) / vg.Length(len(colors))
		c.FillPolygon(segmentColor, listCorners(segment))
	}
	drawFrame(c, bar)
	style := newTextStyle(labelFontSize, textColor)
	c.FillText(alignText(style, draw.XRight, draw.YCenter), bar.Min.Add(vg.Point{X: -8, Y: height / 2.0}), "probability")
	for _, fraction := range []float64{0, 0.5, 1} {
		position := bar.Min.Add(vg.Point{X: width * vg.Length(fraction), Y: -2})
		c.FillText(alignText(style, draw.XCenter, draw.YTop), position, fmt.Sprintf("%.3g", fraction*f.maxWeight))
	}
}
