package config

// Type is a type of option value. Its decoder and schema are declared together.
type Type[T any] struct {
	Name   string // shown by the list command
	Schema *Schema
	// Decode may depend on the options that precede its own.
	Decode func(ArgSource, Node) (T, error)
}

// Option declares one key of a mapping, whose value decodes to T.
type Option[T any] struct {
	Name       string
	Type       Type[T]
	Default    string // in YAML syntax
	DefaultDoc string // the meaning of an absent key, where no value expresses it
	Required   bool
	// Group makes options mutually exclusive: at most one of a group is given.
	Group string
	Doc   string
}

// AnyOption is an Option of any type.
type AnyOption interface{ EraseType() Option[any] }

// EraseType returns o with a decoder that returns any.
func (o Option[T]) EraseType() Option[any] {
	decode := func(a ArgSource, n Node) (any, error) { return o.Type.Decode(a, n) }
	return Option[any]{o.Name, Type[any]{o.Type.Name, o.Type.Schema, decode}, o.Default, o.DefaultDoc, o.Required, o.Group, o.Doc}
}

// GetValue returns o's decoded value or default, or else the zero value.
func (o Option[T]) GetValue(a ArgSource) (value T) {
	values := a.getArgs().Values
	if i := values.FindKey(o.Name); i >= 0 && values[i].Value != nil {
		value = values[i].Value.(T)
	}
	return value
}

// GetNode returns o's undecoded value, which is null if the key is absent.
func (o Option[T]) GetNode(a ArgSource) Node { return a.getArgs().Node.GetChild(o.Name) }

// IsGiven reports whether the mapping gives o a value other than null.
func (o Option[T]) IsGiven(a ArgSource) bool { return o.GetNode(a).IsGiven() }

// SetValue changes o's value, for GetValue and for the saved scenario.
func (o Option[T]) SetValue(a ArgSource, value T) { a.getArgs().SetEncodedValue(o.Name, value) }

// DecodeInto decodes o's value in the mapping parent into dst. If the key is absent, dst is unchanged.
func (o Option[T]) DecodeInto(dst *T, parent Node) (err error) {
	if n := parent.GetChild(o.Name); n.IsGiven() {
		*dst, err = o.Type.Decode(&Args{Node: parent}, n)
	}
	return err
}

// OptionList is the options of one mapping, in decoding order.
type OptionList []AnyOption

// EraseTypes applies EraseType to each option.
func (l OptionList) EraseTypes() []Option[any] {
	options := make([]Option[any], len(l))
	for i, o := range l {
		options[i] = o.EraseType()
	}
	return options
}

// ListKeys returns the options' names.
func (l OptionList) ListKeys() (keys []string) {
	for _, o := range l {
		keys = append(keys, o.EraseType().Name)
	}
	return keys
}

// BuildSchema returns the schema of a mapping with these keys and no other.
func (l OptionList) BuildSchema() *Schema {
	s, options := NewObjectSchema(map[string]*Schema{}), l.EraseTypes()
	for i, o := range options {
		doc := o.Doc
		if defaultText := o.Default + o.DefaultDoc; defaultText != "" {
			doc += "; by default " + defaultText
		}
		s.Properties[o.Name] = o.Type.Schema.WithDescription(doc)
		for _, earlier := range options[:i] {
			if o.Group != "" && earlier.Group == o.Group {
				s.AllOf = append(s.AllOf, ExcludeKeyPairs([]string{earlier.Name}, []string{o.Name}))
			}
		}
	}
	return s
}

// ListRequiredKeys returns sets of keys; a mapping must give one key of each set. There is
// a set for each required option, and for each group without a default.
func (l OptionList) ListRequiredKeys() (sets [][]string) {
	options := l.EraseTypes()
	for _, o := range options {
		var keys []string
		hasDefault := false
		for _, other := range options {
			if other.Name == o.Name || o.Group != "" && other.Group == o.Group {
				keys, hasDefault = append(keys, other.Name), hasDefault || other.Default+other.DefaultDoc != ""
			}
		}
		if o.Required || o.Group != "" && !hasDefault && keys[0] == o.Name {
			sets = append(sets, keys)
		}
	}
	return sets
}
