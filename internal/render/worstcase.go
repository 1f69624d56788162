package render

import (
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/pkg/game"
)

// worstCase is the interval in which a strategy's true worst case lies.
type worstCase struct {
	method game.SearchMethod
	field  string // distance, or steering if the target has no projection
	// found is the largest value in any replication, and bound is 0 if there is no guarantee.
	found, bound float64
}

// findWorstCase returns false unless the opponent searched, and play reached the round at which it aimed.
func (s snapshot) findWorstCase() (w worstCase, ok bool) {
	method := s.Group[0].WorstCase
	w.field = choose(s.hasField("distance"), "distance", "steering")
	if method == nil || s.getRound() != s.about.Rounds || !s.hasField(w.field) && *method != string(game.OneStep) {
		return w, false
	}
	w.method, w.bound = game.SearchMethod(*method), s.computeMean("bound")
	w.found = slices.Max(append(s.sampleField(w.field), 0))
	// In a lifted game the search maximises the regret, which is not the distance.
	if w.method == game.Exhaustive && (s.about.Lifted || w.field != "distance") {
		w.method = game.Heuristic
	}
	return w, true
}

func (w worstCase) formatRatio() string {
	ratio := w.found / w.bound
	return choose(w.bound > 0, fmt.Sprintf(choose(ratio < 0.1, "%.2g", "%.2f"), ratio), "")
}

const oneStepNote = "could not be copied or replayed cheaply, so worst-case followed the adversary's rule, which looks one round ahead"

// buildWorstCases states what the opponent worst-case found: a sentence for one strategy, and a table for several.
func buildWorstCases(finals []snapshot) (d document) {
	t := newTable("Worst case"+formatRoundSuffix(finals...), "strategy", "distance", "steering", "bound", "ratio", "search")
	hasOneStep := false
	for _, s := range finals {
		w, ok := s.findWorstCase()
		if ok && len(finals) == 1 {
			d.addParagraph(w.describeInterval())
		} else if ok {
			hasOneStep = hasOneStep || w.method == game.OneStep
			found := map[string]string{w.field: choose(s.hasField(w.field), formatNumber(w.found), "")}
			t.addRow(s.section, s.name, found["distance"], found["steering"], choose(w.bound > 0, formatNumber(w.bound), ""), w.formatRatio(), string(w.method))
		}
	}
	if t.rows != nil {
		d = append(d, t.dropEmptyColumns())
		d.addParagraph("Each strategy met the worst case found for it. Its true worst case lies between that figure and the bound, " +
			"and equals the figure after an exhaustive search." + choose(hasOneStep, " A strategy marked one-step "+oneStepNote+".", ""))
	}
	return d
}

func (w worstCase) describeInterval() string {
	text := "The true worst-case " + w.field
	switch found := formatNumber(w.found); {
	case w.method == game.OneStep && w.bound == 0:
		return "The agent " + oneStepNote + "."
	case w.method == game.Exhaustive:
		text = "Every sequence of actions was tried, so " + found + " is the exact worst-case distance" + choose(w.bound > 0, ": "+w.formatRatio()+" of the guarantee.", ".")
	case w.bound > 0:
		text += " lies between the " + found + " found and the guarantee of " + formatNumber(w.bound) + "; their ratio is " + w.formatRatio() + "."
	default:
		text += " is at least the " + found + " found."
	}
	return choose(w.method == game.OneStep, "The agent "+oneStepNote+". ", "") + text
}
