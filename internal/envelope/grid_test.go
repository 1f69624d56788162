package envelope_test

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/envelope"
	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/internal/solver"
)

// listGridMixes returns the mixes of n actions whose weights are multiples of 1/steps.
func listGridMixes(n, steps int) [][]float64 {
	var mixes [][]float64
	var fill func(prefix []float64, remaining int)
	fill = func(prefix []float64, remaining int) {
		if len(prefix) == n-1 {
			mixes = append(mixes, append(slices.Clip(prefix), float64(remaining)/float64(steps)))
			return
		}
		for i := range remaining + 1 {
			fill(append(slices.Clip(prefix), float64(i)/float64(steps)), remaining-i)
		}
	}
	fill(nil, steps)
	return mixes
}

// minimizeOverSplits returns the worst average outcome over splits of q into these mixes,
// and the mixes that it uses.
func (instance testInstance) minimizeOverSplits(mixes [][]float64, q []float64) (value float64, used [][]float64) {
	count := len(mixes)
	totals, weights, gains := make([]float64, count), make([]float64, count), make([]float64, count)
	matrix, limits := make([]float64, 2*len(q)*count), slices.Concat(q, q)
	for j, mix := range mixes {
		totals[j], weights[j] = instance.computeWeightedOutcome(mix)
		for b, weight := range mix {
			matrix[b*count+j], matrix[(len(q)+b)*count+j], limits[len(q)+b] = weight, -weight, -q[b]
		}
	}
	lp := solver.NewLP(len(limits), count)
	for last := math.Inf(1); math.Abs(value-last) > 1e-9; {
		for j := range gains {
			gains[j] = instance.sign * (value*weights[j] - totals[j])
		}
		var total, weight float64
		used = nil
		for j, splitWeight := range fixture.Must(lp.Maximize(gains, matrix, limits)).X {
			if total, weight = total+splitWeight*totals[j], weight+splitWeight*weights[j]; splitWeight > 0 {
				used = append(used, mixes[j])
			}
		}
		last, value = value, total/weight
	}
	return value, used
}

// computeGridEnvelope is the envelope over a grid, which is then made finer around the
// mixes in use.
func (instance testInstance) computeGridEnvelope(q []float64) float64 {
	steps := map[int]int{2: 1000, 3: 60}[len(q)]
	if _, isDiscontinuous := instance.benchmark.(*envelope.Ratio); isDiscontinuous {
		steps *= 5 // the cost jumps where the best action changes
	}
	coarse := append(listGridMixes(len(q), steps), q)
	// Splits favor the boundary, so it gets a finer grid.
	for _, pair := range listGridMixes(2, 2000) {
		for b := 0; len(q) == 3 && b < 3; b++ {
			coarse = append(coarse, slices.Insert(slices.Clone(pair), b, 0))
		}
	}
	value, used := instance.minimizeOverSplits(coarse, q)
	for size := 8 / float64(steps); size > 1e-3; size /= 2 {
		mixes := slices.Clone(used)
		for _, center := range used {
			for _, mix := range listGridMixes(len(q), 24) {
				for b := range mix {
					mix[b] = center[b] + size*(mix[b]-1/float64(len(q)))
				}
				if slices.Min(mix) >= 0 {
					mixes = append(mixes, mix)
				}
			}
		}
		value, used = instance.minimizeOverSplits(mixes, q)
	}
	return value
}
