package solver

import "github.com/approachsim/approachsim/internal/kernel"

const (
	minRate          = 0x1p-900 // a chain with no larger rate is treated as having none, to avoid underflow
	outflowTolerance = 1e-20    // an outflow this small, relative to the largest rate, counts as 0
)

// ComputeStationary writes a stationary distribution p of the Markov chain with non-negative
// transition rates: p_j Σ_k rate[j][k] = Σ_i p_i rate[i][j]. The chain may be reducible or
// periodic; if all rates are 0, p is uniform. rates is row-major, its diagonal is ignored, and
// it is overwritten.
//
// The method of Grassmann, Taksar and Heyman (1985) eliminates one state at a time. It never
// subtracts, so small probabilities keep their relative accuracy.
func ComputeStationary(mix, rates []float64) {
	m := len(mix)
	for j := range m {
		rates[j*m+j] = 0
	}
	largest := kernel.Max(rates)
	if largest < minRate {
		kernel.Fill(mix, 1/float64(m))
		return
	}
	// Elimination stops at a state with no transition to the remaining ones, which get weight 0.
	root := m - 1
	for ; root > 0; root-- {
		row := rates[root*m:][:root]
		outflow := kernel.Sum(row)
		if outflow <= outflowTolerance*largest {
			break
		}
		for i := range root {
			if rates[i*m+root] /= outflow; rates[i*m+root] > 0 {
				kernel.Axpy(rates[i*m:][:root], rates[i*m+root], row)
			}
		}
	}
	kernel.SetOneHot(mix, root)
	for k := root + 1; k < m; k++ {
		for i, weight := range mix[root:k] {
			mix[k] += weight * rates[(root+i)*m+k]
		}
		if mix[k] > 1 {
			kernel.Scale(mix[:k+1], 1/mix[k], mix[:k+1])
		}
	}
	kernel.Scale(mix, 1/kernel.Sum(mix), mix)
}
