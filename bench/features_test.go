// Package bench times every feature, from a scenario's text to its results.
package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// benchmarkScenario plays a scenario for a tenth of a second. It reports the time of a round,
// and the fixed time to load the scenario, start, and measure one checkpoint.
func benchmarkScenario(b *testing.B, name, text, strategy, opponent string) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			start := time.Now()
			o := scenario.Options{Stdin: strings.NewReader(text), Opponent: opponent}
			if strategy != "" {
				o.Strategies = []string{strategy}
			}
			m := fixture.Must(scenario.Load("-", o)).Matches()[0]
			m.Rounds, m.Checkpoints, m.Timing = math.MaxInt, []int{}, true
			run := playBriefly(b, m)
			b.ReportMetric(1000**run.MicrosecondsPerRound, "ns/round")
			b.ReportMetric(1000*(time.Since(start).Seconds()-*run.Seconds), "fixed-ms")
			b.ReportMetric(0, "ns/op")
		}
	})
}

func playBriefly(b *testing.B, m engine.Match) *engine.Run {
	for limit := 100 * time.Millisecond; ; limit *= 4 {
		ctx, cancel := context.WithTimeout(b.Context(), limit)
		run, err := engine.Play(ctx, m)
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			b.Fatal(err)
		}
		if run.Seconds != nil { // the players may have taken all the time to start
			return run
		}
	}
}

func formatFlow[T any](value T) string { return string(fixture.Must(json.Marshal(value))) }

func formatRandomScenario(size, dimension int, target string) string {
	return fmt.Sprintf("game: {type: random, size: [%d, %d], dimension: %d, seed: 5}\ntarget: %s\n", size, size, dimension, target)
}

var (
	sizes              = []int{4, 20, 200}
	opponentNames      = []string{"fixed", "adversary"}
	steeringStrategies = []string{"response-based", "blackwell"}
)

func benchmarkPairings(b *testing.B, name, text string, strategies []string) {
	for _, strategy := range strategies {
		for _, opponent := range opponentNames {
			benchmarkScenario(b, fmt.Sprintf("%s/%s/%s", name, strings.NewReplacer("{type: ", "", "}", "", ": true", "", ", ", "+").Replace(strategy), opponent), text, strategy, opponent)
		}
	}
}

func BenchmarkRegret(b *testing.B) {
	variants := []string{"{type: response-based, idle: true}", "{type: response-based, unbounded: true}", "{type: response-based, lazy: 0.9}", "{type: response-based, opportunistic: true}"}
	for _, size := range sizes {
		benchmarkPairings(b, fmt.Sprint("regrets/", size), formatRandomScenario(size, 1, "no-regret"), append([]string{
			"response-based", "blackwell", "regret-matching", "{type: regret-matching, plus: true, predictive: true}", "hedge", "fictitious-play",
			"internal-regret-matching", "potential", "{type: potential, power: 3.5}", "online-gradient", "calibrated", "fixed",
		}, variants...))
		benchmarkPairings(b, fmt.Sprint("graph/", size), formatRandomScenario(size, 1, "{type: no-regret, form: graph}"), append([]string{"response-based", "blackwell", "online-gradient"}, variants...))
		benchmarkPairings(b, fmt.Sprint("internal/", size), formatRandomScenario(size, 1, "internal-regret"), []string{"response-based", "blackwell", "internal-regret-matching", variants[2]})
	}
}

// A round of an external-regret learner is linear in its actions.
func BenchmarkLearners(b *testing.B) {
	for _, size := range []int{100, 1000} {
		for _, strategy := range []string{"regret-matching", "hedge", "fictitious-play"} {
			benchmarkScenario(b, fmt.Sprintf("%s/%d", strategy, size), formatRandomScenario(size, 1, "no-regret"), strategy, "fixed")
		}
	}
}

func BenchmarkSets(b *testing.B) {
	for _, size := range []int{4, 20, 100} {
		rng := fixture.NewRand(5)
		game := "game: {payoffs: " + formatFlow(fixture.DrawAntisymmetric(rng, size, 3)) + "}\ntarget: "
		for _, set := range [][2]string{
			{"point", "{type: point, at: [0, 0, 0]}"},
			{"halfspace", "{type: halfspace, normal: [1, 2, 3], offset: 0}"},
			{"box", "{type: box, max: 0}"},
			{"ball", "{type: ball, center: [0, 0, 0], radius: 0.001}"},
			{"polytope", "{type: polytope, a: [[1, 1, 0], [1, -1, 0], [0, 1, 2], [-1, 0, 1], [2, 1, -1]], b: [0, 0, 0, 0, 0.001]}"},
			{"hull", "{type: hull, points: [[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 0.5, 1], [1, 0.5, -1]]}"},
		} {
			benchmarkPairings(b, fmt.Sprintf("%s/%d", set[0], size), game+set[1], steeringStrategies)
		}
		benchmarkPairings(b, fmt.Sprint("box/", size), game+"{type: box, max: 0}", []string{"potential", "online-gradient", "calibrated", "{type: response-based, lazy: 0.9, unbounded: true}"})
		benchmarkPairings(b, fmt.Sprint("union/", size), game+"{type: union, of: [{type: box, max: 0}, {type: point, at: [1, 1, 1]}]}", steeringStrategies[1:])
	}
}

