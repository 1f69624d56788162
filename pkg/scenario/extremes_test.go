package scenario

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/target"
)

// In these scenarios @ follows each number that is in the payoffs' units.
const (
	scalarAtScale = "game: {payoffs: [[0.9@, -0.3@], [-0.2@, 0.1@]]}\n"
	vectorAtScale = "game: {payoffs: [[[0.9@, 0.1@], [0.1@, 0.8@]], [[0.2@, 0.3@], [0.7@, 0.2@]]], utility: 1}\n"
)

// approachableAtScale has every type of target and game, and each is approachable.
var approachableAtScale = []string{
	scalarAtScale,
	scalarAtScale + "target: {form: graph}",
	scalarAtScale + "target: internal-regret",
	"game: {payoffs: [[0.9@, 0.9@], [-0.9@, -0.9@]]}\ntarget: {type: point, at: 0.1@}",
	vectorAtScale + "target: {type: box, max: 0.6@}",
	vectorAtScale + "target: {type: halfspace, normal: [1, 0], offset: 0.6@}",
	vectorAtScale + "target: {type: ball, center: [0.4@, 0.4@], radius: 0.3@}",
	vectorAtScale + "target: {type: polytope, a: [[1, 0], [0, 1]], b: [0.6@, 0.6@]}",
	vectorAtScale + "target: {type: hull, points: [[0, 0], [0.6@, 0], [0, 0.6@], [0.6@, 0.6@]]}",
	vectorAtScale + "target: {type: union, of: [{type: box, max: 0.6@}, {type: point, at: [0.9@, 0.9@]}]}",
	vectorAtScale + "target: {type: constrained, constraint: {type: box, max: 0.4@}}",
	vectorAtScale + "target: ratio",
	vectorAtScale + "target: global-cost",
	vectorAtScale + "target: {type: response, maximize: [1, 0]}",
	"game: {type: bilinear, payoffs: [[0.9@, -0.3@], [-0.2@, 0.1@]], agent_set: {type: box, min: 0, max: 0.5}, opponent_set: {type: box, min: -1, max: 1}}",
	`game: {type: experts, data: "a,b\n0.9@,0.1@\n-0.2@,0.4@\n"}` + "\nopponent: adversary",
}

func loadAtScale(text, exponent string, o Options) (*Scenario, error) {
	o.Stdin, o.Rounds = strings.NewReader(strings.ReplaceAll(text, "@", exponent)), "30"
	return Load("-", o)
}

// playFinite plays a match, and requires finite figures that keep their bounds.
func playFinite(t *testing.T, m engine.Match) error {
	t.Helper()
	run, err := engine.Play(context.Background(), m)
	if err != nil {
		return err
	}
	if _, err := json.Marshal(run); err != nil { // it refuses NaN and Inf
		t.Error(err)
	}
	for _, c := range run.Checkpoints {
		if c.Approach == nil {
			continue
		}
		for _, pair := range [][2]*float64{{c.Distance, c.Bound}, {c.Steering, c.Bound}, {c.Regret, c.RegretBound}} {
			if figure, bound := pair[0], pair[1]; figure != nil && bound != nil && *figure > *bound*(1+1e-9) {
				t.Errorf("round %d: %g is past its bound of %g", c.Round, *figure, *bound)
			}
		}
	}
	return nil
}

func TestEveryStrategyPlaysAtTheExtremeScales(t *testing.T) {
	for _, text := range approachableAtScale {
		for _, name := range catalog.NewStrategyRegistry().ListNames() {
			o := Options{Strategies: []string{name}, Opponent: "adversary"}
			if _, err := loadAtScale(text, "", o); err != nil {
				continue // it does not apply
			}
			for _, exponent := range []string{"e100", "e-99"} {
				t.Run(fmt.Sprint(text, " ", name, " ", exponent), func(t *testing.T) {
					s, err := loadAtScale(text, exponent, o)
					if err == nil {
						err = playFinite(t, s.Matches()[0])
					}
					if err != nil {
						t.Error(err)
					}
				})
			}
		}
	}
}

func TestCheckAndSolveAtTheExtremeScales(t *testing.T) {
	for exponent, scale := range map[string]float64{"": 1, "e100": 1e100, "e-99": 1e-99} {
		verdicts := map[string]target.Verdict{vectorAtScale + "target: {type: box, max: 0.2@}": target.NotApproachable}
		for _, text := range approachableAtScale {
			verdicts[text] = target.Approachable
		}
		for text, expected := range verdicts {
			s, err := loadAtScale(text, exponent, Options{Command: Check})
			if err != nil {
				t.Fatal(err)
			}
			if actual, err := s.Problem.Check(context.Background(), 1e-6); err != nil || actual.Verdict != expected {
				t.Errorf("%s\nat scale %g: actual %+v, %v; expected %s", text, scale, actual, err, expected)
			}
		}
		s, err := loadAtScale(scalarAtScale, exponent, Options{Command: Solve})
		if err != nil {
			t.Fatal(err)
		}
		// The value of a 2×2 game with no saddle point is (ad − bc)/(a + d − b − c).
		if actual, err := s.Game.FindSaddlePoint(nil); err != nil || math.Abs(actual.Value/scale-0.02) > 1e-14 {
			t.Errorf("at scale %g: actual %+v, %v; expected the value 0.02", scale, actual, err)
		}
	}
}

