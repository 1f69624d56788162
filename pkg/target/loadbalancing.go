package target

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

// loadRule is the global cost of load balancing, whose response has a closed form
// (Even-Dar, Kleinberg, Mannor and Mansour, 2009). G* is concave there, so
// hindsight itself is the benchmark.
type loadRule struct{ *costRule }

// findResponse minimises ‖p∘ℓ‖: p ∝ 1/ℓ for the makespan, p ∝ 1/ℓ² for the Euclidean
// norm, and only the least loaded machines for the sum, or if their load is 0.
func (r loadRule) findResponse(mix, rows []float64) error {
	for a := range mix {
		mix[a] = rows[a*len(mix)+a]
	}
	minLoad := kernel.Min(mix)
	for a, load := range mix {
		switch {
		case load == minLoad:
			mix[a] = 1
		case minLoad <= 0 || r.norm == 1:
			mix[a] = 0
		case r.norm == 2:
			mix[a] = minLoad / load * (minLoad / load)
		default:
			mix[a] = minLoad / load
		}
	}
	kernel.Scale(mix, 1/kernel.Sum(mix), mix)
	return nil
}

// computeUniformCost is the cost that the uniform mix secures, against full loads.
func computeUniformCost(machineCount int, norm float64) float64 {
	return math.Pow(float64(machineCount), 1/norm-1)
}
