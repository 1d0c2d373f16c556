package kernel

import (
	"fmt"
	"sync"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/sys/parallel"
)

const (
	// packedDepth is the number of rows of a strip of B that are packed at a
	// time, to stay in the first-level cache.
	packedDepth = 144
	// packedStrips is the number of strips that are packed together, since the rows of
	// a large B lie far apart and are slow to fetch.
	packedStrips = 8
	// jobRows is the most rows of C in one job. That many rows of A run past each
	// packed strip, from the second-level cache.
	jobRows = 192
	// nearStep has room for a column of that many rows, and is an odd number of cache lines in float32.
	nearStep = jobRows + Lanes
	// jobCols is the most columns of C in one job of a large product.
	jobCols = 512
	// largeProduct is the number of multiplications from which the columns are
	// shared out too. They take as long as a few wake-ups of a thread.
	largeProduct = 1 << 22
)

// Mul sets c to a·b. No matrix is empty, and c has ColStep 1 and overlaps neither factor.
// Large products run on all cores.
func Mul[T Float](c, a, b Matrix[T]) {
	if a.Cols != b.Rows || c.Rows != a.Rows || c.Cols != b.Cols {
		panic(fmt.Sprintf("kernel: %dx%d is not %dx%d times %dx%d", c.Rows, c.Cols, a.Rows, a.Cols, b.Rows, b.Cols))
	}
	cols := c.Cols
	if c.Rows*c.Cols*a.Cols >= largeProduct {
		halfInWholeStrips := Groups(c.Cols/2+1) * Lanes
		cols = min(jobCols, halfInWholeStrips)
	}
	jobsDown := (c.Rows + jobRows - 1) / jobRows
	jobsAcross := (c.Cols + cols - 1) / cols
	if jobsDown*jobsAcross == 1 {
		mulBlock(c, a, b)
		return
	}
	parallel.Each(jobsDown*jobsAcross, func(job int) {
		top := job / jobsAcross * jobRows
		left := job % jobsAcross * cols
		mulBlock(c.RowRange(top, jobRows).ColRange(left, cols), a.RowRange(top, jobRows), b.ColRange(left, cols))
	})
}

// mulBuffers is the memory of one call of mulBlock, for either precision.
type mulBuffers struct {
	// packed holds strips of B, with a spare row for their alignment.
	packed [(packedStrips*packedDepth + 1) * Lanes]float32
	// edge holds the last strip of C, if that is not whole.
	edge [jobRows * Lanes]float32
	// left holds a part of A, with its columns nearStep apart.
	left [packedDepth * nearStep]float64
}

var idleMulBuffers = sync.Pool{New: func() any { return new(mulBuffers) }}

// reinterpret returns the memory of x as elements of another precision.
func reinterpret[T, S Float](x []S) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(&x[0])), len(x)*elementBytes[S]()/elementBytes[T]())
}

// mulBlock is Mul on one core, for at most jobRows rows.
func mulBlock[T Float](c, a, b Matrix[T]) {
	buffers := idleMulBuffers.Get().(*mulBuffers)
	defer idleMulBuffers.Put(buffers)
	packed, edgeBuffer := aligned(reinterpret[T](buffers.packed[:])), reinterpret[T](buffers.edge[:])
	width := stripWidth[T]()
	mode := storeSet
	for k := 0; k < a.Cols; k += packedDepth {
		left, right := a.ColRange(k, packedDepth), b.RowRange(k, packedDepth)
		if a.RowStep == 1 && a.ColStep > 2*nearStep && c.Cols >= packedStrips*width {
			left = drawNear(reinterpret[T](buffers.left[:]), left)
		}
		for j := 0; j < c.Cols; j += width {
			if j/width%packedStrips == 0 {
				pack(packed, right.ColRange(j, packedStrips*width))
			}
			factor := packed[j/width%packedStrips*right.Rows*width:]
			if j+width <= c.Cols {
				strip(mode, left, factor, c.Data[j:], c.RowStep)
			} else {
				// C has no room for a whole last strip, so its sums gather aside.
				strip(mode, left, factor, edgeBuffer, width)
			}
		}
		mode = storeAdd
	}
	if edgeCols := c.Cols % width; edgeCols > 0 {
		edge := Matrix[T]{Data: edgeBuffer, Rows: c.Rows, Cols: edgeCols, RowStep: width, ColStep: 1}
		Copy(c.ColRange(c.Cols-edgeCols, edgeCols), edge)
	}
}

// drawNear copies a, whose RowStep is 1, to buffer. Columns that lie far apart compete for a few
// places in the cache, which would make a large product take a third longer.
func drawNear[T Float](buffer []T, a Matrix[T]) Matrix[T] {
	near := Matrix[T]{Data: buffer, Rows: a.Rows, Cols: a.Cols, RowStep: 1, ColStep: nearStep}
	for j := range a.Cols {
		copy(near.Transposed().Row(j), a.Transposed().Row(j))
	}
	return near
}

// pack copies b to the layout that strip wants, one strip after the other.
func pack[T Float](packed []T, b Matrix[T]) {
	width := stripWidth[T]()
	if b.ColStep != 1 {
		for j := 0; j < b.Cols; j += width {
			// Copying the transposes reads b in the order of its memory.
			part := b.ColRange(j, width).Transposed()
			Copy(Matrix[T]{Data: packed[j*b.Rows:], Rows: part.Rows, Cols: part.Cols, RowStep: 1, ColStep: width}, part)
		}
		return
	}
	for i := range b.Rows {
		row, at := b.Row(i), i*width
		for ; len(row) >= width; row, at = row[width:], at+b.Rows*width {
			whole := *stripRow(row)
			*stripRow(packed[at:][:width]) = whole
		}
		if len(row) > 0 {
			copy(packed[at:], row)
		}
	}
}

// Product returns a·b in float64. It is several times as fast as gonum, which
// has no AVX2 or NEON code. It is empty if a or b is.
func Product(a, b mat.Matrix) *mat.Dense {
	if IsEmpty(a) || IsEmpty(b) {
		return new(mat.Dense)
	}
	left, right := View(a), View(b)
	c := mat.NewDense(left.Rows, right.Cols, nil)
	Mul(View(c), left, right)
	return c
}
