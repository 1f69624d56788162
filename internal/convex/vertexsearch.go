package convex

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// VertexSearch extends the solvers for mixes to a box action set by simplicial decomposition:
// it solves over a few vertices, adds the vertex that minimizes the linearized objective, and
// repeats until none improves it. It is not safe for concurrent use.
type VertexSearch struct {
	box                     solver.Domain
	vertices, rows, weights []float64 // vertices, their rewards, and their convex weights
	gradient, reward        []float64
	gains                   []float64
}

// NewVertexSearch returns a search over box for rewards with dim coordinates.
func NewVertexSearch(box solver.Domain, dim int) *VertexSearch {
	// An optimum needs at most dim+1 vertices; one more slot holds the candidate.
	slotCount := dim + 2
	return &VertexSearch{
		box: box, vertices: slices.Repeat(box.Low, slotCount), rows: make([]float64, dim*slotCount), weights: make([]float64, slotCount),
		gradient: make([]float64, dim), reward: make([]float64, dim), gains: make([]float64, box.Size),
	}
}

// FindResponse is Set.FindResponse for a point x of the box, whose reward is rows·x.
func (c *VertexSearch) FindResponse(set Set, x, point, rows []float64) (gap float64, err error) {
	return c.minimizeDistance(x, rows, func() (float64, error) {
		gap, err := set.FindResponse(c.weights, point, c.rows)
		kernel.DotRows(c.gradient, c.rows, c.weights)
		kernel.Axpy(c.gradient, -1, point)
		return gap, err
	})
}

// MinimizeNorm is NormMinimizer.Minimize for a point x of the box.
func (c *VertexSearch) MinimizeNorm(s *NormMinimizer, x, rows []float64) (length float64, err error) {
	return c.minimizeDistance(x, rows, func() (float64, error) {
		length, err := s.Minimize(c.weights, c.rows)
		copy(c.gradient, s.gradient)
		return length, err
	})
}

// minimizeDistance writes the optimal x. solve returns the minimum over the hull of c.vertices,
// and sets c.weights and c.gradient at the minimizer.
func (c *VertexSearch) minimizeDistance(x, rows []float64, solve func() (float64, error)) (float64, error) {
	m, slotCount := c.box.Size, len(c.weights)
	maxMagnitude := 0.0 // bounds the magnitude of a reward
	for i, value := range rows {
		maxMagnitude += math.Abs(value) * max(c.box.High[i%m], -c.box.Low[i%m])
	}
	loadSlot := func(slot int) {
		kernel.DotRows(c.reward, rows, c.vertices[slot*m:][:m])
		for k, value := range c.reward {
			c.rows[k*slotCount+slot] = value
		}
	}
	for slot := range slotCount {
		loadSlot(slot)
	}
	// Slots are reused round-robin, so a vertex of weight 0 is not evicted at once.
	minDistance, stallCount := math.Inf(1), 0
	for step, slot := 0, 0; step < 200*(m+slotCount); step++ {
		distance, err := solve()
		if err != nil {
			return distance, err
		}
		if stallCount++; distance < minDistance {
			minDistance, stallCount = distance, 0
		}
		kernel.CombineRows(x, c.weights, c.vertices)
		kernel.CombineRows(c.gains, c.gradient, rows)
		kernel.Scale(c.gains, -1, c.gains)
		dualityGap := 0.0 // the largest first-order gain of any vertex
		for i, gain := range c.gains {
			x[i] = min(max(x[i], c.box.Low[i]), c.box.High[i])
			dualityGap += max(gain*(c.box.High[i]-x[i]), gain*(c.box.Low[i]-x[i]))
		}
		// A coordinate with x[i] = 0 adds no rounding error, however large its payoffs.
		magnitude := 0.0
		for row := range slices.Chunk(rows, m) {
			for i, value := range row {
				magnitude += math.Abs(value * x[i])
			}
		}
		magnitude = min(maxMagnitude, maxSpreadRatio*magnitude)
		// Many iterations without improvement mean cycling caused by rounding.
		if distance <= roundingTolerance*magnitude || dualityGap <= gapTolerance*magnitude*kernel.Norm(c.gradient) || stallCount > 4*slotCount {
			return distance, nil
		}
		for attempt := 0; attempt < slotCount && c.weights[slot] > 0; attempt++ {
			slot = (slot + 1) % slotCount
		}
		if c.weights[slot] > 0 {
			slot = kernel.ArgMin(c.weights)
		}
		c.box.MaximizeLinear(c.vertices[slot*m:][:m], c.gains)
		loadSlot(slot)
		slot = (slot + 1) % slotCount
	}
	return minDistance, solver.ErrIterationLimit
}
