package catalog

import (
	"golang.org/x/text/encoding/unicode"

	"slices"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/csvtable"
	"github.com/approachsim/approachsim/pkg/game"
)

func TestSequenceFilesAreRead(t *testing.T) {
	x := NewAxis(game.Space{Size: 2, Names: []string{"rock", "paper"}}, "opponent action")
	read := func(text string) ([]int, error) {
		return x.readSequence(csvtable.NewTable(strings.NewReader(text), "q.csv"))
	}
	for _, text := range []string{
		"rock\npaper\npaper", "1,2,2\n", "rock; 2; paper", "Monday\n1\n2\n2\n\n", encodeUTF16(t, "Action\r\nrock\r\npaper\r\npaper\r\n"),
		"1.000000000000000000e+00\n2.000000000000000000e+00\n2.000000000000000000e+00\n", "# action\n1\n2\n2\n", // numpy.savetxt
		"\"x\"\n\"1\" \"rock\"\n\"2\" \"paper\"\n\"3\" \"paper\"\n", "\"\",\"x\"\n\"1\",1\n\"2\",2\n\"3\",2\n", // R
		",0\n0,rock\n1,paper\n2,paper\n", // pandas
		"Log\nround;action\n1;rock\n2;paper\n3;paper",
	} {
		actual, err := read(text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		}
		if !slices.Equal(actual, []int{0, 1, 1}) {
			t.Errorf("%q: read %v, expected [0 1 1]", text, actual)
		}
	}
	for text, expected := range map[string]string{
		"rokc\npaper":          `q.csv:1: row 1, column 1: unknown opponent action "rokc"; did you mean "rock"?`,
		"rock\nlizard":         "row 2, column 1: unknown opponent action",
		"rokc\n2":              `did you mean "rock"?`,
		"action\nlizard\nrock": `row 2, column 1: unknown opponent action "lizard"`,
		"rock\n粒敬嘉角粒敬嘉":        "expected one of rock, paper",
		"0\n1":                 "positions run from 1 to 2",
		"1,2\n2,1":             "several rows and several columns",
		"n,action\n1,,":        "found a blank cell",
		"\n":                   "found no rows of data",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: actual %v, expected %s", text, err, expected)
		}
	}
}

func FuzzSequence(f *testing.F) {
	for _, seed := range []string{
		"title\n;a;b\nx;1,5;2\n", ",1,2\n1,\"3\",4\n2,5,6", "action\nup\n2\n", "\tup\tdown\r\n",
		"id,a,b,y\n1,0,1,yes\n2,1,1,no\n", "a,y\n0.5,1\n0.25,0\n", "1\n0\n",
	} {
		f.Add(seed)
	}
	actions := NewAxis(game.Space{Size: 2, Names: []string{"up", "down"}}, "action")
	f.Fuzz(func(t *testing.T, text string) {
		chosen, err := actions.readSequence(csvtable.NewTable(strings.NewReader(text), "q.csv"))
		if err == nil && (len(chosen) == 0 || slices.Min(chosen) < 0 || slices.Max(chosen) > 1) {
			t.Errorf("read the actions %v", chosen)
		}
	})
}

func encodeUTF16(t *testing.T, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}
