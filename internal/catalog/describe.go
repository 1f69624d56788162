package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/textio"
)

// formatChangedOptions formats the options that differ from their defaults, as "key<separator>value".
// A value too long for a heading is left out.
func (p Instance[T]) formatChangedOptions(separator string, omittedKeys ...string) []string {
	const maxValueLength = 32
	var formatted []string
	for _, m := range p.NonDefaultValues {
		if m.Key == "label" || slices.Contains(omittedKeys, m.Key) {
			continue
		}
		if text := formatValue(m.Value); len(text) <= maxValueLength {
			formatted = append(formatted, m.Key+separator+text)
		}
	}
	return formatted
}

// formatValue formats a value for display: rounded, and without quotes.
func formatValue(v any) string {
	switch v := v.(type) {
	case innerSet:
		return "(" + v.Describe() + ")"
	case innerSets:
		return textio.FormatCount(len(v), "set")
	case config.Encodable:
		return formatValue(v.GetEncodedForm())
	case string:
		return v
	case float64:
		return strings.TrimPrefix(strings.ToLower(fmt.Sprintf("%.6g", v)), "+")
	case []float64:
		return formatList(v)
	case [][]float64:
		return formatList(v)
	case []any:
		return formatList(v)
	}
	return string(config.EncodeJSON(v))
}

func formatList[T any](items []T) string {
	const maxItemCount = 16 // exceeds the length limit of a heading
	texts := make([]string, min(len(items), maxItemCount))
	for i := range texts {
		texts[i] = formatValue(items[i])
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

// Describe returns a phrase such as "box, max [0.25, 0.25]".
func (p Instance[T]) Describe() string {
	return strings.Join(append([]string{p.Name}, p.formatChangedOptions(" ")...), ", ")
}
