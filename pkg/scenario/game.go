package scenario

import (
	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/nfg"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/game"
)

// readGame sets Multi for many players and otherwise Game, for either
// form of the game.
func (s *Scenario) readGame(f *catalog.Files, d scenarioTree) error {
	n, isMultiplayer := config.Node{Value: d.root}.GetChild("game"), d.isSelfPlay && d.command.isPlaying()
	if f.IsStrategic(n, d.isSelfPlay) {
		p, err := catalog.NewStrategicRegistry().BuildInstance(catalog.Scope{Files: f}, n)
		if err != nil {
			return err
		}
		s.recordKey("game", p)
		if isMultiplayer {
			s.Multi, s.About.Game = p.Value, describeStrategic(p.Value)
		} else if s.Game, err = convertToTwoSided(n, p.Value, d.command); err == nil {
			s.About.Game = catalog.DescribeMatrix(s.Game)
		}
		return err
	}
	p, err := catalog.ReadGame(f, n)
	if err != nil {
		return err
	}
	s.recordKey("game", p)
	if s.About.Game = p.Value.Description; isMultiplayer {
		s.About.Game += ", zero-sum"
		s.Multi, err = catalog.ConvertToZeroSum(n, p.Value.Game)
	} else {
		s.Game, s.setup = p.Value.Game, p.Value
		s.describeSetup(p.Name)
	}
	return err
}

// convertToTwoSided returns g as a game of an agent against an opponent, which the command needs.
func convertToTwoSided(n config.Node, g *game.Multi, command Command) (*game.Game, error) {
	requirement := map[Command]string{Solve: "solve", Check: "check"}[command]
	advice := "run and compare play it with a learner for each player"
	if requirement == "" {
		requirement = "an agent against an opponent"
		advice = "give no agent, opponent or target, and let each player be one of " + formatLearnerNames()
	}
	mismatch := "this one's payoffs do not sum to a constant"
	if len(g.Actions) != 2 {
		mismatch = "this one has " + textio.FormatCount(len(g.Actions), "player")
	} else if g.IsConstantSum() {
		twoSidedGame, err := g.ConvertToGame()
		if err != nil {
			return nil, n.Errorf("%w", err)
		}
		return twoSidedGame, nil
	}
	return nil, n.Errorf("%s needs a two-player constant-sum game, and %s; %s", requirement, mismatch, advice)
}

func describeStrategic(g *game.Multi) string {
	phrase := nfg.FormatSizes(g.ListActionCounts()) + ", " + textio.FormatCount(len(g.Actions), "player")
	if g.IsConstantSum() {
		phrase += ", constant-sum"
	}
	if g.InLosses {
		phrase += ", losses"
	}
	return phrase
}

// describeSetup copies what the game's type provides into s.About.
func (s *Scenario) describeSetup(typeName string) {
	about, setup := &s.About, s.setup
	if !setup.IsMatrix {
		about.Kind = typeName
	}
	if setup.Data != nil {
		about.Data = setup.Data.Describe()
	}
	about.AgentBox, about.OpponentBox = setup.Agent.IsBox(), setup.Opponent.IsBox()
	about.MaxFalsePositiveRate, about.Levels, about.Positive = setup.MaxFalsePositiveRate, setup.Levels, setup.Positive
	for _, row := range setup.Predictions {
		about.Rows = append(about.Rows, row)
	}
}
