package kernel

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/parallel"
)

// Mul packs depthBlock rows of a strip of B for the first-level cache, and
// runs rowBlock rows of A past them from the second.
const (
	depthBlock = 144
	rowBlock   = 192
)

// Mul sets c to a·b. c has ColStep 1 and overlaps neither factor. Large
// products run on all cores.
func Mul[T Float](c, a, b Matrix[T]) {
	if a.Cols != b.Rows || c.Rows != a.Rows || c.Cols != b.Cols {
		panic(fmt.Sprintf("kernel: %dx%d is not %dx%d times %dx%d", c.Rows, c.Cols, a.Rows, a.Cols, b.Rows, b.Cols))
	}
	const worthSharing = 1 << 22 // multiplications: a few wake-ups of a thread
	colBlock := c.Cols
	if c.Rows*c.Cols*a.Cols >= worthSharing {
		colBlock = min(256, Groups(c.Cols/2+1)*Lanes)
	}
	down, across := (c.Rows+rowBlock-1)/rowBlock, (c.Cols+colBlock-1)/colBlock
	if down*across == 1 {
		mulBlock(c, a, b)
		return
	}
	parallel.Each(down*across, func(job int) {
		i, j := job/across*rowBlock, job%across*colBlock
		mulBlock(c.RowRange(i, rowBlock).ColRange(j, colBlock), a.RowRange(i, rowBlock), b.ColRange(j, colBlock))
	})
}

// mulBlock is Mul for at most rowBlock rows.
func mulBlock[T Float](c, a, b Matrix[T]) {
	var packBuffer [(depthBlock + 1) * Lanes]T
	var edgeBuffer [rowBlock * Lanes]T
	w, packed := width[T](), aligned(packBuffer[:])
	mode := storeSet
	for k := 0; k < a.Cols; k += depthBlock {
		left := a.ColRange(k, depthBlock)
		for j := 0; j < c.Cols; j += w {
			right := b.RowRange(k, depthBlock).ColRange(j, w)
			if right.ColStep == 1 {
				for i := range right.Rows {
					copy(packed[i*w:], right.Row(i))
				}
			} else {
				Copy(Matrix[T]{packed, right.Cols, right.Rows, 1, w}, right.Transposed())
			}
			if right.Cols == w {
				strip(mode, left, packed, c.Data[j:], c.RowStep)
			} else {
				// The last strip is too narrow for C: its sums gather aside.
				strip(mode, left, packed, edgeBuffer[:], w)
			}
		}
		mode = storeAdd
	}
	if spare := c.Cols % w; spare > 0 {
		Copy(c.ColRange(c.Cols-spare, spare), Matrix[T]{edgeBuffer[:], c.Rows, spare, w, 1})
	}
}

// Product returns a·b in float64, several times sooner than gonum, which has
// no AVX2 or NEON code.
func Product(a, b mat.Matrix) *mat.Dense {
	left, right := View(a), View(b)
	c := mat.NewDense(left.Rows, right.Cols, nil)
	Mul(View(c), left, right)
	return c
}
