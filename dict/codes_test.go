package dict_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
)

// singleCodes returns the codes of y in float32, and y as that type holds it.
func singleCodes(atoms, y *mat.Dense, coding dict.Coding) (x, rounded *mat.Dense) {
	d, single := &dict.Dictionary{Atoms: atoms}, kernel.Single(y.T()).Transposed()
	return mat.DenseCopyOf(dict.Rows(d.Coder(coding).Sparse(single, dict.Single), d.Len()).T()), single.Dense()
}

func TestTheLassoInFloat32ReachesTheMinimum(t *testing.T) {
	all := hardLassoAtoms()
	all["long codes"] = normalEntries(100, 200, 12)
	for name, atoms := range all {
		t.Run(name, func(t *testing.T) {
			for _, scale := range []float64{1, 1e-30, 1e30} {
				for _, lambda := range []float64{1e-6 * scale, 0.01 * scale, scale, 10 * scale} {
					x, y := singleCodes(atoms, timesFactor(hardLassoBlocks(atoms), scale), dict.Coding{Lambda: lambda})
					checkLassoWithin(t, atoms, y, x, lambda, 3e-6) // The solver allows 2e-6, beside its rounding.
				}
			}
		})
	}
}

func TestThePursuitInFloat32LeavesAsLittleAsInFloat64(t *testing.T) {
	for name, atoms := range hardLassoAtoms() {
		for _, keep := range []int{1, 3, 16} {
			if name == "ties" { // Rounding decides between equally good atoms, and so what follows.
				continue
			}
			d := &dict.Dictionary{Atoms: atoms}
			x, y := singleCodes(atoms, hardLassoBlocks(atoms), dict.Coding{Keep: keep})
			exact, got := d.Decode(dict.NewPursuit(d).Encode(y, keep)), d.Decode(x)
			exact.Sub(exact, y)
			got.Sub(got, y)
			want, lengths := kernel.ColumnNorms(exact), kernel.ColumnNorms(y)
			for j, left := range kernel.ColumnNorms(got) {
				// Coefficients of float32 that cancel each other leave their rounding.
				if rounding := 1e-6 * (lengths[j] + mat.Norm(x.ColView(j), 1)*mat.Norm(atoms, 2)); left > want[j]+rounding {
					t.Errorf("%s, keep %d, block %d: %g is left, and in float64 %g", name, keep, j, left, want[j])
				}
			}
		}
	}
}

func TestSparseCodesListTheirAtomsInOrder(t *testing.T) {
	d, _ := dict.FromAtoms(normalEntries(12, 9, 1), dict.SignalForm())
	y := normalEntries(12, 500, 2)
	for _, coding := range []dict.Coding{{}, {Keep: 4}, {Keep: 9}, {Lambda: 2}} {
		coder, block := d.Coder(coding), 0
		want := coder.Encode(y)
		for _, part := range coder.Sparse(y, dict.Double) {
			start := 0
			for _, end := range part.Ends {
				values := slices.DeleteFunc(mat.Col(nil, block, want), func(v float64) bool { return v == 0 })
				if !slices.IsSorted(part.Atoms[start:end]) || !slices.Equal(part.Values[start:end], values) {
					t.Fatalf("%+v, block %d: got %v at %v", coding, block, part.Values[start:end], part.Atoms[start:end])
				}
				start, block = end, block+1
			}
		}
		if block != 500 {
			t.Errorf("%+v: %d codes", coding, block)
		}
	}
}
