// Package report holds the Result of an experiment: its JSON encoding, the merging
// of shards, its fields, and their statistics over replications.
package report

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// FormatVersion is the version of the JSON that a Result is written as.
const FormatVersion = 1

// Result holds all that a report is made from. Its JSON also has a "summary",
// which is derived from the runs as it is written.
type Result struct {
	FormatVersion int            `json:"format_version"`
	Scenario      jsontext.Value `json:"scenario"`
	About         scenario.About `json:"about"`
	// Partial is set if play was interrupted or failed, so runs are missing or unfinished.
	Partial bool `json:"partial,omitempty"`
	// Shard is set if the result holds only a subset of the runs.
	Shard *Shard `json:"shard,omitempty"`
	Runs  []Run  `json:"runs"`
}

// Shard is the Index-th of Count subsets of an experiment's runs, from 1. Runs are
// assigned round-robin, so that the shards take about equally long.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// CountRuns returns the shard's run count, given the experiment's total.
func (s Shard) CountRuns(total int) int { return (total + s.Count - s.Index) / s.Count }

// GetRunIndex returns the index in the experiment of the shard's i-th run, both from 0.
func (s Shard) GetRunIndex(i int) int { return i*s.Count + s.Index - 1 }

// Run is a match's record, with its varied values in a sweep.
type Run struct {
	engine.Run
	Varied map[string]jsontext.Value `json:"varied"`
}

// NewResult returns a result for s that has no runs yet.
func NewResult(s *scenario.Scenario) *Result {
	return &Result{FormatVersion: FormatVersion, Scenario: s.EncodeFilled(), About: s.About}
}

// GetAbout returns the About of run's point of the sweep. Its rounds, actions and other
// fields may differ from r.About, which describes the first point.
func (r *Result) GetAbout(run *Run) scenario.About {
	for _, point := range r.About.Sweep {
		if hasEqualValues(point.Varied, run.Varied) {
			return point.About
		}
	}
	return r.About
}

func hasEqualValues(a, b map[string]jsontext.Value) bool {
	return maps.EqualFunc(a, b, func(x, y jsontext.Value) bool { return bytes.Equal(x, y) })
}

// OmitPlotRounds returns the result with only the checkpoints that its scenario
// asks to report, which are those for tables and expectations.
func (r *Result) OmitPlotRounds() *Result {
	if !slices.ContainsFunc(r.About.ListPoints(), func(p scenario.Point) bool { return len(p.About.PlotRounds) > 0 }) {
		return r
	}
	filtered := *r
	filtered.Runs = slices.Clone(r.Runs)
	for i := range filtered.Runs {
		run := &filtered.Runs[i]
		checkpoints, plotRounds := run.Checkpoints, r.GetAbout(run).PlotRounds
		run.Checkpoints = nil
		for k, c := range checkpoints {
			if _, isPlotRound := slices.BinarySearch(plotRounds, c.Round); !isPlotRound || k == len(checkpoints)-1 {
				run.Checkpoints = append(run.Checkpoints, c)
			}
		}
	}
	return &filtered
}

// DropUnfinishedRuns removes each unfinished run whose group has a finished one. A summary
// ends with its shortest run, so an unfinished run would hide the others' last round.
func (r *Result) DropUnfinishedRuns() {
	hasFinishedRun := map[string]bool{}
	for i := range r.Runs {
		if run := &r.Runs[i]; r.hasFinalRound(run) {
			hasFinishedRun[run.formatGroupKey()] = true
		}
	}
	r.Runs = slices.DeleteFunc(r.Runs, func(run Run) bool { return !r.hasFinalRound(&run) && hasFinishedRun[run.formatGroupKey()] })
}

// formatGroupKey returns the key that replications share. Unlike FormatLabel, it distinguishes "1" from 1.
func (r *Run) formatGroupKey() string {
	var groupKey strings.Builder
	groupKey.WriteString(r.Strategy)
	for _, key := range slices.Sorted(maps.Keys(r.Varied)) {
		fmt.Fprintf(&groupKey, ", %s=%s", key, r.Varied[key])
	}
	return groupKey.String()
}
