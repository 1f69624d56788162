package plot

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
	"github.com/approachsim/approachsim/pkg/target"
)

// pathPlot shows the trajectory of each strategy's average in two coordinates.
type pathPlot struct {
	caption
	trajectories []trajectory
	outline      target.Outline
	x, y         axis
	// hullName and setName are the legend labels of outline.Payoffs and outline.Sets.
	hullName, setName string
}

// trajectory is the points of a strategy's first replication, and the endpoints of the others.
type trajectory struct {
	label             string
	points, endpoints []target.Vertex
}

const maxPathReplications = 200

func newPathPlot(r *report.Result, o Options) (*pathPlot, error) {
	p, err := selectPathAxes(o, r.About)
	if err != nil {
		return nil, err
	}
	f := &pathPlot{}
	groups := r.ListPlayedGroups()
	var runCounts []int
	for _, g := range groups {
		t := trajectory{label: g.FormatLabel()}
		for i, run := range g[:min(len(g), maxPathReplications)] {
			points, err := p.readPoints(run)
			if err != nil {
				return nil, err
			}
			if i == 0 {
				t.points = points
			} else {
				t.endpoints = append(t.endpoints, points[len(points)-1])
			}
		}
		f.trajectories, runCounts = append(f.trajectories, t), append(runCounts, len(g))
	}
	subject := p.formatMetric()
	if p.hasBoxAxis {
		subject = "average moves"
	}
	f.caption = newCaption(r, "path of the "+subject+" to "+formatLastRound(groups))
	if slices.Max(runCounts) > 1 {
		f.addNote("Each path is the first of %s replications.", formatCountRange(runCounts))
	}
	switch {
	case p.hasBoxAxis:
		f.outlineTrajectories()
	case !p.isRewardSpace:
		f.outlineMixes(p)
	case isSwept(r.About, "game") || isSwept(r.About, "target"):
		f.outlineTrajectories()
		f.addNote("The game or target varies between runs, so no set is drawn.")
	default:
		if err := f.outlineProblem(r, p); err != nil {
			return nil, err
		}
	}
	low, high := f.outline.Low, f.outline.High
	f.x, f.y = newLinearAxis(p.labels[0], low[0], high[0]), newLinearAxis(p.labels[1], low[1], high[1])
	return f, nil
}

func (p pathAxes) readPoints(run *report.Run) ([]target.Vertex, error) {
	points := make([]target.Vertex, len(run.Checkpoints))
	for i, selector := range p.selectors {
		for n := range points {
			value := selector.ReadValue(run, n)
			if !value.IsValid() {
				return nil, errors.New("there is nothing to plot: a checkpoint has no " + p.metric)
			}
			points[n][i] = value.Float()
		}
	}
	return points, nil
}

func (f *pathPlot) outlineProblem(r *report.Result, p pathAxes) error {
	s, err := scenario.LoadFilled(r.Scenario)
	if err == nil {
		f.outline, err = s.Problem.ComputeOutline(p.entries[0].entry, p.entries[1].entry)
	}
	if err != nil {
		return fmt.Errorf("cannot draw the game and its target: %w", err)
	}
	f.hullName, f.setName = "hull of the payoffs", "target"
	if f.outline.Constraint {
		f.setName = "constraint"
	}
	if f.outline.Payoffs == nil {
		f.addNote("Both boxes have too many corners to draw the hull of the payoffs.")
	}
	if f.outline.Sets == nil {
		f.addNote("The goal is no fixed set in these coordinates, so none is drawn.")
	} else if dimension := len(r.About.Coordinates); dimension > 2 {
		f.addNote("The sets are shadows on 2 of %d coordinates: a point in the shadow may still be outside the %s.", dimension, f.setName)
	}
	return nil
}

// outlineTrajectories fits the axis ranges to the trajectories, and draws no set.
func (f *pathPlot) outlineTrajectories() {
	var points []target.Vertex
	for _, t := range f.trajectories {
		points = append(append(points, t.points...), t.endpoints...)
	}
	f.outline = target.NewWindow(points)
}

// outlineMixes draws the range of two probabilities: the unit square, or a triangle if
// they belong to one player.
func (f *pathPlot) outlineMixes(p pathAxes) {
	feasibleRegion := target.Polygon{{0, 0}, {1, 0}, {1, 1}, {0, 1}}
	if p.entries[0].vector == p.entries[1].vector {
		feasibleRegion = target.Polygon{{0, 0}, {1, 0}, {0, 1}}
	}
	f.outline, f.hullName = target.NewWindow(feasibleRegion), "possible mixes"
	f.outline.Payoffs = feasibleRegion
}

