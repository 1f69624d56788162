package render

import (
	"io"
	"testing"

	"github.com/approachsim/approachsim/internal/expect"
	"github.com/approachsim/approachsim/internal/reporttest"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// BenchmarkTenThousandRuns times the serial work that follows parallel play.
func BenchmarkTenThousandRuns(b *testing.B) {
	r := reporttest.NewResult()
	for i := range 10000 {
		x := 1 / float64(i+3)
		r.Runs = append(r.Runs, reporttest.NewRun("a", i+1, x, x/3, x/7, x/11, x/13))
	}
	for _, format := range ListFormats() {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if err := Write(io.Discard, Format(format), &Result{Result: r}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	b.Run("expectations", func(b *testing.B) {
		always := []scenario.Expectation{{Text: `distance <= bound && average["queue-a"] < 0`}}
		expectations, err := expect.Compile(&scenario.Scenario{About: reporttest.QueuesAbout, ExpectAlways: always})
		if err != nil {
			b.Fatal(err)
		}
		for b.Loop() {
			expectations.Evaluate(r)
		}
	})
}
