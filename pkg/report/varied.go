package report

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// FormatLabel formats a strategy with its varied values: "hedge, play=mixed".
func FormatLabel(strategy string, varied map[string]jsontext.Value) string {
	if len(varied) == 0 {
		return strategy
	}
	return strategy + ", " + FormatVaried(varied)
}

// FormatVaried formats varied values, sorted by key: "play=mixed, rounds=100".
func FormatVaried(varied map[string]jsontext.Value) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(varied)) {
		parts = append(parts, key+"="+FormatVariedValue(varied[key]))
	}
	return strings.Join(parts, ", ")
}

// formatAsFraction formats a long decimal, such as 0.3333333333333333, as the fraction
// that evaluates to exactly that float64, if there is one.
func formatAsFraction(number string) string {
	const maxDecimalLength, maxDenominator = 12, 1000
	x, _ := strconv.ParseFloat(number, 64)
	for denominator := 3.0; len(number) > maxDecimalLength && x != math.Trunc(x) && denominator <= maxDenominator; denominator++ {
		if numerator := math.Round(x * denominator); numerator/denominator == x && math.Abs(numerator) < 1e6 {
			return fmt.Sprintf("%.0f/%.0f", numerator, denominator)
		}
	}
	return number
}

// FormatVariedValue formats raw in YAML's flow style, independently of its JSON whitespace.
func FormatVariedValue(raw jsontext.Value) string {
	var (
		text    string
		items   []jsontext.Value
		members map[string]jsontext.Value
		parts   []string
	)
	switch kind := raw.Kind(); {
	case kind == '0':
		return formatAsFraction(string(raw))
	case kind == '"' && json.Unmarshal(raw, &text) == nil:
		return text
	case kind == '[' && json.Unmarshal(raw, &items) == nil:
		for _, item := range items {
			parts = append(parts, FormatVariedValue(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case kind == '{' && json.Unmarshal(raw, &members) == nil:
		for _, key := range slices.Sorted(maps.Keys(members)) {
			if part := key + ": " + FormatVariedValue(members[key]); key == "type" {
				parts = slices.Insert(parts, 0, part)
			} else {
				parts = append(parts, part)
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return string(raw)
}
