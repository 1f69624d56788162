package convex

import (
	"errors"

	"github.com/approachsim/approachsim/internal/kernel"
)

// Maximizer maximizes a linear objective over the mixes whose reward lies in a set. It is not
// safe for concurrent use.
type Maximizer struct {
	set             Set
	maximizeProgram maximizeProgram
	tolerance       float64 // a smaller distance from the set is rounding error
	gains           []float64
	point           []float64
}

// maximizeProgram solves the problem for one set type, and reports whether it found a mix.
// gains are in [0, 1], with gains[best] = 1. If fallbackMix is not nil, the set is first
// relaxed to contain its reward.
type maximizeProgram interface {
	maximizeGain(mix, gains, rows []float64, best int, fallbackMix []float64) bool
}

// NewMaximizer returns a maximizer for rewards whose coordinate k averages numbers of magnitude
// at most extent[k], which scales the tolerances.
func NewMaximizer(set Set, extent []float64) *Maximizer {
	set = set.Clone()
	m := &Maximizer{set: set, tolerance: feasibilityTolerance * kernel.Norm(extent), point: make([]float64, set.Dim())}
	if b, ok := set.(*ball); ok && b.radius == 0 {
		set = newBox(b.center, b.center)
	}
	switch s := set.(type) {
	case *ball:
		m.maximizeProgram = newBallProgram(s, kernel.Norm(extent))
	case *hull:
		m.maximizeProgram = &hullProgram{points: s.points, extent: extent}
	default:
		normals, offsets, _ := s.GetFaces()
		m.maximizeProgram = newFaceProgram(normals, offsets, extent)
	}
	return m
}

// Maximize writes the mix that maximizes values·mix subject to its reward being in the set, or
// the nearest mix if none is feasible. rows is as for Set.FindResponse.
func (m *Maximizer) Maximize(mix, values, rows []float64) (feasible bool, err error) {
	m.gains = resizeBuffer(m.gains, 2*len(mix))
	gains, fallbackMix := m.gains[:len(mix)], m.gains[len(mix):]
	best, minValue := kernel.ArgMax(values), kernel.Min(values)
	clear(gains)
	if valueRange := values[best] - minValue; valueRange > 0 {
		for a, v := range values {
			gains[a] = (v - minValue) / valueRange
		}
	}
	if m.maximizeProgram.maximizeGain(mix, gains, rows, best, nil) {
		return true, nil
	}
	gap, err := m.set.FindResponse(fallbackMix, m.point, rows)
	if err != nil || gap > m.tolerance {
		copy(mix, fallbackMix)
		return false, err
	}
	if !m.maximizeProgram.maximizeGain(mix, gains, rows, best, fallbackMix) {
		return false, errIllConditionedProgram
	}
	return true, nil
}

var errIllConditionedProgram = errors.New("the best mix that meets the constraint is too ill-conditioned to find")

// extractMix normalizes the solution x of a program with Σx ≤ 1 and a positive objective. Σx is
// 1 if any mix is feasible; otherwise it is about 0, and extractMix returns false.
func extractMix(mix, x []float64) bool {
	if kernel.Sum(x) < 0.5 {
		return false
	}
	copy(mix, x)
	kernel.Normalize(mix, roundingTolerance)
	return true
}
