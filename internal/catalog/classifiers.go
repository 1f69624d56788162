package catalog

import (
	"maps"
	"slices"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/csvtable"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/target"
)

var (
	classOutcomeOption = config.Option[config.Node]{Name: "outcome", Type: columnType, Required: true, Doc: "the column with each example's true class"}
	maxRateOption      = config.Option[float64]{Name: "max_false_positive_rate", Type: config.NewType("number from 0 to 1", config.NewRangeSchema(new(0.0), new(1.0)), decodeProbability), Default: "0.05", Doc: "the cap"}
)

func newClassifiersEntry() Entry[GameSetup] {
	return Entry[GameSetup]{
		Name:    "classifiers",
		Summary: "merge 0/1 classifiers for the most true positives under a cap on false ones",
		Options: listDataOptions(true, columnsOption, classOutcomeOption, maxRateOption),
		build:   buildClassifiers,
	}
}

func decodeProbability(n config.Node) (float64, error) {
	x, err := n.DecodeNumber()
	if err != nil || x < 0 || x > 1 {
		return 0, n.NewExpectedError("a number from 0 to 1, such as 0.05")
	}
	return x, nil
}

// findDistinctRows returns the index of each distinct row's first occurrence, and each row's index
// in that list. The list is sorted by outcome and predictions, so it is independent of the data's order.
func findDistinctRows(series *csvtable.Series) (distinctRows, distinctIndexes []int) {
	firstRowByKey, key := map[string]int{}, make([]byte, 1+series.Width)
	distinctIndexes = make([]int, series.CountRows())
	for i, y := range series.Outcomes {
		key[0] = byte(y)
		for c, x := range series.GetRow(i) {
			key[1+c] = byte(x)
		}
		earlier, seen := firstRowByKey[string(key)]
		if !seen {
			firstRowByKey[string(key)], earlier = i, i
		}
		distinctIndexes[i] = earlier
	}
	rank := make([]int, series.CountRows())
	for distinctIndex, key := range slices.Sorted(maps.Keys(firstRowByKey)) {
		distinctRows, rank[firstRowByKey[key]] = append(distinctRows, firstRowByKey[key]), distinctIndex
	}
	for i, earlier := range distinctIndexes {
		distinctIndexes[i] = rank[earlier]
	}
	return distinctRows, distinctIndexes
}

func buildClassifiers(a *entryArgs) (GameSetup, error) {
	r, data, err := readData(a, csvtable.SeriesOptions{AllowsBooleans: true, IsBinary: true, Advice: columnsAdvice}, func(r *csvtable.Series) []int {
		distinctRows, _ := findDistinctRows(r)
		return distinctRows
	})
	if err != nil {
		return GameSetup{}, err
	}
	examples, distinctIndexes := findDistinctRows(r)
	if err := checkCells(a.Node.GetChild("data"), r.Width+1, len(examples), 2); err != nil {
		return GameSetup{}, err
	}
	rows, positive := make([][]bool, len(examples)), make([]bool, len(examples))
	for b, i := range examples {
		positive[b] = r.Outcomes[i] == 1
		for _, prediction := range r.GetRow(i) {
			rows[b] = append(rows[b], prediction == 1)
		}
	}
	limit := maxRateOption.GetValue(a)
	g, err := game.NewClassifiers(rows, positive, limit)
	if err != nil {
		return GameSetup{}, a.Node.Errorf("%w", err)
	}
	addedCount := g.Agent.Size - r.Width
	if g.Agent.Names = r.ListNames(); addedCount > 0 && g.Agent.Names != nil {
		usedNames := map[string]bool{}
		for _, name := range g.Agent.Names {
			usedNames[name] = true
		}
		g.Agent.Names = append(slices.Clip(g.Agent.Names), ReserveLabel(usedNames, "never"))
	}
	g.Coordinates = []string{"true-positives", "excess-false-positives"}
	for b, row := range rows {
		rows[b] = append(slices.Clip(row), make([]bool, addedCount)...)
	}
	data.opponent = opponents.Sequence{Actions: distinctIndexes}
	return GameSetup{
		Game: g, Data: data, MaxFalsePositiveRate: &limit, Predictions: rows, Positive: positive,
		Description: textio.FormatCount(g.Agent.Size, "classifier") + ", " + textio.FormatCount(g.Opponent.Size, "distinct row"),
		TargetType:  "classification", target: target.Classification{Positive: positive, MaxFalsePositiveRate: limit},
	}, nil
}
