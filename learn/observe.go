package learn

import (
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// Step is a glimpse of a fit, for [Settings.Observe].
type Step struct {
	Stage Stage
	// Atoms has one atom a column, in the coordinates of the dictionary's Basis, or of
	// its Atoms if it has none. Only the last step has their final number, order and
	// signs. The observer may keep the matrix.
	Atoms *mat.Dense
}

// Stage is a part of a fit.
type Stage int

// The stages, in their order.
const (
	Solving  Stage = iota // Solving shows the descent; for Sphere, that of some of the starts.
	Keeping               // Keeping shows the atoms kept from the rounds so far, and zeros for the rest.
	Refining              // Refining shows the descent on Settings.Pool.
	Finished              // Finished shows the result.
)

// String returns the stage in lower-case words.
func (s Stage) String() string {
	return [...]string{"solving", "pruning", "refining", "finished"}[s]
}

// observe shows the observer the columns of atoms, which are in the solvers' coordinates.
func (f *fit) observe(stage Stage, atoms mat.Matrix) {
	if f.frame == nil {
		f.Observe(Step{Stage: stage, Atoms: mat.DenseCopyOf(atoms)})
		return
	}
	f.Observe(Step{Stage: stage, Atoms: kernel.Product(f.frame, mat.DenseCopyOf(atoms))})
}

// watches reports whether step k of a loop of the given steps is to be observed.
func (f *fit) watches(k, steps int) bool {
	const glimpses = 20
	return f.Observe != nil && k%((steps+glimpses-1)/glimpses) == 0
}

// watchStarts returns the observer for a solve that shows up to count of its starts,
// or nil if nobody watches.
func (f *fit) watchStarts(count int) func(points *mat.Dense) {
	if f.Observe == nil {
		return nil
	}
	return func(points *mat.Dense) {
		n, starts := points.Dims()
		f.observe(Solving, points.Slice(0, n, 0, min(starts, count)))
	}
}
