package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/suggest"
)

func newFlagValue(flag, text string) *config.Value {
	return &config.Value{Origin: config.NewFlagOrigin(flag), Text: text}
}

func parseFlagYAML(flag, text string) (*config.Value, error) {
	if strings.HasPrefix(strings.TrimSpace(text), "#") {
		return nil, fmt.Errorf("%s: YAML would take %s for a comment; put it in quotes", flag, suggest.QuoteText(text))
	}
	return config.ReadTree(strings.NewReader(text), config.NewFlagOrigin(flag))
}

// assignment gives a value to a key such as "agent.feedback" or "target.max[2]".
type assignment struct {
	steps []string
	value *config.Value
}

var keyPathPattern = regexp.MustCompile(`^[^.\[\]]+(\.[^.\[\]]+|\[\d+\])*$`)

// parseAssignments reads every flag that overrides a key, except --strategy.
func (o Options) parseAssignments() ([]assignment, error) {
	var all []assignment
	for _, flag := range [][2]string{{"rounds", o.Rounds}, {"seed", o.Seed}, {"replications", o.Replications}} {
		if key, text := flag[0], flag[1]; text != "" {
			all = append(all, assignment{[]string{key}, newFlagValue("--"+key, text)})
		}
	}
	if o.Opponent != "" {
		v, err := parseFlagYAML("--opponent", o.Opponent)
		if err != nil {
			return nil, err
		}
		all = append(all, assignment{[]string{"opponent"}, v})
	}
	for _, set := range o.Sets {
		a, err := readAssignment("--set", "KEY=VALUE", set)
		if err != nil {
			return nil, err
		}
		all = append(all, a)
	}
	return all, nil
}

// readAssignment reads a flag whose text has the given form.
func readAssignment(flag, form, argument string) (assignment, error) {
	key, text, found := strings.Cut(argument, "=")
	if !found {
		return assignment{}, fmt.Errorf("%s: expected %s, found %s", flag, form, suggest.QuoteText(argument))
	}
	v, err := parseFlagYAML(flag, text)
	if err != nil {
		return assignment{}, err
	}
	return newAssignment(key, v)
}

func newAssignment(key string, v *config.Value) (assignment, error) {
	key = strings.TrimSpace(key)
	steps := strings.FieldsFunc(key, func(r rune) bool { return strings.ContainsRune(".[]", r) })
	if !keyPathPattern.MatchString(key) || len(steps) > config.MaxNesting {
		return assignment{}, config.Node{Value: v}.Errorf("expected a key such as agent.feedback or target.max[1], found %s", suggest.QuoteText(key))
	}
	return assignment{steps, v}, nil
}

// formatKey joins the steps, with positions in brackets.
func (a assignment) formatKey() string {
	var key strings.Builder
	key.WriteString(a.steps[0])
	for _, step := range a.steps[1:] {
		if config.IsInteger(step) {
			key.WriteString("[" + step + "]")
		} else {
			key.WriteString("." + step)
		}
	}
	return key.String()
}

// overlapsKey reports whether, in a comparison, one key path is a prefix of the other.
func (a assignment) overlapsKey(b assignment) bool {
	// In a comparison, agent, strategies and compare are the same key, with or without a position.
	normalizeSteps := func(steps []string) []string {
		if !slices.Contains([]string{"agent", "strategies", "compare"}, steps[0]) {
			return steps
		}
		return append([]string{"compare"}, slices.DeleteFunc(slices.Clone(steps[1:]), config.IsInteger)...)
	}
	x, y := normalizeSteps(a.steps), normalizeSteps(b.steps)
	commonLength := min(len(x), len(y))
	return slices.Equal(x[:commonLength], y[:commonLength])
}

// applyToRoot returns the new value of the top key that a is under.
func (a assignment) applyToRoot(f *catalog.Files, root *config.Value) (_ *config.Value, err error) {
	top, rest := a.steps[0], a.steps[1:]
	n := config.Node{Value: root}.GetChild(top)
	if (top == "game" || top == "target") && len(rest) > 1 {
		if n, err = f.ResolveInclude(n, top); err != nil {
			return nil, err
		}
	}
	return setPath(n, rest, a.value)
}

// setPath returns a copy of n with v at the end of steps.
func setPath(n config.Node, steps []string, v *config.Value) (*config.Value, error) {
	if len(steps) == 0 {
		return v, nil
	}
	if n.Shape != config.List && !config.IsInteger(steps[0]) {
		n.Value = n.ExpandTypeName()
	}
	if n.Shape == config.Mapping {
		item, err := setPath(n.GetChild(steps[0]), steps[1:], v)
		if err != nil {
			return nil, err
		}
		return n.WithKey(steps[0], item), nil
	}
	position, err := strconv.Atoi(steps[0])
	if err != nil || position < 1 || position > len(n.Items) {
		return nil, config.Node{Value: v, Path: n.Path}.Errorf("%s has no entry %s; positions count from 1", n.Value, suggest.QuoteText(steps[0]))
	}
	changed := *n.Value
	changed.Items = slices.Clone(n.Items)
	changed.Items[position-1], err = setPath(n.GetItem(position-1), steps[1:], v)
	return &changed, err
}
