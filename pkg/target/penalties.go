package target

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/envelope"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// A goal's solvers are accurate relative to the range of the payoffs. Where penalties
// set that range, the goal is computed in the subgame without dominated actions, and
// by envelope.Refined if penalties remain.

// dominance reports whether one action makes another unnecessary for a goal. Each has
// its rewards at [b·Dim+k], from the origin.
type dominance func(better, worse []float64) bool

// isolatePenalties keeps penalties out of the responses and results of a goal that has
// been installed for t.
func (g *liftedGoal) isolatePenalties(t Target, newDominance func() dominance, newRefined func() *envelope.Refined) {
	playedGame := g.problem.Game
	if !playedGame.HasPenalties() {
		return
	}
	if playedGame.Agent.IsBox() {
		unrounded := *g
		unrounded.extent = 0 // so that no ordinary outcome is taken for a rounding error
		g.problem.scorer = &unrounded
		return
	}
	if playedGame.Opponent.IsBox() {
		g.problem.scorer = newRefinedScorer(g, t, newRefined())
		return
	}
	if undominatedActions := findUndominatedActions(playedGame, newDominance()); len(undominatedActions) < playedGame.Agent.Size {
		if reduced, err := poseSubgame(t, playedGame.SelectActions(undominatedActions, nil)); err == nil {
			newFullRule, newReducedRule := g.newRule, reduced.posed.(*liftedGoal).newRule
			g.problem.scorer = reduced.scorer
			g.newRule = func() goalRule {
				return &subgameRule{newReducedRule(), newFullRule(), undominatedActions, make([]float64, len(undominatedActions)), make([]float64, playedGame.Dim*len(undominatedActions))}
			}
			return
		}
	}
	g.problem.scorer = newRefinedScorer(g, t, newRefined())
}

// poseSubgame returns a problem that has only its goal and scorer.
func poseSubgame(t Target, subgame *game.Game) (*Problem, error) {
	p := &Problem{Game: subgame, Target: t}
	return p, t.poseProblem(p)
}

func findUndominatedActions(g *game.Game, dominates dominance) (kept []int) {
	rows := slices.Collect(slices.Chunk(g.ListRewards(), g.Opponent.Size*g.Dim))
	for a, row := range rows {
		rows[a] = nil // so that one of two equal actions is kept
		if !slices.ContainsFunc(rows, func(other []float64) bool { return other != nil && dominates(other, row) }) {
			rows[a], kept = row, append(kept, a)
		}
	}
	return kept
}

// newDirectionalDominance requires, against every action of the opponent, that the
// better reward is at least the worse in each direction.
func newDirectionalDominance(dim int, directions [][]float64) dominance {
	difference := make([]float64, dim)
	return func(better, worse []float64) bool {
		for start := 0; start < len(better); start += dim {
			copy(difference, better[start:])
			kernel.Axpy(difference, -1, worse[start:][:dim])
			if slices.ContainsFunc(directions, func(direction []float64) bool { return kernel.Dot(direction, difference) < 0 }) {
				return false
			}
		}
		return true
	}
}

func newAxisDirection(dim, k int, sign float64) []float64 {
	direction := make([]float64, dim)
	direction[k] = sign
	return direction
}

// newConstrainedDominance requires no less reward, and no less slack in any face. In a
// set without faces the costs must be equal.
func newConstrainedDominance(dim int, set convex.Set) dominance {
	directions := [][]float64{newAxisDirection(dim, 0, 1)}
	normals, _, isPolyhedral := set.GetFaces()
	for _, normal := range normals {
		direction := make([]float64, dim)
		kernel.Scale(direction[1:], -1, normal)
		directions = append(directions, direction)
	}
	for k := 1; !isPolyhedral && k < dim; k++ {
		directions = append(directions, newAxisDirection(dim, k, 1), newAxisDirection(dim, k, -1))
	}
	return newDirectionalDominance(dim, directions)
}

// newCostDominance requires each coordinate to be no further from the center, or equal
// if it has payoffs on both sides of the center, where a penalty may cancel others.
func newCostDominance(g *game.Game, center []float64) dominance {
	var directions [][]float64
	for k, centerCoordinate := range center {
		low, high := g.GetLimits(k)
		if high > centerCoordinate {
			directions = append(directions, newAxisDirection(g.Dim, k, -1))
		}
		if low < centerCoordinate {
			directions = append(directions, newAxisDirection(g.Dim, k, 1))
		}
	}
	return newDirectionalDominance(g.Dim, directions)
}

// newRatioDominance requires every ratio of the worse action to be under every ratio of
// the better.
func newRatioDominance(rule ratioRule) dominance {
	return func(better, worse []float64) bool {
		low, high := math.Inf(1), math.Inf(-1)
		for start := 0; start < len(better) && high < low; start += 2 {
			low, high = min(low, rule.computeObjective(better[start:])), max(high, rule.computeObjective(worse[start:]))
		}
		return high < low
	}
}

// subgameRule responds with the rule of a subgame of the agent's actions.
type subgameRule struct {
	goalRule
	fullRule  goalRule
	actions   []int
	mix, rows []float64
}

func (r *subgameRule) findResponse(mix, rows []float64) error {
	for k := range len(rows) / len(mix) {
		for i, a := range r.actions {
			r.rows[k*len(r.actions)+i] = rows[k*len(mix)+a]
		}
	}
	err := r.goalRule.findResponse(r.mix, r.rows)
	clear(mix)
	for i, a := range r.actions {
		mix[a] = r.mix[i]
	}
	return err
}

// removeRecession depends on the lifted game's scales, which are the full game's.
func (r *subgameRule) removeRecession(dst, lambda []float64) { r.fullRule.removeRecession(dst, lambda) }
