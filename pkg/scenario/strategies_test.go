package scenario

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
)

// This suite finds the strategies and their options in the registry, so a new
// entry is tested without a change here.

// scenarioTemplate writes a game and target in some units.
type scenarioTemplate struct {
	name   string
	format func(scale, shift float64) string
}

func listScenarioTemplates() []scenarioTemplate {
	on := func(name string, r fixture.Payoffs, target func(at func(float64) float64) string) scenarioTemplate {
		return scenarioTemplate{name, func(scale, shift float64) string {
			payoffs := fixture.Must(json.Marshal(r.ScaleAndShift(scale, shift)))
			return fmt.Sprintf("game: {payoffs: %s}\ntarget: %s\n", payoffs, target(func(x float64) float64 { return scale*x + shift }))
		}}
	}
	named := func(text string) func(func(float64) float64) string {
		return func(func(float64) float64) string { return text }
	}
	rng := fixture.NewRand(8)
	scalar, skew := fixture.DrawPayoffs(rng, 4, 3, 1), fixture.DrawAntisymmetric(rng, 3, 2)
	return []scenarioTemplate{
		on("regrets", scalar, named("no-regret")),
		on("graph", scalar, named("{type: no-regret, form: graph}")),
		on("internal", scalar, named("internal-regret")),
		on("box", fixture.NewQueuesPayoffs(), func(at func(float64) float64) string { return fmt.Sprintf("{type: box, max: %g}", at(0.25)) }),
		on("point", skew, func(at func(float64) float64) string { return fmt.Sprintf("{type: point, at: [%g, %g]}", at(0), at(0)) }),
		on("wedge", skew, func(at func(float64) float64) string {
			return fmt.Sprintf("{type: polytope, a: [[1, 0], [1, 1]], b: [%g, %g]}", at(0), 2*at(0))
		}),
		on("ball", skew, func(at func(float64) float64) string {
			return fmt.Sprintf("{type: ball, center: [%g, %g], radius: %g}", at(0), at(0), at(1.0/64)-at(0))
		}),
		on("cost", skew, func(at func(float64) float64) string {
			return fmt.Sprintf("{type: global-cost, center: [%g, %g]}", at(0), at(0))
		}),
	}
}

// listOptionVariants returns an entry with its defaults, and with each switch and word in turn.
func listOptionVariants(e Entry) []string {
	all := []string{e.Name}
	for _, o := range e.Options {
		if words := strings.Split(o.Type, "|"); len(words) > 1 {
			for _, word := range words {
				if word != o.Default {
					all = append(all, fmt.Sprintf("{type: %s, %s: %s}", e.Name, o.Name, word))
				}
			}
		}
	}
	return all
}

// listStandaloneEntries lists the entries of a kind that can play with no further input.
func listStandaloneEntries(kind Kind) (entries []Entry) {
	for _, e := range ListEntries() {
		required := e.Name == "sequence"
		for _, o := range e.Options {
			required = required || o.Required
		}
		if e.Kind == kind && !required {
			entries = append(entries, e)
		}
	}
	return entries
}

// quickWorstCase keeps the suites that play hundreds of scenarios fast.
const quickWorstCase = "{type: worst-case, effort: 0.01}"

// playPairing plays a pairing, or returns nil if it is refused.
func playPairing(t *testing.T, text, strategy, opponent string, rounds int) *engine.Run {
	t.Helper()
	s, err := Load("-", Options{Stdin: strings.NewReader(text), Strategies: []string{strategy}, Opponent: opponent, Rounds: fmt.Sprint(rounds)})
	if err != nil {
		if !strings.Contains(err.Error(), "does not apply") {
			t.Fatal(err)
		}
		return nil
	}
	m := s.Matches()[0]
	if m.Checkpoints = engine.ListLogSpacedCheckpoints(30, rounds); s.About.Outcome == "cost" {
		m.Checkpoints = []int{}
	}
	m.Trace = func(step *engine.Step) error {
		if !(floats.Min(step.Mix) >= 0 && math.Abs(floats.Sum(step.Mix)-1) <= 1e-12) {
			return fmt.Errorf("%v is no mix", step.Mix)
		}
		return nil
	}
	run, err := engine.Play(t.Context(), m)
	if err != nil {
		t.Fatalf("%s against %s: %v", strategy, opponent, err)
	}
	return run
}

// checkGuarantees counts the guarantees that a run prints, and reports one that is broken.
func checkGuarantees(run *engine.Run) (count int, err error) {
	if run.Witness != nil {
		return 0, fmt.Errorf("false witness %v", run.Witness)
	}
	for _, c := range run.Checkpoints {
		for _, pair := range [][2]*float64{{c.Distance, c.Bound}, {c.Steering, c.Bound}, {c.Regret, c.RegretBound}} {
			if pair[0] != nil && pair[1] != nil {
				if count++; !(*pair[0] <= *pair[1]) {
					return 0, fmt.Errorf("round %d: %g is over its bound of %g", c.Round, *pair[0], *pair[1])
				}
			}
		}
	}
	return count, nil
}

