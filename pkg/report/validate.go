package report

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// validate checks that a decoded result has the runs that About describes, each of the
// expected shape. Tables, plots and expectations rely on that.
func (r *Result) validate() error {
	if !bytes.HasPrefix(r.Scenario, []byte("{")) {
		return errors.New("scenario: expected a mapping")
	}
	points, strategyCount := r.About.ListPoints(), 0
	for _, p := range points {
		strategyCount += len(p.About.Strategies)
		if err := validateAbout(p.About, r.About); err != nil {
			return fmt.Errorf("about: %w", err)
		}
	}
	if first := r.About; len(first.Sweep) > 0 {
		if first.Sweep, first.CommandDigests = nil, nil; !reflect.DeepEqual(first, points[0].About) {
			return errors.New("about: it differs from the first point of its sweep")
		}
	}
	shard := Shard{1, 1}
	if r.Shard != nil {
		shard = *r.Shard
	}
	if shard.Index < 1 || shard.Index > shard.Count || shard.Count > math.MaxInt32 {
		return fmt.Errorf("shard: there is no shard %s", shard)
	}
	switch expectedCount := shard.CountRuns(r.About.CountRuns()); {
	case r.Partial && len(r.Runs) == 0:
		return errors.New("runs: expected at least one run")
	case len(r.Runs) > expectedCount, len(r.Runs) < expectedCount && !r.Partial:
		return fmt.Errorf("it has %s, and its scenario gives it %d", textio.FormatCount(len(r.Runs), "run"), expectedCount)
	}
	seenRuns, firstRuns := map[string]bool{}, map[string]*Run{}
	pointIndex, runOffset := 0, 0 // runOffset counts the runs before pointIndex
	for i := range r.Runs {
		run := &r.Runs[i]
		var err error
		if r.Partial {
			pointIndex = slices.IndexFunc(points, func(p scenario.Point) bool { return hasEqualValues(p.Varied, run.Varied) })
		} else {
			for shard.GetRunIndex(i) >= runOffset+points[pointIndex].About.CountRuns() {
				pointIndex, runOffset = pointIndex+1, runOffset+points[pointIndex].About.CountRuns()
			}
		}
		switch name := fmt.Sprint(run.formatGroupKey(), " ", run.Replication); {
		case pointIndex < 0 || !hasEqualValues(points[pointIndex].Varied, run.Varied):
			err = fmt.Errorf("varied: %q does not match the sweep's point at this index", FormatVaried(run.Varied))
		case seenRuns[name]:
			err = errors.New("it repeats an earlier run")
		case !r.Partial && run.Replication != (shard.GetRunIndex(i)-runOffset)%points[pointIndex].About.Replications+1:
			err = fmt.Errorf("replication: %d is out of sequence", run.Replication)
		default:
			seenRuns[name] = true
			if firstRuns[run.formatGroupKey()] == nil {
				firstRuns[run.formatGroupKey()] = run
			}
			err = validateRun(run, firstRuns[run.formatGroupKey()], points[pointIndex].About, r.Partial)
		}
		if err != nil {
			return fmt.Errorf("runs[%d]: %w", i+1, err)
		}
	}
	if len(firstRuns) > strategyCount {
		return fmt.Errorf("its runs name %d strategies, and its scenario has %d", len(firstRuns), strategyCount)
	}
	return nil
}

func validateAbout(a, root scenario.About) error {
	isEmpty := func(names []string) bool { return len(names) == 0 }
	switch {
	case a.Rounds < 1 || a.Replications < 1 || a.Replications > math.MaxInt32 || isEmpty(a.Strategies):
		return errors.New("expected rounds, replications and strategies")
	case len(a.Players) != len(a.PlayerActions) || slices.ContainsFunc(a.PlayerActions, isEmpty) || len(a.Players) == 1:
		return errors.New("expected two or more players, with actions for each")
	case isEmpty(a.Players) && (isEmpty(a.Actions) || isEmpty(a.OpponentActions) || isEmpty(a.Coordinates)):
		return errors.New("expected actions, opponent_actions and coordinates")
	case isEmpty(a.Players) != isEmpty(root.Players):
		return errors.New("expected players at every point of the sweep, or at none")
	}
	return validateKind(a)
}

// The values of About.Kind whose reports have their own sections.
const (
	ExpertsGame       = "experts"
	ClassifiersGame   = "classifiers"
	LoadBalancingGame = "load-balancing"
	ForecastGame      = "forecast"
)

// validateKind checks the fields of a that the tables for a.Kind require.
func validateKind(a scenario.About) error {
	actionCount, rowCount := len(a.Actions), len(a.OpponentActions)
	isTooLong := func(row scenario.Bits) bool { return len(row) > actionCount }
	switch {
	case a.Kind == ExpertsGame && rowCount != actionCount:
		return errors.New("expected an action and an opponent's action for each column")
	case a.Kind == ForecastGame && (len(a.Levels) != actionCount || len(a.Coordinates) != actionCount):
		return errors.New("expected an action and a coordinate for each of the levels")
	case a.Kind == ClassifiersGame && (a.MaxFalsePositiveRate == nil || len(a.Rows) != rowCount || len(a.Positive) != rowCount || slices.ContainsFunc(a.Rows, isTooLong)):
		return errors.New("expected max_false_positive_rate, and rows and positive for each of the opponent's actions")
	}
	return nil
}

