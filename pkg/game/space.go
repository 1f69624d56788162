package game

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

const (
	// mixSumTolerance is the error allowed in the sum of typed or computed weights.
	mixSumTolerance = 1e-6
	// weightRoundingError is the error, per weight, in the sum of a normalised mix.
	weightRoundingError = 1e-15
	// clampTolerance is the relative rounding error allowed in an average of a box's points.
	clampTolerance = 1e-9
)

// Space is the action set of one side: a finite list, or a box (§6).
//
// A side with a box plays a point of it wherever a side with a list plays a mix,
// and no action is sampled. Size is then the number of coordinates.
type Space struct {
	Size int
	// Names has a name for each action, or is nil.
	Names []string
	// Low and High are the limits of a box, and nil for a list.
	Low, High []float64

	// oneHotBuffer is 1 at index Size−1 and 0 elsewhere, so each unit vector is a subslice.
	oneHotBuffer []float64
}

// NewSpace returns a list of size unnamed actions.
func NewSpace(size int) Space {
	buffer := make([]float64, 2*size-1)
	buffer[size-1] = 1
	return Space{Size: size, oneHotBuffer: buffer}
}

// NewBox returns the space of the points x with low ≤ x ≤ high.
func NewBox(low, high []float64) (Space, error) {
	if len(low) == 0 || len(low) != len(high) {
		return Space{}, fmt.Errorf("a box of actions has %d lower and %d upper limits; expected one of each for each coordinate", len(low), len(high))
	}
	for i := range low {
		if !(-MaxPayoff <= low[i] && low[i] <= high[i] && high[i] <= MaxPayoff) {
			return Space{}, fmt.Errorf("coordinate %d of a box of actions runs from %g to %g; its limits must be in order, and within ±%g", i+1, low[i], high[i], MaxPayoff)
		}
		if width := high[i] - low[i]; 0 < width && width < MinRange {
			return Space{}, fmt.Errorf("coordinate %d of a box of actions varies by only %g; the limit is %g", i+1, width, MinRange)
		}
	}
	s := NewSpace(len(low))
	s.Low, s.High = slices.Clone(low), slices.Clone(high)
	return s, nil
}

// GetActionName returns Names[i], or i+1 if Names is nil.
func (s *Space) GetActionName(i int) string { return getName(s.Names, i) }

func getName(names []string, i int) string {
	if names == nil {
		return strconv.Itoa(i + 1)
	}
	return names[i]
}

// IsBox reports whether the actions are the points of a box.
func (s *Space) IsBox() bool { return s.Low != nil }

// GetDomain returns the space as a solver's feasible set.
func (s *Space) GetDomain() solver.Domain {
	return solver.Domain{Size: s.Size, Low: s.Low, High: s.High}
}

// Pure returns the move that plays action i. For a box it is unit vector i, which
// selects a reward's coefficients but is not a valid move.
func (s *Space) Pure(i int) Move {
	return Move{Action: i, Mix: s.oneHotBuffer[s.Size-1-i:][:s.Size:s.Size]}
}

// NewUniformMix returns the mix with the same weight on each action, or a box's centre.
func (s *Space) NewUniformMix() []float64 {
	mix := slices.Repeat([]float64{1 / float64(s.Size)}, s.Size)
	for i, low := range s.Low {
		mix[i] = (low + s.High[i]) / 2
	}
	return mix
}

// ValidateMix returns an error unless x is a mix of the actions, or a point of the box.
func (s *Space) ValidateMix(x []float64) error {
	if s.IsBox() {
		if len(x) != s.Size {
			return fmt.Errorf("a point of the box needs %d coordinates, but has %d", s.Size, len(x))
		}
		if i := s.findViolatedLimit(x); i >= 0 {
			return fmt.Errorf("coordinate %d of a point is %g, but the box runs from %g to %g", i+1, x[i], s.Low[i], s.High[i])
		}
		return nil
	}
	if len(x) != s.Size {
		return fmt.Errorf("a mix needs %d weights, one for each action, but has %d", s.Size, len(x))
	}
	for i, weight := range x {
		if !(weight >= 0) {
			return fmt.Errorf("weight %d of a mix is %g, but must be at least 0", i+1, weight)
		}
	}
	if sum := kernel.Sum(x); math.Abs(sum-1) > mixSumTolerance {
		return fmt.Errorf("the weights of a mix must sum to 1, not %g", sum)
	}
	return nil
}

