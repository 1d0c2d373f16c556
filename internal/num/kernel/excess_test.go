package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Small whole numbers make every sum exact, and bring many ties.
func TestLargestExcessMatchesAPlainLoop(t *testing.T) {
	checkLargestExcess[float32](t)
	checkLargestExcess[float64](t)
}

func checkLargestExcess[T Float](t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 3))
		for trial := range 600 {
			cols := ExcessWidth[T]() * (1 + trial%3)
			count, signed := trial%7, trial%2 == 0
			table := New[T](9, cols+5).ColRange(0, cols)
			table.Data = integers[T](rng, len(table.Data))
			rows := rng.Perm(table.Rows)[:count]
			weights := integers[T](rng, count)
			base := integers[T](rng, cols)
			limits := make([]T, cols)
			want := append(slices.Clone(base), 77) // The last entry must stay as it is.
			wantIndex, wantExcess := -1, T(0)
			for j := range cols {
				for i, row := range rows {
					want[j] -= weights[i] * table.Row(row)[j]
				}
				// Every fifth trial has nothing above its limit.
				over := T(trial%5 - rng.IntN(20))
				if rng.IntN(4) == 0 {
					over = T(math.Inf(-1))
				}
				limits[j] = max(want[j], -want[j]) - over
				if signed {
					limits[j] = want[j] - over
				}
				if over > wantExcess {
					wantIndex, wantExcess = j, over
				}
			}
			got := slices.Repeat([]T{77}, cols+1)
			index, excess := LargestExcess(got, base, &table, rows, weights, limits, signed)
			if index != wantIndex || excess != wantExcess || !slices.Equal(got, want) {
				t.Fatalf("trial %d: got %v at %d of %v,\nwant %v at %d of %v",
					trial, excess, index, got, wantExcess, wantIndex, want)
			}
		}
	})
}

func TestLargestExcessStaysInBounds(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		width := ExcessWidth[float64]()
		table, odd := new(New[float64](2, width)), new(New[float64](2, 5))
		out, zeros := make([]float64, width), make([]float64, width)
		for name, call := range map[string]func(){
			"a short out":     func() { LargestExcess(out[1:], zeros, table, nil, nil, zeros, false) },
			"a short base":    func() { LargestExcess(out, zeros[1:], table, nil, nil, zeros, false) },
			"short limits":    func() { LargestExcess(out, zeros, table, nil, nil, zeros[1:], false) },
			"too few weights": func() { LargestExcess(out, zeros, table, []int{0}, nil, zeros, false) },
			"row 2 of 2":      func() { LargestExcess(out, zeros, table, []int{2}, zeros, zeros, false) },
			"row -1":          func() { LargestExcess(out, zeros, table, []int{-1}, zeros, zeros, false) },
			"an odd width":    func() { LargestExcess(out, zeros, odd, nil, nil, zeros, false) },
		} {
			if !panics(call) {
				t.Errorf("%s was accepted", name)
			}
		}
		for j := range width {
			base := slices.Repeat([]float64{1}, width)
			base[j] = math.NaN()
			if index, _ := LargestExcess(out, base, table, nil, nil, zeros, false); index < -1 || index >= width {
				t.Errorf("NaN at %d gives the index %d", j, index)
			}
		}
	})
}