func BenchmarkGoals(b *testing.B) {
	for _, size := range sizes {
		for _, goal := range [][2]string{
			{"constrained-box", "{type: constrained, constraint: {type: box, max: 0.9}}"},
			{"constrained-tight", "{type: constrained, constraint: {type: box, max: " + formatFlow(0.5+0.8/float64(size)) + "}}"},
			{"constrained-ball", "{type: constrained, constraint: {type: ball, center: [0.5, 0.5], radius: " + formatFlow(0.05+1.5/float64(size)) + "}}"},
			{"cost-1", "{type: global-cost, norm: 1}"},
			{"cost-2", "{type: global-cost, norm: 2}"},
			{"cost-inf", "{type: global-cost, norm: inf}"},
			{"response", "{type: response, maximize: [1, 1, -1]}"},
		} {
			benchmarkPairings(b, fmt.Sprintf("%s/%d", goal[0], size), formatRandomScenario(size, 3, goal[1]), steeringStrategies)
		}
		benchmarkPairings(b, fmt.Sprint("ratio/", size), formatRandomScenario(size, 2, "ratio"), steeringStrategies)
	}
}

func BenchmarkOpponents(b *testing.B) {
	for _, size := range sizes {
		rows := make([][]float64, size)
		for i := range rows {
			rows[i] = fixture.DrawMix(fixture.NewRand(uint64(i)), size)
		}
		for _, opponent := range [][2]string{
			{"sequence", "{type: sequence, actions: [1, 2, 3]}"},
			{"markov", "{type: markov, transition: " + formatFlow(rows) + "}"},
			{"phases", "{type: phases, phases: [{rounds: 10, opponent: fixed}, {rounds: 10, opponent: best-response}]}"},
			{"best-response", "best-response"},
			{"hedge", "hedge"},
		} {
			benchmarkScenario(b, fmt.Sprintf("%s/%d", opponent[0], size), formatRandomScenario(size, 1, "no-regret"), "regret-matching", opponent[1])
		}
	}
}

func BenchmarkBoxes(b *testing.B) {
	opportunist := "{type: response-based, opportunistic: true}"
	for _, size := range []int{4, 40} {
		benchmarkPairings(b, fmt.Sprint("load-balancing/", size), fmt.Sprintf("game: {type: load-balancing, machines: %d}", size), append([]string{opportunist}, steeringStrategies...))
		game := fmt.Sprintf("game: {type: bilinear, agent_set: {type: box, min: -1, max: 2}, opponent_set: {type: box, min: -1, max: 1}, payoffs: %s}\n", formatFlow(fixture.DrawAntisymmetric(fixture.NewRand(5), size, 2)))
		benchmarkPairings(b, fmt.Sprint("bilinear/", size), game+"target: {type: point, at: [0, 0]}", steeringStrategies)
	}
	for _, levels := range []int{11, 101} {
		benchmarkPairings(b, fmt.Sprint("forecast/", levels), fmt.Sprintf("game: {type: forecast, levels: %d}", levels), steeringStrategies)
	}
	for _, columns := range []int{10, 100} {
		var table strings.Builder
		rng := fixture.NewRand(5)
		for row := range 1000 {
			table.WriteString("    ")
			for column := range columns {
				if row == 0 {
					fmt.Fprintf(&table, "rule%d,", column)
				} else {
					fmt.Fprintf(&table, "%.3f,", rng.Float64())
				}
			}
			table.WriteString("\n")
		}
		text := "game:\n  type: experts\n  values: losses\n  data: |\n" + strings.ReplaceAll(table.String(), ",\n", "\n")
		for _, strategy := range []string{"regret-matching", "hedge", "response-based", opportunist} {
			benchmarkScenario(b, fmt.Sprintf("experts/%d/%s", columns, strategy), text, strategy, "")
		}
	}
}

func BenchmarkPlayers(b *testing.B) {
	for _, size := range sizes {
		for _, play := range []string{"sampled", "mixed"} {
			text := fmt.Sprintf("game: {type: random, size: [%d, %d]}\nstrategies: regret-matching\nplay: %s\n", size, size, play)
			benchmarkScenario(b, fmt.Sprintf("%s/%d", play, size), text, "", "")
		}
	}
}
