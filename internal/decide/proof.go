package decide

import (
	"math"

	"github.com/approachsim/approachsim/internal/branch"
)

// maxProofBytes is the approximate memory limit of one branch and bound.
const maxProofBytes = 96 << 20

// branchProof adapts branch and bound to boundMethod. Its first steps add one root each.
type branchProof[T any] struct {
	search       *gapSearch
	cells        *branch.Search[T]
	roots        [][][]float64 // not yet added
	nextStepWork float64
}

// newBranchProof takes the number of floats in a vertex, and the work of the first step.
func newBranchProof[T any](search *gapSearch, problem branch.Problem[T], roots [][][]float64, vertexSize int, work float64) *branchProof[T] {
	capacity := maxProofBytes / (250 + 8*(len(roots[0])+2*vertexSize))
	return &branchProof[T]{search, branch.New(problem, capacity), roots, work}
}

func (p *branchProof[T]) estimateStepWork() float64 { return p.nextStepWork }

func (p *branchProof[T]) getUpperBound() float64 {
	if len(p.roots) > 0 {
		return math.Inf(1)
	}
	return max(p.cells.GetUpperBound(), 0)
}

func (p *branchProof[T]) runStep() (advanced bool) {
	var err error
	previousWork := p.search.work
	if len(p.roots) == 0 {
		advanced, err = p.cells.SplitCell(p.search.getThreshold())
	} else if err = p.cells.AddRoot(p.roots[0], p.search.getThreshold()); err == nil {
		advanced, p.roots = true, p.roots[1:]
	}
	p.search.recordError(err)
	p.search.work += 1000 // heap overhead
	p.nextStepWork = p.search.work - previousWork
	return advanced
}
