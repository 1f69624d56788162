package opponents

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/approachsim/approachsim/internal/worstcase"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// MaxEffort limits WorstCase.Effort.
const MaxEffort = 1000

// WorstCase searches for the sequence of actions that is worst for the agent, by Adversary's
// objective, and plays it. It aims at the last round, and on the way at the powers of ten up
// to a fifth of the run. The search calls the agent's Start many times, from several goroutines.
// Against an agent that is an io.Closer, such as an external program, it is Adversary.
type WorstCase struct {
	// Effort multiplies the search's budget of operations. It is at most MaxEffort; 0 means 1.
	Effort float64
}

// Start searches, and returns a player for one run.
func (o WorstCase) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	if !(0 <= o.Effort && o.Effort <= MaxEffort) {
		return nil, fmt.Errorf("effort is %g, but must be above 0 and at most %d", o.Effort, MaxEffort)
	}
	player := worstCase{method: game.OneStep}
	if seat.StartAgent != nil {
		type planFunc = func() (*worstcase.Plan, error)
		findPlan, _ := seat.GetSeriesCache().LoadOrStore(o, sync.OnceValues(func() (*worstcase.Plan, error) {
			return worstcase.FindPlan(p, seat, cmp.Or(o.Effort, 1))
		}))
		plan, err := findPlan.(planFunc)()
		if err != nil {
			return nil, err
		}
		player = worstCase{plan.NewPlayer(), plan.Method}
	}
	if player.Player == nil {
		player.Player = adversary{p.NewMoveEvaluator()}
	}
	return player, nil
}

type worstCase struct {
	game.Player
	method game.SearchMethod
}

func (o worstCase) GetSearchMethod() game.SearchMethod { return o.method }
