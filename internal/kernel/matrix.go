package kernel

// CombineRows sets dst to Σ weights[i]·(row i) of a row-major matrix of width
// len(dst). Rows of zero weight are skipped, even if they contain NaN.
func CombineRows(dst, weights, matrix []float64) {
	combineRows(dst, weights, matrix[:len(weights)*len(dst)])
}

// DotRows sets dst[i] to Dot(row i, x) for a row-major matrix of width len(x).
func DotRows(dst, matrix, x []float64) { dotRows(dst, matrix[:len(dst)*len(x)], x) }

// FindColumnBounds sets low and high to the extremes of each column of a row-major
// matrix with len(low) columns and at least one row. Like Min and Max, it ignores
// any NaN after the first row.
func FindColumnBounds(low, high, matrix []float64, rowCount int) {
	_ = matrix[len(low)-1]
	findColumnBounds(low, high[:len(low)], matrix[:rowCount*len(low)])
}

// RescaleColumns sets dst[i·stride + j] to (matrix[i][j] − origin[j])/divisor, for
// a row-major matrix of width len(origin) ≤ stride.
func RescaleColumns(dst []float64, stride int, matrix, origin []float64, divisor float64, rowCount int) {
	_ = dst[:stride][len(origin)-1]
	rescaleColumns(dst[:rowCount*stride], stride, matrix[:rowCount*len(origin)], origin, divisor)
}
