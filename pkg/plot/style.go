package plot

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func newColor(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func applyOpacity(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(0xff * opacity)
	return c
}

var (
	white, textColor, grey = newColor(0xffffff), newColor(0x1a1a1a), newColor(0x5f5f5f)
	gridColor              = newColor(0xe6e6e6)
	// okabeIto is Okabe and Ito's palette, with the colors most distinct on white first.
	okabeIto = [...]uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0xf0e442}
)

// seriesStyle is the line and marker style of one series.
type seriesStyle struct {
	draw.LineStyle
	baseColor   color.NRGBA
	markerIndex int // or noMarker
	isHollow    bool
}

const noMarker = -1

// newSeriesStyle returns the style with color colorIndex and dash pattern variant.
// Long dashes are reserved for guarantees.
func newSeriesStyle(colorIndex, variant int) seriesStyle {
	dashPatterns := [][]vg.Length{nil, {1.3, 1.7}, {6, 1.7, 1.3, 1.7}, {1.3, 1.5, 1.3, 5}}
	lineColor := newColor(okabeIto[colorIndex%len(okabeIto)])
	dashes := dashPatterns[(variant+colorIndex/len(okabeIto))%len(dashPatterns)]
	return seriesStyle{draw.LineStyle{Color: lineColor, Width: 1.3, Dashes: dashes}, lineColor, colorIndex + variant, false}
}

// makeDashed returns the style for the series' guarantee.
func (s seriesStyle) makeDashed() seriesStyle {
	s.LineStyle, s.isHollow = draw.LineStyle{Color: s.baseColor, Width: 0.9, Dashes: []vg.Length{5, 3}}, true
	return s
}

// buildMarker returns the vertices of the marker: a circle, a triangle, a square,
// an inverted triangle or a diamond.
func (s seriesStyle) buildMarker(center vg.Point, radius vg.Length) []vg.Point {
	shapes := []struct{ sideCount, phase, size float64 }{{24, 0, 1}, {3, 0.25, 1.35}, {4, 0.125, 1.25}, {3, 0.75, 1.35}, {4, 0, 1.25}}
	shape := shapes[s.markerIndex%len(shapes)]
	vertices := make([]vg.Point, int(shape.sideCount))
	for i := range vertices {
		sin, cos := math.Sincos(2 * math.Pi * (shape.phase + float64(i)/shape.sideCount))
		vertices[i] = center.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(radius * vg.Length(shape.size)))
	}
	return vertices
}

func (s seriesStyle) drawMarker(c draw.Canvas, center vg.Point) {
	if s.markerIndex == noMarker {
		return
	}
	if c.FillPolygon(s.baseColor, s.buildMarker(center, 2.4)); s.isHollow {
		c.FillPolygon(white, s.buildMarker(center, 1.5))
	}
}

func (s seriesStyle) drawSwatch(c draw.Canvas) {
	c.StrokeLine2(s.LineStyle, c.Min.X, c.Center().Y, c.Max.X, c.Center().Y)
	s.drawMarker(c, c.Center())
}

func newLineStyle(lineColor color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: lineColor, Width: width}
}

func closePolygon(vertices []vg.Point) []vg.Point {
	return append(vertices[:len(vertices):len(vertices)], vertices[0])
}

func listCorners(r vg.Rectangle) []vg.Point {
	return []vg.Point{r.Min, {X: r.Max.X, Y: r.Min.Y}, r.Max, {X: r.Min.X, Y: r.Max.Y}}
}

func drawFrame(c draw.Canvas, r vg.Rectangle) {
	c.StrokeLines(newLineStyle(grey, 0.6), closePolygon(listCorners(r)))
}
