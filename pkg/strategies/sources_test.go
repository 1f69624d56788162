package strategies_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

// These tests restate a result of the sources on a run's trace. docs/sources.md lists them.

// playTraced plays 300 rounds, and shows each with the action that the opponent played, as a mix.
func playTraced(t *testing.T, p *target.Problem, agent engine.Contestant, opponent opponents.Opponent, see func(s *engine.Step, b []float64)) *engine.Run {
	t.Helper()
	return playUnclamped(t, engine.Match{Problem: p, Agent: agent, Opponent: opponent, Rounds: 300, Checkpoints: []int{}, Trace: func(s *engine.Step) error {
		see(s, fixture.NewUnitVector(p.Game.Opponent.Size, s.OpponentAction-1))
		return nil
	}})
}

// computeMinPayoff is the least direction · r(p, b) over the opponent's actions.
func computeMinPayoff(r fixture.Payoffs, direction, p []float64) float64 {
	least := math.Inf(1)
	for b := range r[0] {
		least = min(least, floats.Dot(direction, r.ComputeReward(p, fixture.NewUnitVector(len(r[0]), b))))
	}
	return least
}

// computeMaxPayoff is the greatest direction · r(a, q) over the agent's actions.
func computeMaxPayoff(r fixture.Payoffs, direction, q []float64) float64 {
	most := math.Inf(-1)
	for a := range r {
		most = max(most, floats.Dot(direction, r.ComputeReward(fixture.NewUnitVector(len(r), a), q)))
	}
	return most
}

func subtractVectors(x, y []float64) []float64 { return floats.SubTo(make([]float64, len(x)), x, y) }

// drawTightOrthant returns a game, and the corner of a small approachable set x ≤ corner.
func drawTightOrthant(seed uint64) (r fixture.Payoffs, corner []float64) {
	r, sets := fixture.DrawTightSets(fixture.NewRand(seed), 4, 3)
	return r, sets[1].Value.(target.Box).Max
}

// Definition 2(i): the plane through the nearest point c keeps every reward from the average.
func TestBlackwellsMixSeparates(t *testing.T) {
	r, corner := drawTightOrthant(1)
	average, outside := slices.Clone(corner), 0
	playTraced(t, r.PoseProblem(target.Box{Max: corner}), strategies.Blackwell{}, opponents.Adversary{}, func(s *engine.Step, _ []float64) {
		c := slices.Clone(average)
		for k := range c {
			c[k] = min(c[k], corner[k])
		}
		if inward := subtractVectors(c, average); floats.Norm(inward, 2) > 1e-9 {
			if outside++; computeMinPayoff(r, inward, s.Mix) < floats.Dot(inward, c)-1e-12 {
				t.Fatalf("round %d: %v does not separate", s.Round, s.Mix)
			}
		}
		copy(average, s.Average)
	})
	if outside < 100 {
		t.Errorf("only %d rounds began outside", outside)
	}
}

// Theorem 3(i) needs no convexity: this L is a B-set, though neither arm is approachable.
func TestABSetThatIsNotConvexIsApproached(t *testing.T) {
	r := fixture.Payoffs{{{1, 0}, {-1, 0}}, {{0, -1}, {0, 1}}}
	arms := []target.Set{target.Hull{Points: [][]float64{{0, 0}, {1, 0}}}, target.Hull{Points: [][]float64{{0, 0}, {0, 1}}}}
	for _, arm := range arms {
		if d := fixture.Must(r.PoseProblem(arm).Check(t.Context(), 1e-6)); d.Verdict != target.NotApproachable {
			t.Errorf("%v is %s", arm, d.Verdict)
		}
	}
	assertBoundsHold(t, 1, strategies.Blackwell{}, []fixture.Named[*target.Problem]{{Name: "L", Value: r.PoseProblem(target.Union{Of: arms})}})
}

// Theorem 3(ii): against a mix with no response, no strategy comes nearer than the gap.
func TestAWitnessHoldsOffEveryStrategy(t *testing.T) {
	r, corner := drawTightOrthant(2)
	floats.AddConst(-0.1, corner)
	p := r.PoseProblem(target.Box{Max: corner})
	d := fixture.Must(p.Check(t.Context(), 1e-6))
	if d.Verdict != target.NotApproachable {
		t.Fatalf("%+v", d)
	}
	for _, agent := range []engine.Contestant{
		strategies.Blackwell{}, strategies.ResponseBased{}, strategies.OnlineGradient{}, strategies.Potential{}, strategies.Calibrated{}, strategies.Fixed{},
	} {
		for _, c := range playUnclamped(t, engine.Match{Problem: p, Agent: agent, Opponent: opponents.Fixed{Mix: d.Witness}, Mixed: true, Rounds: 200}).Checkpoints {
			if *c.Distance < d.GapLower-1e-12 {
				t.Fatalf("%T, round %d: distance %g, under the gap %g", agent, c.Round, *c.Distance, d.GapLower)
			}
		}
	}
}

