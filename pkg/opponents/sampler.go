package opponents

// categoricalSampler draws from a fixed mix in constant expected time, by inverting its
// distribution function from a table of starting points (Chen and Asau, 1974).
type categoricalSampler struct {
	cumulative   []float64
	startActions []int32
}

func newCategoricalSampler(mix []float64) categoricalSampler {
	// A power of two makes u·slotCount exact, and sixteen slotCount an action keep
	// nearly all draws from searching, whose branch would be mispredicted.
	slotCount := 1
	for slotCount < 16*len(mix) {
		slotCount *= 2
	}
	sampler := categoricalSampler{make([]float64, len(mix)), make([]int32, slotCount)}
	sum, last := 0.0, 0
	for i, w := range mix {
		sum += w
		sampler.cumulative[i] = sum
		if w > 0 {
			last = i
		}
	}
	sampler.cumulative[last] = 2 // covers the rounding error of the sum
	action := 0
	for slot := range sampler.startActions {
		for sampler.cumulative[action] <= float64(slot)/float64(slotCount) {
			action++
		}
		sampler.startActions[slot] = int32(action)
	}
	return sampler
}

// sampleAction returns the action for a number u that is uniform in [0, 1).
func (l *categoricalSampler) sampleAction(u float64) int {
	action := int(l.startActions[int(u*float64(len(l.startActions)))])
	for l.cumulative[action] <= u {
		action++
	}
	return action
}
