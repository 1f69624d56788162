package config

import (
	"encoding/json/jsontext"
	"math"
	"testing"
)

// Shards merge only if their saved scenarios are equal, so these bytes must not change.
func TestEncodeJSONKeepsSavedFormat(t *testing.T) {
	object := Object{
		{"z\u00a0", "<é>\t\n\"\\\u0085\u2028"},
		{"numbers", []float64{1e6, 1e21, 1e-7, math.Copysign(0, -1), math.Inf(-1)}},
		{"integers", []any{1_000_000, uint64(math.MaxUint64)}},
		{"empty", []any{nil, []string(nil), Object{}}},
		{"raw", jsontext.Value(`["\u00a0",1e+06]`)},
		{"node", Node{Value: &Value{Text: "1/4"}}},
	}
	const expected = `{"z\u00a0":"<é>\u0009\n\"\\\u0085\u2028","numbers":[1e+06,1e+21,1e-07,-0,"-inf"],` +
		`"integers":[1000000,18446744073709551615],"empty":[null,[],{}],"raw":["\u00a0",1e+06],"node":0.25}`
	if actual := string(EncodeJSON(object)); actual != expected {
		t.Errorf("encoded %s, expected %s", actual, expected)
	}
}
