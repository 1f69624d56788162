package target_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

func scaleVectors(vectors [][]float64, units []float64, exponent float64) (scaled [][]float64) {
	for _, vector := range vectors {
		vector = slices.Clone(vector)
		for k := range vector {
			vector[k] *= math.Pow(units[k], exponent)
		}
		scaled = append(scaled, vector)
	}
	return scaled
}

func scalePayoffs(payoffs fixture.Payoffs, units []float64) (scaled fixture.Payoffs) {
	for _, row := range payoffs {
		scaled = append(scaled, scaleVectors(row, units, 1))
	}
	return scaled
}

// listTargets returns a set of each kind that has the corner (side, side) nearest to
// (1, 1), times units. In the queues game each is approachable exactly from side = 1/4.
func listTargets(side float64, units []float64) []fixture.Named[target.Target] {
	corner := scaleVectors([][]float64{{side, side}}, units, 1)[0]
	normals := scaleVectors([][]float64{{1, 0}, {0, 1}, {1, 1}, {-1, 0.5}}, units, -1)
	box := target.Box{Max: corner}
	return []fixture.Named[target.Target]{
		{Name: "box", Value: box},
		{Name: "bounded box", Value: target.Box{Min: []float64{0, 0}, Max: corner}},
		{Name: "polytope", Value: target.Polytope{A: normals, B: []float64{side, side, 2 * side, 1}}},
		{Name: "hull", Value: target.Hull{Points: scaleVectors([][]float64{{0, 0}, {side, 0}, {0, side}, {side, side}}, units, 1)}},
		{Name: "union", Value: target.Union{Of: []target.Set{target.Point{At: []float64{-units[0], -units[1]}}, box}}},
	}
}

var testPenalties = []float64{0, 1e3, 1e5, 1e9, 1e15}

func drawUnits(rng *rand.Rand, dim int) []float64 {
	units := make([]float64, dim)
	for k := range units {
		units[k] = math.Pow(10, 18*rng.Float64()-9)
	}
	return units
}

// appendPenaltyRow adds a copy of a row with penalty added to some of its entries.
func appendPenaltyRow(rng *rand.Rand, payoffs fixture.Payoffs, penalty float64) fixture.Payoffs {
	source, density := payoffs[rng.IntN(len(payoffs))], 0.3+rng.Float64()
	row := fixture.BuildPayoffs(1, len(source), len(source[0]), func(_, b, k int) float64 {
		if rng.Float64() < density {
			return source[b][k] + penalty*(0.5+rng.Float64()/2)
		}
		return source[b][k]
	})
	return slices.Concat(payoffs, row)
}

// appendBonusColumn adds a copy of column 0 that is lower by bonus in every entry.
func appendBonusColumn(payoffs fixture.Payoffs, bonus float64) fixture.Payoffs {
	n := len(payoffs[0])
	return fixture.BuildPayoffs(len(payoffs), n+1, len(payoffs[0][0]), func(a, b, k int) float64 {
		return payoffs[a][b%n][k] - bonus*float64(b/n)
	})
}

// assertVerdict checks the default verdict, and returns the decision.
func assertVerdict(t *testing.T, p *target.Problem, approachable bool) target.Decision {
	t.Helper()
	expected := target.NotApproachable
	if approachable {
		expected = target.Approachable
	}
	d, err := p.CheckDefault(t.Context())
	if err != nil || d.Verdict != expected || approachable != (d.GapLower == 0) || approachable != (d.Witness == nil) || !(d.GapLower <= d.GapUpper) {
		t.Fatalf("actual %+v and error %v, expected %s", d, err, expected)
	}
	return d
}

