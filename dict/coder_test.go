package dict

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/patches"
)

func TestADictionaryKnowsItsKindAndItsCoder(t *testing.T) {
	basis := DCT(patches.Shape{Side: 4})
	var atoms mat.Dense
	atoms.Augment(basis.Atoms.Slice(0, 16, 1, 16), mat.NewVecDense(16, slices.Repeat([]float64{0.25}, 16)))
	plain := &Dictionary{Atoms: &atoms}
	learned := &Dictionary{Atoms: basis.Atoms, Coding: Coding{Keep: 3}}
	if basis.Kind() != KindBasis || plain.Kind() != KindOvercomplete {
		t.Errorf("the kinds are %v and %v", basis.Kind(), plain.Kind())
	}
	if basis.HasFlatAtom() || !plain.HasFlatAtom() || learned.HasFlatAtom() {
		t.Error("only the plain dictionary ends in a flat atom")
	}

	// The block's DCT coefficients are 1 to 16, so a lasso at 11.5 leaves five.
	coefficients := floats.Span(make([]float64, 16), 1, 16)
	y := basis.Decode(mat.NewDense(16, 1, coefficients))
	for _, c := range []struct {
		d      *Dictionary
		coding Coding
		used   int
	}{
		{basis, Coding{}, 16},
		{basis, Coding{Keep: 2}, 2},
		{basis, Coding{Lambda: 11.5}, 5},
		{plain, Coding{}, 8},
		{learned, Coding{}, 3},
	} {
		x := c.d.Coder(c.coding).Encode(y).RawMatrix().Data
		if used := floats.Count(func(v float64) bool { return v != 0 }, x); used != c.used {
			t.Errorf("%+v uses %d atoms, not %d", c.coding, used, c.used)
		}
	}

	if basis.Coder(Coding{}).AsLearned(y) != y {
		t.Error("the blocks of an uncentred dictionary were changed")
	}
	basis.Centered = true
	if sum := mat.Sum(basis.Coder(Coding{}).AsLearned(y)); math.Abs(sum) > 1e-12 {
		t.Errorf("the centred block sums to %v", sum)
	}
}