// findViolatedLimit returns the index of the first coordinate outside the box, or −1.
func (s *Space) findViolatedLimit(point []float64) int {
	for i, x := range point {
		if !(s.Low[i] <= x && x <= s.High[i]) {
			return i
		}
	}
	return -1
}

// ContainsPoint reports whether x is in the box or, given that it sums to 1, is a mix.
func (s *Space) ContainsPoint(x []float64) bool {
	if s.IsBox() {
		return s.findViolatedLimit(x) < 0
	}
	return kernel.Min(x) >= 0
}

// ClampPoint moves each coordinate of x that is outside the box, by at most
// clampTolerance, to its limit. It does nothing for a list.
func (s *Space) ClampPoint(x []float64) {
	for i, low := range s.Low {
		if clamped := min(max(x[i], low), s.High[i]); math.Abs(x[i]-clamped) <= clampTolerance*max(-low, s.High[i]) {
			x[i] = clamped
		}
	}
}

// NormalizeMix validates weights and returns a copy that sums to 1, or the uniform
// mix for nil. A point of a box is copied unchanged.
func (s *Space) NormalizeMix(weights []float64) ([]float64, error) {
	if weights == nil {
		return s.NewUniformMix(), nil
	}
	if err := s.ValidateMix(weights); err != nil {
		return nil, err
	}
	mix, sum := slices.Clone(weights), 0.0
	for _, weight := range mix {
		sum += weight
	}
	if !s.IsBox() && math.Abs(sum-1) > weightRoundingError*float64(s.Size) {
		for i := range mix {
			mix[i] /= sum
		}
	}
	return mix, nil
}

// computeInterval returns the minimum and the maximum of weights · x over the space.
func (s *Space) computeInterval(weights []float64) (low, high float64) {
	if !s.IsBox() {
		return slices.Min(weights), slices.Max(weights)
	}
	for i, weight := range weights {
		low += min(weight*s.Low[i], weight*s.High[i])
		high += max(weight*s.Low[i], weight*s.High[i])
	}
	return low, high
}

// MaximizeLinear writes the mix or point x that maximises gains · x, and returns
// gains · x. Of the actions within tolerance of the maximum, it selects the first.
func (s *Space) MaximizeLinear(x, gains []float64, tolerance float64) float64 {
	if s.IsBox() {
		return s.GetDomain().MaximizeLinear(x, gains)
	}
	best := FindFirstMax(gains, tolerance)
	gain := gains[best]
	kernel.SetOneHot(x, best)
	return gain
}

// FindFirstMax returns the first index whose value is within tolerance of the
// maximum, so that rounding does not break a tie.
func FindFirstMax(values []float64, tolerance float64) int {
	threshold, first := kernel.Max(values)-tolerance, 0
	for i, value := range slices.Backward(values) {
		if value >= threshold {
			first = i
		}
	}
	return first
}

// ListVertices returns the pure mixes of a list or the vertices of a box, or nil if
// there are more than maxCount.
func (s *Space) ListVertices(maxCount int) [][]float64 {
	var vertices [][]float64
	if !s.IsBox() {
		for i := 0; i < s.Size && s.Size <= maxCount; i++ {
			vertices = append(vertices, s.Pure(i).Mix)
		}
		return vertices
	}
	vertices = append(vertices, s.Low)
	for i, high := range s.High {
		if high == s.Low[i] {
			continue
		}
		if 2*len(vertices) > maxCount {
			return nil
		}
		for _, vertex := range vertices {
			vertices = append(vertices, slices.Replace(slices.Clone(vertex), i, i+1, high))
		}
	}
	return vertices
}
