package jsonformat

import (
	"slices"
	"strings"
	"testing"
)

func TestLayoutIsIndependentOfWriteSize(t *testing.T) {
	const compact = `{"a":[],"b\\":"x\",[ρ` + "\u009b" + `","c":[[1,-2.5e10],[{}]],"d":{"e":null,"f":[]}}` + "\n"
	const expected = `{
  "a": [],
  "b\\": "x\",[ρ\u009b",
  "c": [
    [1, -2.5e10],
    [{}]
  ],
  "d": {"e": null, "f": []}
}
`
	for size := 1; size <= len(compact); size++ {
		var actual strings.Builder
		w := &indenter{destination: &actual}
		for chunk := range slices.Chunk([]byte(compact), size) {
			if _, err := w.Write(chunk); err != nil {
				t.Fatal(err)
			}
		}
		if actual.String() != expected {
			t.Errorf("writes of %d bytes gave:\n%s", size, &actual)
		}
	}
}
