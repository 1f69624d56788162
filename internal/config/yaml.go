package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/approachsim/approachsim/internal/suggest"
)

// parseYAML parses one document. An empty document is null.
func parseYAML(text []byte, origin *Origin) (*Value, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	root, bareTags := &Value{Origin: origin, Shape: Null}, findBareTags(text)
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, newSyntaxError(origin, text, err)
		}
		b := treeBuilder{origin: origin, bareTags: bareTags, anchors: map[*yaml.Node]*Value{}}
		tree, err := b.buildValue(document.Content[0], nil, 0)
		switch {
		case err != nil:
			return nil, err
		case root.Shape == Null:
			root = tree
		case tree.Shape != Null:
			return nil, fmt.Errorf("%s: a second document starts here; expected one", origin.formatLocation(int32(document.Line)))
		}
	}
}

// treeBuilder converts yaml.Nodes to Values, and enforces the limits on aliases and nesting.
type treeBuilder struct {
	origin   *Origin
	bareTags map[position]bool
	anchors  map[*yaml.Node]*Value // excludes values that are still being built
	// The total size of the expansions of all aliases so far.
	aliasValueCount, aliasByteCount int
}

// measureAlias adds the expansion of node to b's totals, and returns its height. The limits
// bound its running time, since every alias inside node has already been measured once.
func (b *treeBuilder) measureAlias(node *yaml.Node) (height int) {
	node = cmp.Or(node.Alias, node)
	b.aliasValueCount++
	b.aliasByteCount += len(node.Value)
	for _, child := range node.Content {
		height = max(height, 1+b.measureAlias(child))
	}
	return height
}

// buildValue converts node, which is under the keys in path and inside depth collections.
func (b *treeBuilder) buildValue(node *yaml.Node, path []string, depth int) (*Value, error) {
	v := &Value{Origin: b.origin, Line: int32(node.Line), Text: node.Value}
	if node.Kind == yaml.AliasNode {
		switch target := b.anchors[node.Alias]; {
		case target == nil:
			return nil, newNode(v, path).Errorf("the alias *%s contains itself", node.Value)
		case depth+b.measureAlias(node) > MaxNesting:
			return nil, newNestingError(v)
		case b.aliasValueCount > maxAliasValues || b.aliasByteCount > maxYAMLBytes:
			return nil, newNode(v, path).Errorf("aliases expand past the limit of %d values or %d MiB", maxAliasValues, maxYAMLBytes>>20)
		default:
			return target, nil
		}
	}
	tag := node.Tag
	if b.bareTags[position{node.Line, node.Column}] {
		tag = "!"
	}
	if tag == "!" || node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(tag, "!!") {
		return nil, newNode(v, path).Errorf("%s is a YAML tag; put text that starts with ! in quotes", suggest.QuoteText(tag))
	}
	if depth > MaxNesting {
		return nil, newNestingError(v)
	}
	switch node.Kind {
	case yaml.SequenceNode:
		if pair := findDecimalComma(node.Content); pair != "" && (slices.Contains(path, "payoffs") || slices.Contains(path, "losses")) {
			return nil, newNode(v, path).Errorf("ambiguous: %s may be one number or two; put a space after every comma%s", pair, CommaAdvice)
		}
		v.Shape, v.Items = List, make([]*Value, len(node.Content))
		for i, item := range node.Content {
			var err error
			if v.Items[i], err = b.buildValue(item, path, depth+1); err != nil {
				return nil, err
			}
		}
	case yaml.MappingNode:
		v.Shape = Mapping
		if err := b.fillMapping(v, node.Content, path, depth+1); err != nil {
			return nil, err
		}
	default:
		if node.Tag == "!!null" {
			v.Shape = Null
		}
	}
	if node.Anchor != "" {
		b.anchors[node] = v
	}
	return v, nil
}

func (b *treeBuilder) fillMapping(v *Value, pairs []*yaml.Node, path []string, depth int) error {
	seen := keySet{}
	var mergeSources []Node
	for i := 0; i < len(pairs); i += 2 {
		key, err := b.buildValue(pairs[i], path, depth)
		if err != nil {
			return err
		}
		if key.Shape == List || key.Shape == Mapping {
			return newNode(key, path).NewExpectedError("a key")
		}
		if err := seen.addKey(key, path); err != nil {
			return err
		}
		item, err := b.buildValue(pairs[i+1], append(path, key.Text), depth)
		if err != nil {
			return err
		}
		if pairs[i].Tag == "!!merge" {
			mergeSources = newNode(item, path).ListElements()
		} else {
			v.Keys, v.Items = append(v.Keys, key), append(v.Items, item)
		}
	}
	for _, source := range mergeSources {
		if source.Shape != Mapping {
			return source.NewExpectedError("a mapping after <<")
		}
		for i, key := range source.Keys {
			if seen[key.Text] == nil {
				seen[key.Text] = key
				v.Keys, v.Items = append(v.Keys, key), append(v.Items, source.Items[i])
			}
		}
	}
	return nil
}
