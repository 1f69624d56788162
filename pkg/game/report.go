package game

// Reporter is a player that reports bounds and internal state.
type Reporter interface {
	// GetReport describes the player after roundCount calls of Observe.
	GetReport(roundCount int) Report
}

// Report holds a player's metrics. A field that does not apply is nil.
type Report struct {
	// Bound holds on every path for the distance and SteeringNorm, and RegretBound for
	// the regret. Bound95 holds for the actual distance in all later rounds, with probability 0.95.
	Bound, RegretBound, Bound95 *float64
	// SteeringNorm is the norm of the steering vector, which ends at TargetAverage.
	// It starts at the actual average if IsNoisy is set.
	SteeringNorm  *float64
	TargetAverage []float64
	IsNoisy       bool
	// SolveCount counts the matrix games solved.
	SolveCount *int
	Witness    *Witness
	// SeparationFailedRound is the first round in which no mix satisfied Blackwell's condition
	// for a target that is not convex.
	SeparationFailedRound *int
	// UsesProjection is true if each round projects on the target.
	UsesProjection bool
}

// Witness is an opponent mix with no response in the target: the minimum distance is Gap.
type Witness struct {
	Mix   []float64
	Gap   float64
	Round int
}

// MoveExplainer is a player that reports how it computed its last mix.
type MoveExplainer interface {
	// ExplainMove is called between Play and Observe.
	ExplainMove() Explanation
}

// Explanation holds the intermediate results for a mix. A field that does not apply is nil.
type Explanation struct {
	// Direction is the λ for which the mix maximises the minimum of λ · r(p, b) over b.
	Direction []float64
	// MinimaxMix is the opponent's minimax mix q*, and Response is p*.
	MinimaxMix, Response []float64
}

// SearchMethod is how an opponent found its worst case.
type SearchMethod string

const (
	Exhaustive SearchMethod = "exhaustive" // every sequence of actions was tried
	Heuristic  SearchMethod = "heuristic"  // the best of several searches
	OneStep    SearchMethod = "one-step"   // no search was possible, so it looks one round ahead
)

// Searcher is an opponent that has searched for a worst case.
type Searcher interface{ GetSearchMethod() SearchMethod }
