package scenario

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/csvtable"
	"github.com/approachsim/approachsim/internal/textio"
)

func TestEachLimitIsNamed(t *testing.T) {
	random := func(size string, dimension int) string {
		return fmt.Sprintf("game: {type: random, size: [%s], dimension: %d}\n", size, dimension)
	}
	numbered := func(form string, n int) string {
		var all strings.Builder
		for i := range n {
			fmt.Fprintf(&all, form, i+1)
		}
		return all.String()
	}
	const matrix, data = "game: {file: t.csv}", "game: {type: experts, data: t.csv}"
	for _, c := range []struct {
		scenario, table string
		command         Command
		expected        string
	}{
		{`{"game": [` + strings.Repeat("0,", config.MaxJSONValues) + "0]}", "", Run, "10000000 values in strict JSON"},
		{`{"game": ` + strings.Repeat("[", 65) + strings.Repeat("]", 65) + "}", "", Run, "s.yaml:1: nested past the limit of 64"},
		{strings.Repeat("[", 20_000), "", Run, "nested past the limit of 64"},
		{"name: &a " + strings.Repeat("x", 1<<20) + "\nexpect: [" + strings.Repeat("*a, ", 33) + "]", "", Run, "aliases expand past the limit"},
		{matrix, "1\n" + strings.Repeat("1", config.MaxRowBytes+1), Run, "t.csv:2: a row is past the limit of 4 MiB"},
		{matrix, "1\n\"" + strings.Repeat("1\n", config.MaxRowBytes), Run, "t.csv:2: a row is past the limit of 4 MiB"},
		{`NFG 1 R "` + strings.Repeat("x", config.MaxRowBytes+1), "", Run, "past the limit of 4 MiB"},
		{`NFG 1 R "" {` + strings.Repeat(` "p"`, 18) + "} {" + strings.Repeat(" 2", 18) + "}", "", Run, "262144 joint actions × 18 players are past the limit of 4000000"},
		{data, strings.Repeat("0,", csvtable.MaxDataColumns) + "0", Run, "limit of 10000 columns"},
		{data, strings.Repeat(strings.Repeat("0,", 999)+"0\n", 2) + strings.Repeat("\n", 39_999), Run, "40,001 lines × 1,000 columns are past the limit"},
		{random("100001, 1", 1), "", Run, "limit of 100000 for a side"},
		{random("1, 1", 2001), "", Run, "2001 coordinates are past the limit of 2000"},
		{random("1, 5001", 1) + "target: {form: graph}", "", Run, "limit of 5000 for this target"},
		{random("1, 5001", 2) + "target: {type: constrained, constraint: {type: box, max: 1}}", "", Run, "limit of 5000 for this target"},
		{random("1, 5001", 2) + "target: {type: box, max: 1}", "", Check, "limit of 5000 for this target"},
		{pennies + "expect: " + strings.Repeat("1", maxExpressionBytes+1), "", Run, "limit of 10000 bytes"},
		{pennies + "expect:\n" + numbered("- round > %d\n", 1001), "", Run, "limit of 1000 expectations"},
		{pennies + "replications: 1e6\nrounds: 10", "", Run, "limit of 2000000 checkpoints in all"},
		{random("100, 100", 1) + "replications: 1e4", "", Run, "limit of 10000000 recorded figures"},
		{pennies + "vary:\n" + numbered("  k%d: [1]\n", 101), "", Compare, "limit of 100 varied keys"},
		{pennies + "compare: [" + strings.Repeat("hedge, ", 11) + "]\nvary: {seed: [" + numbered("%d, ", 1000) + "]}", "", Compare, "limit of 10000 for a sweep"},
	} {
		t.Run(c.expected, func(t *testing.T) {
			enterTempDirectory(t, "s.yaml", c.scenario, "t.csv", c.table)
			assertRefused(t, "s.yaml", Options{Command: c.command}, c.expected)
		})
	}
}

func TestOversizeFiles(t *testing.T) {
	enterTempDirectory(t, "s.yaml", "", "g.nfg", "", "t.csv", "", "data.yaml", "game: {type: experts, data: t.csv}")
	for name, limit := range map[string]int64{"s.yaml": config.MaxFileBytes, "g.nfg": config.MaxFileBytes, "t.csv": csvtable.MaxFileBytes} {
		if err := os.Truncate(name, limit+1); err != nil {
			t.Fatal(err)
		}
		assertRefused(t, name, Options{}, fmt.Sprintf("%s: larger than the limit of %d MiB", name, limit>>20))
	}
	assertRefused(t, "data.yaml", Options{}, "t.csv: larger than the limit of 256 MiB")
}

func TestPipePastLimitIsRefused(t *testing.T) {
	for length, fits := range map[int]bool{1 << 20: true, 1<<20 + 1: false} {
		_, err := io.Copy(io.Discard, textio.NewDecodingReader(strings.NewReader(strings.Repeat("y", length)), 1<<20))
		assertEqual(t, err == nil, fits)
	}
}
