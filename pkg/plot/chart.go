package plot

import (
	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// axis is a linear range with its ticks. A logarithmic axis stores base-10 logarithms.
type axis struct {
	label     string
	low, high float64
	ticks     []gonum.Tick
}

// transform maps data coordinates to canvas coordinates.
type transform func(x, y float64) vg.Point

// chart is a pair of axes with a grid, on which drawData draws.
type chart struct {
	x, y     axis
	isSquare bool
	drawData func(c draw.Canvas, toCanvas transform)
}

func (ch chart) drawChart(c draw.Canvas) {
	p := gonum.New()
	p.BackgroundColor = nil
	for i, a := range []*gonum.Axis{&p.X, &p.Y} {
		source := [2]axis{ch.x, ch.y}[i]
		a.Min, a.Max, a.Padding, a.LineStyle = source.low, source.high, 0, newLineStyle(grey, 0) // Plot draws the frame
		a.Label.TextStyle = alignText(newTextStyle(10, textColor), draw.XCenter, draw.YBottom)
		a.Label.Text, a.Label.Padding = truncateMiddle(a.Label.TextStyle, source.label, c.Size().Y-40), 6
		a.Tick.Label = alignText(newTextStyle(9, textColor), a.Tick.Label.XAlign, a.Tick.Label.YAlign)
		a.Tick.Marker, a.Tick.Length, a.Tick.LineStyle = gonum.ConstantTicks(source.ticks), 4, newLineStyle(grey, 0.6)
	}
	p.Add(&plotter.Grid{Vertical: newLineStyle(gridColor, 0.5), Horizontal: newLineStyle(gridColor, 0.5)}, ch)
	if ch.isSquare {
		area := p.DataCanvas(c)
		excessWidth := max(0, area.Size().X-area.Size().Y)
		c = draw.Crop(c, excessWidth/2, -excessWidth/2, 0, 0)
	}
	p.Draw(c)
}

// Plot implements gonum.Plotter.
func (ch chart) Plot(c draw.Canvas, p *gonum.Plot) {
	toX, toY := p.Transforms(&c)
	ch.drawData(c, func(x, y float64) vg.Point { return vg.Point{X: toX(x), Y: toY(y)} })
	drawFrame(c, c.Rectangle)
}
