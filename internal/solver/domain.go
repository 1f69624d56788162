package solver

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

// Domain is one player's feasible set: the box from Low to High, or, if they are nil, the
// simplex of mixes over Size actions.
type Domain struct {
	Size      int
	Low, High []float64
}

// MaximizeLinear writes the x that maximises gains·x, and returns the maximum.
func (d Domain) MaximizeLinear(x, gains []float64) float64 {
	if d.Low == nil {
		best := kernel.ArgMax(gains)
		gain := gains[best]
		kernel.SetOneHot(x, best)
		return gain
	}
	total := 0.0
	for i, gain := range gains {
		if x[i] = d.Low[i]; gain > 0 {
			x[i] = d.High[i]
		}
		total += gain * x[i]
	}
	return total
}

// interpolateCoordinate maps t in [0, 1] to the range of coordinate i.
func (d Domain) interpolateCoordinate(i int, t float64) float64 {
	if d.Low == nil {
		return t
	}
	return min(d.Low[i]+t*d.getWidth(i), d.High[i])
}

func (d Domain) getWidth(i int) float64 {
	if d.Low == nil {
		return 1
	}
	return d.High[i] - d.Low[i]
}

// getBounds returns the bounds of coordinate i. On the simplex the upper one is implied.
func (d Domain) getBounds(i int) (low, high float64) {
	if d.Low == nil {
		return 0, math.Inf(1)
	}
	return d.Low[i], d.High[i]
}

func (d Domain) clampCoordinate(i int, x float64) float64 {
	low, high := d.getBounds(i)
	return min(max(x, low), high)
}

// projectPoint projects x on the domain in place. On the simplex, x must sum to 1.
func (d Domain) projectPoint(x []float64) {
	threshold := 0.0
	if d.Low == nil {
		threshold = FindL1Threshold(x, 1)
	}
	for i := range x {
		x[i] = d.clampCoordinate(i, x[i]-threshold)
	}
}

// getExtent returns the greatest magnitude of coordinate i.
func (d Domain) getExtent(i int) float64 {
	if d.Low == nil {
		return 1
	}
	return max(-d.Low[i], d.High[i])
}

// computeRegret returns by how much gains·x is below its maximum, as a sum of
// non-negative terms, so that large gains do not cancel.
func (d Domain) computeRegret(x, gains []float64) (regret float64) {
	best := kernel.Max(gains)
	for i, gain := range gains {
		if d.Low == nil {
			regret += x[i] * (best - gain)
		} else {
			regret += max(gain*(d.High[i]-x[i]), gain*(d.Low[i]-x[i]))
		}
	}
	return regret
}

// FindL1Threshold returns the τ ≥ 0 for which Σ (magnitudes[i] − τ)⁺ = radius, or 0 if they
// sum to at most radius. Soft thresholding by τ is the projection on the ℓ₁ ball. The
// iteration is Michelot's (1986).
func FindL1Threshold(magnitudes []float64, radius float64) float64 {
	for tau := 0.0; ; {
		sum, count := 0.0, 0.0
		for _, magnitude := range magnitudes {
			if magnitude > tau {
				sum += magnitude
				count++
			}
		}
		next := (sum - radius) / count
		if !(next > tau) {
			return tau
		}
		tau = next
	}
}
