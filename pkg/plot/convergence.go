package plot

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/approachsim/approachsim/internal/expect"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/report"
)

// convergencePlot is a log-log plot of a metric against the round.
type convergencePlot struct {
	caption
	lines, guarantees []seriesLine
	scale             logScale
	x, y              axis
}

type seriesLine struct {
	report.Series
	style seriesStyle
}

// boundOfMetric maps a metric to the checkpoint field and the legend label of its guarantee.
var boundOfMetric = map[string]struct{ field, label string }{
	"distance":          {"bound", "guarantee"},
	"steering":          {"bound", "guarantee"},
	"actual_distance":   {"bound_95", "95% guarantee"},
	"calibration_error": {"calibration_bound", "guarantee"},
	"regret":            {"regret_bound", "guarantee"},
}

func hasValues(s report.Series) bool { return slices.ContainsFunc(s.Mean, isFinite) }

// selectMetrics returns the requested metric, or the defaults for r if it is "".
func selectMetrics(r *report.Result, requested string) []string {
	switch {
	case requested != "":
		return []string{requested}
	case r.About.Players != nil:
		return []string{"hannan_gap", "correlated_gap", "nash_gap"}
	}
	for _, metric := range []string{"calibration_error", "distance", "steering", "regret"} {
		if slices.ContainsFunc(r.ComputeSeries(newSelector(metric)), hasValues) {
			return []string{metric}
		}
	}
	return []string{"distance"}
}

func newConvergencePlot(r *report.Result, requested string) (*convergencePlot, error) {
	metrics := selectMetrics(r, requested)
	name := "gap to equilibrium"
	if len(metrics) == 1 {
		name = metrics[0]
	}
	f := &convergencePlot{caption: newCaption(r, name+" by round")}
	for m, metric := range metrics {
		selector, err := expect.ParseMetric(r.About, metric)
		if err != nil {
			return nil, fmt.Errorf("--metric: %w", err)
		}
		allSeries := r.ComputeSeries(selector)
		var nullLabels []string
		for i, s := range allSeries {
			l := seriesLine{s, newSeriesStyle(i, m)}
			switch {
			case !hasValues(s):
				nullLabels = append(nullLabels, s.Label)
				continue
			case len(metrics) > 1 && len(allSeries) == 1:
				l.Label, l.style, f.subtitle = metric, newSeriesStyle(m, 0), name+" by round, for "+s.Label
			case len(metrics) > 1:
				l.Label += ": " + metric
			}
			f.lines = append(f.lines, l)
		}
		if nullLabels != nil {
			f.addNote("There is no %s for %s.", metric, suggest.JoinNames(nullLabels))
		}
	}
	if f.lines == nil {
		return nil, fmt.Errorf("there is nothing to plot: %s is null in every run; choose another --metric", suggest.QuoteText(name))
	}
	if bound, ok := boundOfMetric[name]; ok {
		f.addGuarantees(r.ComputeSeries(newSelector(bound.field)), bound.label)
	}
	if slices.Contains([]string{"benchmark", "regret", "actual_regret"}, name) && slices.ContainsFunc(r.Runs, hasInexactBenchmark) {
		f.addNote("Some values are bounds: benchmark_exact is false there, and the true regret may be less.")
	}
	if r.About.Lifted && boundOfMetric[name].field == "bound" {
		name += ", in the lifted game"
	}
	f.setAxes(name)
	return f, nil
}

func hasInexactBenchmark(run report.Run) bool {
	return slices.ContainsFunc(run.Checkpoints, func(c engine.Checkpoint) bool {
		return c.Approach != nil && c.BenchmarkExact != nil && !*c.BenchmarkExact
	})
}

// addGuarantees adds one line for each distinct bound, labelled with the series that share it.
func (f *convergencePlot) addGuarantees(allSeries []report.Series, label string) {
	var sharingLabels [][]string
	for _, bound := range allSeries {
		lineIndex := slices.IndexFunc(f.lines, func(l seriesLine) bool { return l.Label == bound.Label })
		if lineIndex < 0 || !hasValues(bound) {
			continue
		}
		i := slices.IndexFunc(f.guarantees, func(g seriesLine) bool {
			return slices.Equal(g.Rounds, bound.Rounds) && slices.EqualFunc(g.Mean, bound.Mean, isNearlyEqual)
		})
		if i < 0 {
			i, sharingLabels = len(sharingLabels), append(sharingLabels, nil)
			f.guarantees = append(f.guarantees, seriesLine{report.Series{Rounds: bound.Rounds, Mean: bound.Mean}, f.lines[lineIndex].style.makeDashed()})
		}
		sharingLabels[i] = append(sharingLabels[i], bound.Label)
	}
	for i, names := range sharingLabels {
		g := &f.guarantees[i]
		if g.Label = label; len(names) < len(f.lines) {
			g.Label += " for " + strings.Join(names, ", ")
		} else {
			g.style = seriesStyle{baseColor: textColor, markerIndex: noMarker}.makeDashed()
		}
	}
}

