package plot

import (
	"image/color"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/textio"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// layOutParagraph returns a block of content, wrapped as by wrapText.
func layOutParagraph(style text.Style, content string, width vg.Length, maxLineCount int) block {
	lines, lineHeight := wrapText(style, content, width, maxLineCount), 1.3*style.Font.Size
	return block{vg.Length(len(lines)) * lineHeight, func(c draw.Canvas) {
		x := c.Min.X - vg.Length(style.XAlign)*c.Size().X
		for i, line := range lines {
			c.FillText(style, vg.Point{X: x, Y: c.Max.Y - vg.Length(i)*lineHeight}, line)
		}
	}}
}

// wrapText sanitizes content and breaks it into at most maxLineCount lines of the given
// width. It truncates the last line if necessary.
func wrapText(style text.Style, content string, width vg.Length, maxLineCount int) []string {
	var lines []string
	for rest := sanitizeText(content); len(rest) > 0; {
		n := countFittingRunes(style, rest, width)
		if n == len(rest) || len(lines) == maxLineCount-1 {
			return append(lines, truncateMiddle(style, string(rest), width))
		}
		for i := n; i > n/2; i-- {
			if rest[i] == ' ' {
				n = i
				break
			}
		}
		lines, rest = append(lines, string(rest[:n])), sanitizeText(string(rest[n:]))
	}
	return lines
}

// truncateMiddle sanitizes content and shortens it to width. It removes the middle,
// since labels often differ only at their ends.
func truncateMiddle(style text.Style, content string, width vg.Length) string {
	runes := sanitizeText(content)
	if countFittingRunes(style, runes, width) == len(runes) {
		return string(runes)
	}
	halfWidth := (width - style.Width("…")) / 2
	reversed := slices.Clone(runes)
	slices.Reverse(reversed)
	return string(runes[:countFittingRunes(style, runes, halfWidth)]) + "…" + string(runes[len(runes)-countFittingRunes(style, reversed, halfWidth):])
}

// countFittingRunes returns the length of the longest prefix that fits in width, and at
// least 1 unless runes is empty.
func countFittingRunes(style text.Style, runes []rune, width vg.Length) int {
	for i, r := range runes {
		if width -= style.Width(string(r)); width < 0 {
			return max(i, 1)
		}
	}
	return len(runes)
}

// sanitizeText escapes control characters, trims spaces and normalizes to NFC.
func sanitizeText(content string) []rune {
	return []rune(norm.NFC.String(strings.TrimSpace(textio.EscapeControls(content))))
}

// newTextStyle returns a style for plain text without markup, anchored at its top left corner.
func newTextStyle(size vg.Length, fill color.Color) text.Style {
	return text.Style{
		Color: fill, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		YAlign: draw.YTop, Handler: fallbackHandler{text.Plain{Fonts: font.DefaultCache}},
	}
}

func alignText(s text.Style, x text.XAlignment, y text.YAlignment) text.Style {
	s.XAlign, s.YAlign = x, y
	return s
}
