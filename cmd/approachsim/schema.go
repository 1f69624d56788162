package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/approachsim/approachsim/pkg/scenario"
)

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a scenario, for editors",
		Long: `Print the JSON Schema of a scenario. An editor with the YAML language server then
completes and checks any file that starts with this line:

  # yaml-language-server: $schema=scenario.schema.json`,
		Example:           `  approachsim schema > scenario.schema.json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return classifyWriteError("standard output", scenario.WriteSchema(interruptibleWriter{cmd.Context(), os.Stdout}))
		},
	}
}