func TestQueuesVerdictIgnoresUnitsAndPenalties(t *testing.T) {
	for seed := range uint64(20) {
		rng, penalty := fixture.NewRand(seed), testPenalties[seed%5]
		units, payoffs := drawUnits(rng, 2), appendPenaltyRow(rng, fixture.NewQueuesPayoffs(), penalty)
		if seed >= 15 {
			units = []float64{1, 1}
		}
		for _, side := range []float64{0.25, 0.2, 0.2499} {
			for _, set := range listTargets(side, units) {
				t.Run(fmt.Sprint(seed, " ", set.Name, " ", side), func(t *testing.T) {
					d := assertVerdict(t, scalePayoffs(payoffs, units).PoseProblem(set.Value), side == 0.25)
					if d.Witness == nil {
						return
					}
					// Against q the rewards run from (q₁, 0) to (0, q₂), which misses the box if q₁q₂ > side.
					q := d.Witness
					distance := (q[0]*q[1] - side) / math.Hypot(q[1]/units[0], q[0]/units[1])
					if !(d.GapLower <= distance*(1+1e-4)) {
						t.Errorf("%+v, but the witness misses by %g in units %v", d, distance, units)
					}
				})
			}
			costs := scalePayoffs(payoffs, units)
			withReward := fixture.BuildPayoffs(3, 2, 3, func(a, b, k int) float64 { return append([]float64{float64(a)}, costs[a][b]...)[k] })
			t.Run(fmt.Sprint(seed, " constrained ", side), func(t *testing.T) {
				p := withReward.PoseProblem(target.Constrained{Constraint: target.Box{Max: []float64{side * units[0], side * units[1]}}})
				if assertVerdict(t, p, side == 0.25); (p.CheckFeasibility() == nil) != (side == 0.25) {
					t.Errorf("Playable returned %v", p.CheckFeasibility())
				}
			})
		}
	}
}

// Each polytope has positive normals, so the added row and column are dominated.
func TestRandomVerdictIgnoresUnitsAndPenalties(t *testing.T) {
	verdictCounts := map[target.Verdict]int{}
	for seed := range uint64(150) {
		rng, penalty := fixture.NewRand(seed), testPenalties[seed%5]
		m, n, dim := 2+rng.IntN(3), 2+rng.IntN(2), 2+rng.IntN(2)
		payoffs, units := fixture.DrawPayoffs(rng, m, n, dim), drawUnits(rng, dim)
		normals := fixture.DrawPayoffs(rng, 1, 1+rng.IntN(3), dim)[0]
		var offsets []float64
		for _, normal := range normals {
			offsets = append(offsets, 0.55*kernel.Sum(normal))
		}
		original := payoffs.PoseProblem(target.Polytope{A: normals, B: offsets})
		expected := fixture.Must(original.Check(t.Context(), 1e-6)).Verdict
		verdictCounts[expected]++
		modified := appendPenaltyRow(rng, payoffs, penalty)
		if seed%2 == 0 {
			modified = appendBonusColumn(modified, penalty)
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := scalePayoffs(modified, units).PoseProblem(target.Polytope{A: scaleVectors(normals, units, -1), B: offsets})
			if q := assertVerdict(t, p, expected == target.Approachable).Witness; q != nil {
				if len(q) > n {
					q[0] += q[n]
				}
				if fixture.Must(original.NewOracle().Respond(make([]float64, m), make([]float64, dim), q[:n])) == 0 {
					t.Errorf("the witness %v has a response in the original game", q)
				}
			}
		})
	}
	if min(verdictCounts[target.Approachable], verdictCounts[target.NotApproachable]) < 30 {
		t.Errorf("verdict counts %v, expected at least 30 of each", verdictCounts)
	}
}

// Coordinate 1 can be held at size/2, and coordinate 2 is never under 0.5.
func TestSmallCoordinateYieldsWitness(t *testing.T) {
	for _, size := range []float64{1, 1e6, 1e9, 1e12} {
		payoffs := fixture.Payoffs{{{0, 0.5}, {size, 0.5}}, {{size, 0.6}, {0, 0.6}}}
		for _, set := range []target.Target{
			target.Box{Max: []float64{size, 0.01}},
			target.Halfspace{Normal: []float64{0, 1}, Offset: 0.01},
			target.Point{At: []float64{size / 2, 0.01}},
			target.Ball{Center: []float64{size / 2, 0}, Radius: 0.01},
			target.Hull{Points: [][]float64{{0, 0.01}, {size, 0.01}}},
		} {
			t.Run(fmt.Sprintf("%g %T", size, set), func(t *testing.T) {
				p := payoffs.PoseProblem(set)
				if d := assertVerdict(t, p, false); d.GapLower < 0.489 || d.GapLower > 0.591 {
					t.Errorf("actual %+v, expected a gap from 0.49 to 0.59", d)
				}
				assertRunWitness(t, p, true)
			})
		}
	}
}

