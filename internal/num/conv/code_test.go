package conv

import (
	"math"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/raster"
)

func TestALoneAtomIsFoundAtItsMiddleAndWithItsWeight(t *testing.T) {
	const side, left, top, weight, lambda = 6, 11, 4, 3, 0.5
	a, picture := randomAtoms(1, side, 1, 1), raster.Levels{White: 1}.New(24, 20, 1)
	for i, v := range a.rows.Row(0) {
		picture.Row(top + i/side)[left+i%side] = weight * v
	}
	code := NewCode(a, picture)
	if _, err := code.Solve(t.Context(), lambda, Precise); err != nil {
		t.Fatal(err)
	}
	// expect allows the 2% of λ by which a precise weight may still want to move.
	expect := func(want float64) Term {
		t.Helper()
		terms := slices.Collect(code.Terms())
		if len(terms) != 1 || math.Abs(float64(terms[0].Weight)-want) > 0.02*lambda {
			t.Fatalf("the terms are %v, for one of the weight %v", terms, want)
		}
		return terms[0]
	}
	// The lasso takes λ off the weight of a lone unit atom, and least squares give it back.
	expect(weight - lambda)
	code.Unshrink(t.Context())
	// The atom covers the columns 11 to 16, and the rows 4 to 9.
	if x, y := expect(weight).Centre(side); x != 13.5 || y != 6.5 {
		t.Errorf("its middle is at (%v, %v)", x, y)
	}
}
