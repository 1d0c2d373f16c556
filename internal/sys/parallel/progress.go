package parallel

import "sync"

// Progress receives the fraction of a task that is done. It may be nil.
type Progress func(done float64)

// Report calls p, unless it is nil.
func (p Progress) Report(done float64) {
	if p != nil {
		p(done)
	}
}

// Part returns the Progress of a subtask that spans from..to of p's task.
func (p Progress) Part(from, to float64) Progress {
	return func(done float64) { p.Report(from + done*(to-from)) }
}

// Counter returns a function to call after each of total equal steps. It may
// be called from several goroutines; p is called by one at a time.
func (p Progress) Counter(total int) func() {
	var mu sync.Mutex
	done := 0
	return func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		p.Report(float64(done) / float64(total))
	}
}

// Nth returns the Progress of subtask i, from 0, among count that are equally long.
func (p Progress) Nth(i, count int) Progress {
	return p.Part(float64(i)/float64(count), float64(i+1)/float64(count))
}
