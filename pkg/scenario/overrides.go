package scenario

import (
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/suggest"
)

// scenarioTree is a scenario's tree before it is resolved. Its methods return changed
// copies, so one scenarioTree can be overridden and resolved in many ways.
type scenarioTree struct {
	root    *config.Value
	command Command
	// usesDefaultComparison is true if `compare` is the default list, from which those
	// that do not apply are dropped.
	usesDefaultComparison bool
	// isSelfPlay is true for a scenario of many players.
	isSelfPlay bool
}

// withComparison writes the default `compare` into the tree, so that overrides apply to it.
func (d scenarioTree) withComparison() scenarioTree {
	root := config.Node{Value: d.root}
	if root.GetChild("compare").IsGiven() {
		return d
	}
	comparison := d.root.NewSibling(config.List, "")
	if agent := root.GetChild("agent"); agent.IsGiven() && root.GetChild("vary").IsGiven() {
		comparison.Items = append(comparison.Items, agent.Value) // a sweep applies to the scenario's agent
		d.root = d.root.WithKey("compare", comparison)
		return d
	}
	names := catalog.DefaultComparison
	if d.isSelfPlay {
		names = catalog.NewLearnerRegistry().ListNames()
	}
	for _, name := range names {
		item := d.root.NewSibling(config.Scalar, name)
		if name == catalog.DefaultStrategy && d.hasData() {
			item = d.applyAgentDefaults(config.Node{Value: d.root.NewSibling(config.Null, "")}).Value
		}
		comparison.Items = append(comparison.Items, item)
	}
	d.root, d.usesDefaultComparison = d.root.WithKey("compare", comparison), true
	return d
}

// countMinStrategies returns a lower bound on the number of strategies played.
func (d scenarioTree) countMinStrategies() int {
	if d.command != Compare || d.usesDefaultComparison {
		return 1
	}
	return min(len(config.Node{Value: d.root}.GetChild("compare").ListElements()), maxStrategies)
}

func (d scenarioTree) withKey(key string, v *config.Value) scenarioTree {
	d.root = d.root.WithKey(key, v)
	d.usesDefaultComparison = d.usesDefaultComparison && key != "compare"
	return d.withComparison()
}

// applyOverrides applies the command line, and then the varied values. The game comes
// first, since it determines whether --strategy sets an agent or every player.
func (d scenarioTree) applyOverrides(f *catalog.Files, o Options, varied []assignment) (scenarioTree, error) {
	flags, err := o.parseAssignments()
	if err != nil {
		return d, err
	}
	flags = append(flags, varied...)
	flagStrategies := &config.Value{Origin: config.NewFlagOrigin("--strategy"), Shape: config.List}
	for _, text := range o.Strategies {
		v, err := parseFlagYAML("--strategy", text)
		if err != nil {
			return d, err
		}
		flagStrategies.Items = append(flagStrategies.Items, v)
	}
	if d.root, err = overrideGame(f, d.root, flags); err != nil {
		return d, err
	}
	d.isSelfPlay = d.detectSelfPlay(f, flags, flagStrategies)
	d = d.withComparison()
	switch n := len(flagStrategies.Items); {
	case n > 0 && d.command == Compare:
		d = d.withKey("compare", flagStrategies)
	case n == 1 && d.isSelfPlay:
		d = d.withKey("strategies", flagStrategies.Items[0])
	case n == 1:
		d = d.withKey("agent", flagStrategies.Items[0])
	case n > 1:
		return d, fmt.Errorf("--strategy: run plays one strategy, and %d are given; use compare", n)
	}
	for _, a := range flags {
		if a.steps[0] == "game" {
			continue
		}
		if d, err = d.applyAssignment(f, a); err != nil {
			return d, err
		}
	}
	return d, nil
}

