package render

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// snapshot is a group of replications at one checkpoint: one row of a table.
type snapshot struct {
	report.Group
	// about is the scenario at the group's point of the sweep.
	about         *scenario.About
	checkpoint    int
	name, section string
}

// listFinalSnapshots returns each group at its last checkpoint. A row's name omits a
// strategy that all groups share; with several strategies, the cohort's label is the section.
func (r *Result) listFinalSnapshots(groups []report.Group) []snapshot {
	finals := make([]snapshot, len(groups))
	for i, g := range groups {
		finals[i] = snapshot{Group: g, about: new(r.GetAbout(g[0])), checkpoint: g.CountCheckpoints() - 1}
	}
	isOneStrategy := isUniform(finals, snapshot.getStrategy)
	for i, s := range finals {
		finals[i].name = s.formatStrategyLabel()
		if !isOneStrategy {
			finals[i].section = s.formatCohortLabel()
		} else if varied := s.Group[0].Varied; len(varied) > 0 {
			finals[i].name = report.FormatVaried(varied)
		}
	}
	return finals
}

// selectCheckpoint returns the same group at checkpoint i, named by its round.
func (s snapshot) selectCheckpoint(i int) snapshot {
	return snapshot{Group: s.Group, about: s.about, checkpoint: i, name: textio.FormatInteger(s.GetRound(i))}
}

func (s snapshot) getRound() int       { return s.GetRound(s.checkpoint) }
func (s snapshot) getStrategy() string { return s.Group[0].Strategy }
func (s snapshot) countRuns() int      { return len(s.Group) }

func (s snapshot) formatRoundPrefix() string {
	return "After " + textio.FormatCount(s.getRound(), "round") + " "
}

// formatRunCountSuffix ends the caption of means that are shown without their margins.
func (s snapshot) formatRunCountSuffix() string {
	return choose(s.countRuns() == 1, "", ", over "+textio.FormatCount(s.countRuns(), "replication"))
}

// formatRoundSuffix ends the caption of a table of final snapshots.
func formatRoundSuffix(finals ...snapshot) string {
	return choose(isUniform(finals, snapshot.getRound), " after "+textio.FormatCount(finals[0].getRound(), "round"), " at the last round")
}

// sampleField returns the field's value in each replication, or nil if it is null in any.
func (s snapshot) sampleField(field string) []float64 { return s.SampleField(field, s.checkpoint) }

func (s snapshot) hasField(field string) bool { return s.sampleField(field) != nil }

// computeMean returns 0 for a null field.
func (s snapshot) computeMean(field string) float64 {
	if sample := s.sampleField(field); sample != nil {
		return report.ComputeMean(sample)
	}
	return 0
}

// computeMeanEntries returns the mean of an array field, flattened in row-major order.
func (s snapshot) computeMeanEntries(field string) []float64 {
	return s.ComputeMeanEntries(field, s.checkpoint)
}

// formatEntry formats the estimate of a vector field's entry at index, from 0.
func (s snapshot) formatEntry(field string, index int) string {
	return formatEstimate(s.SampleEntry(report.Selector{Field: report.MustLookupField(field), Indexes: []int{index}}, s.checkpoint))
}

// isBenchmarkInexact reports whether the benchmark is only a bound.
func (s snapshot) isBenchmarkInexact() bool {
	isExact := s.ComputeMeanValue(report.MustLookupField("benchmark_exact"), s.checkpoint)
	return isExact.IsValid() && !isExact.Bool()
}

// formatCell formats a field's mean, or the run count for "runs". An inexact benchmark
// is stricter than the true one, so it and the regrets against it are shown as bounds.
func (s snapshot) formatCell(field string) string {
	if field == "runs" {
		return textio.FormatInteger(s.countRuns())
	}
	switch sample := s.sampleField(field); {
	case sample == nil:
		return ""
	case field == "solves" || field == "round":
		return textio.FormatInteger(int(math.Round(report.ComputeMean(sample))))
	case field != "benchmark" && field != "regret" && field != "actual_regret" || !s.isBenchmarkInexact():
		return formatEstimate(sample)
	case field == "benchmark" && (s.about.Outcome == "loss" || s.about.Outcome == "cost"):
		return "≥ " + formatEstimate(sample)
	default:
		return "≤ " + formatEstimate(sample)
	}
}

// isUniform reports whether getValue returns the same value for all snapshots.
func isUniform[T comparable](snapshots []snapshot, getValue func(snapshot) T) bool {
	return !slices.ContainsFunc(snapshots, func(s snapshot) bool { return getValue(s) != getValue(snapshots[0]) })
}

// getCommonText returns the text that describe gives for all snapshots, or fallback if they differ.
func getCommonText(snapshots []snapshot, fallback string, describe func(snapshot) string) string {
	return choose(isUniform(snapshots, describe), describe(snapshots[0]), fallback)
}

func isReplicated(snapshots []snapshot) bool {
	return slices.ContainsFunc(snapshots, func(s snapshot) bool { return s.countRuns() > 1 })
}
