package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
)

// buildConclusion states only what the checkpoints or a witness show: play never
// proves that a target is approachable.
func (r *Result) buildConclusion(finals []snapshot) (d document) {
	allFinals := r.listFinalSnapshots(r.ListAllGroups()) // with the unfinished runs
	for _, c := range listCohorts(allFinals) {
		d.addParagraph(c.describeWitness())
	}
	for _, s := range allFinals {
		d.addParagraph(s.describeSeparationFailure())
	}
	if len(finals) > 1 {
		d = append(d, r.buildRankings(finals)...)
	} else if text := finals[0].describeFinalState(); text != "" {
		d.addParagraph(finals[0].formatRoundPrefix() + text)
	}
	d = append(d, buildWorstCases(finals)...)
	for _, s := range allFinals {
		d.addParagraph(describeBoundViolation(s.Group))
	}
	return d
}

// describeFinalState gives a single group's outcome, if it has one, and its distance.
func (s snapshot) describeFinalState() string {
	distance := s.describeBoundedField("distance", "distance", "bound", "guarantee")
	if s.hasField("bound_95") {
		distance = s.describeBoundedField("actual distance", "actual_distance", "bound_95", "95% level")
	}
	outcome, section := s.describeGoalOutcome(), s.getGameSection()
	if section.describeOutcome != nil {
		outcome = cmp.Or(section.describeOutcome(s), outcome)
	}
	if outcome == "" || section.omitsDistance {
		return cmp.Or(outcome, distance)
	}
	return joinNonEmpty(" ", outcome, capitalize(distance))
}

// describeBoundedField compares field with boundField. An unknown distance is at most
// the steering, unless a witness has put the target average outside the target.
func (s snapshot) describeBoundedField(name, field, boundField, boundName string) string {
	verb := " is "
	if !s.hasField(field) {
		field = "steering"
		if slices.ContainsFunc(s.Group, hasWitness) {
			name = field
		} else {
			verb = " is at most "
		}
	}
	values := s.sampleField(field)
	if values == nil {
		return ""
	}
	text := "the " + name + verb + formatNumber(values[0])
	switch bound, largest := s.computeMean(boundField), formatNumber(slices.Max(values)); {
	case len(values) == 1 && !s.hasField(boundField):
		return text + "; no guarantee applies."
	case len(values) == 1:
		return fmt.Sprintf("%s, %s the %s of %s.", text, choose(values[0] > bound, "above", "within"), boundName, formatNumber(bound))
	case formatNumber(slices.Min(values)) == largest:
		text += " in every run"
	default:
		text = "the mean " + name + verb + formatEstimate(values) + ", and the worst run's" + verb + largest
	}
	return text + ". " + s.describeRunsWithinBound(values, boundField, boundName)
}

// describeRunsWithinBound compares each run's value with its own bound, which a comparison of means would not.
func (s snapshot) describeRunsWithinBound(values []float64, boundField, boundName string) string {
	var bounds []float64
	withinCount, f := 0, report.MustLookupField(boundField)
	for k, run := range s.Group {
		if bound, _ := f.ReadValue(run, s.checkpoint); bound.IsValid() {
			if bounds = append(bounds, bound.Float()); values[k] <= bound.Float() {
				withinCount++
			}
		}
	}
	if bounds == nil {
		return "No guarantee applies."
	}
	limit := choose(slices.Min(bounds) == slices.Max(bounds), "the "+boundName+" of "+formatNumber(bounds[0]), "their own "+boundName)
	if withinCount == len(values) {
		return "All " + textio.FormatInteger(withinCount) + " runs are within " + limit + "."
	}
	text := fmt.Sprintf("Runs within %s: %s of %s", limit, textio.FormatInteger(withinCount), textio.FormatInteger(len(values)))
	if unboundedCount := len(values) - len(bounds); unboundedCount > 0 {
		text += "; it does not apply to " + textio.FormatInteger(unboundedCount)
	}
	return text + "."
}

func (s snapshot) describeSeparationFailure() string {
	runs := filterSlice(s.Group, func(run *report.Run) bool { return run.SeparationFailedRound != nil })
	if len(runs) == 0 {
		return ""
	}
	firstRound := slices.Min(mapSlice(runs, func(run *report.Run) int { return *run.SeparationFailedRound }))
	prefix := choose(s.countRuns() == 1, "In", "In "+formatPortion(len(runs), s.countRuns(), "run")+", soonest in")
	return fmt.Sprintf("%s round %s, %s had no %s that forces the reward towards the nearest point "+
		"of the target, and has no bound from then on. The target is not convex, so that does not show "+
		"that it cannot be approached.", prefix, textio.FormatInteger(firstRound), s.FormatLabel(), getMoveNoun(s.about.AgentBox))
}

// describeBoundViolation counts the runs that exceeded their bound, and locates the largest excess.
func describeBoundViolation(g report.Group) string {
	var round, replication int
	maxExcess, violatingRuns := 0.0, map[*report.Run]bool{}
	for _, run := range g {
		for _, c := range run.Checkpoints {
			if c.Approach == nil || c.Bound == nil {
				continue
			}
			for _, value := range []*float64{c.Distance, c.Steering} {
				if value != nil && *value > *c.Bound {
					if violatingRuns[run] = true; *value-*c.Bound > maxExcess {
						maxExcess, round, replication = *value-*c.Bound, c.Round, run.Replication
					}
				}
			}
		}
	}
	if len(violatingRuns) == 0 {
		return ""
	}
	location := fmt.Sprintf("round %s, by %s", textio.FormatInteger(round), formatNumber(maxExcess))
	if len(g) > 1 {
		location = fmt.Sprintf("%s; at worst in replication %d, %s", formatPortion(len(violatingRuns), len(g), "run"), replication, location)
	}
	return "Warning: " + g.FormatLabel() + " was above its bound in " + location + ". That is a fault in approachsim."
}

func hasWitness(run *report.Run) bool { return run.WitnessGap != nil }

// describeWitness describes the cohort's witness with the largest gap.
func (c cohort) describeWitness() string {
	var best *report.Run
	var runCount, witnessCount int
	source := "Play"
	for _, s := range c.finals {
		runCount += s.countRuns()
		for _, run := range filterSlice(s.Group, hasWitness) {
			if witnessCount++; best != nil && *run.WitnessGap <= *best.WitnessGap {
				continue
			}
			if best = run; s.countRuns() > 1 {
				source = fmt.Sprintf("Replication %d of %s", run.Replication, s.formatStrategyLabel())
			} else if len(c.finals) > 1 {
				source = "The run of " + s.formatStrategyLabel()
			}
		}
	}
	if best == nil {
		return ""
	}
	about := c.finals[0].about
	text := fmt.Sprintf("%s. The opponent's %s %s has no response: the nearest one misses the target by %s. "+
		"%s found this in round %s, and has no bound from then on.",
		joinNonEmpty(" at ", "The target cannot be approached", c.label),
		getMoveNoun(about.OpponentBox), c.finals[0].formatMove(best.Witness, about.OpponentActions, about.OpponentBox),
		formatNumber(*best.WitnessGap), source, textio.FormatInteger(*best.WitnessRound))
	if isReplicated(c.finals) {
		text += " In all, " + formatPortion(witnessCount, runCount, "run") + " found a witness, and none a larger miss."
	}
	return text
}
