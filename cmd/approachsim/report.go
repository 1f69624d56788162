package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/approachsim/approachsim/internal/expect"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

type reportFlags struct {
	outputFlags
	expect []string
}

func newReportCommand() *cobra.Command {
	flags := &reportFlags{}
	cmd := &cobra.Command{
		Use:   "report RESULT.json...",
		Short: "Print, plot or test saved results, without playing",
		Long: `Print, plot or test a result that run or compare saved as JSON. The scenario's
own expectations are tested again, and no other file is read.

Give all the results of --shard, in any order, to join them into the result that
one command would have given. A RESULT of - is standard input.`,
		Example: `  approachsim compare queues.yaml --replications 100 --output result.json
  approachsim report result.json --format markdown --plot distance.pdf
  approachsim report result.json --expect 'distance < 0.01' --junit tests.xml
  approachsim report shard-*.json --output result.json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("report needs a result: a file that run or compare saved with --output result.json")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE:              flags.runReport,
	}
	cmd.Flags().SortFlags = false
	flags.registerOutputFlags(cmd)
	flags.registerResultFlags(cmd, &flags.expect)
	return cmd
}

func (f *reportFlags) runReport(cmd *cobra.Command, paths []string) error {
	ctx := cmd.Context()
	pending, err := runInterruptibly(ctx, func() (pendingResult, error) { return f.loadResults(paths) })
	if err != nil {
		return err
	}
	out, err := f.openOutputs(ctx, paths)
	if err != nil {
		return err
	}
	defer out.close()
	err = f.finalizeResult(ctx, cmd, out, pending)
	if err == nil && pending.result.Partial {
		return newUnfinishedError(errors.New(formatInputName(paths[0]) + " is partial, from play that was interrupted or failed"))
	}
	return err
}

// loadResults reads and merges the results, and validates the flags against them.
func (f *reportFlags) loadResults(paths []string) (_ pendingResult, err error) {
	parts := make([]report.NamedResult, len(paths))
	for i, path := range paths {
		if parts[i], err = readResult(path); err != nil {
			return pendingResult{}, err
		}
	}
	result, err := report.Merge(parts)
	if err != nil {
		return pendingResult{}, err
	}
	s, err := scenario.LoadSavedExpectations(parts[0].Name, result.Scenario, result.About, f.expect)
	if err != nil {
		return pendingResult{}, err
	}
	expectations, err := expect.Compile(s)
	if err != nil {
		return pendingResult{}, err
	}
	if err := f.checkPlot(result.About); err != nil {
		return pendingResult{}, err
	}
	// Only a path plot rebuilds the game, which report.Read does not validate.
	if f.plotOptions.Kind == "path" && len(result.About.Players) == 0 {
		if err := scenario.CheckFilled(result.Scenario, result.About); err != nil {
			return pendingResult{}, fmt.Errorf("%s: damaged: %w", parts[0].Name, err)
		}
	}
	return pendingResult{result: result, expectations: expectations}, nil
}

func formatInputName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

func readResult(path string) (report.NamedResult, error) {
	source, name := os.Stdin, formatInputName(path)
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return report.NamedResult{}, textio.WrapReadError(path, err)
		}
		defer file.Close()
		source = file
	}
	result, err := report.Read(name, source)
	return report.NamedResult{Result: result, Name: name}, err
}
