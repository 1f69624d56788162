package decide_test

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/decide"
	"github.com/approachsim/approachsim/internal/fixture"
)

// ampleSteps is a cap on steps that no case here should reach.
const ampleSteps = 200_000

func assertApproachable(t *testing.T, r fixture.Payoffs, steps int, sets ...convex.Set) {
	t.Helper()
	if gap := computeBounds(t.Context(), t, r, steps, sets...); gap.Upper > getTolerance(r) {
		t.Errorf("not proved approachable: %+v", gap)
	}
}

// assertGap checks that the bounds are closed on a known gap.
func assertGap(t *testing.T, r fixture.Payoffs, gap decide.Gap, expected float64) {
	t.Helper()
	if slack := getTolerance(r); gap.Lower > expected+slack/100 || gap.Upper < expected-slack/100 || gap.Upper > gap.Lower+slack {
		t.Errorf("gap %+v, expected bounds within %g around %g", gap, slack, expected)
	}
}

func TestQueuesGapIsUnitInvariant(t *testing.T) {
	for _, units := range [][2]float64{{1, 0}, {1e-9, 0}, {1e9, 0}, {1, 1e6}, {1e-9, -1e-3}} {
		t.Run(fmt.Sprint(units), func(t *testing.T) {
			scale, shift := units[0], units[1]
			r := fixture.NewQueuesPayoffs().ScaleAndShift(scale, shift)
			assertApproachable(t, r, 200, newUpperBox(repeatValue(2, scale/4+shift)...))
			gap := computeBounds(t.Context(), t, r, 200, newUpperBox(repeatValue(2, scale/5+shift)...))
			assertGap(t, r, gap, scale*math.Sqrt2/20)
			if math.Abs(gap.Witness[0]-0.5) > 1e-6 {
				t.Errorf("witness %v, expected (1/2, 1/2)", gap.Witness)
			}
		})
	}
}

// listGridMixes lists the mixes of size actions whose weights are multiples of 1/resolution.
func listGridMixes(size, resolution int) [][]float64 {
	var extend func(start []float64, remaining int) [][]float64
	extend = func(start []float64, remaining int) (mixes [][]float64) {
		if len(start) == size-1 {
			return [][]float64{append(slices.Clone(start), float64(remaining)/float64(resolution))}
		}
		for k := range remaining + 1 {
			mixes = append(mixes, extend(append(start, float64(k)/float64(resolution)), remaining-k)...)
		}
		return mixes
	}
	return extend(nil, resolution)
}

func computeGridGap(r fixture.Payoffs, resolution int, sets ...convex.Set) (largest, uncertainty float64) {
	n := len(r[0])
	for _, q := range listGridMixes(n, resolution) {
		largest = max(largest, computeGapAt(r, q, sets...))
	}
	// Every mix is within n/(4·resolution) of the grid in total variation.
	return largest, getTolerance(r) / relativeTolerance * float64(n) / float64(4*resolution)
}

func TestAgreesWithGridSearch(t *testing.T) {
	approachableCount, violated := 0, 0
	for seed := range uint64(36) {
		rng := fixture.NewRand(seed)
		m, n, d := 1+rng.IntN(6), 1+int(seed%3), 1+int(seed/3%4)
		r := fixture.DrawPayoffs(rng, m, n, d)
		if seed%4 == 3 { // ties
			r = fixture.BuildPayoffs(m, n, d, func(a, b, k int) float64 { return math.Round(2*r[a][b][k]) / 2 })
		}
		for _, family := range drawSetFamilies(rng, d) {
			set, slack := family.Value(0.2*rng.Float64()), getTolerance(r)
			expected, uncertainty := computeGridGap(r, 40, set)
			// Bounds must hold however early the search is cut off.
			for _, steps := range []int{1, 10, 50, ampleSteps} {
				gap := computeBounds(t.Context(), t, r, steps, set)
				if gap.Upper < expected-1e-12 || gap.Lower > expected+uncertainty+1e-12 {
					t.Fatalf("seed %d, %s, %d steps: %+v, but the grid gives %g", seed, family.Name, steps, gap, expected)
				}
				if gap.Witness != nil {
					checkWitness(t, r, gap, set)
				}
				if steps < ampleSteps {
					continue
				}
				if gap.Upper-gap.Lower > slack+1e-12 {
					t.Errorf("seed %d, %s: bounds left open: %+v", seed, family.Name, gap)
				}
				if gap.Witness == nil {
					approachableCount++
				} else {
					violated++
				}
			}
		}
	}
	if min(approachableCount, violated) < 50 {
		t.Errorf("only %d approachable and %d other cases", approachableCount, violated)
	}
}