func isNearlyEqual(a, b float64) bool {
	const relativeTolerance = 1e-12 // two strategies may round the same bound differently
	return math.Abs(a-b) <= relativeTolerance*math.Abs(a) || math.IsNaN(a) && math.IsNaN(b)
}

func (f *convergencePlot) setAxes(label string) {
	var values []float64
	var runCounts []int
	first, last := math.MaxInt, 1
	for _, l := range f.lines {
		first, last = min(first, l.Rounds[0]), max(last, l.Rounds[len(l.Rounds)-1])
		runCounts = append(runCounts, l.Replications)
		values = slices.Concat(values, l.Mean, l.Low, l.High)
	}
	for _, g := range f.guarantees {
		values = append(values, g.Mean...)
	}
	f.scale = newLogScale(values)
	f.x, f.y = newRoundAxis(first, last), f.scale.buildAxis(label)
	metricNotes := f.notes
	f.notes = nil
	if slices.Max(runCounts) > 1 {
		f.addNote("Lines are means of %s replications.", formatCountRange(runCounts))
	}
	if f.scale.negativeDecades > 0 {
		f.addNote("The logarithmic axis is broken at 0, and mirrored for negative values.")
	} else if f.scale.hasZero {
		f.addNote("The logarithmic axis is broken at 0.")
	}
	if f.scale.hasRoundedValue {
		f.addNote("Sizes under %.0e are drawn as 0.", f.scale.zeroThreshold)
	}
	f.notes = append(f.notes, metricNotes...)
}

func (f *convergencePlot) buildPage() page {
	p := page{caption: f.caption, body: block{270, chart{x: f.x, y: f.y, drawData: f.drawData}.drawChart}}
	if slices.ContainsFunc(f.lines, seriesLine.hasBand) {
		p.notes = slices.Insert(slices.Clone(p.notes), 1, "Bands run from the 5% to the 95% quantile.")
	}
	for _, lines := range [][]seriesLine{f.lines, f.guarantees} {
		var section []legendEntry
		for _, l := range lines {
			section = append(section, legendEntry{l.Label, l.style.drawSwatch})
		}
		p.legend = append(p.legend, section)
	}
	return p
}

func (l seriesLine) hasBand() bool { return l.Replications > 1 }

func (f *convergencePlot) drawData(c draw.Canvas, toCanvas transform) {
	if f.scale.hasZero {
		zeroStrip := vg.Rectangle{Min: toCanvas(f.x.low, -f.scale.getZeroGap()/2), Max: toCanvas(f.x.high, f.scale.getZeroGap()/2)}
		c.FillPolygon(applyOpacity(grey, 0.1), listCorners(zeroStrip))
	}
	for _, l := range f.lines {
		if !l.hasBand() {
			continue
		}
		lows, highs := f.splitPolylines(l.Rounds, l.Low, toCanvas), f.splitPolylines(l.Rounds, l.High, toCanvas)
		for i := range min(len(lows), len(highs)) {
			if len(lows[i]) == 1 {
				c.StrokeLines(newLineStyle(applyOpacity(l.style.baseColor, 0.3), 5), slices.Concat(lows[i], highs[i]))
				continue
			}
			slices.Reverse(highs[i])
			c.FillPolygon(applyOpacity(l.style.baseColor, 0.16), slices.Concat(lows[i], highs[i]))
		}
	}
	for _, l := range slices.Concat(f.guarantees, f.lines) {
		for _, polyline := range f.splitPolylines(l.Rounds, l.Mean, toCanvas) {
			if p := polyline[0]; len(polyline) == 1 {
				polyline = []vg.Point{{X: p.X - 6, Y: p.Y}, {X: p.X + 7, Y: p.Y}}
			}
			c.StrokeLines(l.style.LineStyle, polyline)
		}
	}
	for _, g := range f.guarantees {
		for _, polyline := range f.splitPolylines(g.Rounds, g.Mean, toCanvas) {
			g.style.drawMarker(c, polyline[len(polyline)-1])
		}
	}
	// Each series offsets its markers, so that coincident lines stay distinguishable.
	const markerSpacing = 64
	for i, l := range f.lines {
		for _, polyline := range f.splitPolylines(l.Rounds, l.Mean, toCanvas) {
			nextMarkerX := polyline[0].X + markerSpacing*(vg.Length(i)+0.5)/vg.Length(len(f.lines))
			for _, p := range polyline {
				if p.X >= nextMarkerX || len(polyline) == 1 {
					l.style.drawMarker(c, p)
				}
				for nextMarkerX <= p.X {
					nextMarkerX += markerSpacing
				}
			}
		}
	}
}

// splitPolylines maps values to the canvas, and starts a new polyline after each non-finite one.
func (f *convergencePlot) splitPolylines(rounds []int, values []float64, toCanvas transform) [][]vg.Point {
	var polylines [][]vg.Point
	for i, v := range values {
		if !isFinite(v) {
			continue
		}
		if i == 0 || !isFinite(values[i-1]) {
			polylines = append(polylines, nil)
		}
		polylines[len(polylines)-1] = append(polylines[len(polylines)-1], toCanvas(math.Log10(float64(rounds[i])), f.scale.transformValue(v)))
	}
	return polylines
}
