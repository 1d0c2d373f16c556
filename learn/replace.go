package learn

import (
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/sparse"
)

// isDuplicate reports whether two atoms at this cosine count as one.
func isDuplicate(cosine float32) bool {
	const same = 0.99
	return cosine*cosine >= same*same
}

// finish sets l.use to how often the atoms are chosen as they now are, and
// replaces those that never are and the duplicates. It returns how many of these
// had to be random.
func (l *learner) finish(keep int) (idle int) {
	const batches = 8
	counts := make([]float64, len(l.use))
	for range batches {
		l.code(keep, 0)
		for k, users := range l.users {
			counts[k] += float64(len(users))
		}
	}
	l.use = counts
	return l.replace(0)
}

// replace gives a new start to each atom that duplicates one that is used more, or
// whose use is at most the share rare of the median. It takes the blocks of the
// batch that are coded worst. Where those offer nothing new it takes a random
// direction, and it returns how often it did.
func (l *learner) replace(rare float64) (idle int) {
	spares := l.spareAtoms(rare)
	if len(spares) == 0 {
		return 0
	}
	for _, k := range spares {
		clear(l.atoms.Row(k))
		l.firmness[k] = 0
		l.use[k] = 0
	}
	errors := make([]float64, l.batch.Rows)
	for i := range errors {
		errors[i] = float64(dot(l.residuals.Row(i), l.residuals.Row(i)))
	}
	worst := fallingOrder(errors)
	for _, k := range spares {
		var fresh []float32
		for fresh == nil && len(worst) > 0 {
			fresh = l.freshAtom(worst[0], errors[worst[0]])
			worst = worst[1:]
		}
		if fresh == nil {
			fresh = l.randomAtom()
			idle++
		}
		copy(l.atoms.Row(k), fresh)
	}
	sparse.Reset(l.prepared, l.atoms)
	return idle
}

// spareAtoms returns the atoms that [learner.replace] replaces.
func (l *learner) spareAtoms(rare float64) (spares []int) {
	order := fallingOrder(l.use)
	least := rare * l.use[order[len(order)/2]]
	kept := make([]bool, len(order))
	for _, k := range order {
		kept[k] = l.use[k] > least
		for other, cosine := range l.prepared.Cosines(k)[:len(kept)] {
			if isDuplicate(cosine) && other != k && kept[other] {
				kept[k] = false
			}
		}
		if !kept[k] {
			spares = append(spares, k)
		}
	}
	return spares
}

// freshAtom returns block i of the batch if it duplicates no atom, or else the
// direction of its residual if that does not, or else nil. squaredError is the
// square of the residual's length.
func (l *learner) freshAtom(i int, squaredError float64) []float32 {
	const rounding = 1e-10 // A residual with a smaller square is that of float32.
	if l.isNew(l.batch.RowRange(i, 1)) {
		return l.batch.Row(i)
	}
	if squaredError < rounding {
		return nil
	}
	scaleToUnit(l.residuals.Row(i))
	if l.isNew(l.residuals.RowRange(i, 1)) {
		return l.residuals.Row(i)
	}
	return nil
}

// isNew reports whether a unit row duplicates no atom.
func (l *learner) isNew(row kernel.Matrix[float32]) bool {
	cosines := kernel.New[float32](l.atoms.Rows, 1)
	kernel.Mul(cosines, l.atoms, row.Transposed())
	return !slices.ContainsFunc(cosines.Data, isDuplicate)
}

// randomAtom returns a random direction, without a mean if the blocks have none.
func (l *learner) randomAtom() []float32 {
	noise, unit := make([]float64, l.atoms.Cols), make([]float32, l.atoms.Cols)
	for i := range noise {
		noise[i] = l.rng.NormFloat64()
	}
	setUnit(unit, noise, l.centred)
	return unit
}