// overrideGame returns root with the flags for its game applied, and its includes read.
func overrideGame(f *catalog.Files, root *config.Value, flags []assignment) (_ *config.Value, err error) {
	for _, a := range flags {
		if a.steps[0] != "game" {
			continue
		}
		v, err := a.applyToRoot(f, root)
		if err != nil {
			return nil, err
		}
		root = root.WithKey("game", v)
	}
	n := config.Node{Value: root}.GetChild("game")
	if !n.GetChild("file").IsGiven() {
		return root, nil
	}
	if n, err = f.ResolveInclude(n, "game"); err != nil {
		return nil, err
	}
	return root.WithKey("game", n.Value), nil
}

func (d scenarioTree) applyAssignment(f *catalog.Files, a assignment) (scenarioTree, error) {
	top, rest := a.steps[0], a.steps[1:]
	isPlayerOption := top == "strategies" && len(rest) > 0 && !config.IsInteger(rest[0])
	switch isCompare := d.command == Compare; {
	case isCompare && top == "agent" && len(rest) == 0:
		return d.withKey("compare", a.value), nil
	case isCompare && (top == "agent" || isPlayerOption):
		return d.setInEachStrategy("compare", "in the comparison", a)
	case isCompare && top == "strategies" && len(rest) > 0:
		return d, config.Node{Value: a.value, Path: top}.Errorf("compare plays the list \"compare\"; set strategies.KEY for all its strategies, or compare[N] for one")
	case isPlayerOption && config.Node{Value: d.root}.GetChild(top).Shape == config.List:
		return d.setInEachStrategy(top, "of the players", a)
	}
	v, err := a.applyToRoot(f, d.root)
	if err != nil {
		return d, err
	}
	return d.withKey(top, v), nil
}

// setInEachStrategy applies a to the strategies under key that have a's option.
func (d scenarioTree) setInEachStrategy(key, locationPhrase string, a assignment) (scenarioTree, error) {
	steps, registry := a.steps[1:], catalog.NewStrategyRegistry()
	if d.isSelfPlay {
		registry.DefaultType = catalog.NewLearnerRegistry().DefaultType
	}
	var knownKeys []string
	var setInNode func(config.Node) (*config.Value, error)
	setInNode = func(n config.Node) (_ *config.Value, err error) {
		if n.Shape == config.List {
			changed := n.NewSibling(config.List, "")
			changed.Items = make([]*config.Value, len(n.Items))
			for i := 0; i < len(n.Items) && err == nil; i++ {
				changed.Items[i], err = setInNode(n.GetItem(i))
			}
			return changed, err
		}
		n.Value = n.ExpandTypeName()
		e, err := registry.LookupEntry(n)
		if knownKeys = append(knownKeys, e.Options.ListKeys()...); err != nil || !slices.Contains(e.Options.ListKeys(), steps[0]) {
			return n.Value, err
		}
		return setPath(n, steps, a.value)
	}
	changed, err := setInNode(config.Node{Value: d.root}.GetChild(key))
	if err != nil {
		return d, err
	}
	if slices.Sort(knownKeys); !slices.Contains(knownKeys, steps[0]) {
		return d, config.Node{Value: a.value, Path: a.steps[0]}.Errorf("no strategy %s has the key %s%s",
			locationPhrase, suggest.QuoteText(steps[0]), suggest.FormatAdvice(steps[0], slices.Compact(knownKeys)))
	}
	d.root = d.root.WithKey(key, changed)
	return d, nil
}

// hasData reports whether the scenario's game replays data.
func (d scenarioTree) hasData() bool {
	return config.Node{Value: d.root}.GetChild("game").GetChild("data").IsGiven()
}

// applyAgentDefaults completes a strategy that names no type. Data is rarely adversarial, so
// on data the default agent is opportunistic.
func (d scenarioTree) applyAgentDefaults(n config.Node) config.Node {
	if !d.hasData() || n.Shape != config.Null && n.Shape != config.Mapping || n.GetChild("type").IsGiven() || n.GetChild("opportunistic").IsGiven() {
		return n
	}
	n.Value = n.ExpandTypeName().WithKey("opportunistic", n.NewSibling(config.Scalar, "true"))
	return n
}
