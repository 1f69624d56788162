package target

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// Benchmark is the outcome that a goal requires, given the opponent's frequencies. It is in
// the user's units.
type Benchmark struct {
	// IsInfeasible says that there is none, because a constraint cannot be met.
	IsInfeasible bool
	// Value is what the goal guarantees. If IsExact is false it is a harder bound.
	Value   float64
	IsExact bool
	// Hindsight is the outcome of the best fixed mix.
	Hindsight float64

	// relativeValue is Value measured from the game's origin, which preserves its precision.
	relativeValue float64
}

// Score is a goal's evaluation of an average reward, in the user's units.
type Score struct {
	Outcome float64
	// Regret is how far Outcome falls short of the benchmark.
	Regret float64
	// Violation is the distance from a constraint, or nil if there is none.
	Violation *float64
}

// scorer scores play. It is shared between runs, so it keeps no working memory.
type scorer interface {
	computeBenchmark(q []float64) (Benchmark, error)
	computeScore(average []float64, s Benchmark) Score
	computeSecurityLevel() (*float64, error)
}

// HasOutcome says whether the problem has an outcome to score.
func (p *Problem) HasOutcome() bool { return p.scorer != nil }

// ComputeBenchmark returns a scored problem's Benchmark against the frequencies q.
func (p *Problem) ComputeBenchmark(q []float64) (Benchmark, error) {
	return p.scorer.computeBenchmark(q)
}

// ComputeScore measures an average reward, from the game's Origin, against a benchmark.
func (p *Problem) ComputeScore(average []float64, s Benchmark) Score {
	return p.scorer.computeScore(average, s)
}

// bestActionScorer scores a utility by the best action in hindsight, u*(q).
type bestActionScorer struct {
	game, utility *game.Game
	ordinaryRange float64 // of the utility
}

// toReportedUnits turns a utility from the origin into the user's terms.
func (j bestActionScorer) toReportedUnits(u float64) float64 {
	u = roundToZero(u+j.utility.Origin()[0], j.ordinaryRange)
	if j.game.InLosses {
		return 0 - u
	}
	return u
}

func (j bestActionScorer) computeBenchmark(q []float64) (Benchmark, error) {
	scratch := make([]float64, j.game.Agent.Size)
	best := j.game.Agent.MaximizeLinear(scratch, j.utility.GetRows(scratch, game.Mixed(q)), 0)
	return Benchmark{Value: j.toReportedUnits(best), IsExact: true, Hindsight: j.toReportedUnits(best), relativeValue: best}, nil
}

func (j bestActionScorer) computeScore(average []float64, s Benchmark) Score {
	u := kernel.Dot(j.game.Utility, average)
	return Score{Outcome: j.toReportedUnits(u), Regret: roundToZero(s.relativeValue-u, j.ordinaryRange)}
}

func (j bestActionScorer) computeSecurityLevel() (*float64, error) {
	// A level that cannot be certified is omitted, so that the run keeps its results.
	if s, err := j.game.FindSaddlePoint(nil); err == nil {
		return &s.Value, nil
	}
	return nil, nil
}

// roundToZero is x, or 0 if x is only the rounding of averages that vary by extent.
func roundToZero(x, extent float64) float64 {
	if math.Abs(x) <= zeroResolution*extent {
		return 0
	}
	return x
}

// WithoutBenchmark returns a copy of the problem whose benchmark is always absent, so
// that scoring an average solves nothing.
func (p *Problem) WithoutBenchmark() *Problem {
	clone := *p
	if p.scorer != nil {
		clone.scorer = noBenchmarkScorer{p.scorer}
	}
	return &clone
}

type noBenchmarkScorer struct{ scorer }

func (noBenchmarkScorer) computeBenchmark([]float64) (Benchmark, error) {
	return Benchmark{IsInfeasible: true}, nil
}
