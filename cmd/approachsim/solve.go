package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/approachsim/approachsim/internal/render"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/scenario"
)

func newSolveCommand() *cobra.Command {
	flags := &scenarioFlags{options: scenario.Options{Command: scenario.Solve}}
	cmd := &cobra.Command{
		Use:   "solve SCENARIO",
		Short: "Find the value and optimal mixes of a zero-sum game",
		Long: `Solve the scenario's game as a zero-sum game. The agent maximises its payoff,
or minimises it in a game of losses. A vector game is first projected on
--direction, or else on its utility. A game with a payoff for each player must
have two players and a constant sum; the first is the agent.`,
		Example: `  approachsim example rock-paper-scissors | approachsim solve -
  approachsim solve payoffs.csv --format json
  approachsim solve queues.yaml --direction -1/2,-1/2`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.runWithScenario(cmd, args[0], nil, solveGame)
		},
	}
	cmd.Flags().StringVar(&flags.options.Direction, "direction", "", "project a vector game on `WEIGHTS`, such as 1,0")
	flags.registerScenarioFlags(cmd)
	return cmd
}

func solveGame(ctx context.Context, s *scenario.Scenario, out *outputSet) error {
	solution, err := runInterruptibly(ctx, func() (game.Solution, error) { return s.Game.FindSaddlePoint(s.Direction) })
	if err == errInterrupted {
		return err
	} else if err != nil {
		return newUnfinishedError(err)
	}
	return out.writeAndCommit(ctx, render.Solution{Scenario: s, Solution: solution})
}
