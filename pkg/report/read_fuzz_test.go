package report_test

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/pkg/report"
)

// FuzzRead renders each accepted input in every format, and decodes its JSON again.
func FuzzRead(f *testing.F) {
	for _, name := range versionOneFiles {
		// Without the summary and the indentation, more mutations affect decoded values.
		var members map[string]jsontext.Value
		if err := json.Unmarshal(readVersionOneFile(f, name), &members); err != nil {
			f.Fatal(err)
		}
		delete(members, "summary")
		seed, _ := json.Marshal(members, json.Deterministic(true))
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		r, err := report.Read("r.json", bytes.NewReader(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "r.json: ") {
				t.Errorf("no file name: %v", err)
			}
			return
		}
		if r, err = report.Merge([]report.NamedResult{{r, "r.json"}}); err != nil || evaluateAndRender(r) != nil {
			return
		}
		var saved bytes.Buffer
		if err := r.WriteJSON(&saved); err != nil {
			t.Fatal(err)
		}
		if _, err := report.Read("again", &saved); err != nil {
			t.Error(err)
		}
	})
}

func TestReadReportsVersionTypeError(t *testing.T) {
	_, err := report.Read("r.json", strings.NewReader(`{"format_version": "1"}`))
	if expected := "r.json: damaged: format_version: unexpected string"; err == nil || err.Error() != expected {
		t.Errorf("actual %v, expected %s", err, expected)
	}
}
