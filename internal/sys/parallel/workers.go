package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// A descent calls Each hundreds of times, for a tenth of a millisecond each. Waking a thread
// takes as long, so a worker stays awake for a moment after its task, in case another comes.

// patience is how long a goroutine stays awake without work.
const patience = 300 * time.Microsecond

var (
	// idle counts the workers that are awake, and have not been promised a task.
	idle atomic.Int64
	// offers carries the tasks that were promised. Its size only spares the senders a wait.
	offers = make(chan *task, 64)
)

// hire gives t to an idle worker, or else to a new one.
func hire(t *task) {
	if claimIdle() {
		offers <- t
		return
	}
	go func() {
		for next := t; next != nil; next = awaitTask() {
			next.work()
		}
	}()
}

// claimIdle counts one idle worker less, and reports whether there was one.
func claimIdle() bool {
	for {
		count := idle.Load()
		if count == 0 {
			return false
		}
		if idle.CompareAndSwap(count, count-1) {
			return true
		}
	}
}

// awaitTask returns a worker's next task, or nil if none comes soon.
func awaitTask() (t *task) {
	idle.Add(1)
	received := func() bool {
		select {
		case t = <-offers:
		default:
		}
		return t != nil
	}
	for {
		stayAwakeUntil(received)
		if t != nil || claimIdle() {
			return t
		}
		// A task was promised at the last moment. Another worker may take it, so this one must not block.
	}
}

// stayAwakeUntil returns once done does, or when patience runs out. Other goroutines may run meanwhile.
func stayAwakeUntil(done func() bool) {
	for start := time.Now(); !done() && time.Since(start) < patience; {
		runtime.Gosched()
	}
}
