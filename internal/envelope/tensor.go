package envelope

import (
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// payoffTensor is a stack of m×n matrices, with entry (a, b) of layer k at [(k·m+a)·n+b].
type payoffTensor struct {
	layerCount, m, n int
	entries          []float64
}

func newPayoffTensor(layerCount, m, n int) payoffTensor {
	return payoffTensor{layerCount, m, n, make([]float64, layerCount*m*n)}
}

// readPayoffs returns g's rewards relative to its origin, with one layer per coordinate.
func readPayoffs(g *game.Game) payoffTensor {
	t := newPayoffTensor(g.Dim, g.Agent.Size, g.Opponent.Size)
	scratch := make([]float64, t.layerCount*t.n)
	for a := range t.m {
		columns := g.GetColumns(scratch, g.Agent.Pure(a))
		for k := range t.layerCount {
			copy(t.getRow(k, a), columns[k*t.n:])
		}
	}
	return t
}

// readAbsolutePayoffs is readPayoffs with the origin added back.
func readAbsolutePayoffs(g *game.Game) payoffTensor {
	t := readPayoffs(g)
	for k, origin := range g.Origin() {
		t.rescaleLayer(k, -origin, 1)
	}
	return t
}

func (t payoffTensor) getLayer(k int) []float64  { return t.entries[k*t.m*t.n:][:t.m*t.n] }
func (t payoffTensor) getRow(k, a int) []float64 { return t.getLayer(k)[a*t.n:][:t.n] }

// rescaleLayer replaces each entry x of a layer by (x − shift)·scale.
func (t payoffTensor) rescaleLayer(k int, shift, scale float64) {
	layer := t.getLayer(k)
	for i, x := range layer {
		layer[i] = (x - shift) * scale
	}
}

// selectColumns restricts t to the given opponent actions, which must be sorted.
func (t payoffTensor) selectColumns(actions []int) payoffTensor {
	if len(actions) == t.n {
		return t
	}
	selected := newPayoffTensor(t.layerCount, t.m, len(actions))
	for i := range t.layerCount * t.m {
		for j, b := range actions {
			selected.entries[i*selected.n+j] = t.entries[i*t.n+b]
		}
	}
	return selected
}

// multiplyMix writes each action's entries against q, at [k·m+a].
func (t payoffTensor) multiplyMix(dst, q []float64) { kernel.DotRows(dst, t.entries, q) }

// combineLayers writes the matrix Σ x[k]·layer k.
func (t payoffTensor) combineLayers(dst, x []float64) { kernel.CombineRows(dst, x, t.entries) }

// computeReward writes each layer's entry for a mix of the agent against action b.
func (t payoffTensor) computeReward(dst, mix []float64, b int) {
	clear(dst)
	for a, weight := range mix {
		for k := 0; weight != 0 && k < t.layerCount; k++ {
			dst[k] += weight * t.entries[(k*t.m+a)*t.n+b]
		}
	}
}

// combineColumn writes column b of the matrix Σ x[k]·layer k + constant.
func (t payoffTensor) combineColumn(dst, x []float64, b int, constant float64) {
	clear(dst)
	for k, weight := range x {
		for a := 0; weight != 0 && a < t.m; a++ {
			dst[a] += weight * t.entries[(k*t.m+a)*t.n+b]
		}
	}
	for a := range t.m {
		dst[a] += constant
	}
}

// FindSupport returns the actions that q plays, and their weights.
func FindSupport(q []float64) (actions []int, weights []float64) {
	for b, weight := range q {
		if weight > 0 {
			actions, weights = append(actions, b), append(weights, weight)
		}
	}
	kernel.Scale(weights, 1/kernel.Sum(weights), weights)
	return actions, weights
}

// normalizeMix normalizes a solver's weights and drops rounding noise. It returns false if all
// are noise.
func normalizeMix(weights []float64) bool {
	if !(kernel.Max(weights) > roundingTolerance) {
		return false
	}
	kernel.Normalize(weights, noiseTolerance)
	return true
}

// replaceZeroWithOne returns span, or 1 if span is 0.
func replaceZeroWithOne(span float64) float64 {
	if span > 0 {
		return span
	}
	return 1
}
