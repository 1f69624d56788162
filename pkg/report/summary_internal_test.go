package report

import (
	"math"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/approachsim/approachsim/pkg/scenario"
)

func TestConstantSampleHasExactStatistics(t *testing.T) {
	if s := computeStatistics([]float64{0.1, 0.1, 0.1}); s.Mean != 0.1 || *s.StandardError != 0 || s.Q05 != 0.1 {
		t.Errorf("actual %+v", s)
	}
	if s := computeStatistics([]float64{0.3}); s != (statistics{0.3, nil, 0.3, 0.3, 0.3}) {
		t.Errorf("one replication gives %+v", s)
	}
}

func TestMeanOfNestedArrays(t *testing.T) {
	actual := computeArrayMean([]reflect.Value{
		reflect.ValueOf([][]float64{{0, 2}, {4}}),
		reflect.ValueOf([]any{[]any{2.0, 4.0}, []any{0.0}}),
	})
	if expected := []any{[]float64{1, 3}, []float64{2}}; !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual %v, expected %v", actual, expected)
	}
}

// The standard error of {1, 3} is 1.
func TestStandardErrorAtAnyScale(t *testing.T) {
	for _, unit := range []float64{1e-300, 1, 1e300} {
		if actual := computeStandardError([]float64{unit, 3 * unit}, 2*unit); !(math.Abs(actual/unit-1) < 1e-15) {
			t.Errorf("actual %g, expected %g", actual, unit)
		}
	}
}

func TestPairedTestOnStudentsSleepData(t *testing.T) {
	// Student (1908): t = 4.0621 on 9 degrees of freedom, and an interval of 1.58 ± 0.8799.
	differences := []float64{1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4}
	if p := ComputePairedPValue(differences); math.Abs(p-0.002833) > 5e-7 {
		t.Errorf("p = %v", p)
	}
	if margin := ComputeMargin(differences); math.Abs(margin-0.8799) > 5e-5 {
		t.Errorf("margin = %v", margin)
	}
	if actual, expected := *computeStatistics(differences).StandardError, stat.StdErr(stat.StdDev(differences, nil), 10); math.Abs(actual-expected) > 1e-14 {
		t.Errorf("standard error = %v, expected %v", actual, expected)
	}
}

func TestValidateKindRequiresGameFields(t *testing.T) {
	for _, kind := range []string{ClassifiersGame, ForecastGame} {
		about := scenario.About{Actions: []string{"a", "b"}, OpponentActions: []string{"c", "d"}, Coordinates: []string{"x", "y"}}
		if about.Kind = kind; validateKind(about) == nil {
			t.Errorf("%s was accepted without its rows or levels", kind)
		}
	}
}

func TestFormatVariedValueRecoversFractions(t *testing.T) {
	for raw, expected := range map[string]string{
		"0.3333333333333333": "1/3", "[-0.2857142857142857,0.25]": "[-2/7,0.25]",
		"0.333333333333333": "0.333333333333333", "10000000000000": "10000000000000",
	} {
		if actual := FormatVariedValue([]byte(raw)); actual != expected {
			t.Errorf("%s is %q, expected %q", raw, actual, expected)
		}
	}
}
