package envelope

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// outcome is the best value in hindsight at a mix. A ratio is weighted in an average by its
// cost, which ties leave anywhere in [minWeight, maxWeight]. For other goals both are 1.
type outcome struct{ value, minWeight, maxWeight float64 }

func newUnitOutcome(value float64) outcome { return outcome{value, 1, 1} }

// getWeight returns the weight that minimizes the excess over level.
func (o outcome) getWeight(level float64) float64 {
	if o.value < level {
		return o.maxWeight
	}
	return o.minWeight
}

func (o outcome) computeExcess(level float64) float64 { return (o.value - level) * o.getWeight(level) }

// part is a mix that a split may use.
type part struct {
	mix []float64
	outcome
	splitWeight float64 // in the last split
}

// master is the restricted master problem: it finds the split of q with the least average
// outcome. Pure actions absorb the remainder of q, so they are the LP's slack variables.
type master struct {
	q        []float64
	pure     []outcome
	parts    []part
	capacity int // the maximum len(parts)

	// level is the best average so far. No known mix has an excess over it below prices·mix.
	level  float64
	prices []float64

	lp                            *solver.LP
	matrix, objective, pureExcess []float64
}

const (
	maxMasterEntries   = 120_000
	maxDinkelbachSteps = 50
)

func newMaster(q []float64, hindsight outcome, pure []outcome) *master {
	n := len(q)
	capacity := max(4, min(4*n+4, maxMasterEntries/n))
	return &master{
		q: q, pure: pure, parts: []part{{mix: q, outcome: hindsight}}, capacity: capacity,
		level: hindsight.value, prices: make([]float64, n), lp: solver.NewUnitBoundedLP(n, capacity),
		matrix: make([]float64, n*capacity), objective: make([]float64, capacity), pureExcess: make([]float64, n),
	}
}

// computeImprovement returns the rate at which mix would decrease the total excess.
func (m *master) computeImprovement(mix []float64, o outcome) float64 {
	return kernel.Dot(m.prices, mix) - o.computeExcess(m.level)
}

// addPart stores a copy of mix, evicting the unused part of least improvement if the master is
// full. It returns false if no part can be evicted.
func (m *master) addPart(mix []float64, o outcome) bool {
	if len(m.parts) < m.capacity {
		m.parts = append(m.parts, part{mix: slices.Clone(mix), outcome: o})
		return true
	}
	evicted, lowest := -1, roundingTolerance
	for j := 1; j < len(m.parts); j++ {
		if p := &m.parts[j]; p.splitWeight == 0 {
			if improvement := m.computeImprovement(p.mix, p.outcome); improvement < lowest {
				evicted, lowest = j, improvement
			}
		}
	}
	if evicted < 0 {
		return false
	}
	copy(m.parts[evicted].mix, mix)
	m.parts[evicted].outcome = o
	return true
}

// optimizeSplit decreases level by Dinkelbach's iteration, and reports whether prices is valid.
func (m *master) optimizeSplit(work *workBudget) bool {
	for j, p := range m.parts {
		for b, weight := range p.mix {
			m.matrix[b*m.capacity+j] = weight
		}
	}
	work.chargeProgram(len(m.q), m.capacity)
	for step := range maxDinkelbachSteps {
		for b, o := range m.pure {
			m.pureExcess[b] = o.computeExcess(m.level)
		}
		for j, p := range m.parts {
			if m.objective[j] = kernel.Dot(m.pureExcess, p.mix) - p.computeExcess(m.level); m.objective[j] < roundingTolerance {
				m.objective[j] = 0
			}
		}
		var split solver.LPSolution
		var err error
		if step == 0 {
			split, err = m.lp.Maximize(m.objective, m.matrix, m.q)
		} else {
			split, err = m.lp.Reoptimize(m.objective, m.q)
		}
		if err != nil {
			return false
		}
		for b, price := range split.Dual {
			m.prices[b] = m.pureExcess[b] - price
		}
		average := m.recordSplit(split.X)
		if !(average < m.level-roundingTolerance) {
			return !math.IsNaN(average)
		}
		m.level = average
	}
	return false
}

// recordSplit stores the parts' weights, and returns the average outcome of that split.
func (m *master) recordSplit(splitWeights []float64) float64 {
	var total, weight float64
	accumulate := func(splitWeight float64, o outcome) {
		total += splitWeight * o.getWeight(m.level) * o.value
		weight += splitWeight * o.getWeight(m.level)
	}
	for j := range m.parts {
		m.parts[j].splitWeight = max(splitWeights[j], 0)
		accumulate(m.parts[j].splitWeight, m.parts[j].outcome)
	}
	for b, o := range m.pure {
		accumulate(max(m.q[b]-kernel.Dot(m.matrix[b*m.capacity:][:m.capacity], splitWeights), 0), o)
	}
	return total / weight
}
