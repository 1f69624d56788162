package strategies

import (
	"math"

	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// scalarLearner is a game.Learner that can be the agent.
type scalarLearner interface {
	game.Learner
	// getRegretBounds bounds its regrets on every path, after that many rounds.
	getRegretBounds(p *target.Problem, rounds float64) target.RegretBounds
}

// martingaleLearner is a rule to which Theorem 6 applies under noisy feedback.
type martingaleLearner interface {
	// getRegretBoundsAt is getRegretBounds for a regret vector whose positive part has that length.
	getRegretBoundsAt(p *target.Problem, length float64) target.RegretBounds
}

// newLearnerPlayer makes a scalar learner the agent.
func newLearnerPlayer(rule scalarLearner, f Feedback, p *target.Problem, seat game.Seat) (game.Player, error) {
	if p.Utility == nil {
		return nil, target.ErrNoUtility
	}
	if p.Game.Agent.IsBox() {
		return nil, target.ErrNoActionList
	}
	learning, err := rule.Begin(p.GetStakes())
	if err != nil {
		return nil, err
	}
	return &learnerPlayer{
		rule: rule, learning: learning, problem: p, feedback: f, isNoisy: f.isNoisy(seat),
		utilities: make([]float64, p.Game.Agent.Size),
	}, nil
}

type learnerPlayer struct {
	rule      scalarLearner
	learning  game.Learning
	problem   *target.Problem
	feedback  Feedback
	isNoisy   bool
	utilities []float64
}

func (l *learnerPlayer) Play(*game.Round) (game.Move, error) {
	return game.Mixed(l.learning.Mix()), nil
}

func (l *learnerPlayer) Observe(r *game.Round) {
	mix, reward := l.feedback.selectReward(r)
	l.learning.Learn(l.problem.Utility.GetRows(l.utilities, r.Opponent), mix, l.problem.Game.ComputeUtility(reward))
}

func (l *learnerPlayer) TransferState(state *game.State) {
	l.learning.(game.Snapshotter).TransferState(state)
}

func (l *learnerPlayer) GetReport(rounds int) (r game.Report) {
	p, n := l.problem, float64(rounds)
	if !l.isNoisy {
		regrets := l.rule.getRegretBounds(p, n)
		if r.Bound = p.ComputeDistanceBound(regrets); !math.IsInf(regrets.MaxEntry, 1) {
			r.RegretBound = p.ComputeUtilityRegretBound(regrets.MaxEntry)
		}
	} else if rule, ok := l.rule.(martingaleLearner); ok {
		r.Bound95 = p.ComputeDistanceBound(rule.getRegretBoundsAt(p, confidenceFactor95*p.GetRegretSpan()/math.Sqrt(n)))
	}
	return r
}

// noBound is a regret that a rule does not control.
var noBound = math.Inf(1)
