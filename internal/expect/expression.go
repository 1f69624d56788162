package expect

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// expression is a compiled condition on the fields of a run and its checkpoint.
type expression struct {
	program *vm.Program
	// operands are the fields and entries that it references, in order.
	operands []operand
	// These are reused from one evaluation to the next.
	machine vm.VM
	values  map[string]any
}

// disabledBuiltins index from 0, or depend on the time.
var disabledBuiltins = []string{"get", "findIndex", "findLastIndex", "now"}

var mathFunctions = map[string]func(float64) float64{"sqrt": math.Sqrt, "log": math.Log, "exp": math.Exp}

func compileExpression(text string, about scenario.About, scope Scope) (*expression, error) {
	tree, err := parser.Parse(text)
	if err != nil {
		return nil, rewordError(err)
	}
	ast.Walk(&tree.Node, aliasInliner{})
	operands, err := findOperands(tree.Node, about)
	if err != nil {
		return nil, err
	}
	types := map[string]any{}
	for _, f := range report.Fields {
		types[f.Name] = reflect.Zero(f.Type).Interface()
		if f.Type == jointType {
			types[f.Name] = []any{}
		} else if scope == OnMean && f.IsAveraged() && f.Type.Kind() == reflect.Int {
			types[f.Name] = 0.0
		}
	}
	options := slices.Concat(newFunctionOptions(), entryFunctions, []expr.Option{
		expr.Env(types), expr.AsBool(),
		expr.Patch(aliasInliner{}), expr.Patch(builtinRestorer{}), expr.Patch(indexRewriter{about, map[ast.Node]accessPath{}}),
	})
	program, err := expr.Compile(text, options...)
	if err != nil {
		return nil, rewordError(err)
	}
	return &expression{program: program, operands: operands, values: map[string]any{}}, nil
}

// newFunctionOptions adds mathFunctions and removes disabledBuiltins.
func newFunctionOptions() (options []expr.Option) {
	for _, name := range disabledBuiltins {
		options = append(options, expr.DisableBuiltin(name))
	}
	for name, function := range mathFunctions {
		call := func(arguments ...any) (any, error) {
			return function(reflect.ValueOf(arguments[0]).Convert(reflect.TypeFor[float64]()).Float()), nil
		}
		options = append(options, expr.Function(name, call, new(func(float64) float64), new(func(int) float64)))
	}
	return options
}

// builtinRestorer makes a call of a field's name, as in round(distance), a call of the
// builtin that the field shadows.
type builtinRestorer struct{}

func (builtinRestorer) Visit(node *ast.Node) {
	call, isCall := (*node).(*ast.CallNode)
	if !isCall {
		return
	}
	name := call.Callee.String()
	if _, isField := report.LookupField(name); isField && slices.Contains(builtin.Names, name) {
		ast.Patch(node, &ast.BuiltinNode{Name: name, Arguments: call.Arguments})
	}
}

// aliasInliner replaces a let variable that stands for a constant or another name with
// its value, so that the key in "let i = -1; mix[i]" is checked before play.
type aliasInliner struct{}

func (aliasInliner) Visit(node *ast.Node) {
	declaration, isDeclaration := (*node).(*ast.VariableDeclaratorNode)
	if !isDeclaration {
		return
	}
	if _, isName := declaration.Value.(*ast.IdentifierNode); isName || evaluateConstantKey(declaration.Value) != nil {
		ast.Walk(&declaration.Expr, variableReplacer{declaration})
	}
}

// variableReplacer replaces each use of a variable with its value.
type variableReplacer struct{ declaration *ast.VariableDeclaratorNode }

func (r variableReplacer) Visit(node *ast.Node) {
	if use, isName := (*node).(*ast.IdentifierNode); isName && use.Value == r.declaration.Name {
		// findOperands identifies nodes by address, so each use of a name keeps its own.
		if name, isName := r.declaration.Value.(*ast.IdentifierNode); isName {
			use.Value = name.Value
		} else {
			*node = r.declaration.Value
		}
	}
}

// stripSnippet removes the source excerpt from an error of expr.
func stripSnippet(err error) error {
	if fileError, ok := errors.AsType[*file.Error](err); ok {
		return errors.New(fileError.Message)
	}
	return err
}

// rewordError replaces the most common errors of expr with a suggested correction.
func rewordError(err error) error {
	err = stripSnippet(err)
	switch message := err.Error(); {
	case strings.Contains(message, `Operator("=")`):
		return errors.New("write == to compare two values")
	case strings.HasPrefix(message, "expected bool"):
		return errors.New("expected a condition that is true or false, such as distance <= bound")
	case strings.Contains(message, "mismatched types") && strings.Contains(message, "[]"):
		return errors.New("a vector is used as a number; take an entry, as in average[1], or max(average)")
	}
	return err
}

// evaluate returns the expression's value, or the name of a field that is null.
func (e *expression) evaluate(readField func(report.Field) reflect.Value) (isTrue bool, nullField string, err error) {
	for _, o := range e.operands {
		value := readField(o.Field)
		if !value.IsValid() {
			return false, o.Field.Name, nil
		}
		e.values[o.Field.Name] = convertToExprValue(value)
	}
	result, err := e.machine.Run(e.program, e.values)
	return result == true, "", err
}

func (e *expression) isSatisfied(readField func(report.Field) reflect.Value) bool {
	isTrue, _, _ := e.evaluate(readField)
	return isTrue
}

// explainFailure returns the null field, the error, or the operands' values.
func (e *expression) explainFailure(readField func(report.Field) reflect.Value) string {
	_, nullField, err := e.evaluate(readField)
	if nullField != "" {
		return nullField + " is null"
	}
	if err != nil {
		return stripSnippet(err).Error()
	}
	var assignments []string
	for _, o := range e.operands {
		value := e.values[o.Field.Name]
		for _, index := range o.Indexes {
			if value, err = getEntry(value, index+1, nil); err != nil {
				return err.Error()
			}
		}
		if text := o.text + " = " + formatValue(reflect.ValueOf(value)); !slices.Contains(assignments, text) {
			assignments = append(assignments, text)
		}
	}
	if len(assignments) == 0 {
		return "it is false"
	}
	return strings.Join(assignments, ", ")
}

// convertToExprValue converts v for expr, with a joint distribution as nested slices.
func convertToExprValue(v reflect.Value) any {
	if v.Kind() != reflect.Slice || v.Type().Elem() != jointType {
		return v.Interface()
	}
	parts := make([]any, v.Len())
	for i := range parts {
		parts[i] = convertToExprValue(report.UnwrapValue(v.Index(i)))
	}
	return parts
}

// formatValue prints every digit, so that a small violation is visible.
func formatValue(v reflect.Value) string {
	const maxEntries = 8
	if v.Kind() != reflect.Slice {
		return fmt.Sprint(v)
	}
	var entries []string
	for i := range min(v.Len(), maxEntries) {
		entries = append(entries, formatValue(report.UnwrapValue(v.Index(i))))
	}
	if v.Len() > maxEntries {
		entries = append(entries, "…")
	}
	return "[" + strings.Join(entries, ", ") + "]"
}
