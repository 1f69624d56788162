// Package worstcase searches for the opponent's actions that are worst for a given agent, by
// simulating copies of the agent. It counts its work in estimated operations and not in time,
// so its result is the same on any number of cores.
package worstcase

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

const (
	// earlyStageShare is the fraction of the budget for the horizons before the last.
	earlyStageShare = 0.25
	// A stage shares its budget evenly between scripts and the beam, unless the beam won the last long stage.
	evenShare, winningBeamShare = 0.5, 0.85
	// Aiming at earlier rounds may cost lossPerStage of the last round's score for each, and maxStagingLoss in all.
	lossPerStage, maxStagingLoss = 0.025, 0.075
	// maxCheckedRounds limits the runs that are simulated beyond the budget, since play waits for that.
	maxCheckedRounds = 10_000
	// Beyond maxRestartBeamRounds, the budget does not cover a second beam search.
	maxRestartBeamRounds = 1000
	// noisyStreamCount is the number of streams over which a score is averaged if the agent depends on draws.
	noisyStreamCount = 4
)

// search holds what is fixed while one plan is sought.
type search struct {
	problem *target.Problem
	seat    game.Seat
	effort  float64
	moves   []game.Move
	costs
	// streamCount is 1 unless the agent's mixes depend on draws.
	streamCount  int
	useSnapshots bool
}

// candidate is a schedule and its score after scoredRound rounds.
type candidate struct {
	position
	score       float64
	scoredRound int
}

func compareByScore(a, b candidate) int { return cmp.Compare(a.score, b.score) }

// FindPlan returns the worst play that it finds against seat's agent, for seat.Rounds rounds.
// If the agent fails in a simulation, the plan is the adversary's rule, and the run reports the failure.
func FindPlan(p *target.Problem, seat game.Seat, effort float64) (*Plan, error) {
	s := &search{problem: p, seat: seat, effort: effort, moves: listMoves(&p.Game.Opponent)}
	plan := &Plan{Method: game.OneStep, problem: p, moves: s.moves}
	if sched, method, err := s.findSchedule(); err == nil {
		plan.schedule, plan.Method = sched, method
	}
	return plan, seat.Context.Err()
}

var errOverBudget = errors.New("the budget does not cover one script")

func (s *search) findSchedule() (schedule, game.SearchMethod, error) {
	if err := s.inspectAgent(); err != nil {
		return nil, "", err
	}
	n := s.seat.Rounds
	budget := s.effort * (baseBudget + min(float64(n)*s.roundCost, baseBudget/2))
	if s.isEnumerable() {
		return s.enumerateSequences(budget)
	}
	best, err := s.searchStages(budget)
	if err != nil {
		return nil, "", err
	}
	// Last, compare with the adversary. Extrapolation is unreliable in a short run, so that is replayed in full.
	taskCount := 1
	if best.scoredRound < n && n <= maxCheckedRounds {
		taskCount, best.scoredRound = 2, n
	}
	var adversaryScore float64
	lastRound := best.scoredRound
	err = s.runTasks(taskCount, func(i int) (err error) {
		if i == 1 {
			return s.replayCandidate(&best)
		}
		adversaryScore, err = s.averageOverStreams(func(sim *simulator) float64 { return sim.playAdversary(lastRound) })
		return err
	})
	if s.exceedsStagingLoss(adversaryScore, best.score) {
		best.schedule = nil
	}
	return best.schedule, game.Heuristic, err
}

// exceedsStagingLoss reports whether score is above stagedScore by more than aiming at earlier rounds may cost.
func (s *search) exceedsStagingLoss(score, stagedScore float64) bool {
	allowedLoss := min(lossPerStage*float64(len(listHorizons(s.seat.Rounds))-1), maxStagingLoss)
	return score > 0 && score*(1-allowedLoss) > stagedScore
}

