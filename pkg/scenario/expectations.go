package scenario

import (
	"cmp"
	"strings"

	"github.com/approachsim/approachsim/internal/config"
)

func (s *Scenario) readExpectations(root config.Node, flags []string) error {
	if err := cmp.Or(expectOption.DecodeInto(&s.Expect, root), expectAlwaysOption.DecodeInto(&s.ExpectAlways, root), expectMeanOption.DecodeInto(&s.ExpectMean, root)); err != nil {
		return err
	}
	for _, text := range flags {
		s.Expect = append(s.Expect, Expectation{text, "--expect"})
	}
	s.recordKey("expect", listExpressionTexts(s.Expect))
	s.recordKey("expect_always", listExpressionTexts(s.ExpectAlways))
	s.recordKey("expect_mean", listExpressionTexts(s.ExpectMean))
	return nil
}

func decodeExpectations(n config.Node) ([]Expectation, error) {
	if len(n.Items) > maxExpectations {
		return nil, n.Errorf("past the limit of %d expectations", maxExpectations)
	}
	var all []Expectation
	for _, item := range n.ListElements() {
		if item.Shape != config.Scalar {
			return nil, item.NewExpectedError("an expression, in quotes if it has \": \" or starts with a bracket")
		}
		if len(item.Text) > maxExpressionBytes {
			return nil, item.Errorf("past the limit of %d bytes for an expression", maxExpressionBytes)
		}
		all = append(all, Expectation{strings.TrimSpace(item.Text), item.FormatLocation()})
	}
	return all, nil
}

func listExpressionTexts(expectations []Expectation) []string {
	all := make([]string, len(expectations))
	for i, e := range expectations {
		all[i] = e.Text
	}
	return all
}
