package envelope

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// face is a condition normal·c ≤ offset on the costs.
type face struct {
	normal []float64
	offset float64
	// excess is normal·c(a, b) − offset at [a·n+b] if the face is tight, and else nil.
	excess []float64
}

// findFaces lists the faces that some cost violates, and marks as tight those that the agent
// can meet only with zero slack against some mix.
func (g *constrainedGame) findFaces() {
	normals, offsets, ok := g.set.GetFaces()
	if !ok && g.set.Dim() == 1 {
		low, high := computeExtent(g.set, 0)
		normals, offsets, ok = [][]float64{{1}, {-1}}, []float64{high, -low}, true
	}
	g.isPolyhedral = ok
	for i, normal := range normals {
		slacks := make([]float64, g.m*g.n)
		kernel.CombineRows(slacks, normal, g.entries[len(slacks):])
		for j, cost := range slacks {
			slacks[j] = offsets[i] - cost
		}
		if zeroRoundingErrors(slacks); kernel.Min(slacks) >= 0 {
			continue
		}
		f := face{normal: normal, offset: offsets[i]}
		if value, err := computeGameValue(g.m, slacks); err == nil && math.Abs(value) <= closingTolerance {
			kernel.Scale(slacks, -1, slacks)
			f.excess = slacks
		}
		g.faces = append(g.faces, f)
	}
}

// tightFace finds the discontinuities of u*_Γ. Against a mix q that leaves zero slack, a
// response may violate the face against actions outside q's support. Near q it may not, so the
// lower limit of the outcome is the best reward among mixes that meet the face against every
// action (Mills, 1956).
type tightFace struct {
	fullExcess, supportExcess payoffTensor
	work                      *workBudget

	robustLP, lowestLimitLP *solver.LP
	objective               []float64
	limits                  []float64
}

func newTightFace(fullExcess payoffTensor, actions []int, work *workBudget) *tightFace {
	return &tightFace{fullExcess: fullExcess, supportExcess: fullExcess.selectColumns(actions), work: work, objective: make([]float64, fullExcess.m)}
}

// computeLimit returns that lower limit at mix, or +Inf if mix leaves positive slack.
func (f *tightFace) computeLimit(mix, rewards []float64) float64 {
	if f.supportExcess.multiplyMix(f.objective, mix); kernel.Min(f.objective) < -roundingTolerance {
		return math.Inf(1)
	}
	m, n := f.fullExcess.m, f.fullExcess.n
	for a, reward := range rewards {
		f.objective[a] = 1 + reward // positive, so that the weights sum to 1
	}
	var best solver.LPSolution
	var err error
	if f.robustLP == nil {
		matrix := slices.Repeat([]float64{1}, (n+1)*m)
		for b := range n {
			f.fullExcess.combineColumn(matrix[b*m:][:m], []float64{1}, b, 0)
		}
		f.robustLP, f.limits = solver.NewUnitBoundedLP(n+1, m), branch.NewAxis(n+1, n, 1)
		best, err = f.robustLP.Maximize(f.objective, matrix, f.limits)
	} else {
		best, err = f.robustLP.Reoptimize(f.objective, f.limits)
	}
	*f.work -= estimateProgramWork(n+1, m) / 4
	if err != nil || best.Value < 0.5 {
		return math.Inf(1)
	}
	return best.Value - 1
}

// restrictToTightActions returns q's weights on the actions that individually leave zero slack,
// such as a classifier's positive examples. One such part replaces many.
func (f *tightFace) restrictToTightActions(q []float64) []float64 {
	weights := slices.Clone(q)
	for i, excess := range f.supportExcess.entries {
		if excess < 0 {
			weights[i%len(q)] = 0
		}
	}
	return weights
}

// offerLowestLimit offers the zero-slack mix whose limit is farthest below the prices. By
// duality the limit at q is the least z for which some d ≥ 0 has u(a, q) − excess(a, d) ≤ z for
// every a; the variables are q, d and z.
func (f *tightFace) offerLowestLimit(g payoffTensor, offsets []float64, offerMix func([]float64)) {
	m, n := g.m, g.n
	width, height := n+f.fullExcess.n+1, 2*m+1
	objective, matrix := branch.NewAxis(width, width-1, -1), make([]float64, height*width)
	kernel.Scale(objective[:n], -1, offsets)
	for a := range m {
		row := matrix[a*width:][:width]
		copy(row, g.getRow(0, a))
		kernel.Scale(row[n:width-1], -1, f.fullExcess.getRow(0, a))
		row[width-1] = -1
		kernel.Scale(matrix[(m+a)*width:][:n], -1, f.supportExcess.getRow(0, a))
	}
	for b := range n {
		matrix[2*m*width+b] = 1
	}
	if f.lowestLimitLP == nil {
		f.lowestLimitLP = solver.NewLP(height, width)
	}
	f.work.chargeProgram(height, width)
	if best, err := f.lowestLimitLP.Maximize(objective, matrix, branch.NewAxis(height, 2*m, 1)); err == nil && best.Value > minImprovement {
		offerMix(best.X[:n])
	}
}
