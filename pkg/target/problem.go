// Package target holds the sets and goals that an agent approaches. A strategy
// uses the interfaces that a run's Oracle implements, and not the target's type.
//
// § numbers are those of Bernstein and Shimkin, "Response-Based Approachability with
// Applications to Generalized No-Regret Problems".
package target

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/approachsim/approachsim/pkg/game"
)

// Target is a set to approach, or a goal that becomes one in a lifted game.
type Target interface {
	// poseProblem fills in the problem's Vector and goal.
	poseProblem(*Problem) error
}

// posedTarget is a target that has been fitted to a game.
type posedTarget interface {
	newOracle() Oracle
	checkApproachability(ctx context.Context, tolerance float64) (Decision, error)
}

// Problem is a game with a target. It is read-only, and shared between runs.
type Problem struct {
	Game   *game.Game
	Target Target
	// Utility is the scalar game that the agent maximises, or nil.
	Utility *game.Game
	// Vector is the game in which the target is a set. Span is its ρ, or an upper
	// bound where SpanExact is false.
	Vector    game.Vector
	Span      float64
	SpanExact bool
	// HasRegretCoordinates is set if each coordinate of Vector is a difference of utilities.
	HasRegretCoordinates bool
	// IsNonconvex is set for a union. IdleError is the reason why idling would void the
	// goal's guarantee, if it would.
	IsNonconvex bool
	IdleError   error

	rounding roundingTolerance
	// liftedMagnitude is the largest number that goes into a lifted reward; 0 if none does.
	liftedMagnitude float64
	// ordinaryRange is the range of Utility without its penalties.
	ordinaryRange float64
	// tieTolerance is the difference between two averages that rounding can explain.
	tieTolerance float64

	posed            posedTarget
	terms            Terms
	scorer           scorer // nil where nothing is scored
	getStakes        func() game.Stakes
	getSecurityLevel func() (*float64, error)

	getRegretSpan    func() float64
	checkFeasibility func() error
}

// Terms describe a problem's results for a report.
type Terms struct {
	// Outcome names what the goal scores, such as "utility"; it is empty if nothing.
	Outcome string
	// Lifted says that distances are measured in a game lifted with the
	// opponent's mix, and not in the user's units.
	Lifted bool
}

// Pose fits a target to a game.
func Pose(g *game.Game, t Target) (*Problem, error) {
	if g == nil || t == nil {
		return nil, errors.New("a problem needs a game and a target")
	}
	p := &Problem{Game: g, Target: t}
	if g.Utility != nil {
		if err := p.initializeUtility(); err != nil {
			return nil, err
		}
	}
	if err := t.poseProblem(p); err != nil {
		return nil, err
	}
	p.Span, p.SpanExact = p.Vector.ComputeSpan()
	if p.rounding = newGameTolerance(g, p.Span); p.liftedMagnitude > 0 {
		p.rounding = roundingTolerance{floor: solverTolerance*p.Span + 2*relativeRounding*math.Sqrt(float64(p.Vector.Dim()))*p.liftedMagnitude}
	} else if p.Vector.Dim() != g.Dim {
		p.rounding.coordinateErrors = nil
	}
	p.tieTolerance = rewardRounding * p.GetMinUnit()
	p.getSecurityLevel = sync.OnceValues(func() (*float64, error) {
		if p.scorer == nil {
			return nil, nil
		}
		return p.scorer.computeSecurityLevel()
	})
	return p, nil
}

func (p *Problem) initializeUtility() error {
	g := p.Game
	if len(g.Utility) != g.Dim {
		return fmt.Errorf("the utility has %d weights, but the game has %d coordinates", len(g.Utility), g.Dim)
	}
	if slices.ContainsFunc(g.Utility, func(w float64) bool { return !isWithinPayoffLimit(w) }) {
		return errors.New("each weight of the utility must be a number within ±1e100")
	}
	p.Utility = g.ProjectRewards(g.Utility)
	if r := p.Utility.GetRange(0); r > 10*game.MaxPayoff || 0 < r && r < game.MinRange/10 {
		return fmt.Errorf("the utility varies by %g; keep that between 1e-100 and 1e100", r)
	}
	p.getStakes = sync.OnceValue(p.Utility.ComputeAgentStakes)
	p.getRegretSpan = sync.OnceValue(func() float64 { return computeRegretSpan(p) })
	p.ordinaryRange = p.Utility.ComputeOrdinaryRange(0)
	p.scorer = bestActionScorer{g, p.Utility, p.ordinaryRange}
	p.terms.Outcome = "utility"
	if g.InLosses {
		p.terms.Outcome = "loss"
	}
	return nil
}

// ErrNoUtility is returned by a component that needs a scalar to maximise.
var ErrNoUtility = errors.New("it needs a scalar game or a utility")

// ErrNoActionList is returned by a component that needs a side's actions to be a list.
var ErrNoActionList = errors.New("it needs a list of actions, not a box")

// GetTerms returns the terms of the problem's results.
func (p *Problem) GetTerms() Terms { return p.terms }

// NewOracle returns the target's oracle, with working memory for one player.
func (p *Problem) NewOracle() Oracle { return p.posed.newOracle() }

// GetStakes returns the utility's bounds for a learner that is the agent.
func (p *Problem) GetStakes() game.Stakes { return p.getStakes() }

// GetSecurityLevel returns the outcome that one fixed mix secures against any opponent,
// or nil where there is none.
func (p *Problem) GetSecurityLevel() (*float64, error) { return p.getSecurityLevel() }
