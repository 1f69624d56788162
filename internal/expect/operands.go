package expect

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// visitor adapts a function to ast.Visitor. ast.Walk visits children first.
type visitor func(ast.Node)

func (v visitor) Visit(node *ast.Node) { v(*node) }

// findOperands lists the fields that an expression references, and rejects an unknown
// field, name or position.
func findOperands(tree ast.Node, about scenario.About) ([]operand, error) {
	var identifiers []*ast.IdentifierNode
	var variables []string
	callees := map[ast.Node]bool{}
	members := map[ast.Node]*ast.MemberNode{}
	var syntaxError error
	ast.Walk(&tree, visitor(func(node ast.Node) {
		switch n := node.(type) {
		case *ast.IdentifierNode:
			identifiers = append(identifiers, n)
		case *ast.VariableDeclaratorNode:
			variables = append(variables, n.Name)
		case *ast.CallNode:
			callees[n.Callee] = true
		case *ast.MemberNode:
			members[n.Node] = n
			if name := findUnquotedName(n, about); name != "" {
				syntaxError = fmt.Errorf("put the name in quotes: %s[%q]", n.Node, name)
			} else if err := checkComputedVectorKey(n); err != nil {
				syntaxError = err
			}
		case *ast.SliceNode:
			syntaxError = errors.New("a range of entries cannot be taken; name each, as in mix[1] + mix[2]")
		case *ast.PointerNode:
			if n.Name == "index" {
				syntaxError = errors.New("#index counts from 0; go over positions, as in all(1..3, mix[#] > 0)")
			}
		}
	}))
	if syntaxError != nil {
		return nil, syntaxError
	}
	var operands []operand
	for _, identifier := range identifiers {
		if callees[identifier] || slices.Contains(variables, identifier.Value) {
			continue
		}
		o, err := resolveOperand(identifier, members, about)
		if err != nil {
			return nil, err
		}
		operands = append(operands, o)
	}
	return operands, nil
}

// checkComputedVectorKey checks a constant key of a vector that is not a field, as in
// sort(mix)[0]. Such a vector has no names, and its length is not known before play.
func checkComputedVectorKey(member *ast.MemberNode) error {
	if _, isField := report.LookupField(parseAccessPath(member.Node).field); isField {
		return nil
	}
	key := evaluateConstantKey(member.Property)
	if key == nil {
		return nil
	}
	_, err := resolveIndex(key, nil, 0)
	return err
}

// findUnquotedName returns the name in average[queue-a], or "" for any other member.
func findUnquotedName(member *ast.MemberNode, about scenario.About) string {
	name := strings.ReplaceAll(member.Property.String(), " - ", "-")
	names := parseAccessPath(member.Node).listEntryNames(about)
	if report.HasNames(names) && slices.Contains(names, name) {
		return name
	}
	return ""
}

// resolveOperand validates a field, and each constant key in the member chain on it.
func resolveOperand(identifier *ast.IdentifierNode, members map[ast.Node]*ast.MemberNode, about scenario.About) (operand, error) {
	f, isKnown := report.LookupField(identifier.Value)
	if !isKnown {
		var names []string
		for _, f := range report.Fields {
			names = append(names, f.Name)
		}
		return operand{}, suggest.NewUnknownError("field", identifier.Value, names)
	}
	o, isConstant := operand{report.Selector{Field: f}, f.Name}, true
	for member := members[identifier]; member != nil; member = members[member] {
		outer := parseAccessPath(member.Node)
		if depth, isKnown := outer.computeDepth(about); isKnown && depth == 0 {
			return o, fmt.Errorf("%s is not a vector, so it has no entries", member.Node)
		}
		key, names := parseAccessPath(member).keys[len(outer.keys)], outer.listEntryNames(about)
		if key == nil {
			isConstant = false
			continue
		}
		index, err := resolveIndex(key, names, len(names))
		if err != nil {
			return o, err
		}
		if isConstant {
			o.text, o.Indexes = o.text+"["+member.Property.String()+"]", append(o.Indexes, index)
		}
	}
	return o, nil
}

// operand is a field, or one entry of it.
type operand struct {
	report.Selector
	text string
}
