package report

import "math"

// Series is one metric of a Group, at the checkpoints that all its runs reached.
type Series struct {
	// Label is user-supplied text, unescaped.
	Label  string
	Rounds []int
	// Low and High are the 5% and 95% quantiles over the replications. All three
	// are NaN where the metric is null in any replication.
	Mean, Low, High []float64
	Replications    int
}

// ComputeSeries returns a series for each Group. The selected value must be a number.
func (r *Result) ComputeSeries(selector Selector) []Series {
	var series []Series
	for _, g := range r.ListGroups() {
		s := Series{Label: g.FormatLabel(), Replications: len(g)}
		for i := range g.CountCheckpoints() {
			summary := statistics{Mean: math.NaN(), Q05: math.NaN(), Q95: math.NaN()}
			if sample := g.SampleEntry(selector, i); sample != nil {
				summary = computeStatistics(sample)
			}
			s.Rounds, s.Mean = append(s.Rounds, g.GetRound(i)), append(s.Mean, summary.Mean)
			s.Low, s.High = append(s.Low, summary.Q05), append(s.High, summary.Q95)
		}
		series = append(series, s)
	}
	return series
}
