package scenario

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

// rewardAndCost has a reward and one positive cost.
const rewardAndCost = "game: {payoffs: [[[3, 1], [1, 2]], [[2, 2], [4, 3]]]}\n"

func loadText(text string, command Command) (*Scenario, error) {
	return Load("-", Options{Command: command, Stdin: strings.NewReader(text)})
}

func TestGoalsRoundTrip(t *testing.T) {
	inf := math.Inf(1)
	for text, expected := range map[string]target.Target{
		"{type: constrained, constraint: {type: box, max: 2}}":                           target.Constrained{Constraint: target.Box{Min: []float64{-inf}, Max: []float64{2}}},
		"{type: constrained, constraint: {type: ball, center: 2, radius: 1}}":            target.Constrained{Constraint: target.Ball{Center: []float64{2}, Radius: 1}},
		"{type: ratio, normalize: false}":                                                target.Ratio{RawUnits: true},
		"global-cost":                                                                    target.GlobalCost{Norm: 2},
		"{type: global-cost, norm: inf, center: [1, 1/2]}":                               target.GlobalCost{Norm: inf, Center: []float64{1, 0.5}},
		"{type: response, maximize: {2: -1}}":                                            target.BestResponses{Maximize: []float64{0, -1}},
		"{type: union, of: [{type: point, at: [1, 2]}, {type: hull, points: [[0, 1]]}]}": target.Union{Of: []target.Set{target.Point{At: []float64{1, 2}}, target.Hull{Points: [][]float64{{0, 1}}}}},
	} {
		source := rewardAndCost + "agent: blackwell\ntarget: " + text
		for range 2 {
			s, err := loadText(source, Run)
			if err != nil {
				t.Fatalf("%s: %v", source, err)
			}
			if !reflect.DeepEqual(s.Problem.Target, expected) {
				t.Errorf("%s gave %+v, expected %+v", source, s.Problem.Target, expected)
			}
			source = string(s.EncodeFilled())
		}
	}
}

func TestVariantsAreRead(t *testing.T) {
	for text, expected := range map[string]strategies.ResponseBased{
		"{lazy: false}":                    {},
		"{lazy: null}":                     {},
		"{lazy: 1, idle: yes}":             {Lazy: 1, Idle: true},
		"{lazy: 1/2, opportunistic: true}": {Lazy: 0.5, Opportunistic: true},
		"{unbounded: true}":                {Unbounded: true},
	} {
		s, err := loadText(rewardAndCost+"target: {type: box, max: 3}\nagent: "+text, Run)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		expected.Initial = []float64{0.5, 0.5}
		if actual := s.Matches()[0].Agent; !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s gave %+v, expected %+v", text, actual, expected)
		}
	}
}

func TestGoalErrorsNameTheirLocation(t *testing.T) {
	for text, expected := range map[string]string{
		"target: constrained":                                               `target: constrained needs the key "constraint"`,
		"target: {type: constrained, constraint: {max: 2}}":                 "target.constraint: expected a convex set with its type",
		"target: {type: constrained, constraint: {type: box, max: [2, 2]}}": "target.constraint.max: expected a list of 1 number, one for each cost",
		"target: {type: constrained, constraint: {type: union, of: [box]}}": `target.constraint: unknown convex set "union"`,
		"target: {type: union, of: []}":                                     "target.of: expected a list of convex sets",
		"target: {type: union, of: [box, {type: point, at: [1, 2, 3]}]}":    "target.of[2].at: expected a list of 2 numbers",
		"target: {type: global-cost, norm: 3}":                              "target.norm: expected 1, 2 or inf",
		"target: ratio\nagent: {lazy: true}":                                "agent.lazy: expected a share",
		"target: ratio\nagent: {lazy: 0}":                                   "agent.lazy: expected a share",
		"target: ratio\nagent: {lazy: 1.5}":                                 "agent.lazy: expected a share",
		"target: ratio\nagent: {type: blackwell, idle: true}":               "it belongs to response-based",
	} {
		if _, err := loadText(rewardAndCost+text, Run); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: actual %v, expected %q", text, err, expected)
		}
	}
}

func TestOnlyPlayRefusesAnInfeasibleConstraint(t *testing.T) {
	text := rewardAndCost + "target: {type: constrained, constraint: {type: box, max: 3/2}}"
	for command, refused := range map[Command]bool{Run: true, Compare: true, Check: false} {
		if _, err := loadText(text, command); (err != nil) != refused {
			t.Errorf("command %d: %v", command, err)
		}
	}
}
