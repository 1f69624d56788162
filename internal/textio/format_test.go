package textio

import (
	"slices"
	"testing"
)

func TestEscapeControls(t *testing.T) {
	for text, expected := range map[string]string{
		"é\x1b[2J\u009b\u202e": `é\x1b[2J\u009b\u202e`,
		"a\r\nb\tc":            "a  b c",
		"\x00\uffff\xff":       `\x00\uffff` + "\ufffd",
	} {
		if actual := EscapeControls(text); actual != expected {
			t.Errorf("EscapeControls(%q) = %q, expected %q", text, actual, expected)
		}
	}
}

func TestFormatInteger(t *testing.T) {
	for n, expected := range map[int]string{0: "0", 999: "999", 1000: "1,000", 12_003_040: "12,003,040"} {
		if actual := FormatInteger(n); actual != expected {
			t.Errorf("FormatInteger(%d) = %q, expected %q", n, actual, expected)
		}
	}
}

func TestWrapLines(t *testing.T) {
	for text, expected := range map[string][]string{
		"ab cd ef": {"ab cd", "ef"},
		"a b 1, 2": {"a", "b 1,", "2"},
		"abcdefg":  {"abcde", "fg"},
		"ab-cdefg": {"ab-", "cdefg"},
		"a bcdefg": {"a", "bcdef", "g"},
		"日本語だ":     {"日本", "語だ"},
	} {
		if actual := WrapLines(text, 5); !slices.Equal(actual, expected) {
			t.Errorf("WrapLines(%q, 5) = %q, expected %q", text, actual, expected)
		}
	}
}
