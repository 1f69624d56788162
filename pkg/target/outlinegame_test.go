package target

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/approachsim/approachsim/pkg/game"
)

func TestHullOfABoxGameIsThatOfItsCorners(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	box := func(size int) game.ActionSet {
		return game.ActionSet{Low: slices.Repeat([]float64{-1}, size), High: slices.Repeat([]float64{2}, size)}
	}
	hull := game.ActionSet{Points: [][]float64{{1, 0, 2}, {0, -1, 1}}}
	for _, c := range []struct {
		agent, opponent game.ActionSet
		m, n            int
	}{{box(2), box(4), 2, 4}, {box(4), box(2), 4, 2}, {hull, box(3), 3, 3}, {box(3), hull, 3, 3}} {
		payoffs := make([][][]float64, c.m)
		for i := range payoffs {
			for range c.n {
				payoffs[i] = append(payoffs[i], []float64{random.NormFloat64(), random.NormFloat64()})
			}
		}
		g, err := game.Bilinear(c.agent, c.opponent, payoffs)
		if err != nil {
			t.Fatal(err)
		}
		actual := computePolygonArea(computeRewardHull(g, 0, 1))
		expected := computePolygonArea(computeRewardHull(g.RestrictToVertices(g.Agent.ListVertices(99), g.Opponent.ListVertices(99)), 0, 1))
		if !(math.Abs(actual-expected) < 1e-4*expected) {
			t.Errorf("%d×%d: area %g, expected %g", c.m, c.n, actual, expected)
		}
	}
	loads, _ := game.LoadBalancing(40)
	if area := computePolygonArea(computeRewardHull(loads, 3, 7)); area != 0.5 {
		t.Errorf("two machines' loads fill %g, expected the triangle's 1/2", area)
	}
}

func TestCalibrationOutlineIsADiamond(t *testing.T) {
	o, err := poseForecast(t, 6).ComputeOutline(1, 4)
	if err != nil || len(o.Sets) != 1 || math.Abs(computePolygonArea(o.Sets[0])-2*0.1*0.1) > zeroResolution {
		t.Errorf("%v, error %v", o.Sets, err)
	}
}