func TestEveryStrategyMeetsItsBounds(t *testing.T) {
	opponents := []string{
		"{type: sequence, actions: [1, 2, 2]}",
		"{type: markov, transition: %s}",
		"{type: phases, growth: 2, phases: [{rounds: 2, opponent: {type: fixed, action: 1}}, {rounds: 2, opponent: adversary}]}",
	}
	for _, e := range listStandaloneEntries(Opponent) {
		opponents = append(opponents, strings.Replace(e.Name, "worst-case", quickWorstCase, 1))
	}
	for _, e := range listStandaloneEntries(Strategy) {
		t.Run(e.Name, func(t *testing.T) {
			t.Parallel()
			played, boundCount := 0, 0
			for _, strategy := range listOptionVariants(e) {
				for _, a := range listScenarioTemplates() {
					for _, opponent := range opponents {
						rounds := 150
						switch {
						case opponent == "adversary":
							rounds = 3000
						case strings.Contains(opponent, "%s") && a.name == "box":
							opponent = fmt.Sprintf(opponent, "[[0.9, 0.1], [0.3, 0.7]]")
						case strings.Contains(opponent, "%s"):
							opponent = fmt.Sprintf(opponent, "[[0.9, 0.1, 0], [0, 0.9, 0.1], [0.1, 0, 0.9]]")
						}
						run := playPairing(t, a.format(1, 0), strategy, opponent, rounds)
						if run == nil {
							continue
						}
						count, err := checkGuarantees(run)
						if err != nil || count > 0 && strings.Contains(strategy, "actual") {
							t.Errorf("%s on %s against %s: %d guarantees, %v", strategy, a.name, opponent, count, err)
						}
						played, boundCount = played+1, boundCount+count
					}
				}
			}
			if played == 0 || (boundCount > 0) != (e.Guarantee != "") {
				t.Errorf("%d runs printed %d guarantees, and the entry declares %q", played, boundCount, e.Guarantee)
			}
		})
	}
}

func TestEveryStrategyIsDeterministicAndScaleInvariant(t *testing.T) {
	for _, e := range listStandaloneEntries(Strategy) {
		t.Run(e.Name, func(t *testing.T) {
			t.Parallel()
			for _, strategy := range listOptionVariants(e) {
				for _, a := range listScenarioTemplates() {
					in := func(scale, shift float64) *engine.Run {
						return playPairing(t, a.format(scale, shift), strategy, "adversary", 200)
					}
					base := in(1, 0)
					if base == nil {
						continue
					}
					if !reflect.DeepEqual(base, in(1, 0)) {
						t.Errorf("%s on %s: two runs differ", strategy, a.name)
					}
					// A power of two changes no digit, so the play must be the same.
					expected := base.Checkpoints[len(base.Checkpoints)-1].AgentFrequency
					for _, scale := range []float64{0x1p-200, 0x1p200} {
						run := in(scale, 0)
						if actual := run.Checkpoints[len(run.Checkpoints)-1].AgentFrequency; !floats.EqualApprox(actual, expected, 1e-9) {
							t.Errorf("%s on %s, times %g: frequencies %v, expected %v", strategy, a.name, scale, actual, expected)
						}
					}
					for _, units := range [][2]float64{{1e-9, 0}, {1e9, 0}, {1, 1e6}} {
						if _, err := checkGuarantees(in(units[0], units[1])); err != nil {
							t.Errorf("%s on %s, in units %v: %v", strategy, a.name, units, err)
						}
					}
				}
			}
		})
	}
}

func TestNoStrategyAllocatesInARound(t *testing.T) {
	for _, e := range listStandaloneEntries(Strategy) {
		for _, strategy := range listOptionVariants(e) {
			for _, a := range listScenarioTemplates() {
				for _, opponent := range []string{"fixed", "adversary", "best-response"} {
					s, err := Load("-", Options{Stdin: strings.NewReader(a.format(1, 0)), Strategies: []string{strategy}, Opponent: opponent})
					if err != nil {
						continue // the suite above checks why
					}
					m := s.Matches()[0]
					allocations := func(rounds int) float64 {
						m.Rounds, m.Checkpoints = rounds, []int{1}
						return testing.AllocsPerRun(1, func() { fixture.Must(engine.Play(t.Context(), m)) })
					}
					// Working memory is made on first use, which may come late.
					if extra := allocations(1500) - allocations(500); extra > 100 {
						t.Errorf("%s on %s against %s: %g allocations in 1,000 rounds", strategy, a.name, opponent, extra)
					}
				}
			}
		}
	}
}
