package online

import (
	"cmp"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// start gives each atom that is zero the direction of a random signal that can have a code, or else a random one.
//
// It passes over some signals that resemble an earlier atom. Two atoms that begin alike may share their signals for
// good, while signals of another kind get no code, and so attract no atom.
func (l *Learner) start(signals kernel.Matrix[float32]) {
	const mostPassedOver = 16
	order := l.rng.Perm(signals.Rows)
	for k := range l.Atoms.Rows {
		atom, passedOver := l.Atoms.Row(k), 0
		for found := l.project(atom); !found; {
			if len(order) == 0 {
				for i := range atom {
					atom[i] = float32(l.rng.NormFloat64())
				}
				found = l.project(atom)
				continue
			}
			found = l.takeShape(atom, signals.Row(order[0]))
			order = order[1:]
			if found && passedOver < mostPassedOver && len(order) >= l.Atoms.Rows-k && l.resemblesEarlier(k) {
				found = false
				passedOver++
			}
		}
	}
}

// resemblesEarlier reports whether atom k is within 18° of one before it.
func (l *Learner) resemblesEarlier(k int) bool {
	const alike = 0.95
	for earlier := range k {
		if math.Abs(float64(kernel.Dot(l.Atoms.Row(k), l.Atoms.Row(earlier)))) > alike {
			return true
		}
	}
	return false
}

// takeShape sets atom to the one that codes a signal best. It reports false if even that would get no coefficient.
func (p Problem) takeShape(atom, signal []float32) bool {
	copy(atom, signal)
	var lean float32
	for _, v := range signal {
		lean += v * max(v, -v)
	}
	if lean < 0 && p.PositiveAtoms && !p.PositiveCodes {
		kernel.Scale(atom, -1)
	}
	return p.project(atom) && math.Abs(float64(kernel.Dot(atom, signal))) > p.Lambda
}

// replaceWhenDue now and then gives the atoms that are hardly used the shapes of the signals that are coded worst in
// the batch. While the search is young it does so readily, and later only for an atom that is as good as dead.
func (l *Learner) replaceWhenDue(batch kernel.Matrix[float32]) {
	const (
		often, young, seldom = 8, 128, 64 // These count batches of the usual size.
		rare, dead           = 0.05, 1e-6 // These are shares of the median firmness.
	)
	every, least := often*l.batchSize(), rare
	if l.Seen > young*l.batchSize() {
		every = seldom * l.batchSize()
	}
	if l.Shaped || l.Seen > young*l.batchSize() {
		least = dead
	}
	if l.Seen/every == (l.Seen-batch.Rows)/every {
		return
	}
	least *= slices.Sorted(slices.Values(l.Firmness))[len(l.Firmness)/2]
	worst := make([]int, batch.Rows)
	for i := range worst {
		worst[i] = i
	}
	slices.SortStableFunc(worst, func(a, b int) int { return cmp.Compare(l.errors[b], l.errors[a]) })
	shape := make([]float32, l.Atoms.Cols)
	for k := range l.Firmness {
		for ; l.Firmness[k] <= least && len(worst) > 0; worst = worst[1:] {
			if l.takeShape(shape, batch.Row(worst[0])) {
				copy(l.Atoms.Row(k), shape)
				l.Firmness[k], worst = 0, worst[1:]
				break
			}
		}
	}
}
