package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approachsim/approachsim/internal/expect"
	"github.com/approachsim/approachsim/internal/experiment"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/plot"
	"github.com/approachsim/approachsim/pkg/report"

	"github.com/approachsim/approachsim/pkg/scenario"
)

func newRunCommand() *cobra.Command {
	flags := &scenarioFlags{options: scenario.Options{Command: scenario.Run}}
	cmd := &cobra.Command{
		Use:   "run SCENARIO",
		Short: "Play one strategy, and show its distance and regret",
		Long: `Play the scenario's agent against its opponent. The report gives the distance
from the target at each checkpoint, with its guarantee, and the regret where
the game has a utility.

With "strategies", or a game of many players alone, every player learns, and
the report gives the gaps to equilibrium. --strategy then sets every player.`,
		Example: `  approachsim example queues | approachsim run -
  approachsim run queues.yaml --strategy blackwell --rounds 1e6
  approachsim run queues.yaml --opponent '{type: fixed, mix: [1/3, 2/3]}'
  approachsim run queues.yaml --set play=mixed --trace rounds.jsonl
  approachsim run game.nfg --strategy internal-regret-matching
  approachsim run payoffs.csv --expect 'regret < 0.01' --output result.json`,
		RunE: flags.runPlay,
	}
	flags.registerPlayFlags(cmd, "play `S`, a name or a YAML mapping")
	cmd.Flags().StringVar(&flags.trace, "trace", "", "write every round to `FILE` as JSON Lines; with -,\nto standard output instead of the report")
	return cmd
}

func newCompareCommand() *cobra.Command {
	flags := &scenarioFlags{options: scenario.Options{Command: scenario.Compare}}
	cmd := &cobra.Command{
		Use:   "compare SCENARIO",
		Short: "Play several strategies on one game, side by side",
		Long: `Play each strategy of the scenario's "compare" list on the same game, against
the same opponent and with the same seed. With no list, play those of blackwell,
response-based and regret-matching that apply.

With many players, each strategy is played by all of them; the default list is
every scalar learner.`,
		Example: `  approachsim example queues | approachsim compare -
  approachsim compare payoffs.csv --strategy blackwell --strategy fixed
  approachsim compare queues.yaml --replications 100 --plot distance.svg
  approachsim compare queues.yaml --vary 'target.max=[1/4,1/3]'
  approachsim compare game.nfg --set play=mixed
  approachsim compare payoffs.csv --set agent.feedback=actual
  approachsim compare payoffs.csv --opponent best-response --format markdown`,
		RunE: flags.runPlay,
	}
	cmd.Flags().StringArrayVar(&flags.options.Vary, "vary", nil, "a run for each value, as `KEY=[V1,V2]`;\nrepeat it for every combination")
	flags.registerPlayFlags(cmd, "play `S`, a name or a YAML mapping; repeat it for\neach strategy, instead of the scenario's list")
	return cmd
}

const (
	maxJobs   = 4096
	maxShards = 1_000_000
)

// runPlay implements run and compare. It validates all flags before it plays.
func (f *scenarioFlags) runPlay(cmd *cobra.Command, args []string) error {
	shard, err := parseShard(f.shard)
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("jobs") && (f.jobCount < 1 || f.jobCount > maxJobs) {
		return fmt.Errorf("--jobs: expected a number from 1 to %d, found %d", maxJobs, f.jobCount)
	}
	if f.plot != "" {
		if shard.Count > 1 {
			return errors.New("--plot needs every run; give it to the report command that joins the shards")
		}
		f.options.PlotRounds = func(rounds, runs int) []int { return plot.SelectCheckpoints(f.plotOptions, rounds, runs) }
	}
	var expectations expect.Expectations
	e := &experiment.Experiment{Shard: shard, JobCount: f.jobCount, IsTimed: f.isTimed, StopTimeout: stopTimeout}
	prepare := func(s *scenario.Scenario) (err error) {
		if expectations, err = expect.Compile(s); err != nil {
			return err
		}
		if err := f.checkPlot(s.About, s.ListLabels()...); err != nil {
			return err
		}
		e.Scenario = s
		e.FitMemory()
		if shard.Count > 1 {
			e.CommandDigests, err = s.DigestCommands(f.options.Commands)
		}
		return err
	}
	return f.runWithScenario(cmd, args[0], prepare, func(ctx context.Context, s *scenario.Scenario, out *outputSet) error {
		defer runtime.KeepAlive(experiment.AllocateBallast(s.About.CountRuns()))
		result, playError := playExperiment(ctx, e, out.trace)
		if result == nil {
			return playError
		}
		out.isQuiet = playError == errTracePipeClosed
		if out.trace != nil && playError != nil {
			// playError reports this error. Removing the trace may free space for the result.
			_ = out.discardOnError(out.trace, out.trace.Flush())
		}
		return f.finalizeResult(ctx, cmd, out, pendingResult{result: result, expectations: expectations, isUnsaved: true, playError: playError})
	})
}

// playExperiment plays e with a progress bar, and attaches an exit status to its error. trace may be nil.
func playExperiment(ctx context.Context, e *experiment.Experiment, trace *output) (*report.Result, error) {
	if trace != nil {
		e.Trace = trace
	}
	defer attachProgressBar(e, trace)()
	result, err := e.PlayRuns(ctx)
	if err == nil {
		return result, nil
	} else if _, isMatchError := errors.AsType[*engine.MatchError](err); !isMatchError {
		return result, errInterrupted
	}
	if trace != nil {
		// Flush ends a stream at a line boundary, and returns the trace's write error.
		if flushError := trace.Flush(); isClosedPipe(flushError) {
			return result, errTracePipeClosed
		} else if flushError != nil {
			return result, classifyWriteError(trace.name, flushError)
		}
	}
	return result, newUnfinishedError(err)
}

// parseShard parses "I/N". The empty string is 1/1.
func parseShard(text string) (report.Shard, error) {
	if text == "" {
		return report.Shard{Index: 1, Count: 1}, nil
	}
	indexText, countText, _ := strings.Cut(text, "/")
	index, indexError := strconv.Atoi(strings.TrimSpace(indexText))
	count, countError := strconv.Atoi(strings.TrimSpace(countText))
	if indexError != nil || countError != nil || index < 1 || index > count || count > maxShards {
		return report.Shard{}, fmt.Errorf("--shard: expected I/N, such as 2/8, with I from 1 to N and N up to %d; found %q", maxShards, text)
	}
	return report.Shard{Index: index, Count: count}, nil
}
