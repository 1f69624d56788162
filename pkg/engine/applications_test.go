package engine_test

import (
	"math"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

func listRounds(last int) (rounds []int) {
	for n := range last {
		rounds = append(rounds, n+1)
	}
	return rounds
}

func TestRatesAreThoseOfTheTrace(t *testing.T) {
	rows := [][]bool{{true, true}, {false, true}, {false, false}, {false, true}, {true, false}, {false, false}}
	positive := []bool{true, true, true, false, false, false}
	var yes, seen [2]float64 // by class, the positives first
	var expected [][2]float64
	run := fixture.Must(engine.Play(t.Context(), engine.Match{
		Problem: fixture.Must(target.Pose(fixture.Must(game.NewClassifiers(rows, positive, 0.1)), target.Classification{Positive: positive, MaxFalsePositiveRate: 0.1})),
		Agent:   strategies.ResponseBased{}, Opponent: opponents.Fixed{}, Rounds: 300, Seed: 3, Checkpoints: listRounds(300),
		Trace: func(s *engine.Step) error {
			class := (s.OpponentAction - 1) / 3
			seen[class]++
			for a, verdict := range rows[s.OpponentAction-1] {
				if verdict {
					yes[class] += s.Mix[a]
				}
			}
			expected = append(expected, [2]float64{yes[0] / seen[0], yes[1] / seen[1]})
			return nil
		},
	}))
	for i, c := range run.Checkpoints {
		for class, actual := range []*float64{c.TruePositiveRate, c.FalsePositiveRate} {
			if (actual == nil) != math.IsNaN(expected[i][class]) || actual != nil && math.Abs(*actual-expected[i][class]) > 1e-12 {
				t.Fatalf("round %d: rate %d is not %g", c.Round, class, expected[i][class])
			}
		}
	}
	if actual := len(getLastCheckpoint(run).Mix); actual != 3 {
		t.Errorf("%d actions, expected the two classifiers and never", actual)
	}
}

func TestForecastsAreCalibratedAgainstTheAdversary(t *testing.T) {
	const rounds = 1500
	for _, levels := range []int{2, 5, 11} {
		for _, agent := range []engine.Contestant{
			strategies.Blackwell{}, strategies.ResponseBased{}, strategies.ResponseBased{Opportunistic: true}, strategies.ResponseBased{Idle: true, Unbounded: true},
		} {
			errors, expected := make([]float64, levels), []float64{}
			run := fixture.Must(engine.Play(t.Context(), engine.Match{
				Problem: fixture.Must(target.Pose(fixture.Must(game.NewForecast(levels)), target.Calibration{})),
				Agent:   agent, Opponent: opponents.Adversary{}, Rounds: rounds, Checkpoints: listRounds(rounds),
				Trace: func(s *engine.Step) error {
					sum := 0.0
					for i, weight := range s.Mix {
						errors[i] += weight * (float64(s.OpponentAction-1) - float64(i)/float64(levels-1))
						sum += math.Abs(errors[i])
					}
					expected = append(expected, sum/float64(s.Round))
					return nil
				},
			}))
			for i, c := range run.Checkpoints {
				limit := 0.5/float64(levels-1) + math.Sqrt(2*float64(levels)/float64(c.Round))
				if math.Abs(*c.CalibrationError-expected[i]) > 1e-12 || expected[i] > limit || math.Abs(*c.CalibrationBound-limit) > 1e-12 {
					t.Fatalf("%+v, %d levels, round %d: error %g and bound %g, expected %g and %g", agent, levels, c.Round, *c.CalibrationError, *c.CalibrationBound, expected[i], limit)
				}
			}
		}
	}
}

// A forecaster that does not mix is always wrong by 1/2 against the adversary.
func TestAFixedForecastIsNotCalibrated(t *testing.T) {
	c := getLastCheckpoint(fixture.Must(engine.Play(t.Context(), engine.Match{
		Problem: fixture.Must(target.Pose(fixture.Must(game.NewForecast(3)), target.Calibration{})),
		Agent:   strategies.Fixed{Mix: []float64{0, 1, 0}}, Opponent: opponents.Adversary{}, Rounds: 100,
	})))
	if *c.CalibrationError != 0.5 || *c.Distance != 0.25 || c.CalibrationBound != nil {
		t.Errorf("error %g at distance %g", *c.CalibrationError, *c.Distance)
	}
}
