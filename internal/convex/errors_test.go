package convex

import (
	"strings"
	"testing"
)

func TestInvalidSetsReturnErrors(t *testing.T) {
	getError := func(_ Set, err error) error { return err }
	for expected, err := range map[string]error{
		"is 1e+200 from 0":       getError(NewHalfspace([]float64{1e-100}, -1e100)),
		"the radius is -1":       getError(NewBall([]float64{0}, -1)),
		"the normal is zero":     getError(NewHalfspace([]float64{0, 0}, 1)),
		"empty: in coordinate 2": getError(NewBox([]float64{0, 2}, []float64{1, 1})),
		"empty: in coordinate 1": getError(NewBox([]float64{inf}, []float64{inf})),
		"at least one point":     getError(NewHull(nil)),
		"row 2 requires 0 ≤ -1":  getError(NewPolytope([][]float64{{1}, {0}}, []float64{1, -1})),
	} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error %v, expected %q", err, expected)
		}
	}
}

func TestEmptyPolytopeErrorListsConflictingRows(t *testing.T) {
	a := [][]float64{{0, 0, 0}, {1e6, 1e6, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1e-6, 0}, {0, 0, -1}}
	for _, scale := range scales {
		for _, overlap := range []float64{1, 1e-9} {
			_, err := NewPolytope(a, scaleVector(scale, []float64{0, 2e6, -5, -1 - overlap, -1e-6, 1e9}))
			if err == nil || !strings.Contains(err.Error(), "rows 2, 4 and 5 together") {
				t.Errorf("scale %g, overlap %g: error %v", scale, overlap, err)
			}
		}
	}
}

func TestPolytopeToleratesDecimalRounding(t *testing.T) {
	set := mustSet(NewPolytope([][]float64{{-1, 0}, {0, -1}, {1, 1}}, []float64{-0.1, -0.2, 0.3}))
	p := []float64{3.1, 4.2}
	assertNear(t, "the distance", set.Project(p, p), 5, 1e-14)
}