// The half-spaces that hold the box x ≤ (side, side) are w · x ≤ side for the mixes w.
func TestASetIsApproachableWhenItsHalfspacesAre(t *testing.T) {
	r := fixture.NewQueuesPayoffs()
	approachable := func(set target.Set) bool {
		return fixture.Must(r.PoseProblem(set).Check(t.Context(), 1e-6)).Verdict == target.Approachable
	}
	for side, expected := range map[float64]bool{0.1: false, 0.249: false, 0.25: true, 0.4: true} {
		every := true
		for _, w := range floats.Span(make([]float64, 21), 0, 1) {
			every = every && approachable(target.Halfspace{Normal: []float64{w, 1 - w}, Offset: side})
		}
		if box := approachable(target.Box{Max: []float64{side, side}}); box != expected || every != expected {
			t.Errorf("side %g: the box %v, every half-space %v", side, box, every)
		}
	}
}

// Condition (5), and the step that it gives: ‖nλₙ‖² grows by at most ρ².
func TestProposition5(t *testing.T) {
	for seed := range uint64(4) {
		r, corner := drawTightOrthant(seed)
		p, sum := r.PoseProblem(target.Box{Max: corner}), make([]float64, len(corner))
		playTraced(t, p, strategies.ResponseBased{}, opponents.Adversary{}, func(s *engine.Step, b []float64) {
			point, before := r.ComputeReward(s.Response, s.FictitiousMix), floats.Dot(sum, sum)
			if computeMinPayoff(r, sum, s.Mix) < floats.Dot(sum, point)-1e-9 || floats.Max(subtractVectors(point, corner)) > 1e-9 {
				t.Fatalf("seed %d, round %d: condition (5) fails, or %v is outside", seed, s.Round, point)
			}
			if floats.Add(sum, subtractVectors(point, r.ComputeReward(s.Mix, b))); floats.Dot(sum, sum) > before+p.Span*p.Span+1e-9 {
				t.Fatalf("seed %d, round %d: ‖nλ‖² went from %g to %g", seed, s.Round, before, floats.Dot(sum, sum))
			}
		})
	}
}

// §4.1: the origin is approachable for v((a, b*), (a*, b)) = r(a*, b*) − r(a, b), and
// Algorithm 1's pair (p, q*) meets Blackwell's condition there.
func TestAlgorithm1IsBlackwellsStrategyInTheAuxiliaryGame(t *testing.T) {
	const n = 2
	r := fixture.NewQueuesPayoffs()
	v := fixture.BuildPayoffs(n*n, n*n, 2, func(own, other, k int) float64 { return r[other/n][own%n][k] - r[own/n][other%n][k] })
	if d := fixture.Must(v.PoseProblem(target.Point{At: []float64{0, 0}}).Check(t.Context(), 1e-6)); d.Verdict != target.Approachable {
		t.Errorf("the origin is %s", d.Verdict)
	}
	inward := make([]float64, 2) // −nλ
	playTraced(t, r.PoseProblem(target.Box{Max: []float64{0.25, 0.25}}), strategies.ResponseBased{}, opponents.Fixed{}, func(s *engine.Step, b []float64) {
		pair := make([]float64, n*n)
		for own := range pair {
			pair[own] = s.Mix[own/n] * s.FictitiousMix[own%n]
		}
		if computeMinPayoff(v, inward, pair) < -1e-9 {
			t.Fatalf("round %d: %v does not separate", s.Round, pair)
		}
		floats.Add(inward, subtractVectors(r.ComputeReward(s.Mix, b), r.ComputeReward(s.Response, s.FictitiousMix)))
	})
}

