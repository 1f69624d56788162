package engine

// Run is the record of one match. A metric that does not apply is nil.
type Run struct {
	Strategy    string `json:"strategy"`
	Opponent    string `json:"opponent"`
	Replication int    `json:"replication"`

	// Span is ρ for the vector game that is approached. When SpanExact is false it
	// is an upper bound: within a factor of 2, unless a side has a box.
	Span      *float64 `json:"span"`
	SpanExact *bool    `json:"span_exact"`
	// SecurityLevel is the result that one fixed mix secures against any opponent.
	SecurityLevel *float64 `json:"security_level"`
	// Solves counts the matrix games that the strategy solved.
	Solves *int `json:"solves"`

	// Approachable is false once play has found Witness, an opponent mix with
	// no response; play alone never proves it true. The nearest response misses
	// the target by WitnessGap.
	Approachable *bool     `json:"approachable"`
	Witness      []float64 `json:"witness"`
	WitnessGap   *float64  `json:"witness_gap"`
	WitnessRound *int      `json:"witness_round"`
	// SeparationFailedRound is the first round in which no mix met Blackwell's
	// condition for a union. The bound ends there, though the union may be approachable.
	SeparationFailedRound *int `json:"separation_failed_round"`

	// WorstCase is the game.SearchMethod of an opponent that searched for the worst case.
	WorstCase *string `json:"worst_case"`

	// LargestGain is Δ, the most that any player of a Group gains in one round by
	// changing its action. No gap but the duality gap exceeds it.
	LargestGain *float64 `json:"largest_gain,omitempty"`

	// These time the rounds alone, without the checkpoints, if the match asks for it.
	Seconds              *float64 `json:"seconds,omitempty"`
	MicrosecondsPerRound *float64 `json:"microseconds_per_round,omitempty"`

	Checkpoints []Checkpoint `json:"checkpoints"`
}

// Checkpoint is the state of a run after a round.
type Checkpoint struct {
	Round int `json:"round"`
	*Approach
	*Equilibrium
}

// Approach holds the metrics of an agent that plays against an opponent. Those
// named Actual are for the drawn actions, and the others for the agent's mixes.
type Approach struct {
	// Distance is d(r̄, S), where the target has a projection.
	Distance       *float64 `json:"distance"`
	ActualDistance *float64 `json:"actual_distance"`
	// Steering is the length of the strategy's steering vector, which ends at
	// TargetAverage. It is at least the distance that the strategy steers.
	Steering      *float64  `json:"steering"`
	TargetAverage []float64 `json:"target_average"`
	// Bound holds on every path for Distance and Steering. Bound95 holds for
	// ActualDistance from this round on, with probability 0.95.
	Bound   *float64 `json:"bound"`
	Bound95 *float64 `json:"bound_95"`

	// Outcome is what the goal scores: the average utility, loss, ratio or cost.
	Outcome       *float64 `json:"outcome"`
	ActualOutcome *float64 `json:"actual_outcome"`
	// Benchmark is what the goal guarantees at the opponent's frequencies. When
	// BenchmarkExact is false it is a bound that is harder to meet.
	Benchmark      *float64 `json:"benchmark"`
	BenchmarkExact *bool    `json:"benchmark_exact"`
	// Hindsight is the outcome of the best fixed mix at those frequencies.
	Hindsight *float64 `json:"hindsight"`
	// Regret is how far Outcome falls short of Benchmark. RegretBound holds for
	// it on every path.
	Regret       *float64 `json:"regret"`
	ActualRegret *float64 `json:"actual_regret"`
	RegretBound  *float64 `json:"regret_bound"`
	// Violation is the distance of the average cost from its constraint set.
	Violation *float64 `json:"violation"`

	// These are the rates of merged classifiers, once their class has appeared.
	TruePositiveRate  *float64 `json:"true_positive_rate"`
	FalsePositiveRate *float64 `json:"false_positive_rate"`
	// CalibrationError is ‖r̄‖₁ for forecasts. CalibrationBound holds for it on every path.
	CalibrationError *float64 `json:"calibration_error"`
	CalibrationBound *float64 `json:"calibration_bound"`

	Average           []float64 `json:"average"`
	ActualAverage     []float64 `json:"actual_average"`
	AgentFrequency    []float64 `json:"agent_frequency"`
	OpponentFrequency []float64 `json:"opponent_frequency"`
	Mix               []float64 `json:"mix"`
}

// Equilibrium holds the metrics of a Group: how near its play is to each kind of
// equilibrium. A gain is a rise in payoff or a fall in loss.
type Equilibrium struct {
	// HannanGap is the largest of Regrets, or 0, and CorrelatedGap the largest of
	// InternalRegrets.
	HannanGap     float64 `json:"hannan_gap"`
	CorrelatedGap float64 `json:"correlated_gap"`
	// NashGap is the most that a player gains by deviating from the product of
	// Marginals, and LastNashGap from that of Mixes.
	NashGap     float64 `json:"nash_gap"`
	LastNashGap float64 `json:"last_nash_gap"`
	// DualityGap is the sum of the players' gains at Marginals, in a constant-sum game.
	DualityGap *float64 `json:"duality_gap"`

	// These have an entry for each player, under ActualJoint: its average payoff or
	// loss, its most gain from replacing all its play by one action, and from
	// replacing one action by another.
	Payoffs         []float64 `json:"payoffs"`
	Regrets         []float64 `json:"regrets"`
	InternalRegrets []float64 `json:"internal_regrets"`

	// Marginals are the players' average mixes, weighted by the group's Averaging,
	// and Mixes are this round's.
	Marginals [][]float64 `json:"marginals"`
	Mixes     [][]float64 `json:"mixes"`
	// Joint is the plain average of the products of the mixes, and ActualJoint that
	// of the drawn actions. Where nobody draws they are the same.
	Joint       *Joint `json:"joint"`
	ActualJoint *Joint `json:"actual_joint"`
}

// Step is one round of a trace. Its slices are valid until the next round.
type Step struct {
	// Replication is for the caller to set, where one trace holds several.
	Replication int       `json:"replication,omitempty"`
	Round       int       `json:"round"`
	Mix         []float64 `json:"mix,omitempty"`
	// A Group has Mixes and, if it draws, Actions, in place of the two sides' moves.
	// Its Reward and Average are each player's own payoff and the mean of those.
	Mixes   [][]float64 `json:"mixes,omitempty"`
	Actions []int       `json:"actions,omitempty"`
	// Actions count from 1, and are 0 where a side played a mix without a draw.
	Action         int       `json:"action,omitempty"`
	OpponentAction int       `json:"opponent_action,omitempty"`
	OpponentMix    []float64 `json:"opponent_mix,omitempty"`
	// Reward is that of the actions played, and Average the mean of the expected
	// rewards so far, as in a checkpoint.
	Reward  []float64 `json:"reward"`
	Average []float64 `json:"average"`

	Direction     []float64 `json:"direction,omitempty"`
	FictitiousMix []float64 `json:"fictitious_mix,omitempty"`
	Response      []float64 `json:"response,omitempty"`
}
