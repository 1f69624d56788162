package solver

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

const (
	maxEpigraphSlope  = 1e4  // with larger slopes the multipliers lose too many digits
	minLineSearchStep = 1e-4 // ends the backtracking of the projected step
)

// EpigraphProjector projects on {(u, y) : y in a domain, u ≥ slopesₐ·y for every a}. As a
// polyhedron, that set has a face for each bound on y, and most of them bind. The projected
// Newton method (Bertsekas, 1982) instead fixes coordinates at their bounds, many per
// iteration, so that only the slopes are faces.
type EpigraphProjector struct {
	slopes   []float64
	domain   Domain
	maxSlope float64

	iterate []float64 // the best y so far, which starts the next search
	free    []float64 // 1, or 0 where y is fixed at a bound
	started bool

	faces                     *PolyhedronProjector
	normals, offsets, lengths []float64 // of the slopes, along the free coordinates
	candidate, trial, levels  []float64
}

// NewEpigraphProjector retains the row-major slopes, and does not modify them.
func NewEpigraphProjector(slopes []float64, domain Domain) *EpigraphProjector {
	m, n := len(slopes)/domain.Size, domain.Size
	e := &EpigraphProjector{
		slopes: slopes, domain: domain, maxSlope: kernel.FindMaxMagnitude(slopes),
		iterate: make([]float64, n), free: make([]float64, n), candidate: make([]float64, 1+n), trial: make([]float64, n),
		normals: make([]float64, m*(1+n)), offsets: make([]float64, m), lengths: make([]float64, m), levels: make([]float64, m),
	}
	e.faces = NewPolyhedronProjector(1+n, e.normals, e.offsets)
	return e
}

// Project writes the nearest point to x into dst, which may alias x, and returns its distance.
// If the optimality conditions are not reached, as when ties cause a cycle, ok is false and
// dst is unchanged.
func (e *EpigraphProjector) Project(dst, x []float64) (distance float64, ok bool) {
	if e.maxSlope > maxEpigraphSlope {
		return 0, false
	}
	copy(e.trial, x[1:])
	if e.domain.projectPoint(e.trial); !e.started || e.computeSquaredDistance(x, e.trial) < e.computeSquaredDistance(x, e.iterate) {
		copy(e.iterate, e.trial)
	}
	e.started = true
	e.fixActiveBounds()
	minSquared, stallCount := math.Inf(1), 0
	for range 2*len(x) + 20 {
		if e.solveSubproblem(x) != nil {
			break
		}
		if !e.stepToCandidate(x) {
			continue
		}
		if !e.releaseBounds(x) {
			distance = kernel.Distance(x, e.candidate)
			copy(dst, e.candidate)
			return distance, true
		}
		if squared := e.computeSquaredDistance(x, e.iterate); squared < minSquared {
			minSquared = squared
		} else if stallCount++; stallCount > 8 {
			break
		}
	}
	return 0, false
}

// computeSquaredDistance returns the squared distance from x to the set's points (u, y).
func (e *EpigraphProjector) computeSquaredDistance(x, y []float64) float64 {
	kernel.DotRows(e.levels, e.slopes, y)
	excess := max(kernel.Max(e.levels)-x[0], 0)
	return float64(excess*excess) + kernel.SquaredDistance(x[1:], y)
}

func (e *EpigraphProjector) fixActiveBounds() {
	for b, y := range e.iterate {
		e.free[b] = 0
		if low, high := e.domain.getBounds(b); low < y && y < high {
			e.free[b] = 1
		}
	}
}

// computeFreeMean returns the mean of v over the free coordinates, or 0 for a box. Subtracting
// it from a step preserves the sum of a mix.
func (e *EpigraphProjector) computeFreeMean(v []float64) float64 {
	if e.domain.Low != nil {
		return 0
	}
	return kernel.Dot(e.free, v) / kernel.Sum(e.free)
}

