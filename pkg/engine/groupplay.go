package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/kahan"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// maxJointWeights limits a Group's checkpoints times its joint actions, since each
// checkpoint keeps the joint distribution.
const maxJointWeights = 1 << 25

// groupRun is a run of a Group.
type groupRun struct {
	*Group
	mixed, constantSum bool
	players            []groupPlayer
	evaluator          *game.UtilityEvaluator
	tracer             *groupTracer // nil without a trace

	// mixes are this round's. latestMixes are the learners' own, which are updated
	// as each player learns.
	mixes, latestMixes [][]float64
	// jointAction is the index of this round's joint action.
	jointAction int
	// invalidMixError is the error of the next round, for which a learner gave an invalid mix.
	invalidMixError error

	products          *productSum
	jointActionCounts []float64 // of each drawn joint action; nil in mixed play
}

// groupPlayer is one player of a groupRun.
type groupPlayer struct {
	state           game.Learning
	learnsFromDraws bool
	needsValidation bool // false for a built-in learner
	stream          *game.Stream
	action          int
	// weightedMixSum sums its mixes under the group's Averaging.
	weightedMixSum kahan.Sum
}

func newGroupRun(m Match) (*groupRun, error) {
	if m.Group.Alternating && !m.Mixed {
		return nil, errors.New("alternating updates need mixed play")
	}
	states, err := m.Group.beginLearners()
	if err != nil {
		return nil, err
	}
	g := m.Group.Game
	if checkpointCount := len(listCheckpointRounds(m.Checkpoints, m.Rounds)); checkpointCount > maxJointWeights/g.CountJointActions() {
		return nil, fmt.Errorf("%d checkpoints of %d joint actions are too many to keep; the limit is %d for this game",
			checkpointCount, g.CountJointActions(), maxJointWeights/g.CountJointActions())
	}
	e := &groupRun{
		Group: m.Group, mixed: m.Mixed, constantSum: g.IsConstantSum(),
		evaluator: g.NewUtilityEvaluator(), products: newProductSum(g.ListActionCounts()),
	}
	for k, state := range states {
		e.players = append(e.players, groupPlayer{
			state: state, learnsFromDraws: !m.Mixed && e.Learners[k].LearnsFromDraws(), needsValidation: containsUserCode(e.Learners[k]),
			stream: game.NewStream(m.Seed, m.Replication, k), weightedMixSum: kahan.NewSum(g.Actions[k].Size),
		})
		first := state.Mix()
		e.mixes, e.latestMixes = append(e.mixes, slices.Clone(first)), append(e.latestMixes, first)
		if e.players[k].needsValidation && e.invalidMixError == nil {
			e.invalidMixError = e.validateLatestMix(k)
		}
	}
	if !m.Mixed {
		e.jointActionCounts = make([]float64, g.CountJointActions())
	}
	if m.Trace != nil {
		e.tracer = newGroupTracer(m.Trace, e)
	}
	return e, nil
}

// playRound plays round n.
func (e *groupRun) playRound(n int) error {
	if e.invalidMixError != nil {
		return e.invalidMixError
	}
	weight := e.Averaging.getWeight(n)
	for k, mix := range e.mixes {
		copy(mix, e.latestMixes[k])
		kernel.Axpy(e.players[k].weightedMixSum.BeginTerm(), weight, mix)
	}
	e.products.addProduct(e.mixes)
	if !e.mixed {
		e.drawActions()
	}
	if e.tracer != nil {
		if err := e.tracer.recordRound(e, n); err != nil {
			return err
		}
	}
	observedMixes := e.mixes
	if e.Alternating {
		observedMixes = e.latestMixes
	}
	for k := range e.players {
		p, played := &e.players[k], e.mixes[k]
		if p.learnsFromDraws {
			played = e.Game.Actions[k].Pure(p.action).Mix
		}
		utilities := e.computeUtilities(k, observedMixes)
		p.state.Learn(utilities, played, kernel.Dot(played, utilities))
		e.latestMixes[k] = p.state.Mix()
		if p.needsValidation {
			// Under Alternating, the next player would learn from this mix.
			if e.invalidMixError = e.validateLatestMix(k); e.invalidMixError != nil {
				break
			}
		}
	}
	return nil
}

func (e *groupRun) validateLatestMix(k int) error {
	if err := e.Game.Actions[k].ValidateMix(e.latestMixes[k]); err != nil {
		return fmt.Errorf("player %s: %w", e.Game.GetPlayerName(k), err)
	}
	return nil
}

func (e *groupRun) drawActions() {
	e.jointAction = 0
	for k, mix := range e.mixes {
		p := &e.players[k]
		p.action = kernel.SampleIndex(mix, p.stream.Float64())
		e.jointAction = e.jointAction*len(mix) + p.action
	}
	e.jointActionCounts[e.jointAction]++
}

// computeUtilities are player k's against the others' draws or, without draws, these mixes.
func (e *groupRun) computeUtilities(k int, mixes [][]float64) []float64 {
	if e.mixed {
		return e.evaluator.EvaluateMixes(k, mixes)
	}
	return e.evaluator.EvaluateActions(k, e.jointAction)
}