// §4.2: λ follows recursion (11), which resets it whenever the average is in the target.
func TestIdlingResetsTheSteering(t *testing.T) {
	const side = 0.26
	r, idleMix := fixture.NewQueuesPayoffs(), []float64{1, 0}
	sum, average, resets := make([]float64, 2), []float64{1, 1}, 0
	agent := strategies.ResponseBased{Idle: true, IdleMix: idleMix}
	playTraced(t, r.PoseProblem(target.Box{Max: []float64{side, side}}), agent, opponents.Fixed{}, func(s *engine.Step, b []float64) {
		point := average
		if floats.Max(average) <= side {
			clear(sum)
			if resets++; !slices.Equal(s.Mix, idleMix) {
				t.Fatalf("round %d: played %v inside the target", s.Round, s.Mix)
			}
		} else if point = r.ComputeReward(s.Response, s.FictitiousMix); s.Round > 1 {
			if expected := floats.ScaleTo(make([]float64, 2), 1/float64(s.Round-1), sum); !floats.EqualApprox(s.Direction, expected, 1e-12) {
				t.Fatalf("round %d: λ is %v, expected %v", s.Round, s.Direction, expected)
			}
		}
		floats.Add(sum, subtractVectors(point, r.ComputeReward(s.Mix, b)))
		copy(average, s.Average)
	})
	if resets < 10 || resets > 290 {
		t.Errorf("%d of 300 rounds were idle", resets)
	}
}

// §4.3: a set that has no end downwards needs no steering upwards.
func TestUnboundedSteeringDropsTheSurplus(t *testing.T) {
	r, corner := drawTightOrthant(3)
	sum := make([]float64, len(corner))
	playTraced(t, r.PoseProblem(target.Box{Max: corner}), strategies.ResponseBased{Unbounded: true}, opponents.Fixed{}, func(s *engine.Step, b []float64) {
		for k, x := range sum {
			if expected := min(x, 0) / float64(s.Round-1); s.Round > 1 && math.Abs(s.Direction[k]-expected) > 1e-12 {
				t.Fatalf("round %d: coordinate %d of λ is %g, expected %g", s.Round, k+1, s.Direction[k], expected)
			}
		}
		floats.Add(sum, subtractVectors(r.ComputeReward(s.Response, s.FictitiousMix), r.ComputeReward(s.Mix, b)))
	})
	if floats.Max(sum) <= 0 {
		t.Errorf("nλ is %v, with no surplus to drop", sum)
	}
}

// The step from expected rewards to drawn ones: their averages differ by a martingale,
// so E‖R̄ − r̄‖² ≤ ρ²/n, and the root mean square of the actual distance is at most 2ρ/√n.
func TestDrawnRewardsApproachTheTargetToo(t *testing.T) {
	const runs = 50
	r, corner := drawTightOrthant(4)
	p := r.PoseProblem(target.Box{Max: corner})
	for _, agent := range approachers {
		for _, rounds := range []int{50, 2000} {
			meanSquare := 0.0
			for replication := 1; replication <= runs; replication++ {
				c := getLastCheckpoint(playUnclamped(t, engine.Match{Problem: p, Agent: agent.Value, Opponent: opponents.Adversary{}, Rounds: rounds, Replication: replication, Checkpoints: []int{}}))
				meanSquare += *c.ActualDistance * *c.ActualDistance / runs
			}
			if actual := math.Sqrt(meanSquare); actual == 0 || actual > 2*p.Span/math.Sqrt(float64(rounds)) {
				t.Errorf("%s: %g after %d rounds", agent.Name, actual, rounds)
			}
		}
	}
}

// Lemma 9 for §5.1a's goal. u* has a Lipschitz constant L = max ‖u(a, ·)‖, so an average
// within δ of its graph has a regret of at most δ√(1 + L²), which is Definition 7.
func TestApproachingTheGraphAttainsTheGoal(t *testing.T) {
	u, lipschitz := fixture.DrawPayoffs(fixture.NewRand(5), 4, 4, 1), 0.0
	for _, row := range u {
		lipschitz = max(lipschitz, floats.Norm(slices.Concat(row...), 2))
	}
	p := u.PoseProblem(target.NoRegret{Graph: true, RawUnits: true})
	for _, agent := range approachers {
		run := playUnclamped(t, engine.Match{Problem: p, Agent: agent.Value, Opponent: opponents.Adversary{}, Rounds: 500})
		if err := checkTheoremBounds(run); err != nil {
			t.Error(err)
		}
		for _, c := range run.Checkpoints {
			if regret := computeMaxPayoff(u, []float64{1}, c.OpponentFrequency) - c.Average[0]; regret > *c.Distance*math.Hypot(1, lipschitz)+1e-12 {
				t.Fatalf("%s, round %d: regret %g at a distance of %g", agent.Name, c.Round, regret, *c.Distance)
			}
		}
	}
}

