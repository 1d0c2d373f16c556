package learn

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
)

// learnerOf returns a learner that has coded a batch with one atom a block. Both matrices have
// unit rows, and the blocks are drawn equally often.
func learnerOf(atoms, blocks *mat.Dense) *learner {
	data := &drawable{blocks: kernel.Single(blocks)}
	for i := range data.blocks.Rows {
		data.cumulative = append(data.cumulative, float64(i+1))
	}
	count, _ := atoms.Dims()
	l := newLearner(data, count, false, random.New(1, random.Joint))
	l.atoms = kernel.Single(atoms)
	l.start(count)
	l.code(1, 0)
	return l
}

func TestAnIdleAtomRestartsAtTheBlockThatIsCodedWorst(t *testing.T) {
	atoms := mat.NewDense(2, 3, []float64{1, 0, 0, 0, 0, 1})
	// The first atom leaves 0.28, 0.8 and 0.6 of these, and the second is of no use.
	l := learnerOf(atoms, mat.NewDense(3, 3, []float64{0.96, 0.28, 0, 0.6, 0.8, 0, 0.8, -0.6, 0}))
	l.use[0], l.use[1] = 1, 0
	if idle := l.replace(0); idle != 0 || !slices.Equal(l.atoms.Data, []float32{1, 0, 0, 0.6, 0.8, 0}) {
		t.Errorf("the atoms are %v, and %d of them random", l.atoms.Data, idle)
	}
}

func TestAnAtomAndItsNegativeAreOne(t *testing.T) {
	for _, sign := range []float64{1, -1} {
		l := learnerOf(mat.NewDense(3, 2, []float64{sign, 0, 1, 0, 0, 1}), mat.NewDense(1, 2, []float64{0.6, 0.8}))
		copy(l.use, []float64{1, 3, 2})
		if spares := l.spareAtoms(0); !slices.Equal(spares, []int{0}) {
			t.Errorf("sign %v: the atoms %v are spare, want the twin that is used less", sign, spares)
		}
		if l.isNew(kernel.Single(mat.NewDense(1, 2, []float64{0, sign}))) {
			t.Errorf("sign %v: the third atom counts as new", sign)
		}
	}
}

// With the codes x fixed, the atom d that minimises Σ‖y − x·d‖² + w‖d − d₀‖² lies along
// Σx·y + w·d₀. The weight w is what is remembered of the earlier batches' Σx², which is half.
func TestAnUpdateWeighsTheBatchAgainstWhatIsRemembered(t *testing.T) {
	for _, earlier := range []float64{0, 2000, 4000} {
		l := learnerOf(mat.NewDense(1, 2, []float64{1, 0}), mat.NewDense(2, 2, []float64{0.8, 0.6, 0.6, 0.8}))
		l.firmness[0] = earlier
		along, across := earlier/2, 0.0
		for i := range l.batch.Rows {
			x := l.batch.At(i, 0)
			along += x * l.batch.At(i, 0)
			across += x * l.batch.At(i, 1)
		}
		l.update()
		// The floor under the firmness is 0.01 of these 500 and more, and float32 adds about as much.
		if got := l.atoms.At(0, 1) / l.atoms.At(0, 0); math.Abs(got-across/along) > 1e-3 {
			t.Errorf("a firmness of %v: the atom has the slope %v, want %v", earlier, got, across/along)
		}
	}
}
