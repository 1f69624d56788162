package catalog

import (
	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/game"
)

var (
	machinesOption = config.Option[int]{Name: "machines", Type: config.NewIntegerType(1, config.MaxPayoffCount), Required: true, Doc: "how many there are"}
	gameNormOption = config.Option[float64]{Name: "norm", Type: normType, DefaultDoc: "inf", Doc: "the cost of the machines' average loads; inf is the makespan"}
)

func newLoadBalancingEntry() Entry[GameSetup] {
	return Entry[GameSetup]{
		Name:    "load-balancing",
		Summary: "share work among machines whose loads, from 0 to 1, the opponent picks",
		Options: config.OptionList{machinesOption, gameNormOption},
		build: func(a *entryArgs) (GameSetup, error) {
			g, err := game.LoadBalancing(machinesOption.GetValue(a))
			if err != nil {
				return GameSetup{}, machinesOption.GetNode(a).Errorf("%w", err)
			}
			return GameSetup{
				Game: g, Description: "load balancing on " + textio.FormatCount(g.Agent.Size, "machine"), TargetType: "global-cost",
				adjustTarget: func(n config.Node, isGlobalCost bool) (config.Node, error) {
					return applyGameNorm(gameNormOption.GetNode(a), n, isGlobalCost)
				},
			}, nil
		},
	}
}

// applyGameNorm gives the target n the game's norm, or else inf, and refuses a conflict.
func applyGameNorm(gameNorm, n config.Node, isGlobalCost bool) (config.Node, error) {
	switch targetNorm := n.GetChild(normOption.Name); {
	case !isGlobalCost && gameNorm.IsGiven():
		return n, gameNorm.Errorf("a norm belongs to the target global-cost, and the scenario has another; remove one of them")
	case !isGlobalCost:
	case targetNorm.IsGiven() && gameNorm.IsGiven():
		p, err := decodeNorm(targetNorm)
		if gameP, _ := decodeNorm(gameNorm); err == nil && p != gameP {
			return n, targetNorm.Errorf("the game's norm is %s; give it once, or the same in both", gameNorm.Text)
		}
	case gameNorm.IsGiven():
		n.Value = n.WithKey(normOption.Name, gameNorm.Value)
	case !targetNorm.IsGiven():
		n.Value = n.WithKey(normOption.Name, n.NewSibling(config.Scalar, "inf"))
	}
	return n, nil
}
