package solver

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
)

// HullProjector finds nearest points of convex hulls by Wolfe's method (1976).
// The points may change between calls, in value and in number; each call starts
// from the indices that had positive weight in the last. It allocates only when a
// problem is larger than any before.
//
// The least-squares fit of (0, 1) by columns (pᵢ − x, σ) has weights
// proportional to those of the point nearest to x, for any σ > 0.
type HullProjector struct {
	fit             leastSquares
	difference      hullDifference
	singletonWeight [1]float64
}

// NewHullProjector returns a projector for points of up to dim coordinates.
func NewHullProjector(dim int) *HullProjector {
	return &HullProjector{fit: newLeastSquares(dim + 1)}
}

// SetWarmStart makes the next call start from these weights, for a caller that has
// dropped or reordered points.
func (h *HullProjector) SetWarmStart(weights []float64) {
	h.fit.resetActiveSet()
	for i, weight := range weights {
		if weight > 0 {
			h.fit.addWarmStartColumn(columnID{first: i}, weight)
		}
	}
}

// Project writes the point of a hull that is nearest to x, and its weights, of
// which at most len(x)+1 are positive. points holds len(weights) points, stored
// contiguously. For x inside, nearest is x and the distance exactly 0; the two
// must be different slices. With ErrIterationLimit the point is still in the hull.
func (h *HullProjector) Project(weights, nearest, x, points []float64) (distance float64, err error) {
	return h.projectPoint(weights, nearest, x, points, false)
}

// ProjectColumns is Project for points stored by coordinate:
// rows[k*len(weights)+i] is coordinate k of point i.
func (h *HullProjector) ProjectColumns(weights, nearest, x, rows []float64) (distance float64, err error) {
	return h.projectPoint(weights, nearest, x, rows, true)
}

func (h *HullProjector) projectPoint(weights, nearest, x, data []float64, byCoordinate bool) (float64, error) {
	h.difference.first.setPoints(data, len(weights), byCoordinate)
	h.difference.second.setPoints(x, 1, false)
	intersects, err := h.solvePair(weights, h.singletonWeight[:], len(x))
	if intersects {
		copy(nearest, x)
		return 0, err
	}
	h.difference.first.combinePoints(nearest, weights)
	return kernel.Distance(nearest, x), err
}

// FindNearestPair writes the weights of a nearest pair of points of two hulls, and reports
// whether they intersect. rows is stored as for ProjectColumns, and points as for Project.
func (h *HullProjector) FindNearestPair(rowWeights, pointWeights, rows, points []float64) (intersects bool, err error) {
	h.difference.first.setPoints(rows, len(rowWeights), true)
	h.difference.second.setPoints(points, len(pointWeights), false)
	return h.solvePair(rowWeights, pointWeights, len(points)/len(pointWeights))
}

func (h *HullProjector) solvePair(first, second []float64, dim int) (intersects bool, err error) {
	clear(first)
	clear(second)
	h.fit.setLastAxisTarget(dim + 1)
	pair := h.difference.chooseLift(h.fit.entering[:dim])
	if h.difference.lift == 0 {
		first[pair.first], second[pair.second] = 1, 1
		return true, nil
	}
	if len(h.fit.ids) == 0 {
		h.fit.addWarmStartColumn(pair, 1)
	}
	err = h.fit.solveWeights(&h.difference)
	// A distance of d leaves a residual of d/√(d² + σ²), so pair itself leaves at most √½. A
	// larger one means that the warm start was so far beyond σ that rounding hid every gain.
	const maxPairResidual = 0.71
	if h.fit.residualNorm > maxPairResidual {
		h.fit.resetActiveSet()
		h.fit.addWarmStartColumn(pair, 1)
		err = h.fit.solveWeights(&h.difference)
	}
	total := kernel.Sum(h.fit.weights)
	for i, id := range h.fit.ids {
		first[id.first] += h.fit.weights[i] / total
		second[id.second] += h.fit.weights[i] / total
	}
	return h.fit.residualNorm == 0, err
}

