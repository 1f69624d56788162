package target

import (
	"math"
	"testing"

	"github.com/approachsim/approachsim/pkg/game"
)

func computePolygonArea(p Polygon) (area float64) {
	for i, a := range p {
		b := p[(i+1)%len(p)]
		area += (a[0]*b[1] - a[1]*b[0]) / 2
	}
	return area
}

func TestOutlinesOfKnownShapes(t *testing.T) {
	// The payoffs' projection on any two axes is a triangle of area 1/2. So the window
	// is 1.14 wide, and an unbounded set is cut at 0.5 ± 1.14.
	g, err := game.New([][][]float64{{{0, 0, 0}, {1, 0, 0}}, {{0, 1, 0}, {0, 0, 1}}})
	if err != nil {
		t.Fatal(err)
	}
	const side, edge = 2.28, 0.64
	for name, c := range map[string]struct {
		target        Target
		sets, corners int // corners is 0 where any number will do
		area          float64
	}{
		"point":            {Point{[]float64{0.2, 0.3, 0.4}}, 1, 1, 0},
		"segment":          {Hull{[][]float64{{0, 0, 0}, {0.5, 0.5, 0}, {1, 1, 1}}}, 1, 2, 0},
		"ball":             {Ball{[]float64{0.5, 0.5, 9}, 0.4}, 1, 0, math.Pi * 0.16},
		"box":              {Box{[]float64{0, 0, 0}, []float64{0.5, 0.25, 1}}, 1, 4, 0.125},
		"orthant":          {Box{Max: []float64{0.25, 0.25, 0.25}}, 1, 4, (0.25 + edge) * (0.25 + edge)},
		"upright plane":    {Halfspace{[]float64{1, 1, 0}, 1}, 1, 0, side * side / 2},
		"tilted plane":     {Halfspace{[]float64{1, 1, 1}, 1}, 1, 4, side * side},
		"flat and endless": {Polytope{[][]float64{{1, -1, 0}, {-1, 1, 0}}, []float64{0, 0}}, 1, 0, 0},
		"union":            {Union{[]Set{Point{[]float64{0, 0, 0}}, Box{[]float64{0, 0, 0}, []float64{1, 1, 1}}}}, 2, 0, 1},
		"constraint":       {Constrained{Constraint: Box{Max: []float64{0.5, 1}}}, 1, 4, side * (0.5 + edge)},
		"goal":             {GlobalCost{Norm: 2}, 0, 0, 0},
	} {
		p, err := Pose(g, c.target)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		o, err := p.ComputeOutline(0, 1)
		if err != nil || len(o.Sets) != c.sets {
			t.Fatalf("%s: %d sets, error %v", name, len(o.Sets), err)
		}
		area := 0.0
		for _, set := range o.Sets {
			if area += computePolygonArea(set); c.corners != 0 && len(set) != c.corners {
				t.Errorf("%s: corners %v, expected %d", name, set, c.corners)
			}
		}
		if math.Abs(area-c.area) > 1e-4*c.area+1e-12 || computePolygonArea(o.Payoffs) != 0.5 {
			t.Errorf("%s: area %g, expected %g; payoffs %v", name, area, c.area, o.Payoffs)
		}
	}
}

func TestOutlineReachesAFarTarget(t *testing.T) {
	g, _ := game.New([][][]float64{{{100, 100}, {101, 101}}})
	p, err := Pose(g, Halfspace{[]float64{1, 0}, 90})
	if err != nil {
		t.Fatal(err)
	}
	o, err := p.ComputeOutline(0, 1)
	if err != nil || o.Low[0] >= 90 || o.High[0] <= 101 || len(o.Payoffs) != 2 || o.Payoffs[0] != (Vertex{101, 101}) {
		t.Errorf("outline %+v, error %v", o, err)
	}
}
