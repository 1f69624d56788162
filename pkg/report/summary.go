package report

import (
	"math"
	"reflect"
	"slices"
)

// statistics describes a number over the replications.
type statistics struct {
	Mean          float64  `json:"mean"`
	StandardError *float64 `json:"standard_error"`
	Median        float64  `json:"median"`
	Q05           float64  `json:"q05"`
	Q95           float64  `json:"q95"`
}

// meanArray is the entry-by-entry mean of a vector, or of a nested array.
type meanArray struct {
	Mean any `json:"mean"`
}

// readValues returns the selected value in each replication at the i-th checkpoint. It
// is nil if any has null, since a mean of the rest would be biased.
func (g Group) readValues(s Selector, i int) []reflect.Value {
	if !s.ReadValue(g[0], i).IsValid() {
		return nil
	}
	values := make([]reflect.Value, len(g))
	for k, run := range g {
		if values[k] = s.ReadValue(run, i); !values[k].IsValid() {
			return nil
		}
	}
	return values
}

// summarizeField returns a field's summary at the i-th checkpoint: statistics for a
// number, a meanArray for an array, for a bool the conjunction, or nil.
// The round, which all replications share, is its own summary.
func (g Group) summarizeField(f Field, i int) any {
	values := g.readValues(Selector{Field: f}, i)
	if values == nil {
		return nil
	}
	switch first := values[0]; {
	case f.Name == "round":
		return first.Int()
	case first.CanFloat(), first.CanInt():
		return computeStatistics(convertToFloats(values))
	case first.Kind() == reflect.Slice:
		return meanArray{computeArrayMean(values)}
	case first.Kind() == reflect.Bool:
		return !slices.ContainsFunc(values, func(v reflect.Value) bool { return !v.Bool() })
	}
	return nil
}

// ComputeMeanValue returns f's value for expect_mean. The round and the labels are the
// same in every replication.
func (g Group) ComputeMeanValue(f Field, i int) reflect.Value {
	if !f.IsAveraged() {
		value, _ := f.ReadValue(g[0], i)
		return value
	}
	switch summary := g.summarizeField(f, i).(type) {
	case statistics:
		return reflect.ValueOf(summary.Mean)
	case meanArray:
		return reflect.ValueOf(summary.Mean)
	default:
		return reflect.ValueOf(summary)
	}
}

func convertToFloats(values []reflect.Value) []float64 {
	if values == nil {
		return nil
	}
	sample := make([]float64, len(values))
	for k, v := range values {
		if v.CanInt() {
			sample[k] = float64(v.Int())
		} else {
			sample[k] = v.Float()
		}
	}
	return sample
}

// computeArrayMean averages arrays of one shape and any depth; a vector's is a []float64.
func computeArrayMean(arrays []reflect.Value) any {
	if means := computeVectorMean(arrays); means != nil {
		return means
	}
	var vector []float64
	nested := []any{}
	entries := make([]reflect.Value, len(arrays))
	for j := range arrays[0].Len() {
		for k, array := range arrays {
			entries[k] = UnwrapValue(array.Index(j))
		}
		if entries[0].Kind() == reflect.Slice {
			nested = append(nested, computeArrayMean(entries))
		} else {
			vector = append(vector, ComputeMean(convertToFloats(entries)))
		}
	}
	if vector != nil {
		return vector
	}
	return nested
}

// computeVectorMean is the fast path of computeArrayMean. It returns nil unless each array is a non-empty []float64.
func computeVectorMean(arrays []reflect.Value) (means []float64) {
	first, _ := reflect.TypeAssert[[]float64](arrays[0])
	sums := make([]float64, len(first))
	for _, array := range arrays {
		vector, isVector := reflect.TypeAssert[[]float64](array)
		if !isVector {
			return nil
		}
		for j, x := range first {
			sums[j] += vector[j] - x // as in ComputeMean
		}
	}
	for j, x := range first {
		means = append(means, x+sums[j]/float64(len(arrays)))
	}
	return means
}

// ComputeMean sums the differences from the first value, so that a value that is the
// same in every replication keeps its exact value.
func ComputeMean(sample []float64) float64 {
	sum := 0.0
	for _, x := range sample {
		sum += x - sample[0]
	}
	return sample[0] + sum/float64(len(sample))
}

// computeStatistics sorts sample, which must not be empty.
func computeStatistics(sample []float64) statistics {
	s := statistics{Mean: ComputeMean(sample)}
	if len(sample) > 1 {
		s.StandardError = new(computeStandardError(sample, s.Mean))
	}
	slices.Sort(sample)
	s.Median, s.Q05, s.Q95 = computeQuantile(sample, 0.5), computeQuantile(sample, 0.05), computeQuantile(sample, 0.95)
	return s
}

// computeQuantile interpolates between order statistics as R and NumPy do by default
// (Hyndman and Fan's type 7), which gonum does not offer.
func computeQuantile(sorted []float64, p float64) float64 {
	integerPart, fraction := math.Modf(p * float64(len(sorted)-1))
	low := int(integerPart)
	high := min(low+1, len(sorted)-1)
	return sorted[low] + fraction*(sorted[high]-sorted[low])
}

// computeStandardError scales by a power of two, which is exact, so that no square overflows
// or underflows.
func computeStandardError(sample []float64, mean float64) float64 {
	_, exponent := math.Frexp(slices.Max(sample) - slices.Min(sample))
	squares, n := 0.0, float64(len(sample))
	for _, x := range sample {
		deviation := math.Ldexp(x-mean, -exponent)
		squares += deviation * deviation
	}
	return math.Ldexp(math.Sqrt(squares/n/(n-1)), exponent)
}

// SampleEntry returns the selected number in each replication at the i-th checkpoint, or nil if it is null in any.
func (g Group) SampleEntry(s Selector, i int) []float64 { return convertToFloats(g.readValues(s, i)) }

// SampleField is SampleEntry for the field of the given name, which must exist.
func (g Group) SampleField(name string, i int) []float64 {
	return g.SampleEntry(Selector{Field: MustLookupField(name)}, i)
}

// ComputeMeanEntries returns the mean of an array field at the i-th checkpoint, flattened in row-major order.
func (g Group) ComputeMeanEntries(name string, i int) []float64 {
	summary, _ := g.summarizeField(MustLookupField(name), i).(meanArray)
	return appendEntries(nil, summary.Mean)
}

func appendEntries(flat []float64, mean any) []float64 {
	parts, _ := mean.([]any)
	for _, part := range parts {
		flat = appendEntries(flat, part)
	}
	vector, _ := mean.([]float64)
	return append(flat, vector...)
}
