package render

import (
	"cmp"
	"fmt"
	"slices"
)

// hasUtilityOutcome reports whether the outcome is a plain average, whose benchmark is hindsight.
func (s snapshot) hasUtilityOutcome() bool {
	return s.about.Outcome == "utility" || s.about.Outcome == "loss"
}

// hasGoalOutcome reports whether a goal defines the outcome, whose benchmark is then an envelope.
func (s snapshot) hasGoalOutcome() bool { return s.about.Outcome != "" && !s.hasUtilityOutcome() }

// canHindsightDiffer is false for plain regret, whose benchmark is hindsight.
func (s snapshot) canHindsightDiffer() bool {
	return s.computeMean("hindsight") != s.computeMean("benchmark") || s.hasField("violation") || !s.hasUtilityOutcome()
}

var outcomeNames = map[string]string{"ratio": "reward-to-cost ratio", "cost": "global cost"}

func (s snapshot) getOutcomeName() string {
	return cmp.Or(outcomeNames[s.about.Outcome], "average "+s.about.Outcome)
}

func (s snapshot) describeSecurityLevel() string {
	level := s.Group[0].SecurityLevel
	if level == nil {
		return ""
	}
	return formatNumber(*level) + ", the " + s.getOutcomeName() + " that one fixed " + getMoveNoun(s.about.AgentBox) + " secures"
}

// describeGoalOutcome compares a goal's outcome with its benchmark.
func (s snapshot) describeGoalOutcome() string {
	if !s.hasField("benchmark") || !s.hasGoalOutcome() {
		return ""
	}
	text := fmt.Sprintf("the %s is %s, against a benchmark of %s", s.getOutcomeName(), s.formatCell("outcome"), s.formatCell("benchmark"))
	switch violations := s.sampleField("violation"); {
	case violations == nil:
	case slices.Max(violations) == 0:
		text += ", and the constraint is met"
	case len(violations) == 1:
		text += ", and the constraint is missed by " + formatNumber(violations[0])
	default:
		text += fmt.Sprintf(", and the constraint is missed in %s, by at most %s",
			formatPortion(len(rankNonzeroEntries(violations)), len(violations), "run"), formatNumber(slices.Max(violations)))
	}
	return text + "."
}
