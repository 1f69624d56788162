package render

import (
	"slices"

	"github.com/approachsim/approachsim/pkg/report"
)

// gameSection is what a type of game adds to a report or changes in it. It depends on
// About alone, since a saved result is rendered without its game.
type gameSection struct {
	kind string // About.Kind
	// buildTables, if set, replaces the list of averages. finals is not empty.
	buildTables func(finals []snapshot) document
	// describeOutcome, if set, starts the conclusion on a single strategy.
	describeOutcome func(snapshot) string
	omitsDistance   bool // describeOutcome makes the sentence on the distance redundant
	listsColumns    bool // the header names the actions, which are columns of data
	note            string
	// entryNoun, if set, names an entry of every vector, and averageLabel labels the average payoff.
	entryNoun, averageLabel string
}

// gameSections is in the order of the tables, for a sweep over types of game.
var gameSections = []gameSection{
	{kind: report.ExpertsGame, buildTables: buildExpertTables, describeOutcome: snapshot.describeExperts, listsColumns: true},
	{
		kind: report.ClassifiersGame, buildTables: buildClassifierTables, describeOutcome: snapshot.describeClassifiers,
		note: "The reward is true positives per row, and the violation is false positives over the cap per row.",
	},
	{kind: report.ForecastGame, buildTables: buildReliabilityTable, describeOutcome: snapshot.describeCalibration, omitsDistance: true},
	{kind: report.LoadBalancingGame, entryNoun: "machine", averageLabel: "load"},
}

// getGameSection returns the zero gameSection for a type of game that has none.
func (s snapshot) getGameSection() gameSection {
	if i := slices.IndexFunc(gameSections, func(section gameSection) bool { return section.kind == s.about.Kind }); i >= 0 {
		return gameSections[i]
	}
	return gameSection{}
}

// filterByKind returns the groups that played a type of game; a sweep may vary it.
func filterByKind(finals []snapshot, kind string) []snapshot {
	return filterSlice(finals, func(s snapshot) bool { return s.about.Kind == kind })
}

func buildGameTables(finals []snapshot) (d document) {
	for _, section := range gameSections {
		if matching := filterByKind(finals, section.kind); len(matching) > 0 && section.buildTables != nil {
			d = append(d, section.buildTables(matching)...)
		}
	}
	return d
}