func TestScalesPastTheLimitsAreRefused(t *testing.T) {
	namesLimit := regexp.MustCompile(`1e[-+]?100`)
	for _, text := range approachableAtScale {
		for _, exponent := range []string{"e300", "e102", "e-102", "e-300"} {
			if _, err := loadAtScale(text, exponent, Options{Command: Check}); err == nil || !namesLimit.MatchString(err.Error()) {
				t.Errorf("%s\nat %s: actual %v, expected a refusal that names the limit", text, exponent, err)
			}
		}
	}
}

// Here # stands for a number that may be on quite another scale than the payoffs.
func TestMismatchedScalesAreFiniteOrRefused(t *testing.T) {
	played := 0
	for _, text := range []string{
		scalarAtScale + "compare: [{type: hedge, rate: #}]",
		scalarAtScale + "compare: [{type: potential, kind: exponential, rate: #}]",
		scalarAtScale + "compare: [{type: potential, power: #}]",
		scalarAtScale + "compare: [{lazy: #}]",
		scalarAtScale + "opponent: {type: hedge, rate: #}",
		scalarAtScale + "opponent: {type: phases, growth: #, phases: [{rounds: 1, opponent: fixed}]}",
		scalarAtScale + "target: {form: graph, normalize: false}",
		scalarAtScale + "strategies: hedge\ncompare: [{type: hedge, rate: #}, regret-matching, internal-regret-matching, fictitious-play]",
		"game: {payoffs: [[0.9@, #], [#, 0.1@]]}",
		"game: {payoffs: [[[0.9@, #], [0, #]], [[0, #], [0.7@, #]]]}\ntarget: ratio",
		"game: {payoffs: [[[0.9@, #], [0, 0]], [[0, 0], [0.7@, #]]]}\ntarget: {type: constrained, constraint: {type: box, max: 0}}",
		"game: {payoffs: [[[0.9@, 0], [0, 0]], [[0, 0], [0.7@, 0.1@]]], utility: [#, #]}",
		`game: {type: experts, outcome: y, data: "a,b,y\n0.9@,#,0.2@\n#,0.4@,#\n"}` + "\nopponent: adversary",
		`game: {type: experts, outcome: y, loss: log, data: "a,b,y\n0.5,#,1\n#,0.5,0\n"}` + "\nopponent: adversary",
		"game: {type: bilinear, payoffs: [[0.9@]], agent_set: {type: box, min: 0, max: #}, opponent_set: {type: box, min: -#, max: #}}",
		vectorAtScale + "target: {type: box, max: #}",
		vectorAtScale + "target: {type: point, at: [#, -#]}",
		vectorAtScale + "target: {type: ball, center: [#, 0], radius: #}",
		vectorAtScale + "target: {type: halfspace, normal: [#, #], offset: 0.6@}",
		vectorAtScale + "target: {type: polytope, a: [[#, 0], [0, 1]], b: [0.6@, #]}",
		vectorAtScale + "target: {type: hull, points: [[-#, -#], [#, 0], [0, #]]}",
		vectorAtScale + "target: {type: global-cost, center: [#, -#]}",
		vectorAtScale + "target: {type: response, maximize: [#, -#]}",
	} {
		for _, exponent := range []string{"e100", "", "e-99"} {
			for _, number := range []string{"1e100", "1e-100", "1e-300"} {
				text := strings.ReplaceAll(text, "#", number)
				t.Run(text+" "+exponent, func(t *testing.T) {
					if s, err := loadAtScale(text, exponent, Options{Command: Check}); err == nil {
						decision, err := s.Problem.Check(context.Background(), 1e-3)
						if _, notFinite := json.Marshal(decision); err == nil && notFinite != nil {
							t.Error("check:", notFinite)
						}
					}
					s, err := loadAtScale(text, exponent, Options{Command: Compare, Opponent: "{type: worst-case, effort: 0.002}"})
					if err != nil {
						return
					}
					for i := range s.About.CountRuns() {
						m, _ := s.GetMatch(i)
						if err := playFinite(t, m); err != nil {
							t.Log("refused in play:", err)
						}
						played++
					}
				})
			}
		}
	}
	if played < 300 {
		t.Errorf("only %d matches were played", played)
	}
}
