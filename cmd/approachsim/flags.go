package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approachsim/approachsim/pkg/scenario"
)

// scenarioFlags are the flags of a command that reads a scenario.
type scenarioFlags struct {
	outputFlags
	options   scenario.Options
	opponents []string
	isTimed   bool
	jobCount  int
	shard     string
}

// registerScenarioFlags makes cmd take one scenario argument, --set and the output flags.
func (f *scenarioFlags) registerScenarioFlags(cmd *cobra.Command) {
	cmd.Args = checkScenarioArgs
	cmd.Long += "\n\nSCENARIO is a YAML or JSON file, a CSV payoff matrix, a Gambit .nfg game, or -\nfor standard input."
	cmd.ValidArgsFunction = completeFirstArg(cobra.ShellCompDirectiveFilterFileExt, func() []string { return []string{"yaml", "yml", "json", "csv", "nfg"} })
	cmd.Flags().SortFlags = false
	cmd.Flags().StringArrayVar(&f.options.Sets, "set", nil, "override any key, as `KEY=VALUE`; VALUE is YAML")
	f.registerOutputFlags(cmd)
}

// registerPlayFlags adds the flags common to run and compare.
func (f *scenarioFlags) registerPlayFlags(cmd *cobra.Command, strategyUsage string) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.options.Strategies, "strategy", nil, strategyUsage)
	flags.StringArrayVar(&f.opponents, "opponent", nil, "play against `S`, a name or a YAML mapping")
	flags.StringArrayVar(&f.options.Commands, "command", nil, "the shell command of the external player NAME,\nas `NAME=CMD`; may be repeated")
	flags.StringVar(&f.options.Rounds, "rounds", "", "play `N` rounds, such as 5000 or 1e6")
	flags.StringVar(&f.options.Seed, "seed", "", "seed the draws with `N`")
	flags.StringVar(&f.options.Replications, "replications", "", "play each strategy `N` times, with new draws")
	flags.IntVar(&f.jobCount, "jobs", 0, "play `N` runs concurrently (default: one per core,\nor as many as fit in memory)")
	flags.StringVar(&f.shard, "shard", "", "play only shard I of N, as `I/N`; the\nreport command joins the N results")
	flags.BoolVar(&f.isTimed, "timing", false, "report the duration of play")
	f.registerScenarioFlags(cmd)
	f.registerResultFlags(cmd, &f.options.Expect)
}

// runWithScenario loads the scenario at path, opens the outputs and calls work.
// prepare, if not nil, may reject the scenario before any output is opened.
func (f *scenarioFlags) runWithScenario(cmd *cobra.Command, path string, prepare func(*scenario.Scenario) error,
	work func(context.Context, *scenario.Scenario, *outputSet) error) error {
	ctx := cmd.Context()
	s, err := runInterruptibly(ctx, func() (*scenario.Scenario, error) {
		s, err := f.loadScenario(path)
		if err == nil && prepare != nil {
			err = prepare(s)
		}
		return s, err
	})
	if err != nil {
		return err
	}
	out, err := f.openOutputs(ctx, slices.Concat([]string{path}, s.Inputs, listCommandWords(f.options.Commands)))
	if err != nil {
		return err
	}
	defer out.close()
	return work(ctx, s, out)
}

func (f *scenarioFlags) loadScenario(path string) (*scenario.Scenario, error) {
	if len(f.opponents) > 1 {
		return nil, errors.New("--opponent: give one; to play several, use compare with --vary 'opponent=[A,B]'")
	}
	f.options.Stdin, f.options.Opponent = os.Stdin, cmp.Or(f.opponents...)
	s, err := scenario.Load(path, f.options)
	if _, statError := os.Stat(path); err != nil && errors.Is(statError, fs.ErrNotExist) {
		if _, exampleError := findExample(path); exampleError == nil {
			err = fmt.Errorf("%w\nfor the built-in scenario: approachsim example %s | approachsim run -", err, path)
		}
	}
	return s, err
}

// listCommandWords returns the shell words of each NAME=CMD. Any may be an input file,
// such as an external player's script.
func listCommandWords(commands []string) (words []string) {
	for _, command := range commands {
		_, commandLine, _ := strings.Cut(command, "=")
		for _, word := range shellWordPattern.FindAllString(commandLine, -1) {
			words = append(words, strings.Trim(word, `'"`))
		}
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "-" })
}

var shellWordPattern = regexp.MustCompile(`'[^']*'|"[^"]*"|[^\s'"<>|;&=]+`)