// hullDifference is the columnOracle of the Minkowski difference of two hulls.
type hullDifference struct {
	first, second pointCloud
	lift          float64 // σ
}

// chooseLift sets σ to the distance between a close pair of points, which it returns. That is
// an upper bound on the distance between the hulls, and is unaffected by outliers.
func (d *hullDifference) chooseLift(scratch []float64) (pair columnID) {
	d.first.copyPoint(scratch, 0)
	pair.second = d.second.measureDistances(scratch)
	d.second.copyPoint(scratch, pair.second)
	pair.first = d.first.measureDistances(scratch)
	d.first.copyPoint(scratch, pair.first)
	pair.second = d.second.measureDistances(scratch)
	d.lift = d.second.distances[pair.second]
	return pair
}

func (d *hullDifference) findBestColumn(residual []float64, length float64) (columnID, bool) {
	direction, tolerance := residual[:len(residual)-1], orthogonalityTolerance*length
	return columnID{d.first.findExtremePoint(direction, 1, tolerance), d.second.findExtremePoint(direction, -1, tolerance)}, true
}

func (d *hullDifference) writeColumn(dst []float64, id columnID) bool {
	if id.first >= len(d.first.distances) || id.second >= len(d.second.distances) {
		return false
	}
	dim := len(dst) - 1
	d.first.copyPoint(dst[:dim], id.first)
	kernel.Axpy(dst[:dim], -1, d.second.data[id.second*dim:][:dim])
	dst[dim] = d.lift
	return true
}

// pointCloud is a list of points, stored point by point or by coordinate.
type pointCloud struct {
	data         []float64
	byCoordinate bool
	distances    []float64 // from the argument of measureDistances
	scores       []float64
}

func (c *pointCloud) setPoints(data []float64, count int, byCoordinate bool) {
	c.data, c.byCoordinate = data, byCoordinate
	c.distances = slices.Grow(c.distances[:0], count)[:count]
	c.scores = slices.Grow(c.scores[:0], count)[:count]
}

func (c *pointCloud) copyPoint(dst []float64, i int) {
	if !c.byCoordinate {
		copy(dst, c.data[i*len(dst):])
		return
	}
	for k := range dst {
		dst[k] = c.data[k*len(c.distances)+i]
	}
}

func (c *pointCloud) combinePoints(dst, weights []float64) {
	if c.byCoordinate {
		kernel.DotRows(dst, c.data, weights)
	} else {
		kernel.CombineRows(dst, weights, c.data)
	}
}

// measureDistances records the points' distances from x, and returns the nearest.
func (c *pointCloud) measureDistances(x []float64) int {
	distances := c.distances
	if c.byCoordinate {
		clear(distances)
		for k, coordinate := range x {
			for i, value := range c.data[k*len(distances):][:len(distances)] {
				distances[i] += float64((value - coordinate) * (value - coordinate))
			}
		}
	} else {
		for i := range distances {
			distances[i] = kernel.SquaredDistance(c.data[i*len(x):][:len(x)], x)
		}
	}
	for i, squared := range distances {
		distances[i] = math.Sqrt(squared)
	}
	return kernel.ArgMin(distances)
}

// findExtremePoint returns the index that maximises sign·direction·point − tolerance·distance.
// Without the second term, the rounding error of a distant point could hide a real gain from a
// near one.
func (c *pointCloud) findExtremePoint(direction []float64, sign, tolerance float64) (best int) {
	if len(c.scores) == 1 {
		return 0
	}
	if c.byCoordinate {
		kernel.CombineRows(c.scores, direction, c.data)
	} else {
		kernel.DotRows(c.scores, c.data, direction)
	}
	maxScore, distances := math.Inf(-1), c.distances[:len(c.scores)]
	for i, score := range c.scores {
		if score = float64(sign*score) - float64(tolerance*distances[i]); score > maxScore {
			best, maxScore = i, score
		}
	}
	return best
}
