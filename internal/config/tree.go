package config

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/approachsim/approachsim/internal/textio"
)

func newNestingError(v *Value) error {
	return Node{Value: v}.Errorf("nested past the limit of %d levels", MaxNesting)
}

// ReadTree parses a YAML or JSON document from UTF-8 text. Strict JSON has its own
// parser, since yaml.v3 rejects some JSON escapes and uses five times the memory.
func ReadTree(r io.Reader, origin *Origin) (*Value, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, textio.WrapReadError(origin.Name, err)
	}
	// The delimiter count bounds the value count before any value is allocated.
	delimiterCount := countSubstrings(text, ",", "[", "{", ":")
	if delimiterCount <= MaxJSONValues {
		if root, err := parseJSON(text, origin); err != errNotJSON {
			return root, err
		}
	}
	// In YAML, a key adds two values with no comma.
	if len(text) > maxYAMLBytes || delimiterCount+countSubstrings(text, ":", "?", "- ", "-\t", "-\n", "-\r") > MaxYAMLValues {
		return nil, fmt.Errorf("%s: past the limit of %d values or %d MiB in YAML, or of %d values in strict JSON; give a large matrix as CSV",
			origin.Name, MaxYAMLValues, maxYAMLBytes>>20, MaxJSONValues)
	}
	return parseYAML(text, origin)
}

func countSubstrings(text []byte, substrings ...string) (total int) {
	for _, substring := range substrings {
		total += bytes.Count(text, []byte(substring))
	}
	return total
}

// keySet maps the text of each key already parsed in a mapping to that key.
type keySet map[string]*Value

func (s keySet) addKey(key *Value, path []string) error {
	if first := s[key.Text]; first != nil {
		advice := ""
		if IsInteger(key.Text) {
			advice = CommaAdvice
		}
		return newNode(key, path).Errorf("the key %s is repeated; it is first on line %d%s", key, first.Line, advice)
	}
	s[key.Text] = key
	return nil
}

// newNode returns v with the path of keys that leads to it.
func newNode(v *Value, path []string) Node { return Node{v, strings.Join(path, ".")} }
