//go:build amd64 && !purego

package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// makeEdgeCaseValues returns values of many sizes, with ties and both zeros.
func makeEdgeCaseValues(r *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = []float64{0, math.Copysign(0, -1), 1, -1, r.NormFloat64(), r.NormFloat64(), math.Exp(9 * r.NormFloat64())}[r.IntN(7)]
	}
	return x
}

// runAllKernels runs each kernel on seeded data, and returns its output with guard elements
// on both sides, to detect overruns.
func runAllKernels(m, n int) map[string][]float64 {
	r := rand.New(rand.NewPCG(uint64(m), uint64(n)))
	x, y, weights, matrix := makeEdgeCaseValues(r, n), makeEdgeCaseValues(r, n), makeEdgeCaseValues(r, m), makeEdgeCaseValues(r, m*n)
	results := map[string][]float64{"reductions": {Dot(x, y), Sum(x), SquaredDistance(x, y)}}
	newOutput := func(name string, size int) []float64 {
		results[name] = makeEdgeCaseValues(r, size+2*laneCount)
		return results[name][laneCount:][:size]
	}
	Axpy(newOutput("Axpy", n), 0.3, x)
	Scale(newOutput("Scale", n), 0.3, x)
	newOutput("positive sum", 1)[0] = ComputePositivePart(newOutput("PositivePart", n), x)
	Normalize(newOutput("Normalize", n), 0.1)
	CombineRows(newOutput("CombineRows", n), weights, matrix)
	DotRows(newOutput("DotRows", m), matrix, x)
	AddDifference(newOutput("AddDifference", n), x, y)
	AddShifted(newOutput("AddShifted", n), x, 0.3)
	FindColumnMaxima(newOutput("FindColumnMaxima", n), weights, matrix, -0.5)
	SumSquaredExcesses(newOutput("SumSquaredExcesses", n), weights, matrix, x, -0.5)
	if m == 0 || n == 0 {
		return results
	}
	newOutput("least offset", 1)[0] = NormalizeOffsets(newOutput("NormalizeOffsets", n), x, y, 0.3, 0.7, 2)
	lowest, meanOffset := FindMinCost(-1, x, y, matrix)
	results["FindMinCost"] = []float64{lowest, meanOffset}
	newOutput("normalizer", 1)[0] = NormalizePositive(newOutput("NormalizePositive", n), x)
	mix := newOutput("Softmax", n)
	Softmax(mix, x, math.Exp(3*r.NormFloat64()))
	for range 8 {
		results["SampleIndex"] = append(results["SampleIndex"], float64(SampleIndex(mix, r.Float64())))
	}
	FindColumnBounds(newOutput("low", n), newOutput("high", n), matrix, m)
	RescaleColumns(newOutput("RescaleColumns", m*(n+3)), n+3, matrix, x, 0.7, m)
	x[r.IntN(n)] = math.NaN()
	results["extremes"] = []float64{Max(x), Min(x), Max(y), Min(y), float64(ArgMax(x)), float64(ArgMin(x))}

	t := NewTableau(m, n)
	copy(t.RHS, weights)
	copy(t.Cost, y)
	for i := range m {
		copy(t.Cells[i*len(t.Cost):], matrix[i*n:][:n])
	}
	for range 4 {
		row, column := r.IntN(m), r.IntN(n)
		t.Cells[row*len(t.Cost)+column] = 1 + r.Float64()
		t.GatherColumn(column)
		blockingRow := FindBlockingRow(t.RHS, t.Column, 1e-3, 1e-6)
		t.ExchangeVariables(row, column)
		results["pivots"] = append(results["pivots"], float64(blockingRow), float64(FindSteepestEdge(t.Cost, t.Norms, 1e-6)))
	}
	results["Exchange"] = slices.Concat(t.Cells, t.RHS, t.Cost, t.Norms)
	return results
}

func TestAVX2MatchesPortableBitwise(t *testing.T) {
	if !useAVX2 {
		t.Skip("the processor has no AVX2")
	}
	defer func() { useAVX2 = true }()
	haveEqualBits := func(a, b float64) bool {
		return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
	}
	for _, m := range []int{0, 1, 2, 3, 4, 5, 11, 32, 33, 70} {
		for n := range 71 {
			useAVX2 = true
			avx2Results := runAllKernels(m, n)
			useAVX2 = false
			for name, expected := range runAllKernels(m, n) {
				if !slices.EqualFunc(avx2Results[name], expected, haveEqualBits) {
					t.Fatalf("%s at %d×%d: AVX2 gives %v, portable %v", name, m, n, avx2Results[name], expected)
				}
			}
		}
	}
}

// The jump from an assembly kernel to a portable one passes its arguments unchecked, so this
// makes the compiler check that both have the same signature.
func assertSameSignature[Kernel any](_, _ Kernel) {}

func _() {
	assertSameSignature(dot, dotGo)
	assertSameSignature(sum, sumGo)
	assertSameSignature(squaredDistance, squaredDistanceGo)
	assertSameSignature(axpy, axpyGo)
	assertSameSignature(scale, scaleGo)
	assertSameSignature(computePositivePart, computePositivePartGo)
	assertSameSignature(normalize, normalizeGo)
	assertSameSignature(findMax, findMaxGo)
	assertSameSignature(findMin, findMinGo)
	assertSameSignature(combineRows, combineRowsGo)
	assertSameSignature(dotRows, dotRowsGo)
	assertSameSignature(findColumnBounds, findColumnBoundsGo)
	assertSameSignature(rescaleColumns, rescaleColumnsGo)
	assertSameSignature(gatherColumn, gatherColumnGo)
	assertSameSignature(exchangeVariables, exchangeVariablesGo)
	assertSameSignature(findSteepestEdge, findSteepestEdgeGo)
	assertSameSignature(findBlockingRow, findBlockingRowGo)
	assertSameSignature(addDifference, addDifferenceGo)
	assertSameSignature(addShifted, addShiftedGo)
	assertSameSignature(normalizePositive, normalizePositiveGo)
	assertSameSignature(softmax, softmaxGo)
	assertSameSignature(skipBlocks, skipBlocksGo)
	assertSameSignature(findColumnMaxima, findColumnMaximaGo)
	assertSameSignature(sumSquaredExcesses, sumSquaredExcessesGo)
	assertSameSignature(normalizeOffsets, normalizeOffsetsGo)
	assertSameSignature(findMinCost, findMinCostGo)
}
