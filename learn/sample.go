package learn

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
)

// evenSample returns at most count evenly spaced columns of y, one a row.
func evenSample(y mat.Matrix, count int) kernel.Matrix[float64] {
	_, m := y.Dims()
	chosen := make([]int, min(count, m))
	for k := range chosen {
		chosen[k] = k * m / len(chosen)
	}
	return columnsAt(y, chosen)
}

// randomSample returns at most count random columns of y, one a row. Unlike even ones, they follow no rhythm of y.
func randomSample(y mat.Matrix, count int) kernel.Matrix[float64] {
	_, m := y.Dims()
	chosen := random.New(0, random.Signals).Perm(m)[:min(count, m)]
	slices.Sort(chosen)
	return columnsAt(y, chosen)
}

// columnsAt returns the chosen columns of y, one a row.
func columnsAt(y mat.Matrix, chosen []int) kernel.Matrix[float64] {
	n, _ := y.Dims()
	rows, source := kernel.New[float64](len(chosen), n), y.T()
	for k, column := range chosen {
		kernel.CopyRows(rows.RowRange(k, 1), source, column)
	}
	return rows
}

// ranked returns the value that would stand at the given place if x were sorted. It leaves that value there,
// with no larger one before it and no smaller one after it.
func ranked(x []float64, place int) float64 {
	for low, high := 0, len(x)-1; low < high; {
		pivot, i, j := x[place], low, high
		for i <= j {
			for x[i] < pivot {
				i++
			}
			for x[j] > pivot {
				j--
			}
			if i <= j {
				x[i], x[j] = x[j], x[i]
				i, j = i+1, j-1
			}
		}
		if j < place {
			low = i
		}
		if place < i {
			high = j
		}
	}
	return x[place]
}
