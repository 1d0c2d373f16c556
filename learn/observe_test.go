package learn

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestAnObserverSeesTheAtomsFormAndChangesNothing(t *testing.T) {
	y := smallBlocks()
	n, _ := y.Dims()
	for _, settings := range []Settings{
		{Method: Sphere, Pool: y}, {Method: Deflate, Center: true}, {Method: Joint, Pool: y, Atoms: n / 2},
		{Method: Orthonormal, Pool: y}, {Method: Overcomplete, Atoms: n + 4, Keep: 3, Iterations: 40},
	} {
		unwatched := mustFit(t, y, settings).Dictionary
		var steps []Step
		settings.Observe = func(s Step) { steps = append(steps, s) }
		d := mustFit(t, y, settings).Dictionary
		final := d.Basis
		if final == nil {
			final = d.Atoms
		}
		last := steps[len(steps)-1]
		inOrder := slices.IsSortedFunc(steps, func(a, b Step) int { return int(a.Stage - b.Stage) })
		if !mat.Equal(d.Atoms, unwatched.Atoms) || last.Stage != Finished || !mat.Equal(last.Atoms, final) || !inOrder {
			t.Errorf("%v: the result changed, or the steps do not lead to it", settings.Method)
		}
		if len(steps) < 10 || len(steps) > 80 {
			t.Errorf("%v: there are %d steps", settings.Method, len(steps))
		}
		// The atoms of the last glimpse are nearly the final ones, and those of the first are not.
		_, count := steps[len(steps)-2].Atoms.Dims()
		early, late := nearFinal(steps[0].Atoms, final), nearFinal(steps[len(steps)-2].Atoms, final)
		if late < count*3/4 || early >= late {
			t.Errorf("%v: of %d atoms, %d are final at first and %d near the end", settings.Method, count, early, late)
		}
	}
}

// nearFinal counts the columns of atoms that lie within about 11° of one of final.
func nearFinal(atoms, final *mat.Dense) (count int) {
	var cosines mat.Dense
	cosines.Mul(atoms.T(), final)
	for k := range cosines.RawMatrix().Rows {
		if row := cosines.RawRowView(k); max(slices.Max(row), -slices.Min(row)) > 0.98 {
			count++
		}
	}
	return count
}
