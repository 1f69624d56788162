package scenario

import (
	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/target"
)

// readProblem reads the target, and builds the target.Problem for the game.
func (s *Scenario) readProblem(f *catalog.Files, d scenarioTree) error {
	n := config.Node{Value: d.root}.GetChild("target")
	if !n.IsGiven() && s.Game.Utility == nil && s.setup.TargetType == "" {
		return n.Errorf("missing; a game with %s needs a target, such as {type: box, max: 0}", textio.FormatCount(s.Game.Dim, "coordinate"))
	}
	n, err := f.ResolveInclude(n, "target")
	if err == nil {
		n, err = s.setup.CompleteTarget(n)
	}
	if err != nil {
		return err
	}
	p, err := catalog.NewTargetRegistry().BuildInstance(catalog.Scope{Files: f, Game: s.Game, Setup: s.setup}, n)
	if err != nil {
		return err
	}
	// A saved scenario is read as for check, but only to be plotted.
	if size := s.Game.Opponent.Size; size > catalog.MaxSquaredActions && p.NeedsActionPairs(d.command == Check && !f.ForbidsFiles) {
		return n.Errorf("the opponent's %d actions are past the limit of %d for this target", size, catalog.MaxSquaredActions)
	}
	problem, err := target.Pose(s.Game, p.Value)
	// An infeasible constraint is bad input to play, but an answer to check.
	if err == nil && d.command != Check {
		err = problem.CheckFeasibility()
	}
	if err != nil {
		return n.Errorf("%w", err)
	}
	s.Problem = problem
	s.recordKey("target", p)
	terms := problem.GetTerms()
	s.About.Target, s.About.Outcome, s.About.Lifted = p.Describe(), terms.Outcome, terms.Lifted
	return nil
}
