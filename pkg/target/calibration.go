package target

import (
	"context"
	"errors"
	"math"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/internal/solver"
	"github.com/approachsim/approachsim/pkg/game"
)

// Calibration is the target of a game.NewForecast game with L levels: the ℓ₁ ball whose
// radius h = 1/(2(L − 1)) is half the step between levels.
type Calibration struct{}

// computeCalibrationRadius is h for a grid of that many levels.
func computeCalibrationRadius(levelCount int) float64 {
	return game.ComputeForecastLevel(1, levelCount) / 2
}

// ComputeCalibrationError is ‖r̄‖₁: the mean distance between a forecast and the frequency
// of the outcome in the rounds that had that forecast.
func ComputeCalibrationError(average []float64) float64 { return convex.Norm(1, average) }

// ComputeCalibrationBound is the largest error within a distance of the ball, as ‖x‖₁ ≤ √L‖x‖.
func ComputeCalibrationBound(levelCount int, distance float64) float64 {
	return computeCalibrationRadius(levelCount) + math.Sqrt(float64(levelCount))*distance
}

// ComputeMetrics returns the calibration error and its bound.
func (Calibration) ComputeMetrics(average, _ []float64, bound, _ *float64) Metrics {
	// An error this far over its bound is rounding: the average's entries are at most 1.
	const boundTolerance = 1e-12
	m := Metrics{CalibrationError: new(ComputeCalibrationError(average))}
	if bound != nil {
		m.CalibrationBound = new(ComputeCalibrationBound(len(average), *bound))
		if *m.CalibrationError <= *m.CalibrationBound+boundTolerance {
			*m.CalibrationError = min(*m.CalibrationError, *m.CalibrationBound)
		}
	}
	return m
}

func (Calibration) poseProblem(p *Problem) error {
	if !isForecast(p.Game) {
		return errors.New("calibration needs a forecast game")
	}
	p.Vector, p.posed = lifting.NewIdentity(p.Game), calibrationGoal{p}
	return nil
}

func isForecast(g *game.Game) bool {
	levelCount := g.Dim
	if levelCount < 2 || g.HasBox() || g.Agent.Size != levelCount || g.Opponent.Size != 2 {
		return false
	}
	for i := range levelCount {
		for y := range 2 {
			if cell := g.GetCell(i, y); cell[i] != float64(y)-game.ComputeForecastLevel(i, levelCount) || ComputeCalibrationError(cell) != math.Abs(cell[i]) {
				return false
			}
		}
	}
	return true
}

type calibrationGoal struct{ problem *Problem }

func (g calibrationGoal) checkApproachability(_ context.Context, tolerance float64) (Decision, error) {
	return g.problem.newApproachableDecision(tolerance, "the level nearest to the outcome's probability is a response to it"), nil
}

func (g calibrationGoal) newOracle() Oracle { return g.newBall() }

func (g calibrationGoal) newBall() *calibrationBall {
	levelCount := g.problem.Game.Dim
	return &calibrationBall{g, computeCalibrationRadius(levelCount), make([]float64, levelCount), make([]float64, levelCount)}
}

type calibrationBall struct {
	calibrationGoal
	radius              float64
	magnitudes, nearest []float64
}

// Respond forecasts the nearest level, and the lower of two.
func (o *calibrationBall) Respond(mix, point, q []float64) (float64, error) {
	levelCount := len(mix)
	i := min(max(int(math.Ceil(q[1]*float64(levelCount-1)-0.5)), 0), levelCount-1)
	clear(mix)
	clear(point)
	mix[i], point[i] = 1, min(max(q[1]-game.ComputeForecastLevel(i, levelCount), -o.radius), o.radius)
	return 0, nil
}

func (o *calibrationBall) Project(dst, x []float64) (float64, error) {
	return o.projectOnBall(dst, x), nil
}

func (o *calibrationBall) projectOnBall(dst, x []float64) (distance float64) {
	for i, v := range x {
		o.magnitudes[i] = math.Abs(v)
	}
	tau := solver.FindL1Threshold(o.magnitudes, o.radius)
	for i, v := range x {
		shrinkage := min(o.magnitudes[i], tau)
		dst[i], o.magnitudes[i] = v-math.Copysign(shrinkage, v), shrinkage
	}
	return kernel.Norm(o.magnitudes)
}

func (o *calibrationBall) Contains(x, _ []float64) (bool, error) {
	return ComputeCalibrationError(x) <= o.radius, nil
}

// RemoveRecession removes nothing, as the ball is bounded.
func (*calibrationBall) RemoveRecession(dst, lambda []float64) { copy(dst, lambda) }

// computeSignedDistance is the distance from the ball, or minus the depth in it.
func (o *calibrationBall) computeSignedDistance(x []float64) float64 {
	if excess := ComputeCalibrationError(x) - o.radius; excess <= 0 {
		return excess / math.Sqrt(float64(len(x)))
	}
	return o.projectOnBall(o.nearest, x)
}

func (o *calibrationBall) NewObjective() Objective {
	return o.problem.newDistanceObjective(o.newBall().computeSignedDistance)
}
