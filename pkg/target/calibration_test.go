package target

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

func poseForecast(t *testing.T, levels int) *Problem {
	t.Helper()
	g, err := game.NewForecast(levels)
	if err != nil {
		t.Fatal(err)
	}
	p, err := Pose(g, Calibration{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// c is the projection of x exactly when c is in the ball and (x − c)·(s − c) ≤ 0 at
// each of its corners s = ±h·eᵢ.
func TestCalibrationProjectionIsOptimal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, levels := range []int{2, 3, 11, 60} {
		oracle, h := poseForecast(t, levels).NewOracle(), 0.5/float64(levels-1)
		x, c := make([]float64, levels), make([]float64, levels)
		for range 500 {
			scale := math.Pow(10, -4*random.Float64())
			for i := range x {
				x[i] = scale * float64(random.IntN(3)) * random.NormFloat64()
			}
			distance, _ := oracle.(Projector).Project(c, x)
			inside, _ := oracle.(MembershipTester).Contains(x, nil)
			away := slices.Clone(x)
			kernel.Axpy(away, -1, c)
			farthest := h * max(slices.Max(away), -slices.Min(away))
			if ComputeCalibrationError(c) > h+1e-13 || farthest > kernel.Dot(away, c)+1e-13 ||
				math.Abs(distance-math.Sqrt(kernel.Dot(away, away))) > 1e-13 || inside != (distance == 0) {
				t.Fatalf("%v projects to %v at distance %g; inside: %v", x, c, distance, inside)
			}
		}
	}
}

func TestNearestLevelIsAResponse(t *testing.T) {
	for _, levels := range []int{2, 5, 11} {
		p := poseForecast(t, levels)
		oracle, mix, point, reward := p.NewOracle(), make([]float64, levels), make([]float64, levels), make([]float64, levels)
		for k := range 201 {
			q := []float64{1 - float64(k)/200, float64(k) / 200}
			gap, err := oracle.Respond(mix, point, q)
			kernel.DotRows(reward, p.Game.GetRows(make([]float64, levels*levels), game.Mixed(q)), mix)
			if gap != 0 || err != nil || kernel.SquaredDistance(reward, point) > 1e-30 || ComputeCalibrationError(point) > 0.5/float64(levels-1) {
				t.Fatalf("against %v, the mix %v earns %v, not %v", q, mix, reward, point)
			}
		}
	}
}

func TestTargetsRefuseAnotherGame(t *testing.T) {
	random, _ := game.Random(2, 2, 2, 1)
	merged, _ := game.NewClassifiers([][]bool{{true}, {true}}, []bool{true, false}, 0.1)
	for _, c := range []struct {
		game   *game.Game
		target Target
	}{
		{random, Calibration{}},
		{random, Classification{[]bool{true, false}, 0.1}},
		{merged, Classification{[]bool{true, false}, 0.2}},
		{merged, Classification{[]bool{false, true}, 0.1}},
		{merged, Classification{[]bool{true}, 0.1}},
	} {
		if _, err := Pose(c.game, c.target); err == nil {
			t.Errorf("%+v was posed", c.target)
		}
	}
}