// validateRun checks run against about and against firstRun, the first of its group.
func validateRun(run, firstRun *Run, about scenario.About, isPartial bool) error {
	hasWitness := run.Witness != nil
	switch last := len(run.Checkpoints) - 1; {
	case last < 0:
		return errors.New("it has no checkpoints")
	case !isPartial && run.Checkpoints[last].Round != about.Rounds:
		return fmt.Errorf("it does not end at round %d", about.Rounds)
	case !isPartial && !slices.EqualFunc(run.Checkpoints, firstRun.Checkpoints, func(a, b engine.Checkpoint) bool { return a.Round == b.Round }):
		return errors.New("its checkpoints are not those of the other replications")
	case hasWitness != (run.WitnessGap != nil) || hasWitness != (run.WitnessRound != nil) || hasWitness && len(run.Witness) != len(about.OpponentActions):
		return errors.New("witness: expected a mix of the opponent, with witness_gap and witness_round")
	case (run.Span == nil) != (run.SpanExact == nil) || (run.Seconds == nil) != (run.MicrosecondsPerRound == nil):
		return errors.New("expected both or neither of span and span_exact, and of seconds and microseconds_per_round")
	}
	previousRound := 0
	for i, c := range run.Checkpoints {
		var err error
		switch hasPlayers := len(about.Players) > 0; {
		case c.Round <= previousRound || c.Round > about.Rounds:
			err = fmt.Errorf("expected a round from %d to %d", previousRound+1, about.Rounds)
		case hasPlayers != (c.Equilibrium != nil) || hasPlayers == (c.Approach != nil):
			err = fmt.Errorf("its fields do not match about.players, which has %d entries", len(about.Players))
		default:
			err = validateArrays(run, firstRun, i, &about)
		}
		if err != nil {
			return fmt.Errorf("round %d: %w", c.Round, err)
		}
		previousRound = c.Round
	}
	return nil
}

// arrayFields are the fields of a checkpoint that have entries.
var arrayFields = slices.DeleteFunc(slices.Clone(Fields), func(f Field) bool {
	return !f.IsPerCheckpoint || f.Type.Kind() != reflect.Slice && f.Type != jointType
})

// requiredArrays are never null in format version 1. Do not add to them: older results lack a newer field.
var requiredArrays = []string{
	"average", "actual_average", "agent_frequency", "opponent_frequency", "mix",
	"payoffs", "regrets", "internal_regrets", "marginals", "mixes", "joint", "actual_joint",
}

// validateArrays checks the shape of each array of a run's i-th checkpoint. One with named
// entries has an entry for each name. Any other, and target_average, whose length depends
// on the target, has the shape of its first value in firstRun.
func validateArrays(run, firstRun *Run, i int, about *scenario.About) error {
	for _, f := range arrayFields {
		value, isPresent := f.ReadValue(run, i)
		if !value.IsValid() && !(isPresent && slices.Contains(requiredArrays, f.Name)) {
			continue
		}
		if f.Name != "target_average" && f.ListEntryNames(about, nil) != nil {
			if err := validateNamedEntries(f, value, about, nil); err != nil {
				return err
			}
			continue
		}
		for k := range firstRun.Checkpoints {
			if reference, _ := f.ReadValue(firstRun, k); reference.IsValid() && !hasSameShape(value, reference) {
				return fmt.Errorf("%s: expected the shape of its first value, with %s; found %d", f.Name, textio.FormatCount(reference.Len(), "number"), value.Len())
			} else if reference.IsValid() {
				break
			}
		}
	}
	return nil
}

// validateNamedEntries requires an entry for each name, at every depth below indexes.
func validateNamedEntries(f Field, array reflect.Value, about *scenario.About, indexes []int) error {
	length, isNested := 0, false
	if array.IsValid() {
		length, isNested = array.Len(), array.Type().Elem().Kind() != reflect.Float64
	}
	if expected := len(f.ListEntryNames(about, indexes)); length != expected {
		return fmt.Errorf("%s: expected %s, found %d", f.Name, textio.FormatCount(expected, "number"), length)
	}
	if depth := len(indexes) + 1; f.Type == jointType && isNested != (depth < len(about.Players)) {
		return fmt.Errorf("%s: expected a number for each joint action of %d players", f.Name, len(about.Players))
	}
	for j := 0; isNested && j < length; j++ {
		if err := validateNamedEntries(f, UnwrapValue(array.Index(j)), about, append(indexes, j)); err != nil {
			return err
		}
	}
	return nil
}

func hasSameShape(a, b reflect.Value) bool {
	for j := range min(a.Len(), b.Len()) {
		if a.Index(j).Kind() == reflect.Slice && !hasSameShape(a.Index(j), b.Index(j)) {
			return false
		}
	}
	return a.Len() == b.Len()
}
