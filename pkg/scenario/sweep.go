package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/config"
)

// experimentWideKeys hold for a whole experiment, so a sweep cannot change them.
var experimentWideKeys = []string{"name", "description", "vary", "sweep", "expect", "expect_always", "expect_mean", "$schema"}

// sweepPoint holds the overrides of one point of a sweep. Without a sweep there is one, empty.
type sweepPoint struct {
	// recorded is an entry of `sweep`, whose keys replace the scenario's before any flag.
	recorded *config.Value
	// assignments come from `vary` and --vary, and are applied after the other flags.
	assignments []assignment
	varied      config.Object
}

// readSweep returns the points of a comparison: each entry of `sweep`, times each
// value of each varied key. The last key changes fastest.
func readSweep(root *config.Value, o Options) ([]sweepPoint, error) {
	if o.Command != Compare {
		return []sweepPoint{{}}, nil
	}
	flags, err := o.parseAssignments()
	if err != nil {
		return nil, err
	}
	for _, a := range flags {
		if top := a.steps[0]; top == "vary" || top == "sweep" {
			v, err := a.applyToRoot(nil, root)
			if err != nil {
				return nil, err
			}
			root = root.WithKey(top, v)
		}
	}
	if len(o.Strategies) > 0 {
		flags = append(flags, assignment{[]string{"compare"}, newFlagValue("--strategy", "")})
	}
	sweepPoints, err := decodeRecordedPoints(config.Node{Value: root}.GetChild("sweep"), flags)
	if err != nil {
		return nil, err
	}
	axes, err := readAxes(config.Node{Value: root}.GetChild("vary"), o.Vary)
	for i := 0; i < len(axes) && err == nil; i++ {
		sweepPoints, err = crossWithAxis(sweepPoints, axes[i])
	}
	return sweepPoints, err
}

// readAxes returns the varied keys with their lists. A flag replaces the scenario's list.
func readAxes(vary config.Node, flags []string) ([]assignment, error) {
	if vary.IsGiven() && vary.Shape != config.Mapping {
		return nil, vary.NewExpectedError("a mapping from keys to lists of values")
	}
	if len(vary.Keys) > maxVariedKeys {
		return nil, vary.Errorf("past the limit of %d varied keys", maxVariedKeys)
	}
	var axes []assignment
	for i, key := range vary.Keys {
		a, err := newAssignment(key.Text, vary.Items[i])
		if err != nil {
			return nil, err
		}
		axes = append(axes, a)
	}
	for _, text := range flags {
		a, err := readAssignment("--vary", "KEY=[V1,V2]", text)
		if err != nil {
			return nil, err
		}
		isReplaced := func(existing assignment) bool {
			return existing.value.Origin.Name != "--vary" && existing.formatKey() == a.formatKey()
		}
		axes = append(slices.DeleteFunc(axes, isReplaced), a)
	}
	return axes, nil
}

// crossWithAxis makes a point of each earlier one for each of a key's values.
func crossWithAxis(sweepPoints []sweepPoint, axis assignment) ([]sweepPoint, error) {
	key := axis.formatKey()
	n := config.Node{Value: axis.value, Path: key}
	switch {
	case slices.Contains(experimentWideKeys, axis.steps[0]):
		return nil, n.Errorf("this key holds for the whole experiment, and cannot be varied")
	case sweepPoints[0].varied.FindKey(key) >= 0:
		return nil, n.Errorf("varied twice; give all its values in one list")
	case n.Shape != config.List || len(n.Items) == 0:
		return nil, n.NewExpectedError("a list of values, such as [1, 2]")
	case len(sweepPoints)*len(n.Items) > maxPoints:
		return nil, n.Errorf("%d points are past the limit of %d for a sweep", len(sweepPoints)*len(n.Items), maxPoints)
	}
	values := make([]json.RawMessage, len(n.Items))
	for i, item := range n.Items {
		values[i] = config.EncodeJSON(item)
		if slices.ContainsFunc(values[:i], func(earlier json.RawMessage) bool { return bytes.Equal(earlier, values[i]) }) {
			return nil, n.Errorf("the value %s is repeated", values[i])
		}
	}
	var product []sweepPoint
	for _, point := range sweepPoints {
		for i, item := range n.Items {
			product = append(product, sweepPoint{point.recorded,
				append(slices.Clip(point.assignments), assignment{axis.steps, item}),
				append(slices.Clip(point.varied), config.Member{Key: key, Value: values[i]})})
		}
	}
	return product, nil
}

// decodeRecordedPoints reads `sweep`. A flag may not set a varied key, which would make
// the points' labels incorrect.
func decodeRecordedPoints(n config.Node, flags []assignment) ([]sweepPoint, error) {
	if !n.IsGiven() {
		return []sweepPoint{{}}, nil
	}
	if len(n.Items) > maxPoints {
		return nil, n.Errorf("%d points are past the limit of %d for a sweep", len(n.Items), maxPoints)
	}
	knownKeys := slices.DeleteFunc(append([]string{"varied"}, topKeys...), func(key string) bool { return slices.Contains(experimentWideKeys, key) })
	seen := map[string]bool{}
	return config.DecodeList(n, "points", func(point config.Node) (sweepPoint, error) {
		if err := point.CheckKeys(knownKeys...); err != nil {
			return sweepPoint{}, err
		}
		varied := point.GetChild("varied")
		if len(varied.Keys) == 0 {
			return sweepPoint{}, varied.NewExpectedError("a mapping with the values that name this point")
		}
		decoded := sweepPoint{recorded: point.Value, varied: varied.GetEncodedForm().(config.Object)}
		for _, key := range varied.Keys {
			variedKey, err := newAssignment(key.Text, key)
			if err != nil {
				return decoded, err
			}
			if i := slices.IndexFunc(flags, variedKey.overlapsKey); i >= 0 {
				return decoded, config.Node{Value: flags[i].value}.Errorf("the scenario's sweep varies %s, so a flag cannot set it", key.Text)
			}
		}
		name := fmt.Sprint(decoded.varied.EncodeMembers())
		if seen[name] {
			return decoded, varied.Errorf("an earlier point has the same values")
		}
		seen[name] = true
		return decoded, nil
	})
}

// buildTree returns the scenario's tree at this point.
func (c sweepPoint) buildTree(f *catalog.Files, root *config.Value, o Options) (scenarioTree, error) {
	if c.recorded != nil {
		root = root.MergeKeys(c.recorded, "varied")
	}
	return scenarioTree{root: root, command: o.Command}.applyOverrides(f, o, c.assignments)
}

// addSweepContext appends the point's varied values to err.
func (c sweepPoint) addSweepContext(err error) error {
	if len(c.varied) == 0 {
		return err
	}
	values := make([]string, len(c.varied))
	for i, m := range c.varied {
		values[i] = m.Key + "=" + string(config.EncodeJSON(m.Value))
	}
	return fmt.Errorf("%w (at %s)", err, strings.Join(values, ", "))
}
