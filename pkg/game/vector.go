package game

// Vector is the vector-valued game in which a strategy approaches a set: the game
// itself, or a lifting of it. Its rewards are computed on demand.
type Vector interface {
	// Dim returns the number of coordinates of a vector reward.
	Dim() int
	// Lift writes the vector reward of p against q, given r(p, q) in reward.
	Lift(dst, p []float64, q Move, reward []float64)
	// GetOrigin returns the point that vector rewards are relative to.
	GetOrigin() []float64
	// ComputeSpan returns ρ, the maximum distance between two vector rewards. If that is
	// too expensive it returns an upper bound, within a factor of 2 unless a side
	// has a box.
	ComputeSpan() (span float64, isExact bool)
	// NewSaddleSolver returns a solver for one run.
	NewSaddleSolver() SaddleSolver
	// NewRewardSet returns a RewardSet for one run.
	NewRewardSet() RewardSet
}

// MixDependent is a Vector whose Lift needs p. The lifted average of any other Vector is
// the lift of the averages.
type MixDependent interface{ NeedsMix() }

// SaddleSolver solves the projected games of a Vector.
type SaddleSolver interface {
	// Solve returns a saddle point of direction · r, which the next call overwrites.
	// It is nil if the error is not.
	Solve(direction []float64) (*Solution, error)
}

// RewardSet is the set of vector rewards r(p, b) over all b, for a fixed mix p.
type RewardSet interface {
	// SetMix fixes p.
	SetMix(p []float64)
	// ComputeSquaredDistances returns ‖x − r(p, b)‖² for each b, valid until the next call.
	// Against a box it returns one upper bound for all of its points.
	ComputeSquaredDistances(x []float64) []float64
	// GetReward writes r(p, b); against a box, for unit vector b.
	GetReward(dst []float64, b int)
}
