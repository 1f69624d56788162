package envelope

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/kernel"
)

const maxOpenCells = 4096

// vertexData describes a point x: payoffs[a·n+b] is the piece minus the prices plus the slack,
// and anchor is the best anchor or nil. For x₀ = 0, recessionPayoffs is the same matrix over
// all of the opponent's actions.
type vertexData struct{ payoffs, recessionPayoffs, anchor []float64 }

// familyProof proves that no piece of one family is below the prices.
type familyProof struct {
	*search
	index     int
	slack     float64
	isRefuted bool // such a piece was found
}

// mixProver is a goal that can sometimes be bounded without its pieces.
type mixProver interface {
	proveOverMixes(s *search, slack float64) bool
}

// certifyOptimality reports whether no mix can improve the split by more than exactTolerance.
// If it finds one that can, it adds it to the master.
func (s *search) certifyOptimality() bool {
	// The average's error is the unaccounted excess divided by the total weight.
	slack := exactTolerance*s.minWeight + min(0, kernel.Dot(s.master.prices, s.master.q))
	s.selectFamily(0)
	if prover, ok := s.goal.(mixProver); ok {
		if isProved := prover.proveOverMixes(s, slack); isProved || s.addedCount > 0 {
			return isProved
		}
	}
	isProved := true
	for index := range s.goal.countFamilies() {
		s.selectFamily(index)
		p := familyProof{search: s, index: index, slack: slack}
		isProved = p.provePieces() && isProved
	}
	return isProved
}

func (p *familyProof) provePieces() bool {
	roots := p.listRoots()
	if roots == nil {
		return false
	}
	size := len(roots[0])
	if cellWork := estimateProgramWork(size*(size+1)/2*p.n, size*p.m); cellWork*workBudget(8*len(roots)*p.goal.countFamilies()) > *p.work {
		return false
	}
	canContinue := func() bool { return !p.isRefuted && p.err == nil && *p.work > 0 }
	return closeCells(p, roots, canContinue) && !p.isRefuted
}

// closeCells runs branch and bound while canContinue holds, and reports whether every cell closed.
func closeCells[T any](problem branch.Problem[T], roots [][][]float64, canContinue func() bool) bool {
	tree := branch.New(problem, maxOpenCells)
	for _, root := range roots {
		if tree.AddRoot(root, closingTolerance) != nil {
			return false
		}
	}
	for canContinue() {
		if advanced, _ := tree.SplitCell(closingTolerance); !advanced {
			break
		}
	}
	return tree.GetUpperBound() <= closingTolerance
}

func (p *familyProof) EvaluateVertex(x []float64, _, _ vertexData) (vertexData, error) {
	data := vertexData{payoffs: make([]float64, p.m*p.n)}
	p.combineLayers(data.payoffs, x)
	for a := range p.m {
		for b, offset := range p.offsets {
			data.payoffs[a*p.n+b] += x[0] * (offset + p.slack)
		}
	}
	if x[0] == 0 {
		data.recessionPayoffs = make([]float64, p.m*p.fullPayoffs.n)
		p.fullPayoffs.combineLayers(data.recessionPayoffs, x)
	}
	if p.findAnchor != nil && p.findAnchor(p.scratch, x) {
		data.anchor = slices.Clone(p.scratch)
	}
	return data, nil
}

// BoundCell bounds the amount by which a piece in cell is below the prices.
func (p *familyProof) BoundCell(cell branch.Cell[vertexData], threshold float64) float64 {
	if p.isRefuted {
		return math.Inf(1)
	}
	margin, weakest := p.computeInterpolationBound(cell.Vertices)
	if -margin > threshold && weakest != nil && weakest[0] > roundingTolerance {
		kernel.Scale(weakest, 1/weakest[0], weakest)
		weakest[0] = 1
		p.projectToDomain(weakest)
		p.checkPiece(weakest)
	}
	return -margin
}

// checkPiece refutes the proof if the piece at x yields a new part, or is below −slack.
func (p *familyProof) checkPiece(x []float64) {
	candidate := descentState{x: x}
	if !p.evaluateDescent(&candidate) || candidate.value > -p.slack/2 {
		return
	}
	previousCount := p.addedCount
	p.startDescent(p.index, x)
	p.isRefuted = p.addedCount > previousCount || candidate.value < -p.slack
}
