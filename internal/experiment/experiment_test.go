package experiment

import (
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/render"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
	"github.com/approachsim/approachsim/scenarios"
)

func loadExperiment(tb testing.TB, example scenarios.Example, o scenario.Options) *Experiment {
	o.Stdin = strings.NewReader(strings.NewReplacer("opponent: worst-case", "opponent: {type: worst-case, effort: 0.02}").Replace(example.Text))
	s, err := scenario.Load("-", o)
	if err != nil {
		tb.Fatal(err)
	}
	return &Experiment{Scenario: s, Shard: report.Shard{Index: 1, Count: 1}, JobCount: 1}
}

func (e *Experiment) writeReport(tb testing.TB, w io.Writer, format render.Format) {
	result, err := e.PlayRuns(tb.Context())
	if err == nil {
		err = render.Write(w, format, &render.Result{Result: result})
	}
	if err != nil {
		tb.Fatal(err)
	}
}

// Runs share their game and target, so this also shows that no run mutates them.
func TestResultIsIndependentOfJobsAndShards(t *testing.T) {
	for _, example := range scenarios.ListExamples() {
		t.Run(example.Name, func(t *testing.T) {
			o := scenario.Options{Command: scenario.Compare, Rounds: "60", Replications: "3"}
			var expected, actual strings.Builder
			loadExperiment(t, example, o).writeReport(t, &expected, render.JSON)

			var parts []report.NamedResult
			for index := 2; index > 0; index-- {
				var saved strings.Builder
				e := loadExperiment(t, example, o)
				e.Shard, e.JobCount = report.Shard{Index: index, Count: 2}, 4
				e.writeReport(t, &saved, render.JSON)
				part, err := report.Read("shard", strings.NewReader(saved.String()))
				if err != nil {
					t.Fatal(err)
				}
				parts = append(parts, report.NamedResult{Result: part})
			}
			merged, err := report.Merge(parts)
			if err == nil {
				err = merged.WriteJSON(&actual)
			}
			if err != nil || actual.String() != expected.String() {
				t.Errorf("the merged shards differ from the unsharded result; error: %v", err)
			}
		})
	}
}

// BenchmarkJobs plays 10,000 short replications and writes their report.
func BenchmarkJobs(b *testing.B) {
	examples := scenarios.ListExamples()
	example := examples[slices.IndexFunc(examples, func(e scenarios.Example) bool { return e.Name == "queues" })]
	defer runtime.KeepAlive(AllocateBallast(math.MaxInt))
	e := loadExperiment(b, example, scenario.Options{Rounds: "1000", Replications: "10000", Opponent: "fixed"})
	for _, format := range []render.Format{render.Table, render.JSON} {
		for e.JobCount = 1; e.JobCount <= 2; e.JobCount++ {
			b.Run(fmt.Sprintf("%s/jobs=%d", format, e.JobCount), func(b *testing.B) {
				for b.Loop() {
					e.writeReport(b, io.Discard, format)
				}
			})
		}
	}
}
