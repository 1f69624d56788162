package target

import (
	"errors"
	"fmt"
)

// Classification is the goal of a game.NewClassifiers game: the most true positives, with
// a false positive rate within the cap. It is Constrained, with a cost of at most 0.
type Classification struct {
	// Positive is the class of each of the opponent's actions.
	Positive             []bool
	MaxFalsePositiveRate float64
}

func (Classification) toConstrained() Constrained {
	return Constrained{Constraint: Box{Max: []float64{0}}}
}

func (t Classification) poseProblem(p *Problem) error {
	g := p.Game
	if g.Dim != 2 || g.HasBox() || len(t.Positive) != g.Opponent.Size {
		return errors.New("classification needs a game of classifiers, and the class of each of its rows")
	}
	for b, positive := range t.Positive {
		for a := range g.Agent.Size {
			cell, limit := g.GetCell(a, b), t.MaxFalsePositiveRate
			if positive && cell[1] != 0 || !positive && (cell[0] != 0 || cell[1] != -limit && cell[1] != 1-limit) {
				return fmt.Errorf("the game was made with another cap, or another class for row %d", b+1)
			}
		}
	}
	if err := t.toConstrained().poseProblem(p); err != nil {
		return err
	}
	p.checkFeasibility = nil // the classifier that always predicts negative meets every limit
	return nil
}

// ComputeRates returns the true and the false positive rate of an average reward against
// the frequencies q. Each is nil while its class has not appeared.
func (t Classification) ComputeRates(average, q []float64) (truePositive, falsePositive *float64) {
	var positives, negatives float64
	for b, frequency := range q {
		if t.Positive[b] {
			positives += frequency
		} else {
			negatives += frequency
		}
	}
	if positives > 0 {
		truePositive = new(min(max(average[0]/positives, 0), 1))
	}
	if negatives > 0 {
		falsePositive = new(min(max(roundToZero(t.MaxFalsePositiveRate+average[1]/negatives, t.MaxFalsePositiveRate), 0), 1))
	}
	return truePositive, falsePositive
}

// ComputeMetrics returns the two rates. Rounding cannot take the false positive rate over a cap that is met.
func (t Classification) ComputeMetrics(average, q []float64, _, violation *float64) (m Metrics) {
	m.TruePositiveRate, m.FalsePositiveRate = t.ComputeRates(average, q)
	if m.FalsePositiveRate != nil && violation != nil && *violation == 0 {
		*m.FalsePositiveRate = min(*m.FalsePositiveRate, t.MaxFalsePositiveRate)
	}
	return m
}
