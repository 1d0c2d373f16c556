package minibatch

import (
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

func TestACycleGoesRoundAllBlocks(t *testing.T) {
	blocks := kernel.New[float32](5, 1)
	copy(blocks.Data, []float32{0, 1, 2, 3, 4})
	cycle := NewCycle(blocks)
	var firsts []float32
	for _, size := range []int{2, 2, 2, 2, 9} {
		firsts = append(firsts, cycle.Next(size).Data[0])
	}
	if !slices.Equal(firsts, []float32{0, 2, 3, 0, 0}) {
		t.Errorf("the batches begin at %v", firsts)
	}
}
