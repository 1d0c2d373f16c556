// Package parallel spreads independent jobs over GOMAXPROCS goroutines.
//
// Callers cut their work into jobs by its size alone, never by the number of
// workers, so that results do not depend on that number.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls job(0), …, job(n-1) in any order and waits for them. Once ctx is
// done it begins no more jobs and returns the context's error.
func For(ctx context.Context, n int, job func(i int)) error {
	Each(n, func(i int) {
		if ctx.Err() == nil {
			job(i)
		}
	})
	return ctx.Err()
}

// Each is For without cancellation, for work that is always short.
func Each(n int, job func(i int)) {
	var taken atomic.Int64
	var unfinished sync.WaitGroup
	work := func() {
		for i := int(taken.Add(1)) - 1; i < n; i = int(taken.Add(1)) - 1 {
			job(i)
			unfinished.Done()
		}
	}
	unfinished.Add(n)
	// The calling goroutine is one of the workers.
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		go work()
	}
	work()
	unfinished.Wait()
}
