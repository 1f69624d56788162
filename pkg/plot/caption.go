package plot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// caption is the text around a figure. Its fields contain unescaped user input.
type caption struct {
	title, subtitle string
	notes           []string
}

func newCaption(r *report.Result, subject string) caption {
	c := caption{title: getTitle(r.About), subtitle: subject}
	if opponent := getSharedOpponent(r.About); opponent != "" {
		c.subtitle += "; opponent: " + opponent
	}
	if r.Shard != nil {
		c.title = "Shard " + r.Shard.String() + ": " + c.title
	}
	if r.Partial {
		c.title = "Partial result: " + c.title
	}
	return c
}

func getTitle(about scenario.About) string { return cmp.Or(about.Name, about.Game) }

// getSharedOpponent returns the opponent common to all runs, or "" if there is none.
func getSharedOpponent(about scenario.About) string {
	if about.Players != nil || isSwept(about, "opponent") {
		return ""
	}
	return about.Opponent
}

// isSwept reports whether a sweep varies the scenario key, or a key nested in it.
func isSwept(about scenario.About, key string) bool {
	for varied := range about.ListPoints()[0].Varied {
		if strings.HasPrefix(varied, key) {
			return true
		}
	}
	return false
}

// formatCountRange returns "20", or "5 to 20" if counts differ.
func formatCountRange(counts []int) string {
	low, high := slices.Min(counts), slices.Max(counts)
	if low == high {
		return textio.FormatInteger(low)
	}
	return textio.FormatInteger(low) + " to " + textio.FormatInteger(high)
}

func (c *caption) addNote(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

// formatLastRound describes the last round of the runs. A sweep or a signal can make it differ.
func formatLastRound(groups []report.Group) string {
	getLastRound := func(run *report.Run) int { return run.Checkpoints[len(run.Checkpoints)-1].Round }
	first := getLastRound(groups[0][0])
	for _, g := range groups {
		if slices.ContainsFunc(g, func(run *report.Run) bool { return getLastRound(run) != first }) {
			return "each run's last round"
		}
	}
	return "round " + textio.FormatInteger(first)
}
