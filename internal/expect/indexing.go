package expect

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"

	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// accessPath is a field and the keys applied to it, as in joint[1]["dare"]. A key is a
// name, a position (from 1), or nil if it is not constant.
type accessPath struct {
	field string
	keys  []any
}

func (p accessPath) appendKey(key ast.Node) accessPath {
	return accessPath{p.field, append(slices.Clone(p.keys), evaluateConstantKey(key))}
}

// evaluateConstantKey returns the value of a key that depends on no field, such as
// -1 or 1 + 2, and nil for any other key.
func evaluateConstantKey(key ast.Node) any {
	switch key := key.(type) {
	case *ast.StringNode:
		return key.Value
	case *ast.IntegerNode:
		return key.Value
	}
	if ast.Find(key, needsEnvironment) != nil {
		return nil
	}
	program, err := expr.Compile(key.String(), append(newFunctionOptions(), expr.Env(map[string]any{}))...)
	if err != nil {
		return nil
	}
	value, err := expr.Run(program, map[string]any{})
	if err != nil || value == nil {
		return invalidKey(key.String())
	}
	return value
}

// needsEnvironment reports whether node is a field, a variable, or a member, which
// without indexRewriter would count from 0.
func needsEnvironment(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.IdentifierNode:
		return mathFunctions[node.Value] == nil
	case *ast.MemberNode, *ast.PointerNode:
		return true
	}
	return false
}

// invalidKey is the source text of a constant key that has no value, such as nil.
type invalidKey string

// parseAccessPath converts a chain of members. Any other node gives an empty field.
func parseAccessPath(node ast.Node) accessPath {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return accessPath{field: n.Value}
	case *ast.MemberNode:
		return parseAccessPath(n.Node).appendKey(n.Property)
	}
	return accessPath{}
}

// computeDepth returns the number of further keys that lead to a number. It is unknown
// outside a field, and for a joint distribution in a scenario without players.
func (p accessPath) computeDepth(about scenario.About) (depth int, isKnown bool) {
	f, isKnown := report.LookupField(p.field)
	if !isKnown {
		return 0, false
	}
	if f.Type == jointType {
		return len(about.Players) - len(p.keys), len(about.Players) > 0
	}
	for t := f.Type; t.Kind() == reflect.Slice; t = t.Elem() {
		depth++
	}
	return depth - len(p.keys), true
}

// resolveIndex converts a name, or a position from 1, to an index. length is 0 if unknown.
func resolveIndex(key any, names []string, length int) (int, error) {
	switch key := key.(type) {
	case string:
		if i := slices.Index(names, key); i >= 0 {
			return i, nil
		}
		if !report.HasNames(names) {
			return 0, fmt.Errorf("no entry is named %q; these entries have only positions, from 1", key)
		}
		return 0, suggest.NewUnknownError("name", key, names)
	case float64:
		// Division and round give integers as floats.
		if key == math.Trunc(key) && math.Abs(key) <= math.MaxInt32 {
			return resolveIndex(int(key), names, length)
		}
	case int:
		if key < 1 {
			return 0, fmt.Errorf("there is no position %d; positions count from 1", key)
		}
		if length > 0 && key > length {
			return 0, fmt.Errorf("there is no position %d; the last is %d", key, length)
		}
		return key - 1, nil
	}
	return 0, fmt.Errorf("%v is neither a name nor a position", key)
}

func getEntry(vector, key any, names []string) (any, error) {
	v := reflect.ValueOf(vector)
	if v.Kind() != reflect.Slice || v.Len() == 0 {
		return nil, fmt.Errorf("%v has no entries", vector)
	}
	i, err := resolveIndex(key, names, v.Len())
	if err != nil {
		return nil, err
	}
	return v.Index(i).Interface(), nil
}

func callEntry(arguments ...any) (any, error) {
	return getEntry(arguments[0], arguments[1], arguments[2].([]string))
}

// The entry functions differ only in the type that they declare, so that a vector
// used as a number is a compile error.
var entryFunctions = []expr.Option{
	expr.Function("numberEntry", callEntry, new(func(any, any, []string) float64)),
	expr.Function("vectorEntry", callEntry, new(func(any, any, []string) []float64)),
	expr.Function("arrayEntry", callEntry, new(func(any, any, []string) []any)),
	expr.Function("anyEntry", callEntry, new(func(any, any, []string) any)),
}

// indexRewriter rewrites v[key] as a call of getEntry(v, key, names), since expr's own
// indexing starts at 0 and does not support names.
type indexRewriter struct {
	about scenario.About
	// paths has the path of each generated call, since a member's operand is rewritten first.
	paths map[ast.Node]accessPath
}

func (c indexRewriter) Visit(node *ast.Node) {
	member, isMember := (*node).(*ast.MemberNode)
	if !isMember {
		return
	}
	outer, isRewritten := c.paths[member.Node]
	if !isRewritten {
		outer = parseAccessPath(member.Node)
	}
	inner, function := outer.appendKey(member.Property), "arrayEntry"
	switch depth, isKnown := inner.computeDepth(c.about); {
	case !isKnown:
		function = "anyEntry"
	case depth == 0:
		function = "numberEntry"
	case depth == 1:
		function = "vectorEntry"
	}
	names := append([]string{}, outer.listEntryNames(c.about)...)
	ast.Patch(node, &ast.CallNode{
		Callee:    &ast.IdentifierNode{Value: function},
		Arguments: []ast.Node{member.Node, member.Property, &ast.ConstantNode{Value: names}},
	})
	c.paths[*node] = inner
}

// listEntryNames returns the names of the entries at p, if they have any.
func (p accessPath) listEntryNames(about scenario.About) []string {
	f, _ := report.LookupField(p.field)
	var indexes []int
	for _, key := range p.keys {
		names := f.ListEntryNames(&about, indexes)
		index, err := resolveIndex(key, names, len(names))
		if err != nil {
			index = -1
		}
		indexes = append(indexes, index)
	}
	return f.ListEntryNames(&about, indexes)
}

var jointType = reflect.TypeFor[engine.Joint]()
