// Package catalog builds games, targets, strategies and opponents from their options.
// Each type is one entry of a registry, which the loader, the list command and the
// schema all read.
package catalog

import (
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/pkg/game"
)

// Entry declares one type of game, target, strategy or opponent.
type Entry[T any] struct {
	Name, Summary    string
	Needs, Guarantee string
	Options          config.OptionList
	build            func(*entryArgs) (T, error)

	// checkPlayed, if not nil, validates a strategy that is played, not only listed.
	checkPlayed func(*entryArgs) error
	// isGameDefault marks a target that some game type selects by default.
	isGameDefault bool
	// isQuadratic, if not nil, reports whether a target stores a number for each pair of
	// opponent actions. isCheck is true if approachability is to be decided.
	isQuadratic func(a *entryArgs, isCheck bool) bool
}

// Scope is what the meaning of an option can depend on.
type Scope struct {
	Files   *Files
	Game    *game.Game
	Actions Axis // the actions of the player that is being read
	// vectorAxis holds the coordinates of a set that is being read, if not the game's.
	vectorAxis *Axis
	Setup      GameSetup
	// ReplaysData is set once an opponent replays the game's data.
	ReplaysData *bool
}

// entryArgs are an entry's options, decoded and with their defaults.
type entryArgs struct {
	Scope
	config.Args
}

// Registry holds the entries of one kind.
type Registry[T any] struct {
	noun        string // what errors call an entry
	DefaultType string // the type of a mapping that names none
	Entries     []Entry[T]
}

// Instance is a built entry and the options that built it.
type Instance[T any] struct {
	*entryArgs
	Entry[T]
	Value T
}

func (p Instance[T]) GetEncodedForm() any {
	return append(config.Object{{Key: "type", Value: p.Name}}, p.Values...)
}

// ValidatePlayed applies the entry's checks for a strategy that is played.
func (p Instance[T]) ValidatePlayed() error {
	if p.checkPlayed == nil {
		return nil
	}
	return p.checkPlayed(p.entryArgs)
}

// LookupEntry finds the entry that the mapping n asks for.
func (r Registry[T]) LookupEntry(n config.Node) (Entry[T], error) {
	if n.Shape != config.Mapping {
		return Entry[T]{}, n.NewExpectedError(fmt.Sprintf("the %s's type, or a mapping", r.noun))
	}
	name, given := r.DefaultType, n.GetChild("type")
	if given.IsGiven() {
		name = given.Text
	}
	for _, e := range r.Entries {
		if e.Name == name {
			return e, nil
		}
	}
	return Entry[T]{}, config.Node{Value: given.Value, Path: n.Path}.Errorf("unknown %s %s%s", r.noun, given.Value, suggest.FormatAdvice(name, r.ListNames()))
}

func (r Registry[T]) ListNames() []string {
	names := make([]string, len(r.Entries))
	for i, e := range r.Entries {
		names[i] = e.Name
	}
	return names
}

// BuildInstance builds the entry that n describes.
func (r Registry[T]) BuildInstance(s Scope, n config.Node) (Instance[T], error) {
	n.Value = n.ExpandTypeName()
	e, err := r.LookupEntry(n)
	if err != nil {
		if name := n.GetChild("type").Text; s.Files != nil && s.Files.Programs[name] != nil {
			err = fmt.Errorf("%w\nto play the program of --command, write %s", err, formatExternalSpec(name))
		}
		return Instance[T]{}, err
	}
	p := Instance[T]{entryArgs: &entryArgs{s, config.Args{Node: n}}, Entry: e}
	if err := r.checkKeys(e, n); err != nil {
		return p, err
	}
	if err := e.Options.DecodeInto(p.entryArgs, e.Name); err != nil {
		return p, err
	}
	p.Value, err = e.build(p.entryArgs)
	return p, err
}

func (r Registry[T]) checkKeys(e Entry[T], n config.Node) error {
	err := n.CheckKeys(append([]string{"type"}, e.Options.ListKeys()...)...)
	if err == nil {
		return nil
	}
	for _, key := range n.Keys {
		if key.Text == "type" || slices.Contains(e.Options.ListKeys(), key.Text) {
			continue
		}
		if owners := r.ListTypesWithKey(key.Text); owners != nil {
			return config.Node{Value: key, Path: n.Path}.Errorf("type %s has no key %s; it belongs to %s", e.Name, key, suggest.JoinNames(owners))
		}
		break
	}
	return err
}

// ListTypesWithKey names the entries that have a key.
func (r Registry[T]) ListTypesWithKey(key string) (names []string) {
	for _, e := range r.Entries {
		if slices.Contains(e.Options.ListKeys(), key) {
			names = append(names, e.Name)
		}
	}
	return names
}

// convertEntry returns e with convert applied to the result of its build function.
func convertEntry[T, U any](e Entry[T], convert func(T) U) Entry[U] {
	return Entry[U]{e.Name, e.Summary, e.Needs, e.Guarantee, e.Options, func(a *entryArgs) (U, error) {
		built, err := e.build(a)
		return convert(built), err
	}, e.checkPlayed, e.isGameDefault, e.isQuadratic}
}

// withOptions adds options that every entry of a kind takes.
func (r Registry[T]) withOptions(common ...config.AnyOption) Registry[T] {
	for i, e := range r.Entries {
		r.Entries[i].Options = slices.Concat(e.Options, common)
	}
	return r
}
