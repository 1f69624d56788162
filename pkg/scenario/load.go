package scenario

import (
	"cmp"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/textio"
)

// Load reads the scenario at path, or standard input for "-", and checks it.
func Load(path string, o Options) (*Scenario, error) {
	f := catalog.NewFiles(false)
	root, err := f.ReadRoot(path, o.Stdin)
	if err != nil {
		return nil, err
	}
	return resolveScenario(f, root, o)
}

// resolveScenario resolves a scenario's tree at each point of its sweep, or else once. Every
// point has its sizes read first, so that a sweep past a limit is refused before the
// slow construction of its problems and strategies.
func resolveScenario(sharedFiles catalog.Files, root *config.Value, o Options) (*Scenario, error) {
	sweepPoints, err := readSweep(root, o)
	if err == nil {
		sharedFiles.Programs, err = catalog.ParseCommands(o.Commands)
	}
	if err != nil {
		return nil, err
	}
	points, trees := make([]*Scenario, len(sweepPoints)), make([]scenarioTree, len(sweepPoints))
	pointFiles := make([]catalog.Files, len(sweepPoints))
	var minWorkload, totalWorkload workload
	for i, point := range sweepPoints {
		pointFiles[i], points[i] = sharedFiles, &Scenario{}
		pointFiles[i].Paths = slices.Clone(sharedFiles.Paths)
		if trees[i], err = point.buildTree(&pointFiles[i], root, o); err == nil {
			err = points[i].readSizes(&pointFiles[i], trees[i])
		}
		if err == nil && len(sweepPoints) > 1 {
			err = minWorkload.addPoint(points[i], trees[i].countMinStrategies())
		}
		if err != nil {
			return nil, point.addSweepContext(err)
		}
	}
	for i, s := range points {
		if err = s.readRemainingKeys(&pointFiles[i], trees[i], o); err == nil {
			err = totalWorkload.addPoint(s, len(s.matches))
		}
		if err != nil {
			return nil, sweepPoints[i].addSweepContext(err)
		}
	}
	if err := sharedFiles.Programs.CheckUsed(); err != nil {
		return nil, err
	}
	if o.PlotRounds != nil {
		if err := addPlotRounds(points, o.PlotRounds, totalWorkload.runCount); err != nil {
			return nil, err
		}
	}
	return joinPoints(points, sweepPoints)
}

// readSizes reads the keys that determine the workload: the game and the number of rounds.
func (s *Scenario) readSizes(f *catalog.Files, d scenarioTree) error {
	root := config.Node{Value: d.root}
	if err := cmp.Or(checkTopKeys(root), d.checkKind()); err != nil {
		return err
	}
	if err := s.readCommonKeys(f, d); err != nil || !d.command.isPlaying() {
		return err
	}
	return s.readPlay(root)
}

// checkTopKeys refuses an unknown key, and says where a misplaced one belongs.
func checkTopKeys(root config.Node) error {
	for _, key := range []string{"payoffs", "losses"} {
		if n := root.GetChild(key); n.IsGiven() {
			return n.Errorf("this key belongs under \"game\"")
		}
	}
	if root.GetChild("format_version").IsGiven() {
		return root.Errorf("this is a saved result, not a scenario; give it to the report command")
	}
	for _, key := range root.Keys {
		if !slices.Contains(topKeys, key.Text) && catalog.NewStrategyRegistry().ListTypesWithKey(key.Text) != nil {
			return config.Node{Value: key}.Errorf("unknown key %s; a strategy's option goes under \"agent\", as in agent.%s", key, key.Text)
		}
	}
	return root.CheckKeys(topKeys...)
}

// readRemainingKeys reads the rest of what the command needs.
func (s *Scenario) readRemainingKeys(f *catalog.Files, d scenarioTree, o Options) (err error) {
	root := config.Node{Value: d.root}
	switch {
	case d.command == Solve:
		err = s.readDirection(root, o.Direction)
	case d.command == Check:
		err = s.readProblem(f, d)
	case d.isSelfPlay:
		err = s.readGroups(f, d)
	default:
		err = s.readMatches(f, d)
	}
	if err == nil && d.command.isPlaying() {
		s.recordPlayKeys()
		err = s.readExpectations(root, o.Expect)
	}
	s.Inputs = f.Paths
	return err
}

func (s *Scenario) recordKey(key string, value any) {
	s.filled = append(s.filled, config.Member{Key: key, Value: value})
}

// readCommonKeys reads what every command needs.
func (s *Scenario) readCommonKeys(f *catalog.Files, d scenarioTree) error {
	root := config.Node{Value: d.root}
	if err := cmp.Or(titleOption.DecodeInto(&s.About.Name, root), descriptionOption.DecodeInto(&s.About.Description, root)); err != nil {
		return err
	}
	for _, m := range (config.Object{{Key: titleOption.Name, Value: s.About.Name}, {Key: descriptionOption.Name, Value: s.About.Description}}) {
		if m.Value != "" {
			s.filled = append(s.filled, m)
		}
	}
	if !root.GetChild("game").IsGiven() {
		return root.Errorf("a scenario needs the key \"game\"")
	}
	if err := s.readGame(f, d); err != nil || s.Game == nil {
		return err
	}
	s.About.Actions = catalog.NewAgentAxis(s.Game).ListLabels()
	s.About.OpponentActions = catalog.NewOpponentAxis(s.Game).ListLabels()
	s.About.Coordinates = catalog.NewCoordinateAxis(s.Game).ListLabels()
	return nil
}

func (s *Scenario) readDirection(root config.Node, text string) (err error) {
	if text == "" {
		if s.Game.Utility == nil {
			return root.GetChild("game").Errorf("a game with %s has no single value; give --direction, with a weight for each, or a \"utility\"",
				textio.FormatCount(s.Game.Dim, "coordinate"))
		}
		return nil
	}
	weights := &config.Value{Origin: config.NewFlagOrigin("--direction"), Shape: config.List}
	for weight := range strings.SplitSeq(strings.Trim(text, "[] "), ",") {
		weights.Items = append(weights.Items, weights.NewSibling(config.Scalar, weight))
	}
	s.Direction, err = catalog.NewCoordinateAxis(s.Game).DecodeNumbers(config.Node{Value: weights})
	return err
}
