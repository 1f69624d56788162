package convex

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// A reward is nearest exactly when no action lies further towards the set.
func TestResponseIsOptimal(t *testing.T) {
	forEachSet(t, 200, func(t *testing.T, g generator, set Set, scale float64) {
		actions := 1 + g.IntN(20)
		for range 5 {
			rewards := g.drawVectors(actions, set.Dim(), scale)
			gap, reward, point := checkResponse(t, set, rewards, 1e-12*scale)
			if gap <= 1e-12*scale {
				continue
			}
			for _, r := range rewards {
				advance := floats.Dot(subtractVectors(point, reward), subtractVectors(r, reward)) / gap
				assertNear(t, "an action's advance", max(advance, 0), 0, 1e-10*scale)
			}
		}
	})
}

// drawPlantedRewards returns rewards beyond a hyperplane at distance gap from the set, such
// that a mix attains that distance and no pure action does.
func (g generator) drawPlantedRewards(set Set, scale, gap float64) (rewards [][]float64, ok bool) {
	dim := set.Dim()
	x, tangentPoint := g.drawVector(dim, 3*scale), make([]float64, dim)
	distance := set.Project(tangentPoint, x)
	if distance < 0.5*scale {
		return nil, false
	}
	normal := scaleVector(1/distance, subtractVectors(x, tangentPoint))
	floats.AddScaled(tangentPoint, gap, normal)
	appendReward := func(offset []float64, height float64) {
		floats.AddScaled(offset, height-floats.Dot(offset, normal), normal)
		rewards = append(rewards, floats.AddTo(make([]float64, dim), offset, tangentPoint))
	}
	balance := make([]float64, dim)
	for _, offset := range g.drawVectors(1+g.IntN(dim), dim, scale) {
		floats.AddScaled(balance, -g.Float64(), offset)
		appendReward(offset, 0)
	}
	appendReward(balance, 0)
	for _, offset := range g.drawVectors(g.IntN(20), dim, scale) {
		appendReward(offset, scale*math.Abs(g.drawNumber()))
	}
	return rewards, true
}

func checkPlantedGaps(t *testing.T, g generator, set Set, scale float64) {
	for _, expected := range []float64{0, 0, 1e-10, 1e-7, 1} {
		if rewards, ok := g.drawPlantedRewards(set, scale, expected*scale); ok {
			gap, _, _ := checkResponse(t, set, rewards, responseTolerance*scale)
			assertNear(t, "the gap", gap/scale, expected, responseTolerance)
		}
	}
}

func TestResponseRecoversPlantedGap(t *testing.T) { forEachSet(t, 200, checkPlantedGaps) }

// These seeds put a reward within rounding of a vertex, far from the warm start.
func TestWarmStartFarFromTangentVertex(t *testing.T) {
	for _, seed := range []int{4085, 4435} {
		g := newGenerator(seed)
		checkPlantedGaps(t, g, g.drawSet("hull", 1+g.IntN(8), 1), 1)
	}
}

// newSquareSets returns {x ≤ limit} in the plane, cut off at −size, in three forms.
func newSquareSets(limit, size float64) map[string]Set {
	return map[string]Set{
		"box":      mustSet(NewBox([]float64{-size, -size}, []float64{limit, limit})),
		"polytope": mustSet(NewPolytope([][]float64{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}, []float64{limit, limit, size, size})),
		"hull":     mustSet(NewHull([][]float64{{-size, -size}, {limit, -size}, {-size, limit}, {limit, limit}})),
	}
}

// Two queues: the rewards at q are (0, q) and (1 − q, 0).
func TestQueueResponses(t *testing.T) {
	for _, size := range []float64{1, 1e9} {
		for name, set := range newSquareSets(0.25, size) {
			for i := range 101 {
				q := float64(i) / 100
				gap, _, _ := checkResponse(t, set, [][]float64{{0, q}, {1 - q, 0}}, 1e-14)
				assertNear(t, name+"'s gap", gap, 0, 1e-14)
			}
		}
		for name, set := range newSquareSets(0.2, size) {
			gap, _, _ := checkResponse(t, set, [][]float64{{0, 0.5}, {0.5, 0}}, 1e-14)
			assertNear(t, name+"'s gap", gap, 0.05*math.Sqrt2, 1e-14)
		}
	}
}

func TestResponseToDistantSet(t *testing.T) {
	sets := newSquareSets(-1e9, 2e9)
	sets["point"] = mustSet(NewPoint([]float64{-1e9, -1e9}))
	sets["ball"] = mustSet(NewBall([]float64{-2e9, -2e9}, 1e9*math.Sqrt2))
	for name, set := range sets {
		gap, _, _ := checkResponse(t, set, [][]float64{{1, 1}, {0, 1}, {1, 0}}, 1e-6)
		assertNear(t, name+"'s gap", gap, (1e9+0.5)*math.Sqrt2, 1e-6)
	}
}

// newMethodCalls returns each per-round method of a set, on inputs that keep changing.
func newMethodCalls(g generator, set Set, actions int) map[string]func() {
	dim := set.Dim()
	xs, rows := g.drawVectors(64, dim, 1), g.drawVectors(64, dim*actions, 1)
	p, mix, i := make([]float64, dim), make([]float64, actions), 0
	next := func() int { i = (i + 1) % len(xs); return i }
	methods := map[string]func(){
		"Project":  func() { set.Project(p, xs[next()]) },
		"Pressure": func() { set.GetSignedDistance(xs[next()]) },
		"Support":  func() { set.ComputeSupport(p, xs[next()]) },
		"Respond":  func() { _, _ = set.FindResponse(mix, p, rows[next()]) },
	}
	if cone := set.NewRecessionCone(); cone != nil {
		methods["Cone"] = func() { cone.Project(p, xs[next()]) }
	}
	return methods
}

func TestRoundsDoNotAllocate(t *testing.T) {
	forEachSet(t, 4, func(t *testing.T, g generator, set Set, _ float64) {
		for name, call := range newMethodCalls(g, set.Clone(), 12) {
			// The mean is rounded down, which discounts a stray allocation by the runtime.
			allocations := testing.AllocsPerRun(4, func() {
				for range 64 {
					call()
				}
			})
			assertNear(t, name+"'s allocations", allocations, 0, 0)
		}
	})
}

func BenchmarkSets(b *testing.B) {
	for _, kind := range setKinds {
		g := newGenerator(0)
		methods := newMethodCalls(g, g.drawSet(kind, 6, 1), 200)
		for _, name := range []string{"Project", "Pressure", "Support", "Respond"} {
			call := methods[name]
			b.Run(kind+"/"+name, func(b *testing.B) {
				for b.Loop() {
					call()
				}
			})
		}
	}
}
