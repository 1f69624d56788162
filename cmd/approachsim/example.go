package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/approachsim/approachsim/internal/render"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/scenarios"
)

func newExampleCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "example [NAME]",
		Short: "List the built-in scenarios, or print one",
		Long: `List the built-in scenarios, or print one as YAML. Each runs with no other file
or flag, and is a starting point for a scenario of your own.`,
		Example: `  approachsim example
  approachsim example queues | approachsim run -
  approachsim example queues > queues.yaml`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFirstArg(cobra.ShellCompDirectiveNoFileComp, func() (names []string) {
			for _, example := range scenarios.ListExamples() {
				names = append(names, cobra.CompletionWithDesc(example.Name, example.Summary))
			}
			return names
		}),
		RunE: func(cmd *cobra.Command, args []string) error {
			stdout := interruptibleWriter{cmd.Context(), os.Stdout}
			if len(args) == 0 {
				return classifyWriteError("standard output", render.WriteExamples(stdout, scenarios.ListExamples()))
			}
			example, err := findExample(args[0])
			if err != nil {
				return err
			}
			_, err = stdout.Write([]byte(example.Text))
			return classifyWriteError("standard output", err)
		},
	}
}

func findExample(name string) (scenarios.Example, error) {
	var names []string
	for _, example := range scenarios.ListExamples() {
		if example.Name == name {
			return example, nil
		}
		names = append(names, example.Name)
	}
	return scenarios.Example{}, suggest.NewUnknownError("example", name, names)
}
