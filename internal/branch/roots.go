package branch

import "slices"

// NewAxis returns length·eₖ in dim coordinates.
func NewAxis(dim, k int, length float64) []float64 {
	x := make([]float64, dim)
	x[k] = length
	return x
}

// NewSimplex returns the vertices of the probability simplex: the standard basis of ℝ^size.
func NewSimplex(size int) [][]float64 {
	points := make([][]float64, size)
	for i := range points {
		points[i] = NewAxis(size, i, 1)
	}
	return points
}

// ListOrthants returns every cell made of the shared vertices and one vertex from each of
// choices. choices[0] varies slowest.
func ListOrthants(shared [][]float64, choices [][][]float64) [][][]float64 {
	cells := [][][]float64{shared}
	for _, vertices := range choices {
		var extended [][][]float64
		for _, cell := range cells {
			for _, vertex := range vertices {
				extended = append(extended, append(slices.Clip(cell), vertex))
			}
		}
		cells = extended
	}
	return cells
}
