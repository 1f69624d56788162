package catalog

import (
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/csvtable"
	"github.com/approachsim/approachsim/internal/textio"
)

// decodePoint reads a point of a box: a list, a mapping, or one number for every
// coordinate. "uniform" is its centre.
func (x Axis) decodePoint(n config.Node) (point []float64, err error) {
	switch {
	case n.Text == uniformKeyword:
		return x.NewUniformMix(), nil
	case n.Shape == config.Scalar:
		var commonValue float64
		commonValue, err = n.DecodeNumber()
		point = slices.Repeat([]float64{commonValue}, x.Size)
	default:
		point, err = x.decodeWeights(n)
	}
	if err != nil {
		return nil, err
	}
	if err := x.ValidateMix(point); err != nil {
		return nil, n.Errorf("%w", err)
	}
	return point, nil
}

// requireBox refuses a key that gives points to a side with a list of actions.
func (x Axis) requireBox(n config.Node) error {
	if !x.IsBox() {
		return n.Errorf("points are for a side with a box, and this one has a list of actions")
	}
	return nil
}

var (
	pointType = newScopedType("point", weightsSchema, func(a *entryArgs, n config.Node) ([]float64, error) {
		if err := a.Actions.requireBox(n); err != nil {
			return nil, err
		}
		return a.Actions.decodePoint(n)
	})
	pointsType = newScopedType("list of points", weightsListSchema, readPoints)
)

func readPoints(a *entryArgs, n config.Node) ([][]float64, error) {
	if err := a.Actions.requireBox(n); err != nil {
		return nil, err
	}
	if err := checkCells(n, len(n.Items), a.Actions.Size, 1); err != nil {
		return nil, err
	}
	return config.DecodeList(n, "points", a.Actions.decodePoint)
}

// readPointsFile reads a point from each row. Headings that are the coordinates'
// names may come in any order.
func (x Axis) readPointsFile(t *csvtable.Table) ([][]float64, error) {
	series, err := csvtable.SeriesOptions{Advice: "head it \"id\" if it is no coordinate, or else with a name"}.ReadSeries(t, 0)
	switch {
	case err != nil:
		return nil, err
	case series.Width != x.Size:
		return nil, fmt.Errorf("%s: a point needs %s, and the file has %s of numbers", t.Name, textio.FormatCount(x.Size, "coordinate"), textio.FormatCount(series.Width, "column"))
	case len(series.Values) > csvtable.MaxSequenceLength:
		return nil, fmt.Errorf("%s: past the limit of %d numbers in a sequence", t.Name, csvtable.MaxSequenceLength)
	}
	columns := make([]int, x.Size)
	for i := range columns {
		columns[i] = i
	}
	var namedColumns []int
	for _, name := range x.Names {
		namedColumns = append(namedColumns, csvtable.FindHeading(series.Headings, name)...)
	}
	if slices.Equal(slices.Sorted(slices.Values(namedColumns)), columns) {
		columns = namedColumns
	}
	points := make([][]float64, series.CountRows())
	for n := range points {
		points[n] = make([]float64, x.Size)
		for i, c := range columns {
			if points[n][i] = series.GetRow(n)[c]; points[n][i] < x.Low[i] || points[n][i] > x.High[i] {
				return nil, series.Errorf(n, c, "%g is outside the box, which runs from %g to %g", points[n][i], x.Low[i], x.High[i])
			}
		}
	}
	return points, nil
}
