package render

import (
	"fmt"

	"github.com/approachsim/approachsim/pkg/report"
)

// maxReliabilityGroups is the largest group count for which a report has a reliability table.
const maxReliabilityGroups = 8

// buildReliabilityTable gives the observed frequency at each forecast level. With w the
// level's fraction of the rounds, its coordinate of the average is w·(frequency − level).
// Means over replications therefore pool their rounds.
func buildReliabilityTable(finals []snapshot) document {
	if len(finals) > maxReliabilityGroups {
		return document{paragraph(fmt.Sprintf("A reliability table is shown for up to %d strategies or points of a sweep.", maxReliabilityGroups))}
	}
	t := newTable("Reliability"+formatRoundSuffix(finals...)+finals[0].formatRunCountSuffix(), "level", "share of rounds", "observed frequency")
	omissionNote := ""
	for _, s := range finals {
		weights, average := s.computeMeanEntries("agent_frequency"), s.computeMeanEntries("average")
		for i, level := range s.about.Levels {
			if weights[i] <= report.RoundingTolerance {
				omissionNote = " (without unused levels)"
				continue
			}
			frequency := min(max(level+average[i]/weights[i], 0), 1)
			t.addRow(choose(len(finals) > 1, s.FormatLabel(), ""), fmt.Sprintf("%.4g", level), formatWeight(weights[i]), fmt.Sprintf("%.4f", frequency))
		}
	}
	t.caption += omissionNote
	return document{t}
}

func (s snapshot) describeCalibration() string {
	return s.describeBoundedField("calibration error", "calibration_error", "calibration_bound", "guarantee")
}
