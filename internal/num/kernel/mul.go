package kernel

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/sys/parallel"
)

const (
	// packedDepth is the number of rows of a strip of B that are packed at a
	// time, to stay in the first-level cache.
	packedDepth = 144
	// jobRows is the most rows of C in one job. That many rows of A run past each
	// packed strip, from the second-level cache.
	jobRows = 192
	// jobCols is the most columns of C in one job of a large product.
	jobCols = 256
	// largeProduct is the number of multiplications from which the columns are
	// shared out too. They take as long as a few wake-ups of a thread.
	largeProduct = 1 << 22
)

// Mul sets c to a·b. c has ColStep 1 and overlaps neither factor. Large
// products run on all cores.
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

// mulBlock is Mul on one core, for at most jobRows rows.
func mulBlock[T Float](c, a, b Matrix[T]) {
	// Both buffers stay on the stack. No strip is wider than Lanes, and the extra
	// row leaves room for the alignment.
	var packBuffer [(packedDepth + 1) * Lanes]T
	var edgeBuffer [jobRows * Lanes]T
	packed := aligned(packBuffer[:])
	width := stripWidth[T]()
	mode := storeSet
	for k := 0; k < a.Cols; k += packedDepth {
		left := a.ColRange(k, packedDepth)
		for j := 0; j < c.Cols; j += width {
			right := b.RowRange(k, packedDepth).ColRange(j, width)
			pack(packed, right)
			if right.Cols == width {
				strip(mode, left, packed, c.Data[j:], c.RowStep)
			} else {
				// C has no room for a whole last strip, so its sums gather aside.
				strip(mode, left, packed, edgeBuffer[:], width)
			}
		}
		mode = storeAdd
	}
	if edgeCols := c.Cols % width; edgeCols > 0 {
		edge := Matrix[T]{Data: edgeBuffer[:], Rows: c.Rows, Cols: edgeCols, RowStep: width, ColStep: 1}
		Copy(c.ColRange(c.Cols-edgeCols, edgeCols), edge)
	}
}

// pack copies b, which is no wider than a strip, to the layout that strip wants.
func pack[T Float](packed []T, b Matrix[T]) {
	width := stripWidth[T]()
	if b.ColStep == 1 {
		for i := range b.Rows {
			copy(packed[i*width:], b.Row(i))
		}
		return
	}
	// Copying the transposes reads b in the order of its memory.
	transposed := Matrix[T]{Data: packed, Rows: b.Cols, Cols: b.Rows, RowStep: 1, ColStep: width}
	Copy(transposed, b.Transposed())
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
