package catalog

import (
	"fmt"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/csvtable"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/target"
)

var (
	forecastLevelsOption  = config.Option[int]{Name: "levels", Type: config.NewIntegerType(2, game.MaxLevels), Default: "11", Doc: "the number of probabilities, evenly spaced from 0 to 1"}
	forecastOutcomeOption = config.Option[config.Node]{Name: "outcome", Type: columnType, DefaultDoc: "the only numeric column", Doc: "the column of the data that says what happened"}
)

func newForecastEntry() Entry[GameSetup] {
	return Entry[GameSetup]{
		Name:    "forecast",
		Summary: "forecast a 0/1 outcome on a grid of probabilities, from data or against any opponent",
		Options: listDataOptions(false, forecastLevelsOption, forecastOutcomeOption),
		build:   buildForecast,
	}
}

func buildForecast(a *entryArgs) (GameSetup, error) {
	levels := forecastLevelsOption.GetValue(a)
	g, err := game.NewForecast(levels)
	if err != nil {
		return GameSetup{}, a.Node.Errorf("%w", err)
	}
	s := GameSetup{Game: g, Description: "forecasts on " + textio.FormatCount(levels, "level"), TargetType: "calibration", target: target.Calibration{}}
	for i := range levels {
		s.Levels = append(s.Levels, game.ComputeForecastLevel(i, levels))
		g.Agent.Names = append(g.Agent.Names, fmt.Sprintf("%.4g%%", 100*game.ComputeForecastLevel(i, levels)))
	}
	g.Opponent.Names, g.Coordinates = []string{"no", "yes"}, g.Agent.Names
	if !a.Node.GetChild("data").IsGiven() {
		for _, key := range []string{"outcome", "header", "source", "sha256", "excerpt"} {
			if n := a.Node.GetChild(key); n.IsGiven() {
				return s, n.Errorf("this key goes with \"data\"")
			}
		}
		return s, nil
	}
	series, data, err := readData(a, csvtable.SeriesOptions{OutcomeOnly: true, AllowsBooleans: true, IsBinary: true, Advice: `name the column under "outcome"`}, selectSampleRow)
	if err != nil {
		return s, err
	}
	outcomes := make([]int, series.CountRows())
	for i, y := range series.Outcomes {
		outcomes[i] = int(y)
	}
	s.Data, data.opponent = data, opponents.Sequence{Actions: outcomes}
	return s, nil
}
