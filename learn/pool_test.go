package learn

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// poolOf returns the pool whose blocks have one sample each, in the given order.
func poolOf(values []float64) pool {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	return pool{source: mat.NewDense(len(values), 1, values), order: order, toSolver: kernel.Identity[float64](1)}
}

func TestAWeightedPoolHoldsTheFourthRootOfEveryLength(t *testing.T) {
	const exactCount = 4
	long := make([]float64, 1000) // That is more than one chunk for each job.
	long[0], long[500], long[999] = 256, -16, 81
	for name, c := range map[string]struct {
		values  []float64
		wantSum float64
	}{
		"one block, four times":  {[]float64{-81}, 12},
		"five blocks, and three": {[]float64{-256, 16, 1, 0, 81}, 17},
		"zeros at first":         {[]float64{0, 0, 0, 0, 0, 256, -16, 0}, 6},
		"many chunks":            {long, 9},
	} {
		weighted, err := poolOf(c.values).weighted(t.Context(), exactCount)
		if err != nil {
			t.Fatal(err)
		}
		sum := kernel.NewGroup(1)
		sum[0] = 1
		kernel.NewCorrelator(1).Correlate(sum, weighted.rounded, sum)
		// Rounding moves each of up to seven entries by 4/254 at most.
		if got := float64(sum[0]); math.Abs(got-c.wantSum) > 0.11 {
			t.Errorf("%s: the rounded lengths add up to %v, want %v", name, got, c.wantSum)
		}
		if want := c.wantSum / float64(weighted.rounded.Rows); weighted.meanLength != want {
			t.Errorf("%s: the mean length is %v, want %v", name, weighted.meanLength, want)
		}
	}
}

func TestAWeightedPoolRefusesNaNBeyondItsExactBlocks(t *testing.T) {
	if _, err := poolOf([]float64{1, 1, 1, 1, 1, math.NaN()}).weighted(t.Context(), 4); err == nil {
		t.Error("got no error")
	}
}
