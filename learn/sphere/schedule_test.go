package sphere

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/minibatch"
	"github.com/patchdict/patchdict/samples"
)

func TestMoreStartsShareTheirBatchesSooner(t *testing.T) {
	for starts, want := range map[int]int{1: 30, 1331: 30, 2500: 20, 50000: 10} {
		if got := (Momentum{Iterations: 100}).schedule(64, starts).separate; got != want {
			t.Errorf("%d starts have %d separate steps, want %d", starts, got, want)
		}
	}
}

func TestAStageFitsThePoolAndHasBatchesOfOneKind(t *testing.T) {
	const n, m = 40, 6000 // So many blocks have their pool drawn anew.
	stream := minibatch.New(kernel.New[float32](m, n), rand.New(rand.NewPCG(1, 1)))
	plan := Momentum{Batch: 200}.schedule(n, 1)
	for first := 0; first < plan.rounded; {
		moves := plan.stage(stream, first, 1)
		end, blocks := first+len(moves), 0
		for _, move := range moves {
			blocks += move.rounded.Rows
		}
		if blocks > minibatch.Largest(n) || (first < plan.separate && end > plan.separate) || end > plan.rounded {
			t.Fatalf("the stage from step %d to %d has %d blocks", first, end, blocks)
		}
		first = end
	}
}

func TestGroupsGoTheirOwnWaysBeforeAnyStartsMerge(t *testing.T) {
	const starts = 2 * kernel.Lanes
	r := newRun(samples.Planted(samples.Orthogonal(6, 1), 300, 0.3, 1), starts, 0, nil)
	for start := range starts {
		copy(r.points.Row(start), r.points.Row(0))
	}
	var live []int
	var apart []bool
	r.observer = func(points *mat.Dense) {
		live = append(live, len(r.live))
		apart = append(apart, !slices.Equal(mat.Col(nil, 0, points), mat.Col(nil, kernel.Lanes, points)))
	}
	if err := (Momentum{Iterations: 20}).descend(t.Context(), r); err != nil {
		t.Fatal(err)
	}
	// The first stage has separate batches, and the second shared ones.
	if !apart[1] || live[1] != starts || live[2] > 2 {
		t.Errorf("before each stage, %v starts are live, and the groups are apart: %v", live, apart)
	}
}
