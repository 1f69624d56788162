// Package config parses YAML and JSON into a tree whose values record their file and line.
// It decodes numbers and typed options from that tree, describes them in JSON Schema,
// and encodes decoded values as JSON.
package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/approachsim/approachsim/internal/suggest"
)

type shape uint8

const (
	Scalar shape = iota
	Null
	List
	Mapping
)

// Origin is the file or flag that a value was written in.
type Origin struct {
	Name   string
	Dir    string // the base directory of relative paths
	IsFlag bool
}

func NewFlagOrigin(flag string) *Origin { return &Origin{Name: flag, Dir: ".", IsFlag: true} }

func NewFileOrigin(path string) *Origin { return &Origin{Name: path, Dir: filepath.Dir(path)} }

func (o *Origin) formatLocation(line int32) string {
	if o.IsFlag || line == 0 {
		return o.Name
	}
	return o.Name + ":" + strconv.Itoa(int(line))
}

// Value is an undecoded scalar, list or mapping. It is immutable once built, so
// aliases and overridden trees share it.
type Value struct {
	Origin *Origin
	Line   int32
	Shape  shape
	Text   string
	Items  []*Value
	Keys   []*Value // of a mapping: one for each item
}

// NewSibling returns a new value with v's origin and line.
func (v *Value) NewSibling(s shape, text string) *Value {
	return &Value{Origin: v.Origin, Line: v.Line, Shape: s, Text: text}
}

// ListDimensions returns the lengths of the nested lists that contain v's first scalar.
func (v *Value) ListDimensions() (lengths []int) {
	for ; v.Shape == List && len(v.Items) > 0; v = v.Items[0] {
		lengths = append(lengths, len(v.Items))
	}
	return lengths
}

// FindKey returns the index of key in a mapping, or -1.
func (v *Value) FindKey(key string) int {
	return slices.IndexFunc(v.Keys, func(k *Value) bool { return k.Text == key })
}

// WithKey returns a copy of the mapping v in which key is item.
func (v *Value) WithKey(key string, item *Value) *Value {
	return v.MergeKeys(&Value{Keys: []*Value{item.NewSibling(Scalar, key)}, Items: []*Value{item}})
}

// MergeKeys returns a copy of the mapping v with the members of other, except excludedKeys.
func (v *Value) MergeKeys(other *Value, excludedKeys ...string) *Value {
	merged := *v
	merged.Keys, merged.Items = slices.Clone(v.Keys), slices.Clone(v.Items)
	indexes := make(map[string]int, len(v.Keys))
	for i, key := range v.Keys {
		indexes[key.Text] = i
	}
	for k, key := range other.Keys {
		switch i, found := indexes[key.Text]; {
		case slices.Contains(excludedKeys, key.Text):
		case found:
			merged.Keys[i], merged.Items[i] = key, other.Items[k]
		default:
			merged.Keys, merged.Items = append(merged.Keys, key), append(merged.Items, other.Items[k])
		}
	}
	return &merged
}

// ExpandTypeName expands a bare name to {type: NAME}.
func (v *Value) ExpandTypeName() *Value {
	switch v.Shape {
	case Scalar:
		return v.NewSibling(Mapping, "").WithKey("type", v)
	case Null:
		return v.NewSibling(Mapping, "")
	}
	return v
}

// String describes v for "expected ..., found ..." messages.
func (v *Value) String() string {
	switch v.Shape {
	case Null:
		return "null"
	case List:
		return "a list of " + strconv.Itoa(len(v.Items))
	case Mapping:
		return "a mapping"
	}
	return suggest.QuoteText(v.Text)
}

// Node is a value and the path of keys that led to it.
type Node struct {
	*Value
	Path string
}

// IsGiven reports whether n is neither absent nor null.
func (n Node) IsGiven() bool { return n.Shape != Null }

// GetChild returns a key's value; an absent key is null.
func (n Node) GetChild(key string) Node {
	path := key
	if n.Path != "" {
		path = n.Path + "." + key
	}
	if i := n.FindKey(key); i >= 0 {
		return Node{n.Items[i], path}
	}
	return Node{n.NewSibling(Null, ""), path}
}

func (n Node) GetItem(i int) Node {
	return Node{n.Items[i], n.Path + "[" + strconv.Itoa(i+1) + "]"}
}

// ListElements returns the items of a list, or else n alone.
func (n Node) ListElements() []Node {
	if n.Shape != List {
		return []Node{n}
	}
	items := make([]Node, len(n.Items))
	for i := range items {
		items[i] = n.GetItem(i)
	}
	return items
}

// FormatLocation returns "file:line: key.path", which starts every error about n.
func (n Node) FormatLocation() string {
	if n.Path == "" {
		return n.Origin.formatLocation(n.Line)
	}
	return n.Origin.formatLocation(n.Line) + ": " + n.Path
}

func (n Node) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", n.FormatLocation(), fmt.Errorf(format, args...))
}

func (n Node) NewExpectedError(expected string) error {
	return n.Errorf("expected %s, found %s", expected, n.Value)
}

// CheckKeys requires a mapping whose keys are all in knownKeys.
func (n Node) CheckKeys(knownKeys ...string) error {
	if n.Shape != Mapping {
		return n.NewExpectedError("a mapping with keys among " + suggest.JoinNames(knownKeys))
	}
	for _, key := range n.Keys {
		if !slices.Contains(knownKeys, key.Text) {
			return Node{key, n.Path}.Errorf("unknown key %s%s", key, formatKeyAdvice(key.Text, knownKeys))
		}
	}
	return nil
}

// ComputeFingerprint returns a string that is equal for trees of equal structure and text.
func (v *Value) ComputeFingerprint() string {
	parts := []string{strconv.Itoa(int(v.Shape)), strconv.Quote(v.Text)}
	for _, child := range slices.Concat(v.Keys, v.Items) {
		parts = append(parts, child.ComputeFingerprint())
	}
	return "(" + strings.Join(parts, " ") + ")"
}
