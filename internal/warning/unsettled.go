package warning

import "fmt"

// Unsettled says that a descent ended while it was still making progress.
type Unsettled struct {
	Iterations int
	// Fall is the share by which a few more steps would have lowered the objective.
	Fall float64
}

func (w Unsettled) String() string {
	return fmt.Sprintf("the descent had not settled after %s: a few more steps would lower its objective by %.1f%%",
		Count(w.Iterations, "iteration"), 100*w.Fall)
}
