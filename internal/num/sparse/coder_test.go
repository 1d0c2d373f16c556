package sparse

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// The tests of package dict check the pursuit in float64 against its definition.
func TestSinglePrecisionFindsTheAtomsOfASparseBlock(t *testing.T) {
	const n, r, m = 48, 70, 50
	rng := rand.New(rand.NewPCG(1, 1))
	atoms := kernel.New[float32](r, n)
	for i := range atoms.Data {
		atoms.Data[i] = float32(rng.NormFloat64())
	}
	coder := NewDictionary[float32](atoms).NewCoder(8)
	for _, scale := range []float32{1e-30, 1, 1e30} {
		blocks, values := kernel.New[float32](m, n), []float32{9 * scale, -3 * scale, scale}
		for i := range m {
			for k, value := range values {
				kernel.AddScaled(blocks.Row(i), value, atoms.Row(i+k))
			}
		}
		seen := 0
		coder.Each(blocks, 0, func(i int, code *Code[float32]) {
			seen++
			if !slices.Equal(code.Atoms, []int32{int32(i), int32(i + 1), int32(i + 2)}) {
				t.Fatalf("scale %g: block %d has the atoms %v", scale, i, code.Atoms)
			}
			for k, value := range values {
				if math.Abs(float64(code.Values[k]/value-1)) > 1e-4 { // This is a hundred roundings of the largest.
					t.Errorf("scale %g: block %d has the values %v", scale, i, code.Values)
				}
			}
		})
		if seen != m {
			t.Errorf("%d blocks of %d were coded", seen, m)
		}
	}
}
