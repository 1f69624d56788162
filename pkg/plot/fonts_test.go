package plot

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
)

// installFonts replaces the system's fonts with files, for the rest of a test.
func installFonts(t *testing.T, files map[string][]byte) {
	t.Helper()
	directory := t.TempDir()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(directory, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	original, fonts := getInstalledFonts, scanFonts([]string{filepath.Join(directory, "absent"), directory})
	getInstalledFonts = func() []installedFont { return fonts }
	t.Cleanup(func() { getInstalledFonts = original })
}

func TestUnsupportedCharactersAreRejected(t *testing.T) {
	installFonts(t, map[string][]byte{"go.ttf": goregular.TTF, "truncated.ttf": goregular.TTF[:300], "empty.otf": nil})
	r := playScenario(t, queuesScenario)
	for label, expected := range map[string]string{"快速": "U+5FEB '快', U+901F '速'; install", "שלום": "right-to-left"} {
		r.Runs[0].Strategy = label
		for _, filename := range []string{"a.png", "a.pdf"} {
			for _, err := range []error{CheckOptions(filename, Options{}, r.About, label), Write(io.Discard, filename, r, Options{})} {
				if err == nil || !strings.Contains(err.Error(), expected) {
					t.Errorf("%s with the label %s: actual %v, expected %q", filename, label, err, expected)
				}
			}
		}
		for _, filename := range []string{"a.svg", "-"} {
			if err := CheckOptions(filename, Options{}, r.About, label); err != nil {
				t.Errorf("%s with the label %s: %v", filename, label, err)
			}
		}
	}
}

func TestInstalledFontDrawsMissingCharacters(t *testing.T) {
	// The Go fonts have these two superscripts, which Liberation Sans lacks.
	const firstLabel, secondLabel = "x⁺", "x⁻"
	r := playScenario(t, queuesScenario)
	installFonts(t, nil)
	if CheckOptions("a.png", Options{}, r.About, firstLabel) == nil || CheckOptions("a.png", Options{}, r.About, secondLabel) == nil {
		t.Fatal("the built-in font has the test's characters")
	}
	for _, filename := range []string{"a.png", "a.pdf"} {
		renderLabel := func(label string) []byte {
			r.Runs[0].Strategy = label
			return renderPlot(t, filename, r, Options{})
		}
		installFonts(t, map[string][]byte{"regular.ttf": goregular.TTF})
		first := renderLabel(firstLabel)
		if bytes.Equal(first, renderLabel(secondLabel)) {
			t.Errorf("%s is the same for %s and %s", filename, firstLabel, secondLabel)
		}
		installFonts(t, map[string][]byte{"bold.ttf": gobold.TTF, "regular.ttf": goregular.TTF})
		if !bytes.Equal(first, renderLabel(firstLabel)) {
			t.Errorf("%s changes when a bold font is installed beside the regular one", filename)
		}
	}
}
