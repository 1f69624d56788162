package scenario

import (
	"cmp"
	"slices"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

type strategyInstance = catalog.Instance[engine.Contestant]

// readMatches reads all that play needs beyond the game.
func (s *Scenario) readMatches(f *catalog.Files, d scenarioTree) error {
	root := config.Node{Value: d.root}
	if err := s.readProblem(f, d); err != nil {
		return err
	}
	problem := s.Problem
	scope := catalog.Scope{Files: f, Game: s.Game, Actions: catalog.NewAgentAxis(s.Game), Setup: s.setup, ReplaysData: new(bool)}
	agents, err := s.readStrategies(scope, d, problem)
	if err != nil {
		return err
	}
	registry := catalog.NewOpponentRegistry()
	if scope.Actions = catalog.NewOpponentAxis(s.Game); s.setup.Data != nil {
		registry.DefaultType = "replay"
	}
	opponent, err := registry.BuildInstance(scope, root.GetChild("opponent"))
	if err != nil {
		return err
	}
	if _, err := opponent.Value.Start(problem, game.Seat{}); err != nil {
		return opponent.Node.Errorf("%s does not apply: %w", opponent.Name, err)
	}
	if opponent.GetLabel() == "" {
		opponent.SetLabel(opponent.GetTitle())
	}
	s.recordKey("opponent", opponent)
	s.About.Opponent = opponent.Describe()

	m := s.newBaseMatch()
	m.Problem, m.Opponent, m.OpponentLabel = problem, opponent.Value, opponent.GetLabel()
	if data := s.setup.Data; *scope.ReplaysData && m.Rounds > data.RowCount {
		return root.GetChild("rounds").Errorf("%d rounds are more than the %s of %s", m.Rounds, textio.FormatCount(data.RowCount, "row"), data.Source)
	}
	for _, agent := range agents {
		m.Agent, m.AgentLabel = agent.Value, agent.GetLabel()
		s.matches = append(s.matches, m)
		s.About.Strategies = append(s.About.Strategies, agent.Describe())
	}
	return nil
}

// readStrategies checks `agent` and `compare`, and returns those that the command plays.
func (s *Scenario) readStrategies(scope catalog.Scope, d scenarioTree, problem *target.Problem) ([]strategyInstance, error) {
	root, registry := config.Node{Value: d.root}, catalog.NewStrategyRegistry()
	agent, err := registry.BuildInstance(scope, d.applyAgentDefaults(root.GetChild("agent")))
	if err != nil {
		return nil, err
	}
	compared, err := readComparison(root, func(n config.Node) (strategyInstance, error) { return registry.BuildInstance(scope, n) })
	if err != nil {
		return nil, err
	}
	if d.usesDefaultComparison {
		applicable := slices.DeleteFunc(slices.Clone(compared), func(p strategyInstance) bool { return checkApplicable(p, problem) != nil })
		if len(applicable) > 0 {
			compared = applicable
		}
	}

	played := []strategyInstance{agent}
	if err := cmp.Or(catalog.AssignLabels(played), catalog.AssignLabels(compared)); err != nil {
		return nil, err
	}
	if d.command == Compare {
		played = compared
	}
	for _, p := range played {
		if err := p.ValidatePlayed(); err != nil {
			return nil, err
		}
		if err := checkApplicable(p, problem); err != nil {
			applicableNames, advicePrefix := listApplicableStrategies(scope, problem), "these do"
			if slices.Contains(applicableNames, p.Name) {
				advicePrefix = "with their default options, these do"
			}
			return nil, p.Node.Errorf("%s does not apply: %w; %s: %s", p.Name, err, advicePrefix, suggest.JoinNames(applicableNames))
		}
	}
	s.recordKey("agent", agent)
	s.recordKey("compare", compared)
	return played, nil
}

// readComparison reads each entry of `compare`.
func readComparison[T any](root config.Node, read func(config.Node) (T, error)) ([]T, error) {
	compare := root.GetChild("compare")
	if n := len(compare.ListElements()); n == 0 {
		return nil, compare.NewExpectedError("a list of strategies")
	} else if n > maxStrategies {
		return nil, compare.Errorf("past the limit of %d strategies", maxStrategies)
	}
	var compared []T
	for _, n := range compare.ListElements() {
		if !n.IsGiven() {
			return nil, n.NewExpectedError("a strategy")
		}
		p, err := read(n)
		if err != nil {
			return nil, err
		}
		compared = append(compared, p)
	}
	return compared, nil
}

func checkApplicable(p strategyInstance, problem *target.Problem) error {
	_, err := p.Value.Start(problem, game.Seat{})
	return err
}

// listApplicableStrategies names the strategies that can play the problem with their defaults.
func listApplicableStrategies(scope catalog.Scope, problem *target.Problem) []string {
	var names []string
	registry := catalog.NewStrategyRegistry()
	for _, e := range registry.Entries {
		if p, err := registry.BuildInstance(scope, config.Node{Value: newFlagValue("", e.Name)}); err == nil && checkApplicable(p, problem) == nil {
			names = append(names, e.Name)
		}
	}
	return names
}