// solveSubproblem sets candidate to the nearest point that changes only the free coordinates,
// ignoring their bounds.
func (e *EpigraphProjector) solveSubproblem(x []float64) error {
	n := len(e.iterate)
	for b, free := range e.free {
		e.trial[b] = e.iterate[b] * (1 - free)
	}
	for a := range e.offsets {
		slope, normal := e.slopes[a*n:][:n], e.normals[a*(1+n):][:1+n]
		mean := e.computeFreeMean(slope)
		normal[0] = -1
		for b, free := range e.free {
			normal[1+b] = free * (slope[b] - mean)
		}
		e.lengths[a] = kernel.Norm(normal)
		kernel.Scale(normal, 1/e.lengths[a], normal)
		e.offsets[a] = -(mean + kernel.Dot(slope, e.trial)) / e.lengths[a]
	}
	e.faces.refreshNormals()

	e.candidate[0] = x[0]
	meanShift := e.computeFreeMean(x[1:]) - e.computeFreeMean(e.iterate)
	for b, free := range e.free {
		e.candidate[1+b] = e.trial[b] + free*(x[1+b]-meanShift)
	}
	_, _, err := e.faces.Project(e.candidate, e.candidate, 0)
	return err
}

// stepToCandidate moves the iterate towards candidate within the bounds, and reports whether
// it took the full step.
func (e *EpigraphProjector) stepToCandidate(x []float64) bool {
	candidate, step, blockingIndex, isBlocked := e.candidate[1:], 1.0, -1, false
	for b, y := range candidate {
		clamped := e.domain.clampCoordinate(b, y)
		switch {
		case math.Abs(y-clamped) <= cancellationTolerance*max(1, math.Abs(y)):
			candidate[b] = clamped
		case clamped == e.iterate[b]:
			e.free[b], isBlocked = 0, true
		case (clamped-e.iterate[b])/(y-e.iterate[b]) <= step:
			step, blockingIndex = (clamped-e.iterate[b])/(y-e.iterate[b]), b
		}
	}
	if isBlocked {
		return false
	}
	if blockingIndex < 0 {
		copy(e.iterate, candidate)
		return true
	}
	// A step to the first bound activates only that one; a longer projected step can activate many.
	bound := e.domain.clampCoordinate(blockingIndex, candidate[blockingIndex])
	for b, y := range candidate {
		e.iterate[b] = e.domain.clampCoordinate(b, e.iterate[b]+float64(step*(y-e.iterate[b])))
	}
	e.iterate[blockingIndex] = bound
	for fraction, squared := 1.0, e.computeSquaredDistance(x, e.iterate); fraction > minLineSearchStep; fraction /= 4 {
		kernel.Scale(e.trial, 1-fraction, e.iterate)
		kernel.Axpy(e.trial, fraction, candidate)
		if e.domain.projectPoint(e.trial); e.computeSquaredDistance(x, e.trial) < squared {
			copy(e.iterate, e.trial)
			break
		}
	}
	e.fixActiveBounds()
	return false
}

// releaseBounds frees each fixed coordinate whose multiplier has the wrong sign, and reports
// whether there was one.
func (e *EpigraphProjector) releaseBounds(x []float64) (found bool) {
	e.faces.writeMultipliers(e.levels)
	for a, length := range e.lengths {
		e.levels[a] /= -length
	}
	descent := e.trial
	kernel.CombineRows(descent, e.levels, e.slopes)
	kernel.AddDifference(descent, x[1:], e.iterate)
	mean, terms := e.computeFreeMean(descent), 1-kernel.Sum(e.levels)*e.maxSlope
	for b, y := range e.iterate {
		low, high := e.domain.getBounds(b)
		component, tolerance := descent[b]-mean, cancellationTolerance*(terms+math.Abs(x[1+b]))
		if e.free[b] == 0 && (component > tolerance && y < high || component < -tolerance && y > low) {
			e.free[b], found = 1, true
		}
	}
	return found
}
