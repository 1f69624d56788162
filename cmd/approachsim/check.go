package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/approachsim/approachsim/internal/render"
	"github.com/approachsim/approachsim/pkg/scenario"
	"github.com/approachsim/approachsim/pkg/target"
)

type checkFlags struct {
	scenarioFlags
	tolerance float64 // 0 for the default
	timeout   time.Duration
}

func newCheckCommand() *cobra.Command {
	flags := &checkFlags{options: scenario.Options{Command: scenario.Check}}
	cmd := &cobra.Command{
		Use:   "check SCENARIO",
		Short: "Decide whether the target is approachable, with the evidence",
		Long: `Decide whether the scenario's target is approachable in its game, without
playing. The gap is how far the opponent can keep the average from the target.

  status 0  approachable      the gap is proved to be within the tolerance
  status 1  not-approachable  a mix of the opponent, the witness, forces a gap
  status 3  undecided         neither is proved; the gap's bounds are given`,
		Example: `  approachsim example queues | approachsim check -
  approachsim check queues.yaml --set target.max=1/5
  approachsim check queues.yaml --tolerance 1e-4 --timeout 2m --format json`,
		RunE: flags.runCheck,
	}
	cmd.Flags().Float64Var(&flags.tolerance, "tolerance", 0, "the largest gap that counts as 0, as a\n`FRACTION` of the span ρ (default: 1e-6 of\neach coordinate's range, and no gap that\na witness proves)")
	cmd.Flags().DurationVar(&flags.timeout, "timeout", 30*time.Second, "stop undecided after `TIME`, such as\n500ms or 2m")
	flags.registerScenarioFlags(cmd)
	return cmd
}

func (f *checkFlags) runCheck(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("tolerance") && !(0 < f.tolerance && f.tolerance < 1) {
		return fmt.Errorf("--tolerance: expected a fraction of the span above 0 and below 1, such as 1e-6, found %g", f.tolerance)
	}
	if f.timeout <= 0 {
		return fmt.Errorf("--timeout: expected a duration above 0, such as 30s, found %s", f.timeout)
	}
	return f.runWithScenario(cmd, args[0], nil, f.decideApproachability)
}

func (f *checkFlags) decideApproachability(ctx context.Context, s *scenario.Scenario, out *outputSet) error {
	timeoutCtx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	check := s.Problem.CheckDefault
	if f.tolerance != 0 {
		check = func(ctx context.Context) (target.Decision, error) { return s.Problem.Check(ctx, f.tolerance) }
	}
	decision, err := check(timeoutCtx)
	if ctx.Err() != nil {
		return errInterrupted
	} else if err != nil {
		return newUnfinishedError(fmt.Errorf("could not decide: %w", err))
	}
	if err := out.writeAndCommit(ctx, render.Decision{Decision: decision, About: s.About}); err != nil {
		return err
	}
	switch decision.Verdict {
	case target.Approachable:
		return nil
	case target.NotApproachable:
		return &exitError{status: statusFailed}
	}
	return &exitError{status: statusUnfinished}
}