// checkWitness tries a grid of responses, which needs no solver, and the nearest one.
func checkWitness(t *testing.T, r fixture.Payoffs, gap decide.Gap, sets ...convex.Set) {
	t.Helper()
	if err := r.NewGame().Opponent.ValidateMix(gap.Witness); err != nil {
		t.Fatal(err)
	}
	if at := computeGapAt(r, gap.Witness, sets...); math.Abs(at-gap.Lower) > 1e-9 {
		t.Fatalf("%+v, but the witness's gap is %g", gap, at)
	}
	for _, p := range listGridMixes(len(r), 3) {
		for _, set := range sets {
			if x := r.ComputeReward(p, gap.Witness); set.Project(x, x) < gap.Lower-1e-12 {
				t.Fatalf("%v is a response to the witness of %+v", p, gap)
			}
		}
	}
}

func TestHalfspaceIsTheValueOfAGame(t *testing.T) {
	r := fixture.NewScalarPayoffs([][]float64{{3, 0, -3}, {0, 3, -4}, {0, 0, 1}}) // of value 1/4
	newLowerBound := func(level float64) convex.Set { return fixture.Must(convex.NewHalfspace([]float64{-2}, -2*level)) }
	assertApproachable(t, r, 10, newLowerBound(0.25))
	assertGap(t, r, computeBounds(t.Context(), t, r, 10, newLowerBound(1)), 0.75)
}

func TestTightTargetsAreUnitInvariant(t *testing.T) {
	rng := fixture.NewRand(1)
	r := fixture.DrawPayoffs(rng, 10, 6, 3)
	for _, family := range drawSetFamilies(rng, 3) {
		t.Run(family.Name, func(t *testing.T) {
			size := 0.0
			if family.Name != "point" {
				size = findMinApproachableSize(t, r, family.Value)
			}
			violated := computeBounds(t.Context(), t, r, ampleSteps, family.Value(size/2))
			for _, units := range [][2]float64{{1, 0}, {1e-9, 0}, {1e9, 0}, {1, 1e6}} {
				scale, shift := units[0], units[1]
				newScaledSet := func(size float64) convex.Set {
					return family.Value(size).Transform(repeatValue(3, -shift/scale), repeatValue(3, scale))
				}
				transformed := r.ScaleAndShift(scale, shift)
				if family.Name != "point" {
					assertApproachable(t, transformed, ampleSteps, newScaledSet(size))
				}
				gap, slack := computeBounds(t.Context(), t, transformed, ampleSteps, newScaledSet(size/2)), getTolerance(transformed)
				if gap.Upper > gap.Lower+slack || math.Abs(gap.Lower-scale*violated.Lower) > slack {
					t.Errorf("in units %v: %+v, but %+v in the original", units, gap, violated)
				}
			}
		})
	}
}

// Each game has the response p = q, hidden by reversing the agent's actions.
func TestResponsesAreChosenJointly(t *testing.T) {
	for seed := range uint64(6) {
		rng := fixture.NewRand(seed)
		n, d := 3+int(seed), 2+int(seed%3)
		r := fixture.DrawAntisymmetric(rng, n, d)
		origin := fixture.Must(convex.NewPoint(make([]float64, d)))
		assertApproachable(t, r, 1, origin)
		slices.Reverse(r)
		assertApproachable(t, r, ampleSteps, origin)

		r, _ = fixture.DrawTightSets(rng, n, d)
		var midpoints [][]float64
		high := repeatValue(d, math.Inf(-1))
		for i := range n {
			for j := range n {
				point := make([]float64, d)
				for k := range point {
					point[k] = (r[i][j][k] + r[j][i][k]) / 2
					high[k] = max(high[k], point[k])
				}
				midpoints = append(midpoints, point)
			}
		}
		slices.Reverse(r)
		assertApproachable(t, r, ampleSteps, fixture.Must(convex.NewHull(midpoints)))
		assertApproachable(t, r, ampleSteps, newUpperBox(high...))
	}
}

