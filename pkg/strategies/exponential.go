package strategies

import (
	"fmt"
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

// exponentialWeights is hedge's weighting of some totals, whose terms in one round
// differ by at most spread.
type exponentialWeights struct {
	rate, spread float64
	logCount     float64 // the log of their number
	// spreadUnknown makes the default rate use observedSpread, the largest so far.
	spreadUnknown  bool
	observedSpread float64
}

func newExponentialWeights(rate, spread float64, count int, spreadUnknown bool) exponentialWeights {
	return exponentialWeights{rate: rate, spread: spread, logCount: math.Log(float64(count)), spreadUnknown: spreadUnknown}
}

// observeTerms takes one round's terms.
func (e *exponentialWeights) observeTerms(terms []float64) {
	if e.spreadUnknown {
		e.observedSpread = max(e.observedSpread, kernel.Max(terms)-kernel.Min(terms))
	}
}

func checkRate(rate float64) error {
	if !(rate >= 0) || math.IsInf(rate, 1) {
		return fmt.Errorf("the rate is %g, but must be a positive number", rate)
	}
	return nil
}

// computeWeights writes the weights for a round.
func (e *exponentialWeights) computeWeights(weights, totals []float64, round float64) {
	rate, spread := e.rate, e.spread
	if e.spreadUnknown {
		spread = e.observedSpread
	}
	if rate == 0 && spread > 0 {
		rate = min(2*math.Sqrt(e.logCount/round)/spread, math.MaxFloat64)
	}
	kernel.Softmax(weights, totals, rate)
}

// computeBound is the most by which the largest average can exceed the weighted one.
func (e exponentialWeights) computeBound(rounds float64) float64 {
	switch {
	case e.rate == 0 && e.spreadUnknown:
		return e.spread * (math.Sqrt(e.logCount/rounds) + 1/rounds)
	case e.rate == 0:
		return e.spread * math.Sqrt(e.logCount/rounds)
	}
	return e.logCount/(e.rate*rounds) + e.rate*e.spread*e.spread/8
}
