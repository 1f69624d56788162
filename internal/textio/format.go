// Package textio decodes input text, and escapes and formats output text. Tables,
// plots and messages all pass users' text through it.
package textio

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// IsControl reports whether r is a control code or a bidirectional formatting character.
func IsControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// EscapeControls makes text safe for a terminal and for XML, and keeps it on one line. A tab
// or line break becomes a space; any other control code is escaped, as in \x1b.
func EscapeControls(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
			escaped.WriteByte(' ')
		case IsControl(r) || r == '\ufffe' || r == '\uffff':
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// FormatInteger returns n with thousands separators: 10,000.
func FormatInteger(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", FormatInteger(n/1000), n%1000)
}

// FormatCount returns, for example, "1 round" or "10,000 rounds".
func FormatCount(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return FormatInteger(n) + " " + noun
}
