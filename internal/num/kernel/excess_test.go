package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Small whole numbers make every sum exact, and bring many ties.
func TestLargestExcessMatchesAPlainLoop(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 3))
		for trial := range 600 {
			cols := ExcessWidth * (1 + trial%3)
			count, signed := trial%7, trial%2 == 0
			table := New[float64](9, cols+5).ColRange(0, cols)
			table.Data = integers[float64](rng, len(table.Data))
			rows := rng.Perm(table.Rows)[:count]
			weights := integers[float64](rng, count)
			base := integers[float64](rng, cols)
			limits := make([]float64, cols)
			want := append(slices.Clone(base), 77) // The last entry must stay as it is.
			wantIndex, wantExcess := -1, 0.0
			for j := range cols {
				for i, row := range rows {
					want[j] -= weights[i] * table.At(row, j)
				}
				// Every fifth trial has nothing above its limit.
				over := float64(trial%5 - rng.IntN(20))
				if rng.IntN(4) == 0 {
					over = math.Inf(-1)
				}
				limits[j] = math.Abs(want[j]) - over
				if signed {
					limits[j] = want[j] - over
				}
				if over > wantExcess {
					wantIndex, wantExcess = j, over
				}
			}
			got := slices.Repeat([]float64{77}, cols+1)
			index, excess := LargestExcess(got, base, table, rows, weights, limits, signed)
			if index != wantIndex || excess != wantExcess || !slices.Equal(got, want) {
				t.Fatalf("trial %d: got %v at %d of %v,\nwant %v at %d of %v",
					trial, excess, index, got, wantExcess, wantIndex, want)
			}
		}
	})
}

func TestLargestExcessStaysInBounds(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		table := New[float64](2, ExcessWidth)
		out, zeros := make([]float64, ExcessWidth), make([]float64, ExcessWidth)
		for name, call := range map[string]func(){
			"a short out":     func() { LargestExcess(out[1:], zeros, table, nil, nil, zeros, false) },
			"a short base":    func() { LargestExcess(out, zeros[1:], table, nil, nil, zeros, false) },
			"short limits":    func() { LargestExcess(out, zeros, table, nil, nil, zeros[1:], false) },
			"too few weights": func() { LargestExcess(out, zeros, table, []int{0}, nil, zeros, false) },
			"row 2 of 2":      func() { LargestExcess(out, zeros, table, []int{2}, zeros, zeros, false) },
			"row -1":          func() { LargestExcess(out, zeros, table, []int{-1}, zeros, zeros, false) },
			"an odd width":    func() { LargestExcess(out, zeros, table.ColRange(0, 5), nil, nil, zeros, false) },
		} {
			if !panics(call) {
				t.Errorf("%s was accepted", name)
			}
		}
		for j := range ExcessWidth {
			base := slices.Repeat([]float64{1}, ExcessWidth)
			base[j] = math.NaN()
			if index, _ := LargestExcess(out, base, table, nil, nil, zeros, false); index < -1 || index >= ExcessWidth {
				t.Errorf("NaN at %d gives the index %d", j, index)
			}
		}
	})
}
