package render

import (
	"bufio"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/renderer"

	"github.com/approachsim/approachsim/internal/textio"
)

// markdown formats a document as GitHub Flavored Markdown.
type markdown struct{}

func (markdown) writeHeading(out *bufio.Writer, text string) {
	out.WriteString("## " + escapeMarkdown(text) + "\n")
}

func (markdown) writeParagraph(out *bufio.Writer, text string) {
	out.WriteString(escapeMarkdownLine(text) + "\n")
}

func (m markdown) writeDefinitions(out *bufio.Writer, list definitionList) {
	m.writeCaption(out, list.caption)
	for _, item := range list.items {
		if label := "**" + escapeMarkdown(item.label) + ":**"; len(item.phrases) == 1 {
			m.writeItem(out, label+" "+escapeMarkdown(item.phrases[0]), nil)
		} else {
			m.writeItem(out, label, item.phrases)
		}
	}
}

func (m markdown) writeChecklist(out *bufio.Writer, c checklist) {
	prefixes := map[checkStatus]string{failed: "❌ **failed:** ", skipped: "➖ skipped: ", passed: "✅ passed: "}
	m.writeCaption(out, c.formatCaption())
	for _, item := range c {
		m.writeItem(out, prefixes[item.status]+formatCodeSpan(item.expression)+", "+item.scope, item.details)
	}
}

// writeItem writes a list item of escaped markup, and a nested list of unescaped details.
func (markdown) writeItem(out *bufio.Writer, markup string, details []string) {
	out.WriteString("- " + markup + "\n")
	for _, detail := range details {
		out.WriteString("  - " + escapeMarkdownLine(detail) + "\n")
	}
}

func (m markdown) writeTable(out *bufio.Writer, t table) error {
	m.writeCaption(out, t.caption)
	if cmp.Or(t.sections...) != "" {
		t = t.mapRows(slices.Clone)
		for i, section := range t.sections {
			t.rows[i][0] += ", " + section
		}
	}
	return t.escapeCells(escapeMarkdown).writeCells(out, renderer.NewMarkdown())
}

func (markdown) writeCaption(out *bufio.Writer, caption string) {
	if caption != "" {
		out.WriteString("**" + escapeMarkdown(caption) + "**\n\n")
	}
}

var (
	// An underscore within a word is not markup, and field names have many.
	inlineMarkupPattern = regexp.MustCompile("[\\\\`*\\[\\]<>|~&#$@]|\\b_+|_+\\b|://|(?i:www)\\.")
	punctuation         = regexp.MustCompile(`[[:punct:]]`)
	blockMarkupPattern  = regexp.MustCompile(`^(\d*)([-+=.)])(\s|$|[-=])`)
)

// escapeMarkdown escapes what Markdown would parse as markup, HTML or a link.
func escapeMarkdown(text string) string {
	return inlineMarkupPattern.ReplaceAllStringFunc(strings.TrimSpace(textio.EscapeControls(text)), func(markup string) string {
		return punctuation.ReplaceAllString(markup, `\$0`)
	})
}

// escapeMarkdownLine is escapeMarkdown for the start of a line, where a list could begin.
func escapeMarkdownLine(text string) string {
	return blockMarkupPattern.ReplaceAllString(escapeMarkdown(text), `$1\$2$3`)
}

// formatCodeSpan uses a fence that is longer than any run of backticks in text.
func formatCodeSpan(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text = textio.EscapeControls(text); len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