func (f *pathPlot) buildPage() page {
	p := page{caption: f.caption, body: block{350, chart{x: f.x, y: f.y, isSquare: true, drawData: f.drawData}.drawChart}}
	var strategies, symbolEntries []legendEntry
	var endCounts []int
	for i, t := range f.trajectories {
		endCounts = append(endCounts, len(t.endpoints))
		strategies = append(strategies, legendEntry{t.label, newSeriesStyle(i, 0).drawSwatch})
	}
	if f.outline.Sets != nil {
		symbolEntries = append(symbolEntries, legendEntry{f.setName, f.drawSetSwatch})
	}
	if f.outline.Payoffs != nil {
		symbolEntries = append(symbolEntries, legendEntry{f.hullName, func(c draw.Canvas) { drawHull(c, listCorners(c.Rectangle)) }})
	}
	neutralStyle := seriesStyle{baseColor: textColor}
	p.legend = [][]legendEntry{strategies, append(symbolEntries,
		legendEntry{"start", func(c draw.Canvas) { drawStartMarker(c, neutralStyle, c.Center()) }},
		legendEntry{"end", func(c draw.Canvas) { drawEndMarker(c, neutralStyle, c.Center()) }})}
	if slices.Max(endCounts) > 0 {
		p.addNote("Faint dots are the ends of %s more.", formatCountRange(endCounts))
	}
	return p
}

// drawSetSwatch draws a point, a segment or a rectangle, according to the target's dimension.
func (f *pathPlot) drawSetSwatch(c draw.Canvas) {
	switch center := c.Center(); len(f.outline.Sets[0]) {
	case 1:
		drawSet(c, []vg.Point{center})
	case 2:
		drawSet(c, []vg.Point{{X: c.Min.X + 2, Y: center.Y}, {X: c.Max.X - 2, Y: center.Y}})
	default:
		drawSet(c, listCorners(c.Rectangle))
	}
}

func (f *pathPlot) drawData(c draw.Canvas, toCanvas transform) {
	transformAll := func(vertices []target.Vertex) []vg.Point {
		points := make([]vg.Point, len(vertices))
		for i, v := range vertices {
			points[i] = toCanvas(v[0], v[1])
		}
		return points
	}
	if f.outline.Payoffs != nil {
		drawHull(c, transformAll(f.outline.Payoffs))
	}
	for _, set := range f.outline.Sets {
		drawSet(c, transformAll(set))
	}
	for i, t := range f.trajectories {
		style := newSeriesStyle(i, 0)
		for _, end := range transformAll(t.endpoints) {
			c.FillPolygon(applyOpacity(style.baseColor, 0.35), seriesStyle{}.buildMarker(end, 1.6))
		}
		style.Width = 1.1
		c.StrokeLines(style.LineStyle, transformAll(t.points))
	}
	for i, t := range f.trajectories {
		p, points := newSeriesStyle(i, 0), transformAll(t.points)
		drawStartMarker(c, p, points[0])
		drawEndMarker(c, p, points[len(points)-1])
	}
}

func drawStartMarker(c draw.Canvas, style seriesStyle, center vg.Point) {
	c.FillPolygon(white, style.buildMarker(center, 3.4))
	c.StrokeLines(newLineStyle(style.baseColor, 1.1), closePolygon(style.buildMarker(center, 3.4)))
}

func drawEndMarker(c draw.Canvas, style seriesStyle, center vg.Point) {
	c.FillPolygon(white, style.buildMarker(center, 4.4))
	c.FillPolygon(style.baseColor, style.buildMarker(center, 3.6))
}

func drawHull(c draw.Canvas, polygon []vg.Point) {
	c.FillPolygon(applyOpacity(grey, 0.06), polygon)
	c.StrokeLines(draw.LineStyle{Color: grey, Width: 0.7, Dashes: []vg.Length{2, 2}}, closePolygon(polygon))
}

// drawSet draws a convex polygon. A degenerate one is a thick line, or a cross for a point.
func drawSet(c draw.Canvas, polygon []vg.Point) {
	setColor := newColor(0x44525f)
	var area, extent vg.Length
	for i, p := range polygon {
		a, b := p.Sub(polygon[0]), polygon[(i+1)%len(polygon)].Sub(polygon[0])
		area, extent = area+(a.X*b.Y-a.Y*b.X)/2, max(extent, a.X, -a.X, a.Y, -a.Y)
	}
	switch p := polygon[0]; {
	case extent < 3:
		c.StrokeLine2(newLineStyle(setColor, 1.6), p.X-7, p.Y, p.X+7, p.Y)
		c.StrokeLine2(newLineStyle(setColor, 1.6), p.X, p.Y-7, p.X, p.Y+7)
	case area < extent:
		c.StrokeLines(newLineStyle(newColor(0x9aa5b0), 4), c.ClipLinesXY(closePolygon(polygon))...)
	default:
		c.FillPolygon(applyOpacity(setColor, 0.2), c.ClipPolygonXY(polygon))
		c.StrokeLines(newLineStyle(setColor, 0.9), c.ClipLinesXY(closePolygon(polygon))...)
	}
}
