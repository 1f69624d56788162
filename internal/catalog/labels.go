package catalog

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/approachsim/approachsim/internal/suggest"
)

func (p Instance[T]) GetLabel() string { return labelOption.GetValue(p) }

func (p Instance[T]) SetLabel(label string) { labelOption.SetValue(p, label) }

// GetTitle is what a label starts with by default: the type, or an external player's name.
func (p Instance[T]) GetTitle() string { return cmp.Or(programNameOption.GetValue(p), p.Name) }

// AssignLabels gives each strategy a label of its own: the user's, or else its
// title, with its settings if another has that title, and a number if need be.
func AssignLabels[T any](instances []Instance[T]) error {
	usedLabels, titleCounts := map[string]bool{}, map[string]int{}
	for _, p := range instances {
		if label := p.GetLabel(); label != "" && usedLabels[label] {
			return p.Node.GetChild("label").Errorf("two strategies have the label %s", suggest.QuoteText(label))
		}
		usedLabels[p.GetLabel()] = true
		titleCounts[p.GetTitle()]++
	}
	for _, p := range instances {
		if p.GetLabel() != "" {
			continue
		}
		base := p.GetTitle()
		if titleCounts[base] > 1 {
			base = p.FormatTitleWithOptions()
		}
		p.SetLabel(ReserveLabel(usedLabels, base))
	}
	return nil
}

func (p Instance[T]) FormatTitleWithOptions() string {
	if settings := p.formatChangedOptions("=", "name"); settings != nil {
		return p.GetTitle() + "(" + strings.Join(settings, ", ") + ")"
	}
	return p.GetTitle()
}

// ReserveLabel returns base, with a numeric suffix if it is in usedLabels, and adds the result to usedLabels.
func ReserveLabel(usedLabels map[string]bool, base string) string {
	label := base
	for number := 2; usedLabels[label]; number++ {
		label = base + " #" + strconv.Itoa(number)
	}
	usedLabels[label] = true
	return label
}
