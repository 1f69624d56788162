package engine_test

import (
	"math"
	"slices"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/strategies"
)

// bruteForce works from the definitions, one joint action at a time.
type bruteForce struct {
	sizes   []int
	payoffs []float64
	sign    float64
}

// getUtility is player k's if it plays own and the others follow the profile.
func (b bruteForce) getUtility(k, own int, profile []int) float64 {
	index := 0
	for player, a := range profile {
		if player == k {
			a = own
		}
		index = index*b.sizes[player] + a
	}
	return b.sign * b.payoffs[index*len(b.sizes)+k]
}

func (b bruteForce) computeProduct(mixes [][]float64) (joint []float64) {
	for _, profile := range listProfiles(b.sizes) {
		weight := 1.0
		for k, a := range profile {
			weight *= mixes[k][a]
		}
		joint = append(joint, weight)
	}
	return joint
}

func (b bruteForce) computeFigures(joint []float64) (payoffs, regrets, internal []float64) {
	for k, size := range b.sizes {
		payoff, always, swaps := 0.0, make([]float64, size), make([]float64, size*size)
		for i, profile := range listProfiles(b.sizes) {
			earned := b.getUtility(k, profile[k], profile)
			payoff += joint[i] * b.sign * earned
			for other := range size {
				gain := joint[i] * (b.getUtility(k, other, profile) - earned)
				always[other] += gain
				swaps[profile[k]*size+other] += gain
			}
		}
		payoffs, regrets, internal = append(payoffs, payoff), append(regrets, slices.Max(always)), append(internal, slices.Max(swaps))
	}
	return payoffs, regrets, internal
}

func (b bruteForce) computeNashGap(mixes [][]float64) float64 {
	_, regrets, _ := b.computeFigures(b.computeProduct(mixes))
	return slices.Max(regrets)
}

func TestGapsMatchTheirDefinitions(t *testing.T) {
	const rounds = 30
	for seed := range uint64(72) {
		rng := fixture.NewRand(seed)
		b := bruteForce{sizes: make([]int, 2+rng.IntN(3)), sign: float64(1 - 2*rng.IntN(2))}
		for k := range b.sizes {
			b.sizes[k] = 1 + rng.IntN(5)
		}
		b.payoffs = drawPayoffs(seed, b.sizes)
		group := newSelfPlayGroup(fixture.Must(game.NewMulti(b.sizes, b.payoffs)), strategies.Hedge{})
		mixed := seed%2 == 0
		group.Game.InLosses, group.Averaging, group.Alternating = b.sign < 0, engine.Averaging(seed%3), seed%4 == 0

		size := group.Game.CountJointActions()
		joint, drawn, weighted, total := make([]float64, size), make([]float64, size), make([]float64, size), 0.0
		var last engine.Step
		trace := func(s *engine.Step) error {
			weight := math.Pow(float64(s.Round), float64(group.Averaging))
			last, total = *s, total+weight
			for i, p := range b.computeProduct(s.Mixes) {
				joint[i] += p / rounds
				weighted[i] += weight * p
			}
			if !mixed {
				drawn[slices.IndexFunc(listProfiles(b.sizes), func(profile []int) bool {
					return slices.EqualFunc(profile, s.Actions, func(index, position int) bool { return index+1 == position })
				})] += 1.0 / rounds
			}
			return nil
		}
		c := getLastCheckpoint(fixture.Must(engine.Play(t.Context(), engine.Match{Group: group, Rounds: rounds, Mixed: mixed, Seed: seed, Trace: trace})))
		if mixed {
			drawn = joint
		}
		var marginals [][]float64
		for k, size := range b.sizes {
			marginals = append(marginals, make([]float64, size))
			for i, profile := range listProfiles(b.sizes) {
				marginals[k][profile[k]] += weighted[i] / total
			}
		}
		payoffs, regrets, internal := b.computeFigures(drawn)
		assertFigures(t, "joint", c.Joint.Flat(), joint...)
		assertFigures(t, "actual joint", c.ActualJoint.Flat(), drawn...)
		assertFigures(t, "marginals", slices.Concat(c.Marginals...), slices.Concat(marginals...)...)
		assertFigures(t, "payoffs", c.Payoffs, payoffs...)
		assertFigures(t, "the trace's average", last.Average, payoffs...)
		assertFigures(t, "regrets", c.Regrets, regrets...)
		assertFigures(t, "internal regrets", c.InternalRegrets, internal...)
		assertFigures(t, "gaps", listGaps(c), max(0, slices.Max(regrets)), slices.Max(internal), b.computeNashGap(marginals), b.computeNashGap(last.Mixes))
	}
}