func assertRunWitness(t *testing.T, p *target.Problem, expected bool) {
	t.Helper()
	run, err := engine.Play(t.Context(), engine.Match{Problem: p, Agent: strategies.ResponseBased{}, Opponent: opponents.Fixed{}, Rounds: 30, Checkpoints: []int{}})
	if err != nil || (run.Witness != nil) != expected {
		t.Errorf("run returned witness %v and error %v, expected a witness: %t", run.Witness, err, expected)
	}
}

func TestRunWitnessIgnoresUnitsAndPenalties(t *testing.T) {
	for seed := range uint64(40) {
		rng := fixture.NewRand(seed)
		units, payoffs := drawUnits(rng, 2), appendPenaltyRow(rng, fixture.NewQueuesPayoffs(), testPenalties[seed%5])
		for _, side := range []float64{0.25, 0.2499} {
			for _, set := range listTargets(side, units)[:4] {
				t.Run(fmt.Sprint(seed, " ", set.Name, " ", side), func(t *testing.T) {
					assertRunWitness(t, scalePayoffs(payoffs, units).PoseProblem(set.Value), side < 0.25)
				})
			}
		}
	}
}

// Against q the rewards run from (q₁, 0) to (0, 3q₂), so the uniform mix has a response,
// and q has none if 0.05/q₁ + 0.5/q₂ < 1.
func TestHiddenWitnessIsFoundBeforePlay(t *testing.T) {
	for _, c := range []struct{ unit, penalty float64 }{{1e9, 0}, {1e-9, 0}, {1, 1e9}, {1, 1e15}, {1e6, 1e15}} {
		units, payoffs := []float64{c.unit, 1}, fixture.Payoffs{{{0, 0}, {0, 3}}, {{1, 0}, {0, 0}}}
		payoffs = append(payoffs, payoffs[:1].ScaleAndShift(1, c.penalty)...)
		q, gap := scalePayoffs(payoffs, units).PoseProblem(target.Box{Max: []float64{0.05 * c.unit, 1.5}}).FindPrePlayWitness()
		if !(gap > 0) || !(0.05/q[0]+0.5/q[1] < 1) {
			t.Errorf("%+v: actual witness %v with gap %g", c, q, gap)
		}
		if q, _ := scalePayoffs(payoffs, units).PoseProblem(target.Box{Max: []float64{0.05 * c.unit, 1.9}}).FindPrePlayWitness(); q != nil {
			t.Errorf("%+v: actual witness %v for an approachable box", c, q)
		}
	}
}

// The agent picks x in [0, 1]ᵐ and the opponent y in [0, 1]. Coordinate 1 is x₁ and
// coordinate 2 is y − x₁, so both can be held at 1/2 and no lower. Other xᵢ add a penalty.
func TestBoxActionsVerdictIgnoresUnitsAndPenalties(t *testing.T) {
	for seed := range uint64(20) {
		units, penalty, m := drawUnits(fixture.NewRand(seed), 2), testPenalties[seed%5], 3+9*int(seed%2)
		payoffs := fixture.Payoffs{{{0, 0}, {0, 1}}, {{1, -1}, {0, 0}}}
		agent := game.ActionSet{Low: make([]float64, m), High: slices.Repeat([]float64{1}, m)}
		agent.Low[0] = 1
		for len(payoffs) < m {
			payoffs = append(payoffs, [][]float64{{penalty, penalty * float64(seed/10)}, {0, 0}})
		}
		g := fixture.Must(game.Bilinear(agent, game.ActionSet{Low: []float64{1, 0}, High: []float64{1, 1}}, scalePayoffs(payoffs, units)))
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			assertVerdict(t, fixture.Must(target.Pose(g, target.Box{Max: []float64{0.49 * units[0], 0.49 * units[1]}})), false)
			if m == 3 {
				assertVerdict(t, fixture.Must(target.Pose(g, target.Box{Max: []float64{0.5 * units[0], 0.5 * units[1]}})), true)
			}
		})
	}
}

