package scenario

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func encodeUTF16(t *testing.T, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestSavedScenariosMatchTheCleanOne(t *testing.T) {
	const clean = "name: Café\n" + queues
	expected := string(mustLoadText(t, clean, Options{}).EncodeFilled())
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	for _, text := range []string{"\ufeff" + windows, encodeUTF16(t, windows), "---\n" + clean + "\n\n---\n"} {
		assertEqual(t, string(mustLoadText(t, text, Options{}).EncodeFilled()), expected)
	}
}
