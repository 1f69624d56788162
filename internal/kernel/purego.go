//go:build !amd64 || purego

package kernel

func dot(x, y []float64) float64 { return dotGo(x, y) }

func sum(x []float64) float64 { return sumGo(x) }

func squaredDistance(x, y []float64) float64 { return squaredDistanceGo(x, y) }

func axpy(dst []float64, alpha float64, x []float64) { axpyGo(dst, alpha, x) }

func scale(dst []float64, alpha float64, x []float64) { scaleGo(dst, alpha, x) }

func computePositivePart(dst, x []float64) float64 { return computePositivePartGo(dst, x) }

func normalize(x []float64, floor float64) { normalizeGo(x, floor) }

func findMax(x []float64, best float64) float64 { return findMaxGo(x, best) }

func findMin(x []float64, best float64) float64 { return findMinGo(x, best) }

func combineRows(dst, weights, matrix []float64) { combineRowsGo(dst, weights, matrix) }

func dotRows(dst, matrix, x []float64) { dotRowsGo(dst, matrix, x) }

func findColumnBounds(low, high, matrix []float64) { findColumnBoundsGo(low, high, matrix) }

func rescaleColumns(dst []float64, stride int, matrix, origin []float64, divisor float64) {
	rescaleColumnsGo(dst, stride, matrix, origin, divisor)
}

func gatherColumn(column, cells []float64, width, c int) { gatherColumnGo(column, cells, width, c) }

func exchangeVariables(cells, rhs, column, cost, norms, pivotRow []float64, r, c int, pivot, enteringCost float64) {
	exchangeVariablesGo(cells, rhs, column, cost, norms, pivotRow, r, c, pivot, enteringCost)
}

func findSteepestEdge(cost, norms []float64, floor float64) int {
	return findSteepestEdgeGo(cost, norms, floor)
}

func findBlockingRow(values, rates []float64, slack, floor float64) int {
	return findBlockingRowGo(values, rates, slack, floor)
}

func addDifference(dst, x, y []float64) { addDifferenceGo(dst, x, y) }

func addShifted(dst, x []float64, shift float64) { addShiftedGo(dst, x, shift) }

func normalizePositive(dst, x []float64) float64 { return normalizePositiveGo(dst, x) }

func softmax(dst, x []float64, rate, largest float64) float64 {
	return softmaxGo(dst, x, rate, largest)
}

func skipBlocks(weights []float64, u float64) (start int, remainder float64) {
	return skipBlocksGo(weights, u)
}

func findColumnMaxima(dst, shifts, matrix []float64, floor float64) {
	findColumnMaximaGo(dst, shifts, matrix, floor)
}

func sumSquaredExcesses(dst, shifts, matrix, levels []float64, floor float64) {
	sumSquaredExcessesGo(dst, shifts, matrix, levels, floor)
}

func normalizeOffsets(dst, base, offset []float64, scale, origin, divisor, limit float64) float64 {
	return normalizeOffsetsGo(dst, base, offset, scale, origin, divisor, limit)
}

func findMinCost(sign float64, payoffs, offset, mix []float64) (lowest, meanOffset float64) {
	return findMinCostGo(sign, payoffs, offset, mix)
}
