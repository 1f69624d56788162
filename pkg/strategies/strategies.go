// Package strategies holds the agent's strategies, one in each file. Each is a
// struct of options whose Start returns a fresh player, or the reason why the
// strategy does not apply. § numbers are those of Bernstein and Shimkin,
// "Response-Based Approachability with Applications to Generalized No-Regret
// Problems".
package strategies

import "github.com/approachsim/approachsim/pkg/game"

// Feedback is the reward that a strategy steers by.
type Feedback int

const (
	// Expected is r(p, b), the reward of the agent's mix.
	Expected Feedback = iota
	// Actual is r(a, b), the reward of its drawn action (§4.4).
	Actual
)

// LearnsFromDraws says whether the feedback is Actual.
func (f Feedback) LearnsFromDraws() bool { return f == Actual }

// selectReward returns the mix and the reward that a round feeds back.
func (f Feedback) selectReward(r *game.Round) (mix, reward []float64) {
	if f == Actual {
		return r.Agent.Mix, r.Actual
	}
	return r.Mix, r.Expected
}

// isNoisy reports whether the feedback depends on sampled actions, so that no bound
// holds on every path.
func (f Feedback) isNoisy(seat game.Seat) bool { return f == Actual && !seat.Mixed }
