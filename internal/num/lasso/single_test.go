package lasso

import (
	"math/rand/v2"
	"testing"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// A solver that always gave up would still lead to the right codes, only slowly.
func TestOrdinaryCodesNeedNoFloat64(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	atoms, blocks := kernel.New[float32](300, 96), kernel.New[float32](100, 96)
	for _, entries := range [][]float32{atoms.Data, blocks.Data} {
		for i := range entries {
			entries[i] = float32(rng.NormFloat64())
		}
	}
	for _, positive := range []bool{false, true} {
		for lambda, fewest := range map[float64]int{20: 3, 9: 33} { // The longer codes fill three runs of the inverse.
			coder, longest := NewDictionary(atoms).NewCoder(lambda, positive), 0
			coder.EachSingle(blocks, 2e-6, func(_ int, used []int, _ []float64) { longest = max(longest, len(used)) })
			if coder.exact != nil || longest < fewest {
				t.Errorf("λ = %g, positive %t: gave up %t, up to %d atoms", lambda, positive, coder.exact != nil, longest)
			}
		}
	}
}
