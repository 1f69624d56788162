package envelope

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// goal is a function of the opponent's mix, on the support of one q, whose lower convex
// envelope is computed. Its pieces are those of all its families.
type goal interface {
	computeOutcome(mix []float64) (outcome, error)
	countFamilies() int
	// getFamily's result is valid until the next call.
	getFamily(index int, level float64) *pieceFamily
	// guessPiece returns a starting piece for a descent near mix.
	guessPiece(mix []float64, rng *rand.Rand) (index int, x []float64)
}

// discontinuousGoal is a goal for which some mixes are found only as limits of its pieces.
type discontinuousGoal interface {
	// offerLimitMixes offers such mixes. offsets is what the level and the prices add to each
	// action of the opponent.
	offerLimitMixes(q, offsets []float64, offerMix func(mix []float64))
}

// search generates the master's parts for one q.
type search struct {
	goal       goal
	master     *master
	work       *workBudget
	rng        *rand.Rand
	descents   []*descentState
	addedCount int   // parts added since the master was last solved
	err        error // nil or ErrInfeasible

	*pieceFamily           // the selected family
	offsets      []float64 // its base, less the prices

	game                         *solver.MatrixGame
	programs                     map[[2]int]*solver.LP // by shape
	payoffs, scratch, mix        []float64
	matrix, objective, limits    []float64
	rewards, moves, anchorDeltas []float64
}

// minimizeOverSplits returns the least average outcome over splits of q. hindsight is the
// outcome at q itself, and lowerBound is a known bound on the result.
func minimizeOverSplits(g goal, q []float64, hindsight outcome, lowerBound float64, work *workBudget) (Value, error) {
	if hindsight.value <= lowerBound+exactTolerance {
		return Value{hindsight.value, true}, nil
	}
	s := &search{
		goal: g, work: work, rng: rand.New(rand.NewPCG(1, 2)), programs: map[[2]int]*solver.LP{},
		offsets: make([]float64, len(q)), mix: make([]float64, len(q)),
	}
	pure := make([]outcome, len(q))
	for b := range pure {
		var err error
		kernel.SetOneHot(s.mix, b)
		if pure[b], err = g.computeOutcome(s.mix); err != nil {
			return Value{}, err
		}
	}
	s.master = newMaster(q, hindsight, pure)
	exact := s.generateColumns(lowerBound)
	return Value{s.master.level, exact}, s.err
}

// generateColumns improves the split until it is proved optimal or the budget is exhausted.
func (s *search) generateColumns(lowerBound float64) (exact bool) {
	for s.err == nil && s.master.optimizeSplit(s.work) {
		if s.master.level <= lowerBound+exactTolerance {
			return true
		}
		if *s.work <= 0 {
			return false
		}
		s.addedCount = 0
		if s.resumeDescents(); s.addedCount == 0 {
			s.exploreRandomly(len(s.mix) - 2)
		}
		if s.addedCount == 0 && s.certifyOptimality() {
			return true
		}
		if s.addedCount == 0 {
			s.exploreRandomly(32 * len(s.mix))
		}
		if s.addedCount == 0 {
			return false
		}
	}
	return false
}

// resumeDescents resumes the descents that yielded parts under earlier prices.
func (s *search) resumeDescents() {
	s.selectFamily(0)
	if discontinuous, ok := s.goal.(discontinuousGoal); ok {
		discontinuous.offerLimitMixes(s.master.q, s.offsets, s.offerMix)
	}
	for _, p := range s.descents {
		s.runDescent(p)
	}
	slices.SortStableFunc(s.descents, func(a, b *descentState) int { return cmp.Compare(a.value, b.value) })
	distinct := s.descents[:0]
	for _, p := range s.descents {
		if len(distinct) <= len(s.mix) && !slices.ContainsFunc(distinct, p.isDuplicate) {
			distinct = append(distinct, p)
		}
	}
	s.descents = distinct
}

// exploreRandomly descends from random pieces, until enough have yielded parts.
func (s *search) exploreRandomly(startCount int) {
	for ; startCount > 0 && *s.work > 0 && s.addedCount <= len(s.mix)/2; startCount-- {
		clear(s.mix)
		for range 2 + s.rng.IntN(len(s.mix)) {
			s.mix[s.rng.IntN(len(s.mix))] += s.rng.ExpFloat64()
		}
		if normalizeMix(s.mix) {
			s.startDescent(s.goal.guessPiece(s.mix, s.rng))
		}
	}
}

// startDescent descends from a new piece, and keeps the probe if it yielded a part.
func (s *search) startDescent(index int, x []float64) {
	p, previousCount := &descentState{index: index, x: x, radius: initialTrustRadius}, s.addedCount
	if s.runDescent(p); s.addedCount > previousCount {
		s.descents = append(s.descents, p)
	}
}

// selectFamily selects a family, and computes offsets under the current prices.
func (s *search) selectFamily(index int) {
	s.pieceFamily = s.goal.getFamily(index, s.master.level)
	copy(s.offsets, s.base)
	kernel.Axpy(s.offsets, -1, s.master.prices)
	if s.game == nil {
		s.game = solver.NewMatrixGame(s.m, s.n)
		s.payoffs, s.scratch = make([]float64, s.m*s.n), make([]float64, s.layerCount)
	}
}

// offerMix adds a mix to the master if that would improve the split.
func (s *search) offerMix(weights []float64) {
	copy(s.mix, weights)
	if s.err != nil || !normalizeMix(s.mix) {
		return
	}
	// If a solver fails on the mix, skipping it only weakens the bound.
	o, err := s.goal.computeOutcome(s.mix)
	if errors.Is(err, ErrInfeasible) {
		s.err = err
	}
	if err == nil && s.master.computeImprovement(s.mix, o) > minImprovement*s.minWeight && s.master.addPart(s.mix, o) {
		s.addedCount++
	}
}

// prepareProgram zeroes s.objective, s.matrix and s.limits for an LP, and returns its solver.
func (s *search) prepareProgram(rowCount, columnCount int) *solver.LP {
	s.work.chargeProgram(rowCount, columnCount)
	s.objective, s.limits = resizeZeroed(s.objective, columnCount), resizeZeroed(s.limits, rowCount)
	s.matrix = resizeZeroed(s.matrix, rowCount*columnCount)
	shape := [2]int{rowCount, columnCount}
	if s.programs[shape] == nil {
		s.programs[shape] = solver.NewLP(rowCount, columnCount)
	}
	return s.programs[shape]
}

// resizeZeroed returns size zeros, reusing x's capacity.
func resizeZeroed(x []float64, size int) []float64 { return append(x[:0], make([]float64, size)...) }

// zeroRoundingErrors sets entries below roundingTolerance to 0, since a solver treats them as
// exact.
func zeroRoundingErrors(x []float64) {
	for i, v := range x {
		if -roundingTolerance < v && v < roundingTolerance {
			x[i] = 0
		}
	}
}
