package catalog

import (
	"slices"

	"github.com/approachsim/approachsim/internal/config"
)

// BuildDefinitions returns the schemas to which the options' schemas refer.
func BuildDefinitions() map[string]*config.Schema {
	return map[string]*config.Schema{
		"game":     buildChoiceSchema(slices.Concat(NewGameRegistry().listEntrySchemas(), NewStrategicRegistry().listEntrySchemas()), true),
		"target":   buildChoiceSchema(NewTargetRegistry().listEntrySchemas(), true),
		"set":      buildChoiceSchema(newSetRegistry().listEntrySchemas(), false),
		"strategy": buildChoiceSchema(NewStrategyRegistry().listEntrySchemas(), false),
		"learner":  buildChoiceSchema(NewLearnerRegistry().listEntrySchemas(), false),
		"opponent": buildChoiceSchema(NewOpponentRegistry().listEntrySchemas(), false),
		"number":   config.NewNumberSchema(),
		"table":    config.NewListSchema(config.NewItemOrListSchema(elementSchema, config.NewRefSchema("table"))),
	}
}

// entrySchema is the part of an entry that determines its schema.
type entrySchema struct {
	name, summary string
	options       config.OptionList
	isDefault     bool // a mapping without a type may be this entry
}

func (r Registry[T]) listEntrySchemas() (choices []entrySchema) {
	for _, e := range r.Entries {
		choices = append(choices, entrySchema{e.Name, e.Summary, e.Options, e.Name == r.DefaultType || e.isGameDefault})
	}
	return choices
}

// buildChoiceSchema matches a bare name, or a mapping whose `type` decides its other keys.
// If allowsInclude is true, a `file` may hold the type and the other keys.
func buildChoiceSchema(choices []entrySchema, allowsInclude bool) *config.Schema {
	var names, scalarSchemas, defaults, cases []*config.Schema
	requireKey := func(key string) *config.Schema { return &config.Schema{Required: []string{key}} }
	for _, c := range choices {
		name, mappingSchema := &config.Schema{Const: c.name, Description: c.summary}, c.buildSchema(allowsInclude)
		names = append(names, name)
		if c.options.ListRequiredKeys() == nil {
			scalarSchemas = append(scalarSchemas, name)
		}
		if c.isDefault {
			defaults = append(defaults, mappingSchema)
		}
		isEntry := requireKey("type")
		isEntry.Properties = map[string]*config.Schema{"type": {Const: c.name}}
		cases = append(cases, &config.Schema{If: isEntry, Then: mappingSchema})
	}
	typed := requireKey("type")
	if allowsInclude {
		typed = &config.Schema{AnyOf: []*config.Schema{typed, requireKey("file")}}
	}
	untyped := requireKey("type")
	if defaults != nil {
		untyped, scalarSchemas = &config.Schema{AnyOf: defaults}, append(scalarSchemas, &config.Schema{Type: config.ListNullableTypes()})
	}
	mapping := &config.Schema{Properties: map[string]*config.Schema{"type": {AnyOf: names}}, AllOf: append(cases, &config.Schema{If: typed, Else: untyped})}
	return &config.Schema{If: &config.Schema{Type: []string{"object"}}, Then: mapping, Else: &config.Schema{AnyOf: scalarSchemas}}
}

// buildSchema matches the mapping of one entry.
func (c entrySchema) buildSchema(allowsInclude bool) *config.Schema {
	s := c.options.BuildSchema()
	s.Properties["type"] = &config.Schema{}
	if allowsInclude && s.Properties["file"] == nil {
		s.Properties["file"] = config.NewScalarSchema().WithDescription("a YAML or JSON file that holds the other keys")
	}
	for _, keys := range c.options.ListRequiredKeys() {
		if allowsInclude {
			keys = append(keys, "file")
		}
		s.AllOf = append(s.AllOf, config.RequireAnyKey(keys...))
	}
	return s
}