// The response p = q meets each of these polytopes with no room to spare.
func TestTightPolytopeHasNoWitness(t *testing.T) {
	for seed := range uint64(80) {
		rng := fixture.NewRand(seed)
		n, dim := 2+rng.IntN(3), 2+rng.IntN(3)
		payoffs, sets := fixture.DrawTightSets(rng, n, dim)
		slices.Reverse(payoffs)
		units := drawUnits(rng, dim)
		payoffs = scalePayoffs(appendPenaltyRow(rng, payoffs, testPenalties[seed%5]), units)
		for _, set := range sets {
			polytope, ok := set.Value.(target.Polytope)
			if !ok {
				continue
			}
			oracle := payoffs.PoseProblem(target.Polytope{A: scaleVectors(polytope.A, units, -1), B: polytope.B}).NewOracle()
			for range 30 {
				q := fixture.DrawMix(rng, n)
				if gap, err := oracle.Respond(make([]float64, n+1), make([]float64, dim), q); gap > 0 || err != nil {
					t.Fatalf("seed %d, %s: gap %g and error %v against %v", seed, set.Name, gap, err, q)
				}
			}
		}
	}
}

func TestOutlierThatPlayNeedsIsUsed(t *testing.T) {
	for _, size := range testPenalties[1:] {
		// The origin needs a weight of about 1/size on the last action.
		assertVerdict(t, fixture.Payoffs{{{-1}, {-2}}, {{size}, {size}}}.PoseProblem(target.Point{At: []float64{0}}), true)
		assertVerdict(t, fixture.Payoffs{{{-1}, {2}}, {{size}, {size}}}.PoseProblem(target.Point{At: []float64{0}}), false)
		// Only the large action reaches the target.
		assertVerdict(t, fixture.Payoffs{{{1, 2}, {2, 1}}, {{size, -size}, {size, -size}}}.PoseProblem(target.Box{Max: []float64{size, -size}}), true)
	}
}

// The last action beats the first only while q₁ ≤ 0.3, so the value is just under 0.7.
func TestOutliersOfBothSignsInOneAction(t *testing.T) {
	for _, size := range testPenalties[2:] {
		payoffs := fixture.NewScalarPayoffs([][]float64{{0, 1}, {0.7 * size, -0.3 * size}})
		if d := assertVerdict(t, payoffs.PoseProblem(target.Box{Max: []float64{0.69}}), false); d.GapLower > 0.01 || d.GapUpper < 0.0099 {
			t.Errorf("size %g: actual %+v, expected bounds around 0.01", size, d)
		}
		assertVerdict(t, payoffs.PoseProblem(target.Box{Max: []float64{0.7}}), true)
	}
}

func TestExplicitToleranceIsRelativeToSpan(t *testing.T) {
	p := fixture.Payoffs{{{0, 0.5}, {1e6, 0.5}}, {{1e6, 0.6}, {0, 0.6}}}.PoseProblem(target.Box{Max: []float64{1e6, 0.01}})
	for share, expected := range map[float64]target.Verdict{1e-6: target.Approachable, 1e-7: target.NotApproachable} {
		if d := fixture.Must(p.Check(t.Context(), share)); d.Verdict != expected || math.Abs(d.GapLower-0.49) > 1e-9 || d.Tolerance != share*p.Span {
			t.Errorf("tolerance %g: actual %+v, expected %s", share, d, expected)
		}
	}
}

func TestRoundingHidesNoDistanceInSmallCoordinate(t *testing.T) {
	p := fixture.Payoffs{{{0, 0.5}, {1e9, 0.5}}, {{1e9, 0.6}, {0, 0.6}}, {{0, 1e15}, {0, 1e15}}}.PoseProblem(target.Box{Max: []float64{1e9, 0.01}})
	if rounding := p.ComputeRoundingTolerance([]float64{5e8, 0.5}, []float64{5e8, 0.01}); rounding > 1e-8 {
		t.Errorf("the allowance along coordinate 2 is %g, expected at most 1e-8", rounding)
	}
	if unit := p.GetMinUnit(); unit < 0.09 || unit > 2 {
		t.Errorf("MinUnit is %g, expected the scale of coordinate 2", unit)
	}
}
