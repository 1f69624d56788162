package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/approachsim/approachsim/internal/render"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/pkg/plot"
	"github.com/approachsim/approachsim/pkg/scenario"
)

func checkScenarioArgs(cmd *cobra.Command, args []string) error {
	switch len(args) {
	case 0:
		return fmt.Errorf("%[1]s needs a scenario: a file, or - for standard input\n"+
			"to try one: approachsim example rock-paper-scissors | approachsim %[1]s -", cmd.Name())
	case 1:
		return nil
	}
	return fmt.Errorf("%s takes one scenario, but was given %d arguments: %q", cmd.Name(), len(args), args)
}

// rejectEmptyFlags rejects --rounds "$N" with N unset, which would otherwise select the default.
func rejectEmptyFlags(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if strings.TrimSpace(flag.Value.String()) == "" {
			err = fmt.Errorf("--%s: expected a value, but it is empty", flag.Name)
		}
	})
	return err
}

// wrapFlagError suggests the closest flag for an unknown one, and refers to --help.
func wrapFlagError(cmd *cobra.Command, err error) error {
	if missing, ok := errors.AsType[*pflag.NotExistError](err); ok && missing.GetSpecifiedShortnames() == "" {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		err = suggest.NewUnknownError("flag", "--"+missing.GetSpecifiedName(), names)
	}
	return fmt.Errorf("%w\nsee: %s --help", err, cmd.CommandPath())
}

// registerCompletions sets the completion of each of cmd's flags. Only a FILE completes to paths.
func registerCompletions(cmd *cobra.Command) {
	completionOfFlag := map[string]cobra.CompletionFunc{
		"strategy":  completeNames(scenario.Strategy),
		"opponent":  completeNames(scenario.Opponent),
		"format":    cobra.FixedCompletions(render.ListFormats(), cobra.ShellCompDirectiveNoFileComp),
		"plot-kind": cobra.FixedCompletions(plot.Kinds, cobra.ShellCompDirectiveNoFileComp),
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		// Registration fails only for a flag that is unknown or already registered.
		if complete, found := completionOfFlag[flag.Name]; found {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete)
		} else if placeholder, _ := pflag.UnquoteUsage(flag); placeholder != "FILE" {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.NoFileCompletions)
		}
	})
}

// completeFirstArg completes the first positional argument with listChoices, and no later one.
func completeFirstArg(directive cobra.ShellCompDirective, listChoices func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return listChoices(), directive
	}
}

// completeNames completes the catalog's names of one kind.
func completeNames(kind scenario.Kind) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		var names []string
		for _, entry := range scenario.ListEntries() {
			if entry.Kind == kind {
				names = append(names, cobra.CompletionWithDesc(entry.Name, entry.Summary))
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