// searchStages extends one schedule from each horizon to the next. Where the budget ends, it extrapolates the best script.
func (s *search) searchStages(budget float64) (staged candidate, err error) {
	n, scripts := s.seat.Rounds, s.listScripts(budget)
	horizons := listHorizons(n)
	var restarted, previous candidate
	available, beamShare := 0.0, evenShare
	for i, horizon := range horizons {
		if horizon < n {
			available += earlyStageShare * budget / float64(len(horizons)-1)
		} else if i == 0 {
			available = budget
		} else {
			// Aiming at earlier rounds commits the start, so also search without them.
			available += (1 - earlyStageShare) * budget
			restartShare, restartBeamShare, cost := evenShare, evenShare, 0.0
			if n > maxRestartBeamRounds {
				restartShare, restartBeamShare = evenShare/2, 0
			}
			restarted, cost, _ = s.searchStage(position{}, n, scripts, restartShare*available, restartBeamShare)
			available -= cost
		}
		next, cost, err := s.searchStage(staged.position, horizon, scripts, available, beamShare)
		switch available -= cost; {
		case err == nil:
			previous, staged, beamShare = staged, next, evenShare
			if horizon >= maxRestartBeamRounds && next.score > scripts[0].score {
				beamShare = winningBeamShare
			}
		case errors.Is(err, errOverBudget) && i > 0:
			staged.position = position{schedule: scripts[0].extrapolate(staged.schedule, horizon)}
		default:
			return staged, err
		}
	}
	if restarted.schedule == nil || staged.scoredRound == n && restarted.score <= staged.score {
		return staged, nil
	}
	if staged.scoredRound == n && !s.exceedsStagingLoss(restarted.score, staged.score) {
		// The restart gains little, so it must not lose much at the previous horizon.
		early := candidate{position: position{schedule: restarted.schedule.truncate(previous.scoredRound)}}
		if err := s.replayCandidate(&early); err != nil || s.exceedsStagingLoss(previous.score, early.score) {
			return staged, err
		}
	}
	return restarted, nil
}

// listHorizons returns the powers of ten from 10 to rounds/5, and then rounds.
func listHorizons(rounds int) (horizons []int) {
	for horizon := 10; horizon <= rounds/5; horizon *= 10 {
		horizons = append(horizons, horizon)
	}
	return append(horizons, rounds)
}

// inspectAgent estimates the costs, and tests on two streams whether the agent depends on draws.
func (s *search) inspectAgent() error {
	const maxProbeRounds = 32
	var totals [2][]float64
	err := s.runTasks(len(totals), func(i int) error {
		sim := s.newSimulator(i, false)
		if sim.startAgent(); i == 0 && sim.err == nil {
			_, s.useSnapshots = sim.agent.(game.Snapshotter)
			s.costs = s.estimateCosts(sim)
		}
		sim.playUntil(min(s.seat.Rounds, maxProbeRounds), newRandomRule(0))
		totals[i] = append(sim.total, sim.view.Mix...)
		return sim.err
	})
	if s.streamCount = 1; !slices.Equal(totals[0], totals[1]) {
		s.streamCount, s.useSnapshots = noisyStreamCount, false
	}
	return err
}

// searchStage returns the best continuation of start up to horizon, and the operations spent.
// The beam search may take beamShare of the budget. It sorts scripts by their scores, best first.
func (s *search) searchStage(start position, horizon int, scripts []*script, budget, beamShare float64) (best candidate, cost float64, err error) {
	length := horizon - start.getRound()
	cost = 2 * float64(horizon*s.streamCount) * s.roundCost // the finalists are replayed
	widths, beamCost := s.chooseBeamWidths(length, beamShare*(budget-cost))
	tailLengths, scriptCount, scriptCost := s.chooseScripts(length, horizon, len(scripts), budget-cost-beamCost)
	if scriptCount == 0 {
		return best, 0, errOverBudget
	}
	finalists := make([]candidate, 1+beamCount)
	if widths[0] == 0 {
		finalists = finalists[:1]
	}
	err = s.runTasks(beamCount+scriptCount, func(i int) (err error) {
		if i >= beamCount {
			return s.scoreScript(scripts[i-beamCount], start, horizon, tailLengths)
		} else if widths[i] > 0 {
			finalists[1+i].schedule, err = s.searchBeam(start, horizon, widths[i], i == 1)
		}
		return err
	})
	if err != nil {
		return best, 0, err
	}
	slices.SortStableFunc(scripts[:scriptCount], func(a, b *script) int { return cmp.Compare(b.score, a.score) })
	finalists[0].schedule = scripts[0].extrapolate(start.schedule, horizon)
	err = s.runTasks(len(finalists), func(i int) error { return s.replayCandidate(&finalists[i]) })
	return slices.MaxFunc(finalists, compareByScore), cost + beamCost + scriptCost, err
}

// replayCandidate sets the score and the snapshot of c by a replay from round 1. Only that gives
// the true score, since a restored solver may break ties differently.
func (s *search) replayCandidate(c *candidate) (err error) {
	c.scoredRound = c.getRound()
	c.score, err = s.averageOverStreams(func(sim *simulator) float64 {
		sim.restorePosition(position{schedule: c.schedule})
		c.position = sim.capturePosition(c.schedule)
		return sim.computeScore()
	})
	return err
}

func (s *search) averageOverStreams(simulate func(*simulator) float64) (mean float64, err error) {
	for i := range s.streamCount {
		sim := s.newSimulator(i, s.useSnapshots)
		if mean += simulate(sim) / float64(s.streamCount); sim.err != nil {
			return math.NaN(), sim.err
		}
	}
	return mean, nil
}
