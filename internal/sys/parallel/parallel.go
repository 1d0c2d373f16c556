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
	t := &task{jobs: n, job: job}
	t.unfinished.Add(n)
	// The calling goroutine is one of the workers.
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		hire(t)
	}
	t.work()
	stayAwakeUntil(func() bool { return int(t.finished.Load()) == n })
	t.unfinished.Wait()
}

// EachOf is Each for one pass over that many numbers. A few are done before another thread would have woken.
func EachOf(numbers, n int, job func(i int)) {
	const few = 1 << 14
	if numbers > few {
		Each(n, job)
		return
	}
	for i := range n {
		job(i)
	}
}

// Seldom is For where the next call is far off, so that no goroutine stays awake for it.
func Seldom(ctx context.Context, n int, job func(i int)) {
	t := &task{jobs: n, job: func(i int) {
		if ctx.Err() == nil {
			job(i)
		}
	}}
	t.unfinished.Add(n)
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		go t.work()
	}
	t.work()
	t.unfinished.Wait()
}

// task is one call of Each.
type task struct {
	jobs int
	job  func(i int)
	// taken counts the jobs that goroutines have claimed, and finished those that are done.
	taken, finished atomic.Int64
	unfinished      sync.WaitGroup
}

// work does jobs until all have been claimed.
func (t *task) work() {
	for {
		i := int(t.taken.Add(1)) - 1
		if i >= t.jobs {
			return
		}
		t.job(i)
		t.unfinished.Done()
		t.finished.Add(1)
	}
}
