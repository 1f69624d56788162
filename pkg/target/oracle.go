package target

import "github.com/approachsim/approachsim/pkg/game"

// Oracle is a target with working memory for one player. It may also implement the
// interfaces below. Points are in the problem's Vector, from its Origin.
type Oracle interface {
	// Respond writes a mix p* for which r(p*, q) is in the target, and that
	// point. If there is none it writes the nearest mix and the target's point
	// nearest to its reward, and returns the distance between the two. A distance
	// that is only rounding has a gap of 0.
	Respond(mix, point, q []float64) (gap float64, err error)
	// NewObjective returns what an adversarial opponent maximises on this target.
	NewObjective() Objective
}

// Projector is a target with a Euclidean projection.
type Projector interface {
	// Project writes the point nearest to x, and returns its distance.
	Project(dst, x []float64) (distance float64, err error)
}

// MultiProjector is a target that is not convex, so that a point may have several
// nearest points in it.
type MultiProjector interface {
	// FindNextNearest writes a point of the target at that distance from x. The search
	// starts from 0, and goes on from the position that the last call returned.
	FindNextNearest(dst, x []float64, distance float64, from int) (next int, ok bool)
}

// Separator is a target whose separating mixes are known in closed form.
type Separator interface {
	// FindSeparatingMix writes a mix that meets Blackwell's condition for the direction
	// from a point outside to its projection.
	FindSeparatingMix(mix, direction []float64)
}

// FaceSource is a target that may be given by faces.
type FaceSource interface {
	// GetFaces returns nil for a set that has no list of them.
	GetFaces() *Faces
}

// MembershipTester is a target that can tell when the average is inside it (§4.2).
type MembershipTester interface {
	// Contains is a sufficient test for an average x, which play against the
	// frequencies q has made, to be in the target.
	Contains(x, q []float64) (bool, error)
}

// RecessionProjector is a target with directions D in which it is unbounded (§4.3).
type RecessionProjector interface {
	// RemoveRecession writes what is left of λ when its projection on −D is removed.
	RemoveRecession(dst, lambda []float64)
}

// MoveEvaluator observes a run, and finds the opponent's move that is worst for the agent.
type MoveEvaluator interface {
	// FindWorstMove returns the move that leaves the average farthest from the target,
	// or else nearest to its boundary, if the agent now plays mix.
	FindWorstMove(mix []float64) (game.Move, error)
	// Observe adds a finished round.
	Observe(*game.Round)
}
