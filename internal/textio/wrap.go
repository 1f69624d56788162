package textio

import (
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

// PageWidth is the maximum width of terminal output, in columns.
const PageWidth = 80

// WrapLines breaks plain text into lines of at most width columns.
func WrapLines(text string, width int) []string {
	var lines []string
	for {
		usedWidth := 0
		overflow := strings.IndexFunc(text, func(r rune) bool {
			usedWidth += twwidth.Width(string(r))
			return usedWidth > width
		})
		if overflow <= 0 {
			return append(lines, text)
		}
		end := findBreakIndex(text, overflow)
		lines, text = append(lines, strings.TrimRight(text[:end], " ")), strings.TrimLeft(text[end:], " ")
		if text == "" {
			return lines
		}
	}
}

// findBreakIndex returns the index of the last space up to limit, or else the index after the
// last hyphen, or else limit. It avoids a break between a label, its number and a ± margin.
func findBreakIndex(text string, limit int) int {
	for i := limit; i > 0; i-- {
		precedesNumber := text[i-1] != ',' && i+1 < len(text) && '0' <= text[i+1] && text[i+1] <= '9' || strings.HasPrefix(text[i:], " ± ")
		if text[i] == ' ' && !precedesNumber {
			return i
		}
	}
	if space := strings.LastIndexByte(text[:limit+1], ' '); space > 0 {
		return space
	}
	if hyphen := strings.LastIndexByte(text[:limit], '-'); hyphen > 0 {
		return hyphen + 1
	}
	return limit
}
