package parallel

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// setWorkers sets GOMAXPROCS until the test ends.
func setWorkers(t *testing.T, workers int) {
	before := runtime.GOMAXPROCS(workers)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func TestEachFinishesEveryJobOnce(t *testing.T) {
	setWorkers(t, 4)
	for _, n := range []int{0, 1, 3, 1000} {
		calls := make([]int, n)
		Each(n, func(i int) {
			runtime.Gosched() // This lets the other workers take jobs, and fall behind.
			calls[i]++
		})
		if !slices.Equal(calls, slices.Repeat([]int{1}, n)) {
			t.Errorf("the %d jobs were called %v times", n, calls)
		}
	}
}

// The pauses fall on both sides of the workers' patience.
func TestWorkersServeManyCallersAndThenEnd(t *testing.T) {
	setWorkers(t, 4)
	const callers, calls, jobs = 3, 40, 5
	var done atomic.Int64
	Each(callers, func(int) {
		for call := range calls {
			Each(jobs, func(int) { done.Add(1) })
			time.Sleep(patience * time.Duration(call%4) / 2)
		}
	})
	if got := done.Load(); got != callers*calls*jobs {
		t.Errorf("%d jobs were done", got)
	}
	for idle.Load() > 0 || len(offers) > 0 { // If a worker never ends, the test times out.
		time.Sleep(patience)
	}
}

// Jobs that wait for each other end only if each has a worker, whether new or idle.
func TestEveryCoreGetsAJob(t *testing.T) {
	const workers = 4
	setWorkers(t, workers)
	for range 200 {
		var begun sync.WaitGroup
		begun.Add(workers)
		Each(workers, func(int) {
			begun.Done()
			begun.Wait()
		})
	}
}

func TestForBeginsNoJobAfterCancellation(t *testing.T) {
	const workers = 4
	setWorkers(t, workers)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var begun atomic.Int64
	err := For(ctx, 1000, func(int) {
		begun.Add(1)
		cancel()
	})
	// Each worker may have begun one job before any cancelled.
	if !errors.Is(err, context.Canceled) || begun.Load() > workers {
		t.Errorf("began %d jobs, and returned %v", begun.Load(), err)
	}
}

func TestCounterStepsThroughItsPart(t *testing.T) {
	setWorkers(t, 4)
	var got []float64
	progress := Progress(func(done float64) { got = append(got, done) })
	tick := progress.Part(0.25, 0.75).Counter(4)
	Each(4, func(int) { tick() })
	if want := []float64{0.375, 0.5, 0.625, 0.75}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
