package config

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/suggest"
)

// NewType returns a Type whose decoder depends on no other option.
func NewType[T any](name string, schema *Schema, decode func(Node) (T, error)) Type[T] {
	return Type[T]{name, schema, func(_ ArgSource, n Node) (T, error) { return decode(n) }}
}

// NewNodeType returns a Type that leaves decoding to the caller.
func NewNodeType(name string, schema *Schema) Type[Node] {
	return NewType(name, schema, func(n Node) (Node, error) { return n, nil })
}

// Common option types.
var (
	BooleanType = NewType("true|false", NewEnumSchema("yes", "no", "on", "off").AddEnumValues("true", "false"), Node.DecodeBool)
	TextType    = NewType("text", NewScalarSchema(), Node.DecodeText)
	SeedType    = NewType("integer", NewIntegerSchema(0), func(n Node) (uint64, error) { return n.decodeInteger(0, math.MaxUint64) })
)

// NewIntegerType accepts the integers from low to high.
func NewIntegerType(low, high uint64) Type[int] {
	return NewType(fmt.Sprintf("integer ≥ %d", low), NewIntegerSchema(float64(low)), func(n Node) (int, error) {
		i, err := n.decodeInteger(low, high)
		return int(i), err
	})
}

// NewMinimumType accepts finite numbers ≥ low.
func NewMinimumType(low float64) Type[float64] {
	return NewType(fmt.Sprintf("number ≥ %g", low), NewRangeSchema(&low, nil), func(n Node) (float64, error) {
		x, err := n.DecodeNumber()
		if err == nil && x < low {
			err = n.NewExpectedError(fmt.Sprintf("at least %g", low))
		}
		return x, err
	})
}

// NewEnumType accepts one of values.
func NewEnumType(values ...string) Type[string] {
	return NewType(strings.Join(values, "|"), NewEnumSchema(values...), func(n Node) (string, error) {
		if !slices.Contains(values, n.Text) {
			return "", n.Errorf("unknown value %s%s", n.Value, suggest.FormatAdvice(n.Text, values))
		}
		return n.Text, nil
	})
}

func (n Node) DecodeBool() (bool, error) {
	switch strings.ToLower(n.Text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, n.NewExpectedError("true or false")
}

// DecodeText returns a non-blank scalar's source text, even if YAML would resolve it to another type.
func (n Node) DecodeText() (string, error) {
	if strings.TrimSpace(n.Text) == "" {
		return "", n.NewExpectedError("text")
	}
	return n.Text, nil
}
