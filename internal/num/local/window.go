// Package local measures how a basis responds around each place of an image.
//
// It takes the block at every pixel that lies wholly inside the image's region, sums what is measured of them over
// square cells, and averages the cells under a Gaussian window. The responses of only a few rows are held at a time.
package local

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Bank holds filters that are blind to the mean of a block.
type Bank struct {
	// Filters has one a row, for samples on 0..1. Their usual response is about 1.
	Filters mat.Matrix
	// Side is that of a block. An image is no smaller, and has the channels of the filters.
	Side int
}

// Len returns the number of filters.
func (b Bank) Len() int {
	count, _ := b.Filters.Dims()
	return count
}

// gauge is what is measured of each block, and under which window.
type gauge struct {
	// sigma is the window's, in pixels.
	sigma   float64
	figures int
	// add adds the figures of one block to sums.
	add func(sums []float64, responses []float32)
}

// gaussian returns the weights of a window that reaches at least three sigmas to each side.
func gaussian(sigma float64) []float64 {
	reach := int(math.Ceil(3 * sigma))
	weights := make([]float64, 2*reach+1)
	for i := range weights {
		distance := float64(i-reach) / sigma
		weights[i] = math.Exp(-distance * distance / 2)
	}
	return weights
}

// sweep calls visit for each row of cells, from the top. means has a row of figures for each
// cell, which are 0 where the cell has no block. visit may change it.
func (b Bank) sweep(ctx context.Context, c *cells, g gauge, progress parallel.Progress,
	visit func(y int, means *mat.Dense)) error {
	const rowsAtOnce = 32
	weights := gaussian(g.sigma / float64(c.side))
	reach, totals := len(weights)/2, c.blur(c.blocks, weights)
	var forSamples mat.Dense
	forSamples.Scale(1/(c.img.White-c.img.Black), b.Filters.T())
	filters := kernel.Pack(kernel.Single(&forSamples))
	rows, ready := make([][]float64, c.down), 0
	means := mat.NewDense(c.across, g.figures, nil)
	for y := range c.down {
		first, end := max(y-reach, 0), min(y+reach+1, c.down)
		if ready < end {
			clear(rows[:first])
			count := min(rowsAtOnce, len(rows)-ready)
			err := parallel.For(ctx, count, func(i int) {
				rows[ready+i] = blurLine(b.sumCells(c, ready+i, filters, g).RawMatrix().Data, g.figures, weights)
			})
			if err != nil {
				return err
			}
			ready += count
		}
		means.Zero()
		for j := first; j < end; j++ {
			floats.AddScaled(means.RawMatrix().Data, weights[j-y+reach], rows[j])
		}
		for x := range c.across {
			if at := y*c.across + x; c.blocks[at] > 0 {
				floats.Scale(1/totals[at], means.RawRowView(x))
			} else {
				clear(means.RawRowView(x))
			}
		}
		visit(y, means)
		progress.Report(float64(y+1) / float64(c.down))
	}
	return nil
}

// sumCells returns the sums of the figures in each cell of a row.
func (b Bank) sumCells(c *cells, row int, filters kernel.Packed[float32], g gauge) *mat.Dense {
	const batch = 96
	img, cell := c.img, c.side
	across, line, count := img.Width-b.Side+1, b.Side*img.Channels, b.Len()
	sums := mat.NewDense(c.across, g.figures, nil)
	blocks, responses := kernel.New[float32](batch, b.Side*line), kernel.NewPadded[float32](batch, count)
	for top := row * cell; top < min((row+1)*cell, img.Height-b.Side+1); top++ {
		for left := 0; left < across; left += batch {
			some := blocks.RowRange(0, across-left)
			for i := range some.Rows {
				corner := (top*img.Width + left + i) * img.Channels
				copyBlock(some.Row(i), img.Pix[corner:], line, img.Width*img.Channels)
			}
			filters.Mul(responses, some)
			for i := range some.Rows {
				if c.corners.Has(left+i, top) {
					g.add(sums.RawRowView((left+i)/cell), responses.Row(i)[:count])
				}
			}
		}
	}
	return sums
}

// copyBlock fills block with lines that lie step apart in pix. It takes off the first sample, so
// that a bright ground costs the products no precision.
func copyBlock(block, pix []float32, line, step int) {
	ground := pix[0]
	for y := range len(block) / line {
		to := block[y*line:][:line]
		for x, v := range pix[y*step:][:line] {
			to[x] = v - ground
		}
	}
}

// blurLine returns the weighted sums of the neighbours of each value, which lie step apart in line.
func blurLine(line []float64, step int, weights []float64) []float64 {
	blurred := make([]float64, len(line))
	for i, weight := range weights {
		shift := (i - len(weights)/2) * step
		if count := len(line) - max(shift, -shift); count > 0 {
			floats.AddScaled(blurred[max(-shift, 0):][:count], weight, line[max(shift, 0):][:count])
		}
	}
	return blurred
}
