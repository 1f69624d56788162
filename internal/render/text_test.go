package render

import (
	"testing"

	"github.com/approachsim/approachsim/internal/reporttest"
)

func TestEscaping(t *testing.T) {
	for _, c := range []struct {
		escape         func(string) string
		text, expected string
	}{
		{escapeCSV, "=SUM(A1)", "'=SUM(A1)"},
		{escapeCSV, "\t@x", "' @x"},
		{escapeCSV, "-1+1", "'-1+1"},
		{escapeCSV, "a; =1+1", "a;' =1+1"},
		{escapeCSV, "response-based", "response-based"},
		{escapeMarkdown, "a|b *c* <i> [d](e) `f` &amp;", "a\\|b \\*c\\* \\<i\\> \\[d\\](e) \\`f\\` \\&amp;"},
		{escapeMarkdown, `_a_ bound_95 \`, `\_a\_ bound_95 \\`},
		{escapeMarkdown, "https://example.org", `https\:\/\/example.org`},
		{escapeMarkdownLine, "1. one", `1\. one`},
		{escapeMarkdownLine, "    - item", `\- item`},
		{escapeMarkdownLine, "---", `\---`},
		{escapeMarkdownLine, "0.5 is half", "0.5 is half"},
	} {
		if actual := c.escape(c.text); actual != c.expected {
			t.Errorf("%q became %q, expected %q", c.text, actual, c.expected)
		}
	}
}

func TestFormatNumber(t *testing.T) {
	for x, expected := range map[float64]string{
		0: "0", 0.25: "0.2500", -0.0141421: "-0.01414", 1.5e-9: "1.500e-09", 1000000.25: "1000000.25", 2e12: "2.000e+12",
	} {
		if actual := formatNumber(x); actual != expected {
			t.Errorf("%v is %q, expected %q", x, actual, expected)
		}
	}
}

func TestLongVectorsShowTheirLargestEntries(t *testing.T) {
	vector := make([]float64, 40)
	if actual := formatVector(vector, nil, "machine"); actual != "0 for every machine" {
		t.Errorf("actual %q", actual)
	}
	vector[2], vector[33], vector[39] = 0.25, -2, 1e-17
	if actual := formatVector(vector, nil, "machine"); actual != "machine 34: -2.000, machine 3: 0.2500" {
		t.Errorf("actual %q", actual)
	}
	for i := range vector {
		vector[i] = float64(i + 1)
	}
	reporttest.AssertContains(t, formatVector(vector, nil, "action"), "action 40: 40.00, action 39:", "action 33: 33.00, and 32 more, none larger")
}
