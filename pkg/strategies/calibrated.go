package strategies

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/approachsim/approachsim/internal/kahan"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Calibrated forecasts the opponent's mix, and plays the response to the forecast.
//
// The forecasts are the N mixes g whose weights are multiples of 1/k. They are
// calibrated by Blackwell's strategy, which takes the errors x_g = Σ π_g(e_b − g)/n
// towards Σ‖x_g‖ ≤ √|B|/(2k). The distance is then at most ρ|B|/(4k) + ρ√(|B|N/n),
// which does not go to 0.
type Calibrated struct {
	Feedback
	// Levels is k + 1, at least 2. With 0 it is the most, up to 11, that keeps N small.
	Levels int
}

const (
	maxDefaultForecasts = 500
	maxForecasts        = 20_000
	maxForecastCells    = 20_000_000
)

// Start returns a player for one run.
func (s Calibrated) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	if p.IsNonconvex {
		return nil, errors.New("it needs a convex target")
	}
	if p.Game.Opponent.IsBox() {
		return nil, errors.New("it needs an opponent with a list of actions, not a box")
	}
	m, n, d := p.Game.Agent.Size, p.Game.Opponent.Size, p.Vector.Dim()
	k, count, err := s.chooseGrid(n, m+n+d)
	if err != nil {
		return nil, err
	}
	base, err := newSteeringState(p, seat, s.Feedback, nil, nil)
	player := &calibrated{
		steeringState: base, denominator: float64(k), forecasts: appendGrid(nil, make([]float64, n), 0, k, k),
		responses: make([]float64, count*m), points: make([]float64, count*d), hasResponse: make([]bool, count),
		errors: make([]float64, count*n), payoffs: make([]float64, count*n),
		errorNorms: make([]float64, count), weights: make([]float64, count),
		game: solver.NewMatrixGame(count, n), point: make([]float64, d), targetSum: kahan.NewSum(d), rewardSum: kahan.NewSum(d),
		perturbed: newTargetResponse(p), rows: make([]float64, p.Game.Dim*m),
	}
	player.weights[0] = 1
	return player, err
}

// chooseGrid returns k and N, for forecasts that each store valuesPerForecast floats.
func (s Calibrated) chooseGrid(actionCount, valuesPerForecast int) (k, count int, err error) {
	countForecasts := func(k int) float64 {
		return math.Round(combin.GeneralizedBinomial(float64(k)+float64(actionCount-1), float64(k)))
	}
	if k = s.Levels - 1; s.Levels == 0 {
		for k = 10; k > 1 && countForecasts(k) > maxDefaultForecasts; {
			k--
		}
	}
	if k < 1 {
		return 0, 0, fmt.Errorf("levels is %d, but must be at least 2", s.Levels)
	}
	if limit := min(maxForecasts, maxForecastCells/valuesPerForecast); !(countForecasts(k) <= float64(limit)) {
		return 0, 0, fmt.Errorf("%d levels on %d opponent actions make a grid of %.6g forecasts; the limit is %d", k+1, actionCount, countForecasts(k), limit)
	}
	return k, int(countForecasts(k)), nil
}

// appendGrid appends each way to distribute remaining/k among mix[from:], which is all 0.
func appendGrid(grid, mix []float64, from, remaining, k int) []float64 {
	if remaining == 0 {
		return append(grid, mix...)
	}
	minNumerator := 0
	if from == len(mix)-1 {
		minNumerator = remaining
	}
	for numerator := remaining; numerator >= minNumerator; numerator-- {
		mix[from] = float64(numerator) / float64(k)
		grid = appendGrid(grid, mix, from+1, remaining-numerator, k)
	}
	mix[from] = 0
	return grid
}

type calibrated struct {
	steeringState
	denominator float64
	// By forecast: g, and p* and r* for it, which are found at its first use.
	forecasts, responses, points []float64
	hasResponse                  []bool
	// By forecast: n·x_g, the projected game, ‖n·x_g‖ and π_g.
	errors, payoffs, errorNorms, weights []float64
	game                                 *solver.MatrixGame

	perturbed            *targetResponse
	point, rows          []float64
	targetSum, rewardSum kahan.Sum
}