// The response takes v(p, q) = 1 + p₂ − 4q₂ as near to 0 as it can: 1 − 4q₂, then 0, then
// 2 − 4q₂. The hull of that graph has the corners (0, 1), (1/4, 0), (1/2, 0) and (1, −2),
// so its upper edge is 1 − 2q₂ and then 2 − 4q₂, and its lower 1 − 4q₂ and then 2/3 − 8q₂/3.
func TestProposition10(t *testing.T) {
	const rounds = 40_000
	p := fixture.NewScalarPayoffs([][]float64{{1, -3}, {2, -2}}).PoseProblem(target.Goal{RawUnits: true, Respond: func(p, q []float64) error {
		p[1] = min(max(4*q[1]-1, 0), 1)
		p[0] = 1 - p[1]
		return nil
	}})
	// An edge has a slope of at most 4, so a lifted distance δ is at most δ√17 in v.
	slack := math.Sqrt(17) * p.Span / math.Sqrt(rounds)
	attains := func(agent engine.Contestant) bool {
		return !slices.ContainsFunc([][]int{{0}, {1}, {0, 1}, {0, 0, 0, 1}, {0, 1, 1}}, func(actions []int) bool {
			c := getLastCheckpoint(playUnclamped(t, engine.Match{Problem: p, Agent: agent, Opponent: opponents.Sequence{Actions: actions}, Rounds: rounds, Checkpoints: []int{}}))
			v, q := c.Average[0], c.OpponentFrequency[1]
			return v > min(1-2*q, 2-4*q)+slack || v < max(1-4*q, (2-8*q)/3)-slack
		})
	}
	if !attains(strategies.ResponseBased{}) || !attains(strategies.Blackwell{}) || attains(strategies.Fixed{}) {
		t.Error("the two strategies should attain the hull, and uniform play should not")
	}
}

// Each round of Algorithm 2 is checked against the paper's steps, on a ratio.
func TestResponseBasedFollowsAlgorithm2(t *testing.T) {
	const m, n = 3, 4
	v := fixture.DrawPayoffs(fixture.NewRand(6), m, n, 2).ScaleAndShift(1, 0.2)
	r := fixture.BuildPayoffs(m, n, 2+n, func(a, b, k int) float64 { return slices.Concat(v[a][b], fixture.NewUnitVector(n, b))[k] })
	sum := make([]float64, 2+n) // n(λᵛ, λ^q)
	playTraced(t, v.PoseProblem(target.Ratio{RawUnits: true}), strategies.ResponseBased{}, opponents.Fixed{}, func(s *engine.Step, b []float64) {
		if computeMinPayoff(r, sum, s.Mix) < computeMaxPayoff(r, sum, s.FictitiousMix)-1e-9 {
			t.Fatalf("round %d: (p, q*) is no saddle point", s.Round)
		}
		point := r.ComputeReward(s.Response, s.FictitiousMix)
		if computeMaxPayoff(v, []float64{1, -point[0] / point[1]}, s.FictitiousMix) > 1e-12 {
			t.Fatalf("round %d: some action has a better ratio than the response", s.Round)
		}
		floats.Add(sum, subtractVectors(point, r.ComputeReward(s.Mix, b)))
	})
}

// The slides' condition: for a = ∇φ(r̄), no reward has a · r above sup a · S. With
// φ = ‖(x − corner)⁺‖₃³, the corner is the Bregman projection that attains it.
func TestPotentialKeepsRewardsUnderItsThreshold(t *testing.T) {
	r, corner := drawTightOrthant(5)
	average, outside := slices.Clone(corner), 0
	playTraced(t, r.PoseProblem(target.Box{Max: corner}), strategies.Potential{Power: 3}, opponents.Adversary{}, func(s *engine.Step, _ []float64) {
		descent := subtractVectors(average, corner)
		for k, excess := range descent {
			descent[k] = -max(excess, 0) * max(excess, 0)
		}
		if length := floats.Norm(descent, 2); length > 1e-12 {
			if outside++; computeMinPayoff(r, descent, s.Mix) < floats.Dot(descent, corner)-1e-9*length {
				t.Fatalf("round %d: %v lets a reward past the threshold", s.Round, s.Mix)
			}
		}
		copy(average, s.Average)
	})
	if outside < 100 {
		t.Errorf("only %d rounds began outside", outside)
	}
}
