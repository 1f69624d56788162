package scenario

import (
	"cmp"
	"slices"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/pkg/engine"
)

var (
	// twoPlayerKeys belong to an agent against an opponent, and groupKeys to many players.
	twoPlayerKeys = []string{"agent", "opponent", "target"}
	groupKeys     = []string{"strategies", "updates", "averaging"}

	averagingByName = map[string]engine.Averaging{"uniform": engine.Uniform, "linear": engine.Linear, "quadratic": engine.Quadratic}
)

// detectSelfPlay decides between many players and an agent against an opponent. The
// top-level keys decide, or else the game's type, unless a strategy can only be an agent.
func (d scenarioTree) detectSelfPlay(f *catalog.Files, flags []assignment, flagStrategies *config.Value) bool {
	root := config.Node{Value: d.root}
	hasKey := func(key string) bool {
		given := root.GetChild(key).IsGiven()
		for _, a := range flags {
			if a.steps[0] == key && (key != "agent" || d.command != Compare) {
				given = len(a.steps) > 1 || a.value.Shape != config.Null
			}
		}
		return given
	}
	switch {
	case hasKey("strategies"):
		return true
	case slices.ContainsFunc(twoPlayerKeys, hasKey):
		return false
	case slices.ContainsFunc(groupKeys, hasKey):
		return true
	}
	strategiesNode := root.GetChild("compare")
	if len(flagStrategies.Items) > 0 {
		strategiesNode = config.Node{Value: flagStrategies}
	}
	return f.IsStrategic(root.GetChild("game"), false) && !slices.ContainsFunc(strategiesNode.ListElements(), catalog.IsAgentOnly)
}

// checkKind refuses the keys of the other kind of scenario.
func (d scenarioTree) checkKind() error {
	otherKindKeys, reason := groupKeys, "this key goes with \"strategies\", and not with an agent, opponent or target"
	if d.isSelfPlay {
		otherKindKeys, reason = twoPlayerKeys, "a scenario with \"strategies\" has no agent, opponent or target; give each player's strategy there, or remove it"
	}
	for _, key := range otherKindKeys {
		if n := (config.Node{Value: d.root}).GetChild(key); n.IsGiven() {
			return n.Errorf("%s", reason)
		}
	}
	return nil
}

// readGroups is readMatches for many players.
func (s *Scenario) readGroups(f *catalog.Files, d scenarioTree) error {
	root := config.Node{Value: d.root}
	profiles, err := s.readProfiles(f, d)
	if err != nil {
		return err
	}
	about := &s.About
	about.Updates, about.Averaging = "simultaneous", "uniform"
	if err := cmp.Or(updatesOption.DecodeInto(&about.Updates, root), averagingOption.DecodeInto(&about.Averaging, root)); err != nil {
		return err
	}
	s.recordKey("updates", about.Updates)
	s.recordKey("averaging", about.Averaging)

	for _, space := range s.Multi.Actions {
		about.PlayerActions = append(about.PlayerActions, catalog.Axis{Space: space}.ListLabels())
	}
	about.Players = catalog.Axis{Size: len(s.Multi.Actions), Names: s.Multi.Players}.ListLabels()
	about.Losses = s.Multi.InLosses

	m := s.newBaseMatch()
	alternating := about.Updates == "alternating"
	if alternating && !m.Mixed {
		return root.GetChild("updates").Errorf("alternating needs \"play: mixed\", since each player learns from the others' newest mixes")
	}
	for _, profile := range profiles {
		m.Group = &engine.Group{Game: s.Multi, Alternating: alternating, Averaging: averagingByName[about.Averaging]}
		for _, p := range profile.players {
			m.Group.Learners = append(m.Group.Learners, p.Value)
			m.Group.Labels = append(m.Group.Labels, p.GetLabel())
		}
		if err := m.Group.Check(); err != nil {
			return profile.node.Errorf("%w", err)
		}
		m.AgentLabel = profile.label
		s.matches = append(s.matches, m)
		about.Strategies = append(about.Strategies, profile.joinDescriptions(playerInstance.Describe))
	}
	return nil
}
