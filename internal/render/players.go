package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
)

// buildPlayersDocument returns the tables for a game of many players.
func (r *Result) buildPlayersDocument(finals []snapshot) (d document) {
	if s := finals[0]; len(finals) == 1 {
		d = append(newHistoryTemplate(s).buildTable("Gaps to equilibrium", gapColumns), s.buildPlayersTable(), s.buildAverageMixes(""), s.buildJointActionTable())
		return slices.Concat(d, buildSymbolLegend(d, finals), buildTrendSummary(s))
	}
	for _, set := range equilibriumSets {
		d = append(d, buildProgressTable(finals, set.field, "Gap to the "+set.name)...)
	}
	template := newFinalTemplate(finals)
	d = slices.Concat(d, template.buildTable("Gaps to equilibrium", gapColumns), template.buildWorkTable())
	for _, set := range equilibriumSets {
		d = append(d, r.buildDifferenceTable(finals, set.field)...)
	}
	d = append(d, buildSymbolLegend(d, finals)...)
	for _, s := range finals {
		list := s.buildAverageMixes(" of " + s.FormatLabel())
		list.addItem("most often", s.describeJointActions())
		d = append(d, list)
	}
	return append(d, buildTrendTable(finals)...)
}

func (s snapshot) buildPlayersTable() table {
	t := newTable("Players"+formatRoundSuffix(s), "player", choose(s.about.Losses, "average loss", "average payoff"), "regret", "internal regret")
	for k, name := range s.about.Players {
		t.addRow("", name, s.formatEntry("payoffs", k), s.formatEntry("regrets", k), s.formatEntry("internal_regrets", k))
	}
	return t
}

func (s snapshot) buildAverageMixes(captionSuffix string) definitionList {
	list := definitionList{caption: "Average mixes" + captionSuffix + s.formatRunCountSuffix()}
	weights, prefix := s.computeMeanEntries("marginals"), choose(report.HasNames(s.about.Players), "", "player ")
	for k, actions := range s.about.PlayerActions {
		list.addItem(prefix+s.about.Players[k], formatVector(weights[:len(actions)], actions, "action"))
		weights = weights[len(actions):]
	}
	return list
}

// getJointField returns the field that the Hannan and correlated gaps are computed from.
func (s snapshot) getJointField() string {
	return choose(s.about.Play == "mixed", "joint", "actual_joint")
}

// buildJointActionTable lists the most frequent joint actions.
func (s snapshot) buildJointActionTable() table {
	const maxRows = 9 // all of a 3×3 game
	weights, expectedWeights := s.computeMeanEntries(s.getJointField()), s.computeMeanEntries("joint")
	t := newTable("Heaviest joint actions", slices.Compact([]string{"actions", s.getJointField(), "joint"})...)
	if report.HasNames(s.about.Players) {
		t.caption += " (" + strings.Join(s.about.Players, ", ") + ")"
	}
	ranking := rankNonzeroEntries(weights)
	if len(ranking) > maxRows {
		t.caption += fmt.Sprintf(": %d of the %s played", maxRows, textio.FormatInteger(len(ranking)))
		ranking = ranking[:maxRows]
	}
	for _, i := range ranking {
		t.addRow("", s.formatJointAction(i), formatNumber(weights[i]), formatNumber(expectedWeights[i]))
	}
	return t
}

// describeJointActions lists the three most frequent joint actions.
func (s snapshot) describeJointActions() string {
	weights := s.computeMeanEntries(s.getJointField())
	ranking := rankNonzeroEntries(weights)
	formatItem := func(i int) string { return "(" + s.formatJointAction(i) + ") " + formatNumber(weights[i]) }
	return strings.Join(mapSlice(ranking[:min(3, len(ranking))], formatItem), ", ")
}

// formatJointAction names the joint action of a row-major index: "dare, yield".
func (s snapshot) formatJointAction(index int) string {
	names := make([]string, len(s.about.PlayerActions))
	for k, actions := range slices.Backward(s.about.PlayerActions) {
		names[k], index = actions[index%len(actions)], index/len(actions)
	}
	return strings.Join(names, ", ")
}
