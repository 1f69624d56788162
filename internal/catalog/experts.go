package catalog

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/csvtable"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
)

var (
	expertValuesOption  = config.Option[string]{Name: "values", Type: config.NewEnumType("losses", "payoffs"), Default: "losses", Group: "meaning", Doc: "what the numbers are"}
	expertOutcomeOption = config.Option[config.Node]{Name: "outcome", Type: columnType, Group: "meaning", Doc: "makes the numbers predictions of this column"}
	lossOption          = config.Option[string]{Name: "loss", Type: config.NewEnumType("brier", "absolute", "log"), DefaultDoc: "brier", Doc: "scores a prediction: (p − y)², |p − y|, or −ln of the chance it gave y"}
	rangeOption         = config.Option[[]float64]{Name: "range", Type: config.NewType("[low, high]", config.NewPairSchema(elementSchema), decodeInterval), DefaultDoc: "the data's own", Doc: "the limits of a loss or payoff"}
	rangeKnownOption    = config.Option[bool]{Name: "range_known", Type: config.BooleanType, DefaultDoc: "true if there is a range", Doc: "whether strategies know the range in advance"}
)

func newExpertsEntry() Entry[GameSetup] {
	return Entry[GameSetup]{
		Name:    "experts",
		Summary: "combine the columns of a CSV file of losses, payoffs or predictions",
		Options: listDataOptions(true, columnsOption, expertValuesOption, expertOutcomeOption, lossOption, rangeOption, rangeKnownOption),
		build:   buildExperts,
	}
}

func decodeInterval(n config.Node) ([]float64, error) {
	limits, err := n.AppendNumbers(nil, 2, "end")
	if err == nil && limits[0] > limits[1] {
		err = n.Errorf("expected the lower limit first")
	}
	return limits, err
}

func buildExperts(a *entryArgs) (GameSetup, error) {
	hasPredictions, loss := expertOutcomeOption.IsGiven(a), lossOption.GetValue(a)
	if loss != "" && !hasPredictions {
		return GameSetup{}, lossOption.GetNode(a).Errorf("a loss scores predictions, so it needs an \"outcome\"")
	}
	series, data, err := readData(a, csvtable.SeriesOptions{AllowsBooleans: hasPredictions, Advice: columnsAdvice}, selectSampleRow)
	if err != nil {
		return GameSetup{}, err
	}
	values, noun := expertValuesOption.GetValue(a), "the value"
	if hasPredictions {
		loss = cmp.Or(loss, "brier")
		lossOption.SetValue(a, loss)
		values, noun = loss+" losses", "the "+loss+" loss"
		if err := scorePredictions(series, loss); err != nil {
			return GameSetup{}, err
		}
	}
	limits := rangeOption.GetValue(a)
	if !rangeKnownOption.IsGiven(a) {
		rangeKnownOption.SetValue(a, limits != nil)
	}
	if limits == nil {
		limits = []float64{slices.Min(series.Values), slices.Max(series.Values)}
		rangeOption.SetValue(a, limits)
	}
	low, high := limits[0], limits[1]
	if i := slices.IndexFunc(series.Values, func(x float64) bool { return x < low || x > high }); i >= 0 {
		return GameSetup{}, series.Errorf(i/series.Width, i%series.Width, "%s %g is outside the range [%g, %g]", noun, series.Values[i], low, high)
	}
	g, err := game.Experts(series.Width, low, high)
	if err != nil {
		return GameSetup{}, a.Node.Errorf("%w", err)
	}
	if values != "payoffs" {
		g = g.ConvertToLosses()
	}
	g.Agent.Names, g.Opponent.Names = series.ListNames(), series.ListNames()
	data.isRangeUnknown = !rangeKnownOption.GetValue(a)
	data.opponent = opponents.Replay{Points: series.Values, RangeUnknown: data.isRangeUnknown}
	return GameSetup{Game: g, Data: data, Description: fmt.Sprintf("%s, %s in %s", textio.FormatCount(series.Width, "expert"), values, formatValue(limits))}, nil
}

// isRangeUnknown reports whether the strategy being read must play without the game's range.
func isRangeUnknown(a *entryArgs) bool { return a.Setup.Data != nil && a.Setup.Data.isRangeUnknown }

// scorePredictions replaces each prediction by its loss. The log loss needs probabilities, and
// so does the Brier score of a 0/1 outcome; of any other it is the squared error.
func scorePredictions(series *csvtable.Series, loss string) error {
	areProbabilities := loss == "log" || loss == "brier" && !slices.ContainsFunc(series.Outcomes, csvtable.IsNonBinary)
	for i, y := range series.Outcomes {
		if loss == "log" && csvtable.IsNonBinary(y) {
			return series.Errorf(i, series.Width, "the log loss needs an outcome of 0 or 1, found %g", y)
		}
		row := series.GetRow(i)
		for c, p := range row {
			switch {
			case areProbabilities && (p < 0 || p > 1):
				return series.Errorf(i, c, "expected a probability from 0 to 1, found %g; correct it, or %s", p, columnsAdvice)
			case loss == "brier":
				row[c] = (p - y) * (p - y)
			case loss == "absolute":
				row[c] = math.Abs(p - y)
			case p == 1-y:
				return series.Errorf(i, c, "a prediction of %g for an outcome of %g has an infinite log loss; keep predictions between 0 and 1, or use loss: brier", p, y)
			case y == 1:
				row[c] = math.Abs(math.Log(p))
			default:
				row[c] = math.Abs(math.Log1p(-p))
			}
		}
	}
	return nil
}
