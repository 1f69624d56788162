package decide

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/convex"
)

const (
	// MaxTighteningSteps is the budget for closing the bounds once the verdict is known, or for finding a
	// witness once no proof remains.
	MaxTighteningSteps = 300_000
	// bestMethodPriority multiplies the work given to the method with the least upper bound.
	bestMethodPriority = 6
)

// boundMethod tightens the bounds incrementally.
type boundMethod interface {
	// runStep returns false if the method is exhausted.
	runStep() bool
	estimateStepWork() float64
	// getUpperBound returns the proved bound, or +Inf.
	getUpperBound() float64
}

type scheduledMethod struct {
	boundMethod
	workSpent float64
}

// gapSearch bounds max_q min_p d(r(p, q), S), where S is the union of its members.
type gapSearch struct {
	*searchContext
	members       []*member
	projectedGame *projectedGame

	lower, upper float64
	witness      []float64

	methods              []*scheduledMethod // the witness search, then the proofs
	workSpent, workLimit float64
}

func newGapSearch(shared *searchContext, sets ...convex.Set) *gapSearch {
	s := &gapSearch{searchContext: shared, projectedGame: newProjectedGame(shared, len(sets)), upper: math.Inf(1), workLimit: math.Inf(1)}
	for _, set := range sets {
		s.members = append(s.members, newMember(shared, set))
	}
	s.trySimpleResponses()
	if shared.ctx.Err() != nil {
		return s
	}
	s.ascendGap(shared.game.Opponent.NewUniformMix())

	s.addMethod(newWitnessSearch(s))
	for _, isJoint := range []bool{false, true} {
		if len(sets) == 1 {
			s.addDirectionProof(isJoint)
		}
		s.addMixProof(isJoint)
	}
	return s
}

func (s *gapSearch) addMethod(m boundMethod) {
	s.methods = append(s.methods, &scheduledMethod{boundMethod: m})
}

// trySimpleResponses bounds the gap with the uniform mix and, in a square game, with p = q.
func (s *gapSearch) trySimpleResponses() {
	pure, uniform := branch.NewSimplex(s.n), s.computeColumns(s.game.Agent.NewUniformMix())
	for _, member := range s.members {
		s.upper = min(s.upper, member.boundWithFixedMix(uniform, pure, s.upper))
		if s.m == s.n {
			s.upper = min(s.upper, member.boundWithIdentity(s.upper))
		}
	}
}

// getThreshold returns the upper bound at which the search ends.
func (s *gapSearch) getThreshold() float64 {
	if s.lower <= s.tolerance {
		return s.tolerance
	}
	return s.lower + max(s.tolerance, roundingTolerance*s.lower)
}

func (s *gapSearch) isFinished() bool {
	return s.upper <= s.getThreshold() || s.workSpent >= s.workLimit || len(s.methods) == 0
}

// runNextStep runs the method whose total work would be least after the step.
func (s *gapSearch) runNextStep() {
	bestMethod := 0
	for i, entry := range s.methods {
		if entry.getUpperBound() < s.methods[bestMethod].getUpperBound() {
			bestMethod = i
		}
	}
	chosen, minWork := 0, math.Inf(1)
	for i, entry := range s.methods {
		projectedWork := entry.workSpent + entry.estimateStepWork()
		if i == bestMethod {
			projectedWork /= bestMethodPriority
		}
		if projectedWork < minWork {
			chosen, minWork = i, projectedWork
		}
	}
	entry, previousWork := s.methods[chosen], s.work
	if entry.estimateStepWork() > min(s.budget-s.work, s.workLimit-s.workSpent) || !entry.runStep() {
		s.methods = slices.Delete(s.methods, chosen, chosen+1)
	}
	s.upper = min(s.upper, entry.getUpperBound())
	entry.workSpent += s.work - previousWork
	s.workSpent += s.work - previousWork
	if s.lower > s.tolerance || s.needsOnlyWitness() {
		s.workLimit = min(s.workLimit, s.workSpent+MaxTighteningSteps*workPerStep)
	}
}

// needsOnlyWitness reports whether only the witness search, which never terminates, can change
// the verdict. That holds for any union: no bound on its own gap proves it approachable.
func (s *gapSearch) needsOnlyWitness() bool {
	return len(s.members) > 1 || !slices.ContainsFunc(s.methods, func(entry *scheduledMethod) bool {
		_, isWitnessSearch := entry.boundMethod.(*witnessSearch)
		return !isWitnessSearch
	})
}
