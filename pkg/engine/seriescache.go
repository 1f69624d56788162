package engine

import (
	"reflect"
	"sync"
)

// seriesCaches gives the replications of one match the same cache.
type seriesCaches struct {
	// capacity is the number of recent series that are kept. A batch plays a series' replications consecutively.
	capacity int
	mutex    sync.Mutex
	recent   []seriesCache
}

type seriesCache struct {
	match  Match
	values *sync.Map
}

// getCache returns the cache of the matches that differ from m at most in their seeds and measurements.
func (c *seriesCaches) getCache(m Match) *sync.Map {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, entry := range c.recent {
		if other := entry.match; other.Problem == m.Problem && other.Rounds == m.Rounds && other.Mixed == m.Mixed && reflect.DeepEqual(other.Agent, m.Agent) {
			return entry.values
		}
	}
	entry := seriesCache{m, new(sync.Map)}
	c.recent = append(c.recent[max(0, len(c.recent)-c.capacity):], entry)
	return entry.values
}
