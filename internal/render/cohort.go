package render

import (
	"encoding/json/jsontext"
	"maps"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/pkg/report"
)

// cohort is the groups with the same game, opponent, rounds and seeds. Only they can
// be ranked, and their replications are paired.
type cohort struct {
	label  string // the varied values that they share
	finals []snapshot
}

func listCohorts(finals []snapshot) (cohorts []cohort) {
	for _, s := range finals {
		label := s.formatCohortLabel()
		i := slices.IndexFunc(cohorts, func(c cohort) bool { return c.label == label })
		if i < 0 {
			i, cohorts = len(cohorts), append(cohorts, cohort{label: label})
		}
		cohorts[i].finals = append(cohorts[i].finals, s)
	}
	return cohorts
}

// splitByOpponentFrequency is listCohorts with each cohort split into single groups, unless
// its opponents' frequencies are equal, as with replayed data. A lone cohort has no label.
func splitByOpponentFrequency(finals []snapshot) (cohorts []cohort) {
	for _, c := range listCohorts(finals) {
		first := c.finals[0].computeMeanEntries("opponent_frequency")
		if isUniform(c.finals, func(s snapshot) bool { return slices.Equal(s.computeMeanEntries("opponent_frequency"), first) }) {
			cohorts = append(cohorts, c)
			continue
		}
		for _, s := range c.finals {
			cohorts = append(cohorts, cohort{s.FormatLabel(), []snapshot{s}})
		}
	}
	if len(cohorts) == 1 {
		cohorts[0].label = ""
	}
	return cohorts
}

// strategyKeys are the top-level scenario keys that configure a strategy, not its environment.
var strategyKeys = []string{"agent", "compare", "strategies", "updates", "averaging"}

// filterVaried returns the varied values under strategyKeys if isForStrategy, and else the others.
func (s snapshot) filterVaried(isForStrategy bool) map[string]jsontext.Value {
	varied := maps.Clone(s.Group[0].Varied)
	maps.DeleteFunc(varied, func(key string, _ jsontext.Value) bool {
		topKey, _, _ := strings.Cut(key, ".")
		return slices.Contains(strategyKeys, topKey) != isForStrategy
	})
	return varied
}

func (s snapshot) formatCohortLabel() string { return report.FormatVaried(s.filterVaried(false)) }

// formatStrategyLabel identifies the group within its cohort.
func (s snapshot) formatStrategyLabel() string {
	return report.FormatLabel(s.getStrategy(), s.filterVaried(true))
}
