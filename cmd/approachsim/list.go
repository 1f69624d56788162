package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/approachsim/approachsim/internal/render"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/pkg/scenario"
)

func newListCommand() *cobra.Command {
	var flags outputFlags
	cmd := &cobra.Command{
		Use:   "list [KIND|NAME]",
		Short: "List the games, targets, strategies and opponents",
		Long: `List what a scenario can name, each with its options, requirements and
guarantee. KIND is games, targets, strategies or opponents; a NAME shows only
that entry.`,
		Example: `  approachsim list
  approachsim list strategies
  approachsim list response-based
  approachsim list --format json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFirstArg(cobra.ShellCompDirectiveNoFileComp, listTopics),
		RunE: func(cmd *cobra.Command, args []string) error {
			var entries render.Catalog
			for _, entry := range scenario.ListEntries() {
				if len(args) == 0 || slices.Contains([]string{render.PluralizeKind(entry.Kind), string(entry.Kind), entry.Name}, args[0]) {
					entries = append(entries, entry)
				}
			}
			if len(entries) == 0 {
				return suggest.NewUnknownError("kind or name", args[0], listTopics())
			}
			out, err := flags.openOutputs(cmd.Context(), nil)
			if err != nil {
				return err
			}
			defer out.close()
			return out.writeAndCommit(cmd.Context(), entries)
		},
	}
	flags.registerOutputFlags(cmd)
	return cmd
}

// listTopics returns the valid arguments of the list command.
func listTopics() []string {
	var topics []string
	for _, entry := range scenario.ListEntries() {
		topics = append(topics, render.PluralizeKind(entry.Kind), entry.Name)
	}
	slices.Sort(topics)
	return slices.Compact(topics)
}
