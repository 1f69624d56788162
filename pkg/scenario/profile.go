package scenario

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/internal/textio"
)

type playerInstance = catalog.Instance[catalog.Learner]

func formatLearnerNames() string { return suggest.JoinNames(catalog.NewLearnerRegistry().ListNames()) }

// strategyProfile is the strategy of each player in one run.
type strategyProfile struct {
	node    config.Node // a list, or one strategy for all
	players []playerInstance
	label   string
}

func (l *strategyProfile) isShared() bool { return l.node.Shape != config.List }

// GetEncodedForm gives a shared strategy once, unless its mixes differ between players.
func (l *strategyProfile) GetEncodedForm() any {
	first := config.EncodeJSON(l.players[0])
	differsFromFirst := func(p playerInstance) bool { return !bytes.Equal(config.EncodeJSON(p), first) }
	if l.isShared() && !slices.ContainsFunc(l.players, differsFromFirst) {
		return l.players[0]
	}
	return l.players
}

// joinDescriptions joins a text for each player, or gives it once if they all agree.
func (l *strategyProfile) joinDescriptions(describePlayer func(playerInstance) string) string {
	texts := make([]string, len(l.players))
	for k, p := range l.players {
		texts[k] = describePlayer(p)
	}
	if len(slices.Compact(slices.Clone(texts))) == 1 {
		return texts[0]
	}
	return strings.Join(texts, " / ")
}

// readProfiles checks `strategies` and `compare`, and returns those that the command plays.
func (s *Scenario) readProfiles(f *catalog.Files, d scenarioTree) ([]*strategyProfile, error) {
	root := config.Node{Value: d.root}
	runProfile, err := s.readProfile(f, root.GetChild("strategies"))
	if err != nil {
		return nil, err
	}
	compared, err := readComparison(root, func(n config.Node) (*strategyProfile, error) { return s.readProfile(f, n) })
	if err != nil {
		return nil, err
	}
	played := []*strategyProfile{runProfile}
	if err := cmp.Or(labelProfiles(played), labelProfiles(compared)); err != nil {
		return nil, err
	}
	s.recordKey("strategies", runProfile)
	s.recordKey("compare", compared)
	if d.command == Compare {
		return compared, nil
	}
	return played, nil
}

func (s *Scenario) readProfile(f *catalog.Files, n config.Node) (*strategyProfile, error) {
	profile, registry := &strategyProfile{node: n}, catalog.NewLearnerRegistry()
	if players := len(s.Multi.Actions); !profile.isShared() && len(n.Items) != players {
		return nil, n.NewExpectedError(fmt.Sprintf("one strategy for all, or a list with one for each of %s", textio.FormatCount(players, "player")))
	}
	for k, space := range s.Multi.Actions {
		playerNode := n
		if !profile.isShared() {
			playerNode = n.GetItem(k)
		}
		if catalog.IsAgentOnly(playerNode) {
			name := config.Node{Value: playerNode.ExpandTypeName()}.GetChild("type").Text
			return nil, playerNode.Errorf("%s does not apply: each of many players needs a scalar learner; these do: %s", name, formatLearnerNames())
		}
		p, err := registry.BuildInstance(catalog.Scope{Files: f, Actions: catalog.NewAxis(space, "action")}, playerNode)
		if err != nil && profile.isShared() && k > 0 {
			return nil, fmt.Errorf("%w (for player %d; a list gives each player a strategy of its own)", err, k+1)
		} else if err != nil {
			return nil, err
		}
		profile.players = append(profile.players, p)
	}
	return profile, nil
}

// labelProfiles labels every player, and gives each profile a unique label.
func labelProfiles(profiles []*strategyProfile) error {
	var shared []playerInstance
	for _, profile := range profiles {
		if profile.isShared() {
			shared = append(shared, profile.players[0])
		}
	}
	if err := catalog.AssignLabels(shared); err != nil {
		return err
	}
	usedLabels := map[string]bool{}
	for _, l := range profiles {
		for _, p := range l.players {
			if l.isShared() {
				p.SetLabel(l.players[0].GetLabel())
			} else if p.GetLabel() == "" {
				p.SetLabel(p.FormatTitleWithOptions())
			}
		}
		l.label = catalog.ReserveLabel(usedLabels, l.joinDescriptions(playerInstance.GetLabel))
	}
	return nil
}