func TestRegretsApproachTheOrthant(t *testing.T) {
	u := fixture.DrawPayoffs(fixture.NewRand(2), 8, 12, 1)
	r := fixture.BuildPayoffs(8, 12, 8, func(a, b, k int) float64 { return u[k][b][0] - u[a][b][0] })
	assertApproachable(t, r, ampleSteps, newUpperBox(make([]float64, 8)...))
}

func TestHighDimensionalHullWithMargin(t *testing.T) {
	rng := fixture.NewRand(0)
	r := fixture.DrawPayoffs(rng, 20, 4, 8)
	for _, family := range drawSetFamilies(rng, 8) {
		if family.Name == "hull" {
			assertApproachable(t, r, ampleSteps, family.Value(0.06))
		}
	}
}

func TestZeroTolerance(t *testing.T) {
	g := fixture.NewQueuesPayoffs().NewGame()
	gap, err := decide.BoundGap(t.Context(), g, []convex.Set{newUpperBox(0.25, 0.25).Transform(g.Origin(), nil)}, decide.Limits{MaxSteps: ampleSteps})
	if err != nil || gap.Upper != 0 {
		t.Errorf("gap %+v and error %v, expected a gap of 0", gap, err)
	}
}

// The cost of the game of Mannor, Tsitsiklis and Yu (2009) can be held at −1, and no lower.
func TestConstraintFeasibility(t *testing.T) {
	r := fixture.NewScalarPayoffs([][]float64{{-1, 1}, {-1, -1}})
	assertApproachable(t, r, 5, newUpperBox(0))
	assertGap(t, r, computeBounds(t.Context(), t, r, 5, newUpperBox(-1.5)), 0.5)
}

func TestConstantGame(t *testing.T) {
	r := fixture.BuildPayoffs(2, 3, 2, func(_, _, k int) float64 { return float64(3 + k) })
	assertApproachable(t, r, 0, newUpperBox(3, 4))
	if gap := computeBounds(t.Context(), t, r, 0, newUpperBox(0, 0)); math.Abs(gap.Lower-5) > 1e-12 || math.Abs(gap.Upper-5) > 1e-12 {
		t.Errorf("gap %+v, expected 5", gap)
	}
}

func TestCanceledContextReturnsBounds(t *testing.T) {
	rng := fixture.NewRand(1)
	r := fixture.DrawPayoffs(rng, 10, 6, 3)
	point := fixture.Must(convex.NewPoint(repeatValue(3, 0.5)))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	early, full := computeBounds(ctx, t, r, 0, point), computeBounds(t.Context(), t, r, 0, point)
	if early.Lower > full.Lower || early.Upper <= full.Upper+getTolerance(r) {
		t.Errorf("cancelled %+v, finished %+v", early, full)
	}
	if repeated := computeBounds(t.Context(), t, r, 0, point); !reflect.DeepEqual(repeated, full) {
		t.Errorf("%+v, then %+v", full, repeated)
	}
}

func TestInvalidArgumentsReturnErrors(t *testing.T) {
	g := fixture.NewQueuesPayoffs().NewGame()
	if _, err := decide.BoundGap(t.Context(), g, []convex.Set{newUpperBox(1)}, decide.Limits{}); err == nil {
		t.Error("accepted a set of the wrong dimension")
	}
	if _, err := decide.BoundGap(t.Context(), g, []convex.Set{newUpperBox(1, 1)}, decide.Limits{Tolerance: math.NaN()}); err == nil {
		t.Error("accepted a tolerance of NaN")
	}
	if _, err := decide.BoundGap(t.Context(), g, nil, decide.Limits{}); err == nil {
		t.Error("accepted an empty union")
	}
}

// BenchmarkTight decides the smallest approachable set of each shape.
func BenchmarkTight(b *testing.B) {
	rng := fixture.NewRand(1)
	r := fixture.DrawPayoffs(rng, 10, 6, 3)
	for _, family := range drawSetFamilies(rng, 3) {
		b.Run("10x6x3/"+family.Name, func(b *testing.B) {
			set := family.Value(0)
			if family.Name != "point" {
				set = family.Value(findMinApproachableSize(b, r, family.Value))
			}
			for b.Loop() {
				if gap := computeBounds(b.Context(), b, r, 0, set); gap.Upper > gap.Lower+getTolerance(r) {
					b.Fatalf("bounds left open: %+v", gap)
				}
			}
		})
	}
}
