package config

import "encoding/json"

// Schema is the subset of JSON Schema draft 7 that describes a scenario.
type Schema struct {
	Draft       string `json:"$schema,omitempty"`
	Ref         string `json:"$ref,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`

	Type             []string          `json:"type,omitempty"`
	Const            string            `json:"const,omitempty"`
	Enum             []json.RawMessage `json:"enum,omitempty"`
	Pattern          string            `json:"pattern,omitempty"`
	Minimum          *float64          `json:"minimum,omitempty"`
	Maximum          *float64          `json:"maximum,omitempty"`
	ExclusiveMinimum *float64          `json:"exclusiveMinimum,omitempty"`

	Items    *Schema `json:"items,omitempty"`
	MinItems int     `json:"minItems,omitempty"`
	MaxItems int     `json:"maxItems,omitempty"`

	Required             []string           `json:"required,omitempty"`
	Properties           map[string]*Schema `json:"properties,omitempty"`
	PatternProperties    map[string]*Schema `json:"patternProperties,omitempty"`
	AdditionalProperties *bool              `json:"additionalProperties,omitempty"`

	AllOf []*Schema `json:"allOf,omitempty"`
	AnyOf []*Schema `json:"anyOf,omitempty"`
	Not   *Schema   `json:"not,omitempty"`
	If    *Schema   `json:"if,omitempty"`
	Then  *Schema   `json:"then,omitempty"`
	Else  *Schema   `json:"else,omitempty"`

	Definitions map[string]*Schema `json:"definitions,omitempty"`
}

// ListNullableTypes returns types and "null", which selects a key's default.
func ListNullableTypes(types ...string) []string { return append(types, "null") }

func NewRefSchema(definition string) *Schema { return &Schema{Ref: "#/definitions/" + definition} }

// WithDescription returns s with a description, which draft 7 would ignore beside a $ref.
func (s Schema) WithDescription(description string) *Schema {
	if s.Ref != "" {
		return &Schema{Description: description, AllOf: []*Schema{&s}}
	}
	s.Description = description
	return &s
}

func NewObjectSchema(properties map[string]*Schema) *Schema {
	return &Schema{Type: []string{"object"}, Properties: properties, AdditionalProperties: new(false)}
}

// NewListSchema matches a list of at least one item.
func NewListSchema(item *Schema) *Schema {
	return &Schema{Type: ListNullableTypes("array"), Items: item, MinItems: 1}
}

func NewOptionalListSchema(item *Schema) *Schema {
	return &Schema{Type: ListNullableTypes("array"), Items: item}
}

// ExcludeNull returns s without null, for a list item, which has no default.
func ExcludeNull(s *Schema) *Schema {
	return &Schema{AllOf: []*Schema{s}, Not: &Schema{Type: ListNullableTypes()}}
}

// RequireAnyKey matches a mapping that gives one of keys a value other than null.
func RequireAnyKey(keys ...string) *Schema {
	s := &Schema{}
	for _, key := range keys {
		s.AnyOf = append(s.AnyOf, &Schema{Required: []string{key}, Properties: map[string]*Schema{key: {Not: &Schema{Type: ListNullableTypes()}}}})
	}
	return s
}

// ExcludeKeyPairs forbids a key of first together with a key of second.
func ExcludeKeyPairs(first, second []string) *Schema {
	return &Schema{Not: &Schema{Type: []string{"object"}, AllOf: []*Schema{RequireAnyKey(first...), RequireAnyKey(second...)}}}
}

func NewItemOrListSchema(item, list *Schema) *Schema {
	return &Schema{If: &Schema{Type: []string{"array"}}, Then: list, Else: item}
}

// NewScalarSchema matches text that YAML may resolve to a string, a number or a boolean.
func NewScalarSchema() *Schema {
	return &Schema{Type: ListNullableTypes("string", "number", "boolean")}
}

// NewNumberSchema also matches strings such as 1/3, 1e6 and inf.
func NewNumberSchema() *Schema {
	return &Schema{Type: ListNullableTypes("number", "string"), Pattern: `^([-+−0-9._eE/ ]+|[-+−]?\.?[iI][nN][fF])$`}
}

func NewIntegerSchema(minimum float64) *Schema {
	return &Schema{Type: ListNullableTypes("integer", "string"), Pattern: `^[+0-9._eE]+$`, Minimum: &minimum}
}

func NewEnumSchema(values ...string) *Schema {
	s := &Schema{}
	for _, value := range values {
		s.Enum = append(s.Enum, appendString(nil, value))
	}
	return s.AddEnumValues("null")
}

// AddEnumValues adds values, written as JSON, to an enumeration.
func (s *Schema) AddEnumValues(values ...string) *Schema {
	for _, v := range values {
		s.Enum = append(s.Enum, json.RawMessage(v))
	}
	return s
}

func NewRangeSchema(low, high *float64) *Schema {
	s := NewNumberSchema()
	s.Minimum, s.Maximum = low, high
	return s
}

// NewPositiveSchema matches a number above 0 and, unless high is nil, at most *high.
func NewPositiveSchema(high *float64) *Schema {
	s := NewRangeSchema(nil, high)
	s.ExclusiveMinimum = new(0.0)
	return s
}

// NewPairSchema matches a list of exactly two items.
func NewPairSchema(item *Schema) *Schema {
	return &Schema{Type: ListNullableTypes("array"), Items: item, MinItems: 2, MaxItems: 2}
}
