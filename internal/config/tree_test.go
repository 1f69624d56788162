package config

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/textio"
)

// convertTree returns v as encoding/json would decode it, with every scalar as a string.
func convertTree(v *Value) any {
	switch v.Shape {
	case Null:
		return nil
	case Scalar:
		return v.Text
	case List:
		items := []any{}
		for _, item := range v.Items {
			items = append(items, convertTree(item))
		}
		return items
	}
	members := map[string]any{}
	for i, key := range v.Keys {
		members[key.Text] = convertTree(v.Items[i])
	}
	return members
}

func stringifyScalars(v any) any {
	switch v := v.(type) {
	case json.Number, bool:
		return fmt.Sprint(v)
	case []any:
		for i := range v {
			v[i] = stringifyScalars(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = stringifyScalars(v[key])
		}
	}
	return v
}

// FuzzReadTree requires a location in every error, and agreement with encoding/json on JSON.
func FuzzReadTree(f *testing.F) {
	for _, seed := range []string{
		"game:\n  actions: [a, b]\n  payoffs:\n    - [[0, 0], [0, 1]]\ntarget: {type: box, max: 1/4}\n", "a: &a {b: [1, ~]}\nc: {<<: *a, d: *a}", "? [1]\n: 2", "payoffs: [[1,5, 2]]", "a: 1\n---\n", "7\r",
		`{"a\/b": ["\ud83d\ude00\"\\", -1.5E+3, true, null, {}, []],` + "\r\n\t\"\": 0}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tree, err := ReadTree(textio.NewDecodingReader(strings.NewReader(text), MaxFileBytes), NewFileOrigin("s"))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "s:") {
				t.Errorf("error has no location: %v", err)
			}
			return
		}
		if json.Valid([]byte(text)) {
			decoder, reference := json.NewDecoder(strings.NewReader(text)), any(nil)
			decoder.UseNumber()
			if err := decoder.Decode(&reference); err != nil {
				t.Fatal(err)
			}
			if actual, expected := convertTree(tree), stringifyScalars(reference); !reflect.DeepEqual(actual, expected) {
				t.Errorf("decoded %+v, expected %+v", actual, expected)
			}
		}
	})
}
