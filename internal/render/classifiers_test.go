package render

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/scenario"
	"github.com/approachsim/approachsim/pkg/target"
)

// The goal finds hindsight by a linear program on the game's rewards.
func TestBestFixedMixMatchesLinearProgram(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		const classifiers, count = 5, 12
		limit := float64(random.IntN(11)) / 10
		about := scenario.About{Actions: make([]string, classifiers+1)}
		var rows [][]bool
		frequencies, total, positives := make([]float64, count), 0.0, 0.0
		for b := range count {
			row := make([]bool, classifiers+1)
			for a := range classifiers {
				row[a] = random.IntN(3) <= b%2
			}
			rows, about.Rows, about.Positive = append(rows, row), append(about.Rows, row), append(about.Positive, b%2 == 1)
			frequencies[b] = float64(1 + random.IntN(4))
			total += frequencies[b]
		}
		for b := range frequencies {
			frequencies[b] /= total
			positives += frequencies[b] * float64(b%2)
		}
		g, _ := game.NewClassifiers(rows, about.Positive, limit)
		p, err := target.Pose(g, target.Classification{Positive: about.Positive, MaxFalsePositiveRate: limit})
		if err != nil {
			t.Fatal(err)
		}
		benchmark, _ := p.ComputeBenchmark(frequencies)
		classifierRates := computeClassifierRates(&about, frequencies)
		mix, best := findBestFixedMix(classifierRates, limit)
		var combined rates
		for a, weight := range mix {
			combined = combined.addScaled(weight, classifierRates[a])
		}
		if math.Abs(combined.truePositive*positives-benchmark.Hindsight) > 1e-9 || combined.falsePositive > limit+1e-12 ||
			math.Abs(combined.truePositive-best.truePositive)+math.Abs(combined.falsePositive-best.falsePositive) > 1e-12 {
			t.Fatalf("cap %g: %v has %+v, reported as %+v; hindsight is %g", limit, mix, combined, best, benchmark.Hindsight/positives)
		}
	}
}
