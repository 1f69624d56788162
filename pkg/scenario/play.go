package scenario

import (
	"cmp"
	"slices"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/pkg/engine"
)

const (
	defaultRounds = 10_000
	defaultSeed   = 1
)

// readPlay reads rounds, seed, replications, play and the checkpoints.
func (s *Scenario) readPlay(root config.Node) (err error) {
	about := &s.About
	about.Rounds, about.Seed, about.Replications, about.Play = defaultRounds, defaultSeed, 1, "sampled"
	if data := s.setup.Data; data != nil {
		about.Rounds = data.RowCount
	}
	if err := cmp.Or(roundsOption.DecodeInto(&about.Rounds, root), seedOption.DecodeInto(&about.Seed, root),
		replicationsOption.DecodeInto(&about.Replications, root), playOption.DecodeInto(&about.Play, root)); err != nil {
		return err
	}
	s.sizeKey = root.GetChild("checkpoints")
	var rounds []int
	if rounds, s.filledCheckpoints, err = decodeCheckpoints(s.sizeKey, about.Rounds); err != nil {
		return err
	}
	if !s.sizeKey.IsGiven() && about.Replications > 1 {
		s.sizeKey = root.GetChild("replications")
	}
	s.checkpoints = slices.Compact(append(slices.Clip(rounds), about.Rounds))
	if n := root.GetChild("plot_checkpoints"); n.IsGiven() {
		if rounds, _, err = decodeCheckpoints(n, about.Rounds); err != nil {
			return err
		}
		s.addPlotCheckpoints(rounds)
	}
	return nil
}

// newBaseMatch returns the first replication of play, with no game or players yet.
func (s *Scenario) newBaseMatch() engine.Match {
	return engine.Match{Rounds: s.About.Rounds, Seed: s.About.Seed, Mixed: s.About.Play == "mixed", Replication: 1}
}

func (s *Scenario) recordPlayKeys() {
	s.filled = append(s.filled, config.Object{{Key: "rounds", Value: s.About.Rounds}, {Key: "seed", Value: s.About.Seed},
		{Key: "replications", Value: s.About.Replications}, {Key: "play", Value: s.About.Play}, {Key: "checkpoints", Value: s.filledCheckpoints}}...)
}

// addPlotCheckpoints adds rounds to the checkpoints, and marks the new ones as plot-only.
func (s *Scenario) addPlotCheckpoints(rounds []int) {
	last := s.checkpoints[len(s.checkpoints)-1]
	added := slices.DeleteFunc(slices.Clone(rounds), func(round int) bool {
		_, present := slices.BinarySearch(s.checkpoints, round)
		return present || round < 1 || round > last
	})
	mergeAddedRounds := func(into []int) []int { return slices.Compact(slices.Sorted(slices.Values(append(into, added...)))) }
	s.checkpoints, s.About.PlotRounds = mergeAddedRounds(s.checkpoints), mergeAddedRounds(s.About.PlotRounds)
}

// addPlotRounds gives every point the rounds that a plot asks for.
func addPlotRounds(points []*Scenario, listRounds func(rounds, runs int) []int, runs int) error {
	var size workload
	for _, s := range points {
		s.addPlotCheckpoints(listRounds(s.About.Rounds, runs))
		s.sizeKey = config.Node{Value: newFlagValue("--plot", "")}
		if err := size.addPoint(s, len(s.matches)); err != nil {
			return err
		}
	}
	return nil
}

// decodeCheckpoints returns the rounds to record, up to last, and their filled form.
func decodeCheckpoints(n config.Node, last int) (rounds []int, filled any, err error) {
	newLimitError := func(count int) error {
		return n.Errorf("%d checkpoints are past the limit of %d", count, maxCheckpoints)
	}
	switch n.Shape {
	case config.Null:
		return engine.ListLogSpacedCheckpoints(1, last), config.Object{{Key: "per_decade", Value: 1}}, nil
	case config.Scalar:
		return nil, nil, n.NewExpectedError("a list of rounds, {every: N} or {per_decade: N}")
	case config.List:
		if len(n.Items) > maxCheckpoints {
			return nil, nil, newLimitError(len(n.Items))
		}
		rounds = []int{last}
		for _, item := range n.ListElements() {
			round, err := item.DecodePositiveInt(catalog.MaxRounds)
			if err != nil {
				return nil, nil, err
			}
			rounds = append(rounds, min(round, last))
		}
		slices.Sort(rounds)
		rounds = slices.Compact(rounds)
		return rounds, rounds, nil
	}
	if err := n.CheckKeys("every", "per_decade"); err != nil {
		return nil, nil, err
	}
	every, perDecade := n.GetChild("every"), n.GetChild("per_decade")
	if every.IsGiven() == perDecade.IsGiven() {
		return nil, nil, n.Errorf("give one of \"every\" and \"per_decade\"")
	}
	if perDecade.IsGiven() {
		number, err := perDecade.DecodePositiveInt(maxPerDecade)
		if err != nil {
			return nil, nil, err
		}
		return engine.ListLogSpacedCheckpoints(number, last), config.Object{{Key: "per_decade", Value: number}}, nil
	}
	step, err := every.DecodePositiveInt(catalog.MaxRounds)
	if err != nil {
		return nil, nil, err
	}
	if last/step > maxCheckpoints {
		return nil, nil, newLimitError(last / step)
	}
	return engine.ListStepCheckpoints(step, last), config.Object{{Key: "every", Value: step}}, nil
}