func TestACorrelatedEquilibriumOfChicken(t *testing.T) {
	chicken := newSymmetricGame([][]float64{{0, 7}, {2, 6}})
	c := playGroup(t, &engine.Group{Game: chicken, Learners: []game.Learner{newPureScript(2, 2, 2, 1, 2), newPureScript(2, 2, 2, 2, 1)}}, 4, false)
	assertFigures(t, "payoffs", c.Payoffs, 5.25, 5.25)
	// Against (1/4, 3/4), daring pays 5.25 and yielding 5, which is played 3/4 of the time.
	assertFigures(t, "gaps", listGaps(c), 0, 0, 0.1875, 0)
	if c.DualityGap != nil {
		t.Error("chicken has a duality gap")
	}
}

func TestTheHannanSetIsLargerThanTheCorrelatedEquilibria(t *testing.T) {
	g := fixture.Must(game.NewMulti([]int{3, 2}, []float64{1, 0, 0, 0, 0, 0, 2, 0, -1, 0, 1, 0}))
	c := playGroup(t, &engine.Group{Game: g, Learners: []game.Learner{newPureScript(3, 1, 1, 2, 3), newPureScript(2, 1, 1, 2, 2)}}, 4, true)
	assertFigures(t, "gaps", listGaps(c)[:2], 0, 0.25)
	assertFigures(t, "regrets", c.Regrets, -0.25, 0)
}

func TestTheDualityGapIsTheWidthOfTheValuesBracket(t *testing.T) {
	g := fixture.Must(fixture.NewScalarPayoffs([][]float64{{3, 0}, {1, 2}}).NewGame().ConvertToMulti())
	// Row 1 secures 0, and column 1 concedes 3.
	c := playGroup(t, &engine.Group{Game: g, Learners: []game.Learner{newPureScript(2, 1), newPureScript(2, 1)}}, 1, true)
	assertFigures(t, "at a corner", []float64{*c.DualityGap}, 3)
	c = playGroup(t, &engine.Group{Game: g, Learners: []game.Learner{newPureScript(2, 1, 2), newPureScript(2, 1)}}, 2, true)
	assertFigures(t, "when both gain", []float64{*c.DualityGap, c.NashGap}, 2, 1)
}

func TestUnitsCostNoAccuracy(t *testing.T) {
	sizes := []int{3, 2, 4}
	gaps := func(scale, shift float64) []float64 {
		payoffs := drawPayoffs(1, sizes)
		for i := range payoffs {
			payoffs[i] = scale * (payoffs[i] + shift)
		}
		group := newSelfPlayGroup(fixture.Must(game.NewMulti(sizes, payoffs)), strategies.Hedge{})
		gaps := listGaps(playGroup(t, group, 200, true))
		for i := range gaps {
			gaps[i] /= scale
		}
		return gaps
	}
	for _, units := range [][2]float64{{1, 0x1p45}, {0x1p-300, -0x1p45}, {0x1p300, 0}} {
		assertFigures(t, "gaps", gaps(units[0], units[1]), gaps(1, 0)...)
	}
}

// 𝒩 ⊂ 𝒞 ⊂ ℋ. A regret is a sum of m − 1 swaps' gains, so it vanishes when they do; and
// at a Nash equilibrium every gap is 0.
func TestNashEquilibriaAreCorrelatedAndThoseAreInTheHannanSet(t *testing.T) {
	for seed := range uint64(30) {
		rng, sizes := fixture.NewRand(seed), []int{3, 3, 3}[:2+seed%2]
		group := &engine.Group{Game: newRandomMulti(seed, sizes...)}
		for _, size := range sizes {
			group.Learners = append(group.Learners, &scriptedLearner{mixes: [][]float64{fixture.DrawMix(rng, size)}})
		}
		if c := playGroup(t, group, 1, true); c.HannanGap > 2*c.CorrelatedGap+1e-12 {
			t.Errorf("seed %d: gaps %v", seed, listGaps(c))
		}
	}
	// The mixed equilibrium of chicken dares a third of the time.
	third := func() game.Learner { return &scriptedLearner{mixes: [][]float64{{1.0 / 3, 2.0 / 3}}} }
	c := playGroup(t, &engine.Group{Game: newSymmetricGame([][]float64{{0, 7}, {2, 6}}), Learners: []game.Learner{third(), third()}}, 1, true)
	assertFigures(t, "gaps", listGaps(c), 0, 0, 0, 0)
}

// In a zero-sum game the average mixes approach equilibrium. The last ones need not.
func TestAverageMixesOfZeroSumSelfPlayApproachNash(t *testing.T) {
	const rounds = 20_000
	g := fixture.Must(fixture.NewScalarPayoffs([][]float64{{0, -1, 2}, {1, 0, -1}, {-2, 1, 0}}).NewGame().ConvertToMulti())
	c := playGroup(t, newSelfPlayGroup(g, strategies.RegretMatching{}), rounds, true)
	assertFigures(t, "the duality gap", []float64{*c.DualityGap}, c.Regrets[0]+c.Regrets[1])
	if bound := 2 * g.ComputeStakes(0).Radius / math.Sqrt(rounds); c.NashGap > bound || c.LastNashGap < 2*bound {
		t.Errorf("the Nash gap is %g on average and %g at the last, beside a bound of %g", c.NashGap, c.LastNashGap, bound)
	}
}
