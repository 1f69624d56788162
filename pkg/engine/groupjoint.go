package engine

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
)

// Joint is a distribution over joint actions, nested as the payoffs are. Its
// JSON is a plain nested array.
type Joint struct {
	// Parts has an entry for each action of the first player that is left. For the
	// last player it is nil, and Weights has one instead.
	Parts   []Joint
	Weights []float64
}

// NewJoint nests row-major weights, and shares their memory.
func NewJoint(sizes []int, weights []float64) Joint {
	if len(sizes) == 1 {
		return Joint{Weights: weights}
	}
	parts := make([]Joint, 0, sizes[0])
	for part := range slices.Chunk(weights, len(weights)/sizes[0]) {
		parts = append(parts, NewJoint(sizes[1:], part))
	}
	return Joint{Parts: parts}
}

// Flat returns a copy of the weights in row-major order.
func (j Joint) Flat() []float64 { return j.appendTo(nil) }

func (j Joint) appendTo(flat []float64) []float64 {
	for _, part := range j.Parts {
		flat = part.appendTo(flat)
	}
	return append(flat, j.Weights...)
}

// MarshalJSON writes the nested array.
func (j Joint) MarshalJSON() ([]byte, error) { return json.Marshal(&j) }

// MarshalJSONTo streams the nested array.
func (j Joint) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if j.Parts != nil {
		return json.MarshalEncode(encoder, &j.Parts)
	}
	return json.MarshalEncode(encoder, &j.Weights)
}

// UnmarshalJSON reads a nested array of any depth.
func (j *Joint) UnmarshalJSON(data []byte) error {
	*j = Joint{}
	if bytes.LastIndexByte(data, '[') > bytes.IndexByte(data, '[') {
		return json.Unmarshal(data, &j.Parts)
	}
	return json.Unmarshal(data, &j.Weights)
}
