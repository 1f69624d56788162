package envelope

import (
	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/kernel"
)

// pieceFamily writes a goal's excess over a level as a minimum of convex pieces, one
// for each point x = (1, x₁, …) of a convex domain:
//
//	piece(x, q) = max_a Σ xₖ·layerₖ(a, q) + max_s x·s + base·q,
//
// where s ranges over a convex set of anchors. Minus the master's prices, a piece's minimum
// over q is the value of a matrix game. Pieces are homogeneous in x, so a point with x₀ = 0
// represents a recession direction of the domain.
type pieceFamily struct {
	payoffTensor
	// fullPayoffs includes the actions outside q's support. Only unbounded domains need it.
	fullPayoffs payoffTensor
	base        []float64
	// minWeight is the least total weight of any split.
	minWeight float64

	// baseAnchor is one anchor. findAnchor writes the best other for x, or returns false; it is nil
	// if baseAnchor is the only one.
	baseAnchor      []float64
	findAnchor      func(dst, x []float64) bool
	projectToDomain func(x []float64)
	// listRoots returns simplices whose cones cover the domain, or nil if there are too many.
	listRoots func() [][][]float64
}

// maxBranchDim is the dimension beyond which branch and bound exceeds the budget.
const maxBranchDim = 5

// singleFamily implements part of goal for one family whose outcomes all have weight 1.
type singleFamily struct{ pieces pieceFamily }

func (*singleFamily) countFamilies() int { return 1 }

func (s *singleFamily) getFamily(_ int, level float64) *pieceFamily {
	kernel.Fill(s.pieces.base, -level)
	return &s.pieces
}

// computeAnchorSupport returns max x·s over the anchors. len(scratch) must be len(x).
func (f *pieceFamily) computeAnchorSupport(scratch, x []float64) (height float64, ok bool) {
	height = kernel.Dot(x, f.baseAnchor)
	if f.findAnchor == nil {
		return height, true
	}
	if !f.findAnchor(scratch, x) {
		return 0, false
	}
	return max(height, kernel.Dot(x, scratch)), true
}

// listOrthants returns every simplex of apex and one vertex from each choice, or nil if there
// are too many.
func listOrthants(apex []float64, choices [][][]float64) [][][]float64 {
	if len(choices) > maxBranchDim {
		return nil
	}
	return branch.ListOrthants([][]float64{apex}, choices)
}
