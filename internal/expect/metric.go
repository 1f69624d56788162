package expect

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/expr-lang/expr/parser"

	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// ParseMetric parses the name of a number at each checkpoint: a field, or an entry such as average[1].
func ParseMetric(about scenario.About, text string) (report.Selector, error) {
	errNotField := errors.New("expected a field or an entry of one, such as distance or average[1]")
	tree, err := parser.Parse(text)
	if err != nil {
		return report.Selector{}, errNotField
	}
	operands, err := findOperands(tree.Node, about)
	if err != nil {
		return report.Selector{}, err
	}
	path := parseAccessPath(tree.Node)
	if path.field == "" || len(operands) != 1 || len(operands[0].Indexes) != len(path.keys) {
		return report.Selector{}, errNotField
	}
	o := operands[0]
	switch depth, isKnown := path.computeDepth(about); {
	case !o.Field.IsPerCheckpoint:
		return o.Selector, fmt.Errorf("%s belongs to a whole run, and has no value at each round", o.Field.Name)
	case depth > 0 || !isKnown:
		return o.Selector, fmt.Errorf("%s is not one number; take an entry, as in %[1]s[1]", o.text)
	case o.Field.Type.Kind() == reflect.Bool:
		return o.Selector, fmt.Errorf("%s is true or false, and not a number", o.text)
	}
	return o.Selector, nil
}
