package render

import (
	"io"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/expect"
	"github.com/approachsim/approachsim/pkg/report"
)

// Result reports an experiment. Its text and Markdown end with the Verdicts.
type Result struct {
	*report.Result
	Verdicts expect.Verdicts
}

func (r *Result) writeJSON(w io.Writer) error { return r.WriteJSON(w) }

func (r *Result) buildDocument() document {
	d := newDocument(r.About)
	d.addParagraph(strings.TrimSpace(r.About.Description))
	return slices.Concat(d, r.buildIncompleteNotice(), r.buildBody(), buildChecklist(r.Verdicts))
}

// buildBody returns the header, the tables and the conclusion.
func (r *Result) buildBody() document {
	var finals []snapshot
	groups := filterSlice(r.ListGroups(), func(g report.Group) bool { return g.CountCheckpoints() > 0 })
	for _, c := range listCohorts(r.listFinalSnapshots(groups)) {
		finals = append(finals, c.finals...)
	}
	if len(finals) == 0 {
		return document{paragraph("No round was played.")}
	}
	d := document{r.buildHeader(finals)}
	if len(r.About.Players) > 0 {
		return append(d, r.buildPlayersDocument(finals)...)
	}
	if gameTables := buildGameTables(finals); len(finals) > 1 {
		d = slices.Concat(d, r.buildComparison(finals), gameTables)
	} else if d = slices.Concat(d, newHistoryTemplate(finals[0]).buildMetricTables(), gameTables); len(gameTables) == 0 {
		d = append(d, finals[0].buildAverages())
	}
	d = append(d, buildSymbolLegend(d, finals)...)
	d.addParagraph(formatNotes(finals))
	return append(d, r.buildConclusion(finals)...)
}

// buildAverages lists the average payoff and each side's average move.
func (s snapshot) buildAverages() definitionList {
	list := definitionList{caption: "Averages" + formatRoundSuffix(s) + s.formatRunCountSuffix()}
	if average, section := s.computeMeanEntries("average"), s.getGameSection(); section.averageLabel != "" {
		list.addItem(section.averageLabel, formatVector(average, s.about.Coordinates, section.entryNoun))
	} else if len(average) > 1 || !s.hasUtilityOutcome() {
		list.addItem("payoff", formatVector(average, s.about.Coordinates, "coordinate"))
	}
	addSide := func(side string, names []string, isBox bool) {
		if move := s.computeMeanEntries(side + "_frequency"); isBox {
			list.addItem(side, "the point "+s.formatMove(move, names, isBox))
		} else {
			list.addItem(side, formatVector(move, names, s.getEntryNoun(isBox)))
		}
	}
	addSide("agent", s.about.Actions, s.about.AgentBox)
	addSide("opponent", s.about.OpponentActions, s.about.OpponentBox)
	return list
}
