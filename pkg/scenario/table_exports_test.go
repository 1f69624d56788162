package scenario

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/catalog"
)

// exports are the matrix [[1.5, -2], [0, 0.25]] as each program writes it.
var exports = map[string]string{
	"savetxt.txt":        "1.500000000000000000e+00 -2.000000000000000000e+00\n0.000000000000000000e+00 2.500000000000000000e-01\n",
	"savetxt-header.txt": "# a b\n1.500000000000000000e+00 -2.000000000000000000e+00\n0.000000000000000000e+00 2.500000000000000000e-01\n",
	"savetxt-header.csv": "# a,b\n1.500000000000000000e+00,-2.000000000000000000e+00\n0.000000000000000000e+00,2.500000000000000000e-01\n",
	"to_csv.csv":         ",0,1\n0,1.5,-2.0\n1,0.0,0.25\n",
	"to_csv-header.csv":  ",a,b\n0,1.5,-2.0\n1,0.0,0.25\n",
	"write.table.txt":    "\"V1\" \"V2\"\n\"1\" 1.5 -2\n\"2\" 0 0.25\n",
	"write.table.csv":    "\"V1\",\"V2\"\n\"1\",1.5,-2\n\"2\",0,0.25\n",
	"write.csv.csv":      "\"\",\"V1\",\"V2\"\n\"1\",1.5,-2\n\"2\",0,0.25\n",
	"write.csv2.csv":     "\"\";\"V1\";\"V2\"\n\"1\";1,5;-2\n\"2\";0;0,25\n",
	"writematrix.txt":    "1.5,-2\n0,0.25\n",
}

func compressText(t *testing.T, text string) string {
	t.Helper()
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	fmt.Fprint(w, text)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return compressed.String()
}

func TestExportsFromEverySource(t *testing.T) {
	for name, text := range exports {
		t.Run(name, func(t *testing.T) {
			enterTempDirectory(t, name, text, name+".gz", compressText(t, text))
			matrices := []*Scenario{mustLoadText(t, text, Options{})}
			for _, path := range []string{name, name + ".gz"} {
				matrices = append(matrices, mustLoad(t, path, Options{}), mustLoadText(t, "game: {file: "+path+"}", Options{}))
				data := mustLoadText(t, "game: {type: experts, data: "+path+"}", Options{})
				assertEqual(t, getReplayedPoints(data), []float64{1.5, -2, 0, 0.25})
				assertEqual(t, getReplayedPoints(mustLoadText(t, string(data.EncodeFilled()), Options{})), getReplayedPoints(data))
			}
			for _, s := range matrices {
				if filled := strings.Join(strings.Fields(string(s.EncodeFilled())), ""); !strings.Contains(filled, "[[1.5,-2],[0,0.25]]") {
					t.Errorf("unexpected payoffs in %s", filled)
				}
			}
		})
	}
}

func TestDataHeaderAndRows(t *testing.T) {
	for _, c := range []struct {
		keys, text string
		expected   []float64
	}{
		{"", ",7203,6758\n2024-01-04,0.01,0.02\n2024-01-05,0.02,0.03\n", []float64{0.01, 0.02, 0.02, 0.03}},
		{"", "2024-01-04,0.01,0.02\n2024-01-05,0.02,0.03\n", []float64{0.01, 0.02, 0.02, 0.03}},
		{"", "a,b,note\n1,0,\"\"\"x\"\" y\"\n0,1,z\n", []float64{1, 0, 0, 1}},
		{"", ",0,1\n7,1,0\n3,0,1\n", []float64{1, 0, 0, 1}},
		{"", "a;b\n0.5\n1\n", []float64{0.5, 1}},
		{"", "model 1\n0.5\n", []float64{0.5}},
		{"", "Losses\n\na\n0.5\n1\n", []float64{0.5, 1}},
		{"header: true", "0,1\n1,0\n0,2\n", []float64{1, 0, 0, 2}},
		{"header: false", "0,1\n1,0\n0,2\n", []float64{0, 1, 1, 0, 0, 2}},
		{"header: true", "0.1,0.9\n1,0\n0,2\n", []float64{1, 0, 0, 2}},
	} {
		enterTempDirectory(t, "d.csv", c.text)
		s := mustLoadText(t, "game: {type: experts, data: d.csv, "+c.keys+"}", Options{})
		assertEqual(t, getReplayedPoints(s), c.expected)
		assertEqual(t, getReplayedPoints(mustLoadText(t, string(s.EncodeFilled()), Options{})), c.expected)
	}
}

func TestLargeFileWithNumericHeaderReplays(t *testing.T) {
	for _, header := range []string{"true", "false"} {
		enterTempDirectory(t, "d.csv", "0,1\n"+strings.Repeat("0.5,1\n", catalog.MaxInlineNumbers))
		s := mustLoadText(t, "game: {type: experts, data: d.csv, header: "+header+"}", Options{})
		assertEqual(t, getReplayedPoints(mustLoadText(t, string(s.EncodeFilled()), Options{})), getReplayedPoints(s))
		assertEqual(t, CheckFilled(s.EncodeFilled(), s.About), nil)
	}
}

func TestSignedClassLabels(t *testing.T) {
	const binary = "y,a\n1,1\n0,1\n1,0\n0,0\n"
	for _, gameType := range []string{"classifiers", "forecast"} {
		loadFilled := func(text string) string {
			enterTempDirectory(t, "d.csv", text)
			return string(mustLoadText(t, "game: {data: d.csv, outcome: y, type: "+gameType+"}", Options{}).EncodeFilled())
		}
		assertEqual(t, loadFilled(strings.ReplaceAll(binary, "0", "-1")), loadFilled(binary))
	}
}
