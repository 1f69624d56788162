package report_test

import (
	"bytes"
	"cmp"
	"encoding/json/v2"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/approachsim/approachsim/internal/expect"
	"github.com/approachsim/approachsim/internal/render"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// One saved result of each structure, for the tests that corrupt them.
var versionOneFiles = []string{"two-sided", "goal", "many-players", "sweep"}

func readVersionOneFile(t testing.TB, name string) []byte {
	saved, err := os.ReadFile("../../testdata/results/v1-" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

func decodeTree(t *testing.T, text []byte) (tree any) {
	if err := json.Unmarshal(text, &tree); err != nil {
		t.Fatal(err)
	}
	return tree
}

// findChangedPath returns the path of a value in old that is not in current, or "".
func findChangedPath(old, current any, path string) string {
	switch old := old.(type) {
	case map[string]any:
		members, _ := current.(map[string]any)
		for key, value := range old {
			if changedPath := findChangedPath(value, members[key], path+"."+key); changedPath != "" {
				return changedPath
			}
		}
	case []any:
		items, _ := current.([]any)
		if len(items) != len(old) {
			return path
		}
		for i, value := range old {
			if changedPath := findChangedPath(value, items[i], fmt.Sprintf("%s[%d]", path, i)); changedPath != "" {
				return changedPath
			}
		}
	default:
		if old != current {
			return path
		}
	}
	return ""
}

// evaluateAndRender evaluates a result's expectations and writes it in every format.
func evaluateAndRender(r *report.Result) error {
	s, err := scenario.LoadSavedExpectations("saved", r.Scenario, r.About, nil)
	if err != nil {
		return err
	}
	expectations, err := expect.Compile(s)
	if err != nil {
		return err
	}
	r = r.OmitPlotRounds()
	verdicts := expectations.Evaluate(r)
	for _, format := range render.ListFormats() {
		if err := render.Write(io.Discard, render.Format(format), &render.Result{Result: r, Verdicts: verdicts}); err != nil {
			return err
		}
	}
	if failures := verdicts.FilterFailures(); len(failures) > 0 {
		return fmt.Errorf("%v", failures)
	}
	return nil
}

// Every later release must open the files in testdata/results. Add to them, and never regenerate them.
func TestVersionOneRoundTrips(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/results/v1-*.json")
	if len(paths) == 0 {
		t.Fatal("testdata/results has no v1-*.json")
	}
	for _, path := range paths {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "v1-"), ".json")
		saved := readVersionOneFile(t, name)
		r, err := report.Read(name, bytes.NewReader(saved))
		if err != nil {
			t.Fatal(err)
		}
		var reencoded bytes.Buffer
		if err := cmp.Or(evaluateAndRender(r), r.WriteJSON(&reencoded)); err != nil {
			t.Fatal(name, err)
		}
		old := decodeTree(t, saved).(map[string]any)
		// The summary is recomputed, and its last digits depend on the processor.
		delete(old, "summary")
		if changedPath := findChangedPath(old, decodeTree(t, reencoded.Bytes()), name); changedPath != "" {
			t.Errorf("%s is lost or changed", changedPath)
		}
	}
}

func TestVersionOneShardsMerge(t *testing.T) {
	for _, prefix := range []string{"shard-", "external-shard-"} {
		var parts []report.NamedResult
		for _, name := range []string{prefix + "2", prefix + "1"} {
			r, err := report.Read(name, bytes.NewReader(readVersionOneFile(t, name)))
			if err != nil {
				t.Fatal(err)
			}
			parts = append(parts, report.NamedResult{Result: r, Name: name})
		}
		expectedCount := len(parts[0].Runs) + len(parts[1].Runs)
		if merged, err := report.Merge(parts); err != nil || len(merged.Runs) != expectedCount {
			t.Errorf("%s: expected %d runs; error: %v", prefix, expectedCount, err)
		}
	}
}

func TestReadDecodesUTF8AndUTF16(t *testing.T) {
	saved := readVersionOneFile(t, "sweep")
	expected, _ := report.Read("plain", bytes.NewReader(saved))
	for _, e := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		text, _ := e.NewEncoder().Bytes(bytes.ReplaceAll(saved, []byte("\n"), []byte("\r\n")))
		if actual, err := report.Read("encoded", bytes.NewReader(text)); err != nil || !reflect.DeepEqual(actual, expected) {
			t.Errorf("%v: read differently; error: %v", e, err)
		}
	}
}

func TestReadReportsTruncation(t *testing.T) {
	saved := bytes.TrimSpace(readVersionOneFile(t, "two-sided"))
	for length := len(saved) - 1; length >= 0; length -= 1 + length/200 {
		if _, err := report.Read("cut.json", bytes.NewReader(saved[:length])); err == nil || !strings.HasPrefix(err.Error(), "cut.json: cut off") {
			t.Fatalf("at %d bytes: %v", length, err)
		}
	}
}

// corruptEachValue calls checkTree with each value under tree replaced in turn by invalid ones.
func corruptEachValue(tree any, path string, checkTree func(path string)) {
	replace := func(value any, path string, set func(any)) {
		invalidValues := []any{nil}
		switch value := value.(type) {
		case []any:
			invalidValues = append(invalidValues, []any{}, append([]any{1.0}, value...), value[:len(value)/2])
		case float64:
			invalidValues = append(invalidValues, -1.0)
		case nil:
			invalidValues = []any{1.0, []any{1.0}, false}
		}
		for _, w := range invalidValues {
			set(w)
			checkTree(fmt.Sprintf("%s = %.40v", path, w))
		}
		set(value)
		corruptEachValue(value, path, checkTree)
	}
	switch tree := tree.(type) {
	case map[string]any:
		for key, value := range tree {
			if key != "scenario" {
				replace(value, path+"."+key, func(v any) { tree[key] = v })
			}
		}
	case []any:
		if last := len(tree) - 1; last >= 0 {
			replace(tree[last], path+"[last]", func(v any) { tree[last] = v })
		}
	}
}

func TestCorruptResultNeverPanics(t *testing.T) {
	for _, name := range versionOneFiles {
		tree := decodeTree(t, readVersionOneFile(t, name)).(map[string]any)
		delete(tree, "summary")
		rejectedCount := 0
		corruptEachValue(tree, name, func(path string) {
			defer func() {
				if recovered := recover(); recovered != nil {
					t.Errorf("%s: %v", path, recovered)
				}
			}()
			text, _ := json.Marshal(tree)
			if r, err := report.Read(name, bytes.NewReader(text)); err != nil || evaluateAndRender(r) != nil {
				rejectedCount++
			}
		})
		if rejectedCount == 0 {
			t.Errorf("%s: no damage was refused", name)
		}
	}
}

func TestDropUnfinishedRuns(t *testing.T) {
	r, err := report.Read("sweep", bytes.NewReader(readVersionOneFile(t, "sweep")))
	if err != nil {
		t.Fatal(err)
	}
	// Of two replications each, the first series keeps one finished run and the second none.
	r.Runs = r.Runs[:4]
	for i := 1; i < 4; i++ {
		r.Runs[i].Checkpoints = r.Runs[i].Checkpoints[:1]
	}
	if r.DropUnfinishedRuns(); len(r.Runs) != 3 || len(r.ListAllGroups()[0]) != 1 {
		t.Errorf("%d runs are left; expected the finished one and both of the second series", len(r.Runs))
	}
}
