package kernel

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Shift returns a view of y whose entry (i, j) is (y(i, j) − zero[i])·gain[i]. A nil zero or
// gain takes no part. It costs no memory, and [CopyRows] reads its transpose quickly.
func Shift(y mat.Matrix, zero, gain []float64) mat.Matrix {
	if zero == nil && gain == nil || IsEmpty(y) {
		return y
	}
	if n, _ := y.Dims(); zero != nil && len(zero) != n || gain != nil && len(gain) != n {
		panic(mat.ErrShape)
	}
	return shifted{rows: y.T(), zero: zero, gain: gain}.T()
}

// shifted is the transpose of what Shift returns.
type shifted struct {
	rows       mat.Matrix
	zero, gain []float64
}

func (s shifted) Dims() (rows, cols int) { return s.rows.Dims() }
func (s shifted) T() mat.Matrix          { return mat.Transpose{Matrix: s} }

func (s shifted) At(i, j int) float64 {
	v := s.rows.At(i, j)
	if s.zero != nil {
		v -= s.zero[j]
	}
	if s.gain != nil {
		v *= s.gain[j]
	}
	return v
}

func (s shifted) CopyRows(dst Matrix[float64], first int) {
	CopyRows(dst, s.rows, first)
	for i := range dst.Rows {
		if s.zero != nil {
			floats.Sub(dst.Row(i), s.zero)
		}
		if s.gain != nil {
			floats.Mul(dst.Row(i), s.gain)
		}
	}
}

// ColumnJobs is the number of jobs of [EachColumns].
const ColumnJobs = 8

// EachColumns calls use, on all cores, with copies of runs of the columns of y, one a row. first
// is the index of the first. The calls of one job follow each other, in a fixed order.
func EachColumns(y mat.Matrix, use func(job, first int, run Matrix[float64])) {
	_ = ForColumns(context.Background(), y, nil, use) // Nothing cancels it.
}

// idleRuns holds the memory of runs, which takes as long to get afresh as a pass over a wide matrix takes.
var idleRuns = sync.Pool{New: func() any { return new([]float64) }}

// ForColumns is [EachColumns] that reports its progress, and begins no further run once ctx is done.
func ForColumns(ctx context.Context, y mat.Matrix, progress parallel.Progress,
	use func(job, first int, run Matrix[float64])) error {
	const shortest, longest, mostEntries = 24, 192, 192 << 10
	n, m := Dims(y)
	length := min(max(mostEntries/max(n, 1)/shortest, 1)*shortest, longest)
	runs := (m + length - 1) / length
	tick := progress.Counter(runs)
	parallel.EachOf(n*m, min(ColumnJobs, runs), func(job int) {
		memory := idleRuns.Get().(*[]float64)
		defer idleRuns.Put(memory)
		*memory = slices.Grow((*memory)[:0], length*n)
		buffer := Matrix[float64]{Data: (*memory)[:length*n], Rows: length, Cols: n, RowStep: n, ColStep: 1}
		for first := job * length; first < m && ctx.Err() == nil; first += ColumnJobs * length {
			run := buffer.RowRange(0, m-first)
			CopyRows(run, y.T(), first)
			use(job, first, run)
			tick()
		}
	})
	return ctx.Err()
}

// Gram returns YYᵀ. It makes no copy of a y that is not in float64.
func Gram(y mat.Matrix) *mat.Dense {
	if _, dense := denseView(y); dense {
		return Product(y, y.T())
	}
	n, _ := y.Dims()
	var sums, products [ColumnJobs]Matrix[float64]
	EachColumns(y, func(job, _ int, run Matrix[float64]) {
		if sums[job].Data == nil {
			sums[job], products[job] = New[float64](n, n), New[float64](n, n)
		}
		Mul(products[job], run.Transposed(), run)
		floats.Add(sums[job].Data, products[job].Data)
	})
	for _, sum := range sums[1:] {
		if sum.Data != nil {
			floats.Add(sums[0].Data, sum.Data)
		}
	}
	return mat.NewDense(n, n, sums[0].Data)
}
