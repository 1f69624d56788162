// Package plot draws a result as SVG, PNG or PDF, or in a terminal.
package plot

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/expect"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// Options select what is drawn. Each is the unparsed value of its flag, or "" for the default.
type Options struct{ Kind, Metric, Axes string }

// terminalFilename selects a text plot for the terminal.
const terminalFilename = "-"

const (
	convergenceKind = "convergence"
	pathKind        = "path"
	jointKind       = "joint"
)

// Kinds lists the values of Options.Kind.
var Kinds = []string{convergenceKind, pathKind, jointKind}

func (o Options) getKind() string { return cmp.Or(o.Kind, convergenceKind) }

func getExtension(filename string) string { return strings.ToLower(filepath.Ext(filename)) }

// CheckOptions returns an error if filename or o is invalid for the scenario. It can be
// called before play. labels are the strategies' labels, which about lacks.
func CheckOptions(filename string, o Options, about scenario.About, labels ...string) error {
	if filename != terminalFilename && !IsImage(filename) {
		return fmt.Errorf("--plot: %s must end in .svg, .png or .pdf, or be - for the terminal", suggest.QuoteText(filename))
	}
	texts := append([]string{getTitle(about), getSharedOpponent(about), o.Metric}, labels...)
	axisLabels, axisKey, err := describeAxes(o, about)
	if err != nil {
		return err
	}
	// The axes are labelled once, so they must have the same meaning at every sweep point.
	for _, point := range about.Sweep {
		texts = append(texts, report.FormatLabel("", point.Varied))
		if _, key, _ := describeAxes(o, point.About); key != axisKey {
			return fmt.Errorf("--plot-kind %s: the sweep changes the actions or coordinates on the axes; plot each game alone", o.getKind())
		}
	}
	if filename == terminalFilename || getExtension(filename) == ".svg" {
		return nil
	}
	return checkCharacters(append(texts, axisLabels...)...)
}

// IsImage reports whether a file's extension is that of a format that Write draws.
func IsImage(filename string) bool {
	return slices.Contains([]string{".svg", ".png", ".pdf"}, getExtension(filename))
}

// describeAxes validates o, and returns the axis labels that come from the scenario.
// key identifies their meaning; it is "" for a convergence plot or an error.
func describeAxes(o Options, about scenario.About) (labels []string, key string, err error) {
	switch o.getKind() {
	case pathKind:
		p, err := selectPathAxes(o, about)
		if err != nil {
			return nil, "", err
		}
		return p.labels[:], fmt.Sprintf("%v %q", p.entries, p.labels), nil
	case jointKind:
		p, err := selectJointAxes(o, about)
		if err != nil {
			return nil, "", err
		}
		for _, k := range p.players {
			labels = append(append(labels, about.Players[k]), about.PlayerActions[k]...)
		}
		return labels, fmt.Sprintf("%q %q", about.Players, about.PlayerActions), nil
	case convergenceKind:
		if o.Axes != "" {
			return nil, "", errors.New("--axes is for --plot-kind path or joint; a convergence plot takes --metric")
		}
		if _, err := expect.ParseMetric(about, o.Metric); err != nil && o.Metric != "" {
			return nil, "", fmt.Errorf("--metric: %w", err)
		}
		return nil, "", nil
	}
	return nil, "", fmt.Errorf("--plot-kind: %w", suggest.NewUnknownError("kind", o.Kind, Kinds))
}

// SelectCheckpoints returns the rounds to measure for a smooth plot of runCount runs.
// It returns nil for a joint plot, which needs only the last round.
func SelectCheckpoints(o Options, roundCount, runCount int) []int {
	const minPerDecade, totalPerDecade = 2, 20_000 // the total is over all runs, and bounds memory
	maxPerDecade := 24
	switch o.getKind() {
	case jointKind:
		return nil
	case pathKind:
		maxPerDecade = 100
	}
	return engine.ListLogSpacedCheckpoints(min(maxPerDecade, max(minPerDecade, totalPerDecade/max(runCount, 1))), roundCount)
}

// Write draws r in the format given by the extension of filename, or as text if it is "-".
func Write(w io.Writer, filename string, r *report.Result, o Options) error {
	if err := CheckOptions(filename, o, r.About); err != nil {
		return err
	}
	if len(r.ListPlayedGroups()) == 0 {
		return errors.New("there is nothing to plot: no run reached a checkpoint")
	}
	f, err := newFigure(r, o)
	if err != nil {
		return err
	}
	if filename == terminalFilename {
		_, err = io.WriteString(w, f.renderText())
		return err
	}
	return f.buildPage().writeImage(w, getExtension(filename))
}

// figure is the data of one kind of plot.
type figure interface {
	buildPage() page
	renderText() string
}

func newFigure(r *report.Result, o Options) (figure, error) {
	switch o.getKind() {
	case pathKind:
		return newPathPlot(r, o)
	case jointKind:
		return newJointPlot(r, o)
	}
	return newConvergencePlot(r, o.Metric)
}