func (s *calibrated) Play(r *game.Round) (game.Move, error) {
	if err := s.updateForecastWeights(r.Number); err != nil {
		return game.Move{}, err
	}
	m, n, d := len(s.mix), s.problem.Game.Opponent.Size, len(s.point)
	for g, weight := range s.weights {
		if weight > 0 && !s.hasResponse[g] {
			s.hasResponse[g] = true
			if err := s.respondToForecast(&targetResponse{s.forecasts[g*n:][:n], s.responses[g*m:][:m], s.points[g*d:][:d]}, r.Number); err != nil {
				return game.Move{}, err
			}
		}
	}
	kernel.CombineRows(s.mix, s.weights, s.responses)
	s.problem.Game.Agent.ClampPoint(s.mix)
	kernel.CombineRows(s.point, s.weights, s.points)
	return game.Mixed(s.mix), nil
}

// forecastPerturbation is the weight that a perturbed forecast moves to the uniform mix.
const forecastPerturbation = 1e-6

// respondToForecast computes p* and r* for a forecast. A forecast gives weight 0 to an action that is rare
// but played, so its responses may tie and one be dominated. The response to the perturbed
// forecast replaces the first if it has the same reward against the forecast itself.
func (s *calibrated) respondToForecast(response *targetResponse, round int) error {
	if err := s.findResponse(response, round); err != nil || kernel.Min(response.opponentMix) > 0 {
		return err
	}
	g, perturbed := s.problem.Game, s.perturbed
	kernel.Fill(perturbed.opponentMix, forecastPerturbation/float64(g.Opponent.Size))
	kernel.Axpy(perturbed.opponentMix, 1-forecastPerturbation, response.opponentMix)
	if _, err := s.oracle.Respond(perturbed.mix, perturbed.point, perturbed.opponentMix); err != nil {
		return err
	}
	rows := g.GetRows(s.rows, game.Mixed(response.opponentMix))
	for k := range g.Dim {
		row := rows[k*g.Agent.Size:][:g.Agent.Size]
		reward, other := kernel.Dot(row, response.mix), kernel.Dot(row, perturbed.mix)
		if math.Abs(reward-other) > rewardRounding*math.Abs(reward) {
			return nil
		}
	}
	copy(response.mix, perturbed.mix)
	if _, ok := s.problem.Vector.(game.MixDependent); ok {
		s.problem.Vector.Lift(response.point, response.mix, game.Mixed(response.opponentMix), nil)
	}
	return nil
}

// updateForecastWeights sets the weights π by one step of Blackwell's strategy. The projection
// shortens each x_g by τ, so the direction is −x_g·min(1, τ/‖x_g‖).
func (s *calibrated) updateForecastWeights(round int) error {
	n := s.problem.Game.Opponent.Size
	tau := solver.FindL1Threshold(s.errorNorms, float64(round-1)*math.Sqrt(float64(n))/(2*s.denominator))
	if tau <= averageRounding*float64(round) {
		return nil // calibrated so far, so the last forecasts are kept
	}
	for g, length := range s.errorNorms {
		if length == 0 {
			clear(s.payoffs[g*n:][:n])
			continue
		}
		x, factor := s.errors[g*n:][:n], min(1/tau, 1/length)
		level := kernel.Dot(x, s.forecasts[g*n:][:n])
		for b, e := range x {
			s.payoffs[g*n+b] = factor * (level - e)
		}
	}
	s.solveCount++
	s.game.SetPayoffs(s.payoffs)
	saddle, err := s.game.Solve(1, nil)
	if err == nil {
		copy(s.weights, saddle.Row)
	}
	return err
}

func (s *calibrated) Observe(r *game.Round) {
	n := len(r.Opponent.Mix)
	for g, weight := range s.weights {
		if weight > 0 {
			x := s.errors[g*n:][:n]
			kernel.Axpy(x, weight, r.Opponent.Mix)
			kernel.Axpy(x, -weight, s.forecasts[g*n:][:n])
			s.errorNorms[g] = kernel.Norm(x)
		}
	}
	s.targetSum.Add(s.point)
	s.rewardSum.Add(s.liftReward(r))
}

func (s *calibrated) GetReport(rounds int) game.Report {
	n, actionCount := float64(rounds), float64(s.problem.Game.Opponent.Size)
	r := s.buildReport(rounds, actionCount/(4*s.denominator)*math.Sqrt(n)+math.Sqrt(actionCount*float64(len(s.weights))), noBound)
	r.TargetAverage = make([]float64, len(s.point))
	average := make([]float64, len(s.point))
	s.targetSum.ComputeMean(r.TargetAverage, n)
	s.rewardSum.ComputeMean(average, n)
	r.SteeringNorm = new(kernel.Distance(r.TargetAverage, average))
	return r
}

func (s *calibrated) TransferState(state *game.State) {
	state.TransferVectors(s.errors, s.errorNorms, s.weights)
}
