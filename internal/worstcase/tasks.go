package worstcase

import (
	"cmp"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// runTasks runs task(0) to task(count−1) on every core. It turns a panic into an error, since no
// caller could recover it from a worker's goroutine.
func (s *search) runTasks(count int, task func(i int) error) error {
	errs := make([]error, count)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0), max(1, maxParallelState/(s.stateSize+1))) {
		workers.Go(func() {
			for i := int(next.Add(1) - 1); i < count; i = int(next.Add(1) - 1) {
				func() {
					defer func() {
						if recovered := recover(); recovered != nil {
							errs[i] = fmt.Errorf("panic: %v", recovered)
						}
					}()
					errs[i] = task(i)
				}()
			}
		})
	}
	workers.Wait()
	return cmp.Or(errs...)
}
