package external

import (
	"strings"

	"github.com/acarl005/stripansi"

	"github.com/approachsim/approachsim/internal/textio"
)

const (
	tailBytes    = 2000
	tailLines    = 20
	excerptRunes = 120
)

// tailBuffer is a writer that keeps only the end of what it is given.
type tailBuffer struct{ data []byte }

func (t *tailBuffer) Write(data []byte) (int, error) {
	t.data = append(t.data, data...)
	if excessBytes := len(t.data) - tailBytes; excessBytes > 0 {
		t.data = append(t.data[:0], t.data[excessBytes:]...)
	}
	return len(data), nil
}

// formatLines returns the last lines, indented.
func (t *tailBuffer) formatLines() string {
	var lines []string
	for line := range strings.FieldsFuncSeq(string(t.data), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = sanitizeText(line); strings.TrimSpace(line) != "" {
			lines = append(lines, "  "+line)
		}
	}
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}

// truncateLine returns the start of a line, to quote in a message.
func truncateLine(line []byte) string {
	text := []rune(sanitizeText(string(line)))
	if len(text) > excerptRunes {
		text = append(text[:excerptRunes], '…')
	}
	return "`" + string(text) + "`"
}

// sanitizeText removes ANSI colours, and escapes any other control code.
func sanitizeText(text string) string { return textio.EscapeControls(stripansi.Strip(text)) }
