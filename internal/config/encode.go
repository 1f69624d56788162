package config

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Object is a JSON object that keeps its keys in order.
type Object []Member

// Member is a key of an Object and its value.
type Member struct {
	Key   string
	Value any
}

// Encodable is a decoded value whose form in a document differs from its Go type.
type Encodable interface{ GetEncodedForm() any }

var encodeOptions = json.JoinOptions(jsontext.PreserveRawStrings(true), jsontext.AllowDuplicateNames(true), json.WithMarshalers(json.JoinMarshalers(
	json.MarshalToFunc(func(e *jsontext.Encoder, v Encodable) error { return json.MarshalEncode(e, v.GetEncodedForm()) }),
	json.MarshalToFunc(func(e *jsontext.Encoder, x float64) error { return e.WriteValue(AppendNumber(e.AvailableBuffer(), x)) }),
	json.MarshalToFunc(func(e *jsontext.Encoder, s string) error { return e.WriteValue(appendString(e.AvailableBuffer(), s)) }),
	json.MarshalToFunc(writeVector),
)))

// writeVector avoids a call through reflection for each of a game's numbers.
func writeVector(e *jsontext.Encoder, vector []float64) error {
	text := append(e.AvailableBuffer(), '[')
	for _, x := range vector {
		text = append(AppendNumber(text, x), ',')
	}
	return e.WriteValue(append(bytes.TrimSuffix(text, []byte(",")), ']'))
}

// EncodeJSON returns v as JSON that is also valid YAML. It panics if v has no JSON form.
func EncodeJSON(v any) []byte {
	text, err := json.Marshal(v, encodeOptions)
	if err != nil {
		panic(err)
	}
	return text
}

// MarshalJSONTo writes the members in order.
func (o Object) MarshalJSONTo(e *jsontext.Encoder) error {
	err := e.WriteToken(jsontext.BeginObject)
	for _, m := range o {
		err = errors.Join(err, json.MarshalEncode(e, m.Key), json.MarshalEncode(e, m.Value))
	}
	return errors.Join(err, e.WriteToken(jsontext.EndObject))
}

// AppendNumber appends the shortest text that parses to x. An infinity is a quoted string.
func AppendNumber(dst []byte, x float64) []byte {
	switch {
	case math.IsInf(x, 1):
		return append(dst, `"inf"`...)
	case math.IsInf(x, -1):
		return append(dst, `"-inf"`...)
	}
	return strconv.AppendFloat(dst, x, 'g', -1, 64)
}

// appendString escapes more than encoding/json does, because YAML rejects or
// folds some characters that JSON allows.
func appendString(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r == '\n':
			dst = append(dst, `\n`...)
		case r <= 0xFFFF && !unicode.IsPrint(r):
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = append(dst, string(r)...)
		}
	}
	return append(dst, '"')
}

// FindKey returns the index of the member with key, or -1.
func (o Object) FindKey(key string) int {
	return slices.IndexFunc(o, func(m Member) bool { return m.Key == key })
}

// EncodeMembers returns each member's JSON by its key.
func (o Object) EncodeMembers() map[string]jsontext.Value {
	encoded := make(map[string]jsontext.Value, len(o))
	for _, m := range o {
		encoded[m.Key] = EncodeJSON(m.Value)
	}
	return encoded
}

// GetEncodedForm returns v for EncodeJSON. A scalar that parses as a number or a boolean becomes one.
func (v *Value) GetEncodedForm() any {
	switch v.Shape {
	case Null:
		return nil
	case List:
		return v.Items
	case Mapping:
		members := make(Object, len(v.Items))
		for i, item := range v.Items {
			members[i] = Member{v.Keys[i].Text, item}
		}
		return members
	}
	if integer, err := strconv.ParseUint(v.Text, 10, 64); err == nil {
		return integer
	}
	if x, err := ParseNumber(v.Text); err == nil {
		if x == math.Trunc(x) && math.Abs(x) <= maxExactInteger {
			return int(x)
		}
		return x
	}
	if lowercase := strings.ToLower(v.Text); lowercase == "true" || lowercase == "false" {
		return lowercase == "true"
	}
	return v.Text
}
