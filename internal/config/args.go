package config

import "slices"

// Args holds a mapping and its decoded options.
type Args struct {
	Node             Node
	Values           Object // includes defaults; an option with no value is nil
	NonDefaultValues Object // the options given a value other than their default
}

// ArgSource is an *Args, or a struct that embeds Args to give decoders more context.
type ArgSource interface{ getArgs() *Args }

func (a *Args) getArgs() *Args { return a }

// DecodeInto decodes the options of source's mapping. typeName names the mapping in errors.
func (l OptionList) DecodeInto(source ArgSource, typeName string) error {
	a, options := source.getArgs(), l.EraseTypes()
	givenByGroup := map[string]string{} // maps each group to the name of its given option
	for _, o := range options {
		if o.Group != "" && o.IsGiven(a) {
			if other := givenByGroup[o.Group]; other != "" {
				return o.GetNode(a).Errorf("give %q or %q, not both", other, o.Name)
			}
			givenByGroup[o.Group] = o.Name
		}
	}
	for _, o := range options {
		if given := givenByGroup[o.Group]; o.Group != "" && given != o.Name && (given != "" || o.Default == "") {
			continue
		}
		if o.Required && !o.IsGiven(a) {
			return a.Node.Errorf("%s needs the key %q: %s", typeName, o.Name, o.Doc)
		}
		if err := o.appendValue(source); err != nil {
			return err
		}
	}
	return nil
}

func (o Option[T]) appendValue(source ArgSource) (err error) {
	a, n := source.getArgs(), o.GetNode(source)
	var value any
	if o.Default != "" {
		if value, err = o.Type.Decode(source, Node{n.NewSibling(Scalar, o.Default), n.Path}); err != nil {
			return err
		}
	}
	if defaultValue := value; n.IsGiven() {
		if value, err = o.Type.Decode(source, n); err != nil {
			return err
		}
		if defaultValue == nil || !slices.Equal(EncodeJSON(value), EncodeJSON(defaultValue)) {
			a.NonDefaultValues = append(a.NonDefaultValues, Member{o.Name, value})
		}
	}
	a.Values = append(a.Values, Member{o.Name, value})
	return nil
}

// ReplaceOption substitutes m, such as a file's contents, for the option called name.
func (a *Args) ReplaceOption(name string, m Member) { a.Values[a.Values.FindKey(name)] = m }

// SetEncodedValue is Option.SetValue for a value of another type than the option's, or nil.
func (a *Args) SetEncodedValue(name string, value any) { a.ReplaceOption(name, Member{name, value}) }

// DeleteOptions omits the named options from the saved scenario.
func (a *Args) DeleteOptions(names ...string) {
	a.Values = slices.DeleteFunc(a.Values, func(m Member) bool { return slices.Contains(names, m.Key) })
}

// DeleteAbsentOptions omits the options without a value from the saved scenario.
func (a *Args) DeleteAbsentOptions() {
	a.Values = slices.DeleteFunc(a.Values, func(m Member) bool { return m.Value == nil })
}
