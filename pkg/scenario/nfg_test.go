package scenario

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/nfg"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/engine"
)

const (
	nfgDirectory = "../../testdata/nfg/"
	nfgHeader    = "NFG 1 R \"\" { \"a\" \"b\" } { 2 1 }\n"
)

func readNFGText(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(nfgDirectory + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestBothFormsOfNFG(t *testing.T) {
	var expected []float64
	for i := 1.0; i <= 3; i++ {
		for j := 1.0; j <= 2; j++ {
			for k := 1.0; k <= 2; k++ {
				expected = append(expected, 100*i+10*j+k, -100*i-10*j-k, 0.5/k)
			}
		}
	}
	clear(expected[len(expected)-3:])
	for _, name := range []string{"payoffs.nfg", "outcomes.nfg"} {
		clean := readNFGText(t, name)
		for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\t")} {
			g, err := nfg.ReadGame(textio.NewDecodingReader(strings.NewReader(text), config.MaxFileBytes), name)
			if err != nil {
				t.Fatal(err)
			}
			assertEqual(t, g.ActionCounts, []int{3, 2, 2})
			assertEqual(t, g.Payoffs, expected)
		}
		checkRoundTrip(t, mustLoad(t, nfgDirectory+name, Options{}), Run)
	}
	s := mustLoadText(t, readNFGText(t, "outcomes.nfg"), Options{})
	assertEqual(t, s.About.Name, `Three by two by two, as "outcomes"`)
	assertEqual(t, s.About.Players, []string{"Ann", "Bob", "Cat"})
	assertEqual(t, s.About.PlayerActions, [][]string{{"top", "middle", "bottom"}, {"1", "2"}, {"1", "2"}})
}

func TestBadNFG(t *testing.T) {
	outcomes := nfgHeader + "{\n{ \"\" 1, 2 }\n}\n"
	for _, c := range [][2]string{
		{"", "g.nfg:1: expected a Gambit strategic-form game"},
		{`EFG 2 R "tree"`, `found "EFG"`},
		{"NFG 1 R\n\"open\n\n", "g.nfg:2: this quote is never closed"},
		{`NFG 1 R "" { } { }`, "a label in straight quotes for each player"},
		{`NFG 1 R "" { "a" "b" } { 2 }`, "player 2's number of actions"},
		{`NFG 1 R "" { "a" "b" } { 2 0 }`, "player 2's number of actions, at least 1"},
		{`NFG 1 R "" { "a" "b" } { 2 2 2 }`, `expected "}" after the actions of 2 players`},
		{`NFG 1 R "" { "a" "b" } { 2 99999999999999999999 }`, "the limit is 4096"},
		{`NFG 1 R "" { ` + strings.Repeat(`"" `, 33), "limit of 32 players"},
		{nfgHeader + "1 2\n3\n\n", "g.nfg:3: too few numbers: the file ends after 3 payoffs, and a 2×1 game needs 4"},
		{nfgHeader + "1 2\r\n3 4\r5\n", "g.nfg:4: too many numbers"},
		{nfgHeader + "1,5 2,5", "g.nfg:2: expected a payoff, found a comma"},
		{nfgHeader + "1 2 inf 4", `expected a payoff, found "inf"`},
		{nfgHeader + "1 2 1/0 4", `expected a payoff, found "1/0"`},
		{nfgHeader + "1 2 1e999 4", "outside the limits"},
		{nfgHeader + "1 2 3 4 \xff", "not UTF-8"},
		{outcomes + "1\n2", `g.nfg:6: outcome "2" is out of range: the file lists 1 outcome`},
		{outcomes + "-1 1", `g.nfg:5: outcome "-1" is out of range`},
		{outcomes + "1 0.5", "expected an outcome's number"},
		{outcomes + "1", "g.nfg:5: too few numbers"},
		{outcomes + "1 0 1", "g.nfg:5: too many numbers"},
		{nfgHeader + "{\n{ \"\" 1 }\n} 1 1", "g.nfg:3: too few numbers: this outcome has 1 payoff"},
		{nfgHeader + "{\n{ \"\" 1,5 2,5 }\n} 1 1", "g.nfg:3: too many numbers"},
	} {
		t.Run(c[1], func(t *testing.T) {
			enterTempDirectory(t, "g.nfg", c[0], "s.yaml", "game: {file: g.nfg}")
			assertRefused(t, "g.nfg", Options{}, c[1])
			assertRefused(t, "s.yaml", Options{}, c[1])
		})
	}
}

// TestNFGSamples reads a directory of games whose expected.csv has the columns file,
// actions, the Hannan and correlated gaps of uniform play, and any value.
func TestNFGSamples(t *testing.T) {
	directory := os.Getenv("APPROACHSIM_NFG_SAMPLES")
	if directory == "" {
		t.Skip("APPROACHSIM_NFG_SAMPLES names no folder")
	}
	text, err := os.ReadFile(filepath.Join(directory, "expected.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if games, _ := filepath.Glob(filepath.Join(directory, "*.nfg")); err != nil || len(games) == 0 || len(games) != len(rows)-1 {
		t.Fatalf("%d games for %d rows: %v", len(games), len(rows)-1, err)
	}
	for _, row := range rows[1:] {
		t.Run(row[0], func(t *testing.T) {
			agrees := func(actual float64, column int) {
				t.Helper()
				// The file has nine significant digits.
				if expected, err := strconv.ParseFloat(row[column], 64); err != nil || !(math.Abs(actual-expected) <= 5e-9*math.Abs(expected)+1e-14) {
					t.Errorf("%s is %v, expected %s", rows[0][column], actual, row[column])
				}
			}
			// Regret matching opens with the uniform mix.
			path := filepath.Join(directory, row[0])
			s := mustLoad(t, path, Options{Rounds: "1", Sets: []string{"play=mixed"}})
			checkRoundTrip(t, s, Run)
			assertEqual(t, nfg.FormatSizes(s.Multi.ListActionCounts()), strings.ReplaceAll(row[1], "x", "×"))
			run, err := engine.Play(t.Context(), s.Matches()[0])
			if err != nil {
				t.Fatal(err)
			}
			agrees(run.Checkpoints[0].HannanGap, 2)
			agrees(run.Checkpoints[0].CorrelatedGap, 3)
			if row[4] == "" {
				assertRefused(t, path, Options{Command: Solve}, "needs a two-player constant-sum game")
				return
			}
			solution, err := mustLoad(t, path, Options{Command: Solve}).Game.FindSaddlePoint(nil)
			if err != nil {
				t.Fatal(err)
			}
			agrees(solution.Value, 4)
		})
	}
}

func FuzzNFG(f *testing.F) {
	for _, name := range []string{"payoffs.nfg", "outcomes.nfg", "penalty.nfg"} {
		f.Add(readNFGText(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, err := nfg.ReadGame(strings.NewReader(text), "g.nfg")
		if err != nil {
			if !strings.HasPrefix(err.Error(), "g.nfg:") {
				t.Errorf("no place: %v", err)
			}
			return
		}
		expected := len(g.ActionCounts)
		for _, size := range g.ActionCounts {
			expected *= size
		}
		assertEqual(t, len(g.Payoffs), expected)
		if !strings.HasPrefix(text, "NFG ") {
			return
		}
		if s, err := Load("-", Options{Stdin: strings.NewReader(text)}); err == nil {
			checkRoundTrip(t, s, Run)
		}
	})
}
