package solver

// startSelector estimates whether warm or cold starts take fewer pivots, which depends on how
// fast the supports change relative to their size.
type startSelector struct {
	meanWarmPivots, meanColdPivots float64 // exponential moving averages of the pivot count
	pivotsSinceProbe               float64 // pivots since the last probe of the slower start
}

const (
	loadCostInPivots = 2  // the cost of loading a tableau
	probeInterval    = 48 // probes take one pivot in this many
	averagingWindow  = 4  // the reciprocal of the smoothing factor
)

func (s *startSelector) preferWarm() bool {
	probe := s.pivotsSinceProbe > probeInterval*max(s.meanWarmPivots, s.meanColdPivots)
	if probe {
		s.pivotsSinceProbe = 0
	}
	return (s.meanWarmPivots < s.meanColdPivots) != probe
}

func (s *startSelector) recordPivots(warm bool, pivotCount int) {
	mean := &s.meanColdPivots
	if warm {
		mean = &s.meanWarmPivots
	}
	if *mean == 0 {
		*mean = float64(pivotCount)
	}
	*mean += float64((float64(pivotCount) - *mean) / averagingWindow)
	s.pivotsSinceProbe += float64(pivotCount)
}
