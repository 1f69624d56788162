package game_test

import (
	"math"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
)

func TestSolveIgnoresPenalties(t *testing.T) {
	for expected, matrix := range map[float64][][]float64{
		1.0 / 7: {{3, -1, 0}, {-2, 1, 2}, {-1e12, -1e12, -1e12}},
		0.01:    {{0.01, 2}, {-1e9, 0}},
		1:       {{1, 2}, {-1e17, 0}},
		0.5:     {{1, 0, 1e15}, {0, 1, 1e15}, {-1e15, 0, 0}},
	} {
		gain := fixture.Must(fixture.NewScalarPayoffs(matrix).NewGame().FindSaddlePoint(nil)).Value
		loss := fixture.Must(fixture.NewScalarPayoffs(matrix).ScaleAndShift(-1, 0).NewGame().ConvertToLosses().FindSaddlePoint(nil)).Value
		if math.Abs(gain-expected) > 1e-15 || loss != -gain {
			t.Errorf("%v: value %v, and %v in losses; expected ±%v", matrix, gain, loss, expected)
		}
	}
}

// The agent's coordinate 0 only incurs a penalty, so the value is that of the other two.
func TestSolveIgnoresAPenaltyInABox(t *testing.T) {
	for exponent := 6; exponent <= 15; exponent++ {
		penalty := -math.Pow10(exponent)
		g := fixture.NewScalarPayoffs([][]float64{{penalty, penalty}, {3, -1}, {-2, 1}}).NewGame()
		g.Agent.Low, g.Agent.High = []float64{0, 0, 0}, []float64{1, 1, 1}
		// 3x − 2 = 1 − x at x = 3/4.
		if s := fixture.Must(g.FindSaddlePoint(nil)); s.Value != 0.25 {
			t.Errorf("penalty %g: solution %v; expected the value 0.25", penalty, s)
		}
	}
}

func TestSolveReportsLossesAndShifts(t *testing.T) {
	r := fixture.NewScalarPayoffs([][]float64{{3, 0, -3}, {0, 3, -4}, {0, 0, 1}})
	if s := fixture.Must(r.ScaleAndShift(1, 1e9).NewGame().FindSaddlePoint(nil)); s.Value != 1e9+0.25 {
		t.Errorf("shifted value %v; expected 1e9 + 0.25", s.Value)
	}
	if s := fixture.Must(r.ScaleAndShift(-1, 0).NewGame().ConvertToLosses().FindSaddlePoint(nil)); math.Abs(s.Value+0.25) > 1e-12 {
		t.Errorf("value in losses %v; expected -0.25", s.Value)
	}
}
