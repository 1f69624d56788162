package target

// MetricSource is a Target with its own metrics for a checkpoint.
type MetricSource interface {
	// ComputeMetrics takes the average reward in the user's units, the opponent's frequencies q,
	// and the checkpoint's distance bound and constraint violation, which may be nil.
	ComputeMetrics(average, q []float64, bound, violation *float64) Metrics
}

// Metrics are the results of a MetricSource. One that does not apply is nil.
type Metrics struct {
	TruePositiveRate, FalsePositiveRate *float64
	CalibrationError, CalibrationBound  *float64
}
