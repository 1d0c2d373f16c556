// Package local measures how a basis responds around each place of an image.
//
// It takes the block at every pixel, sums what is measured of them over cells of 4×4 blocks, and
// averages the cells under a Gaussian window. Only a few rows of cells are held at a time.
package local

import (
	"context"
	"image"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

const (
	// sigma is the window's, in pixels.
	sigma = 6
	// cell is the side of a cell, in pixels, and reach the window's radius, in cells.
	cell, reach = 4, 5
	// WindowArea is the number of blocks that a whole window is worth.
	WindowArea = 4 * math.Pi * sigma * sigma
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

// gauge is what is measured of each block.
type gauge struct {
	figures int
	// add adds the figures of one block to sums.
	add func(sums []float64, responses []float32)
}

// window is the Gaussian along one axis, cut off at the edges of the image.
type window struct {
	// weights belong to the sums of the cells from first on, and give a mean over their blocks.
	first   int
	weights []float64
	// share is the part of a whole window's blocks that this one is worth.
	share float64
}

// windowsAlong returns the window of each cell, on an axis with that many blocks.
func windowsAlong(blocks int) []window {
	windows := make([]window, (blocks+cell-1)/cell)
	for i := range windows {
		w := window{first: max(i-reach, 0)}
		var total, squares float64
		for j := w.first; j < min(i+reach+1, len(windows)); j++ {
			distance, count := float64((j-i)*cell), float64(min(cell, blocks-j*cell))
			weight := math.Exp(-distance * distance / (2 * sigma * sigma))
			w.weights = append(w.weights, weight)
			total += count * weight
			squares += count * weight * weight
		}
		floats.Scale(1/total, w.weights)
		w.share = total * total / squares / math.Sqrt(WindowArea)
		windows[i] = w
	}
	return windows
}

// sweep calls visit for each row of cells, from the top. means has a row of figures for each
// cell, and shares says how much of a whole window each has. visit may change both.
func (b Bank) sweep(ctx context.Context, img *raster.Image, g gauge, progress parallel.Progress,
	visit func(means *mat.Dense, shares []float64)) error {
	const rowsAtOnce = 32
	across, down := windowsAlong(img.Width-b.Side+1), windowsAlong(img.Height-b.Side+1)
	var forSamples mat.Dense
	forSamples.Scale(1/(img.White-img.Black), b.Filters.T())
	filters := kernel.Pack(kernel.Single(&forSamples))
	rows, ready := make([][]float64, len(down)), 0
	means, shares := mat.NewDense(len(across), g.figures, nil), make([]float64, len(across))
	for y, w := range down {
		if ready < w.first+len(w.weights) {
			clear(rows[:w.first])
			count := min(rowsAtOnce, len(rows)-ready)
			err := parallel.For(ctx, count, func(i int) {
				rows[ready+i] = blurAcross(b.sumCells(img, ready+i, filters, g), across)
			})
			if err != nil {
				return err
			}
			ready += count
		}
		means.Zero()
		for j, weight := range w.weights {
			floats.AddScaled(means.RawMatrix().Data, weight, rows[w.first+j])
		}
		for x := range shares {
			shares[x] = w.share * across[x].share
		}
		visit(means, shares)
		progress.Report(float64(y+1) / float64(len(down)))
	}
	return nil
}

// sumCells returns the sums of the figures in each cell of a row.
func (b Bank) sumCells(img *raster.Image, row int, filters kernel.Packed[float32], g gauge) *mat.Dense {
	const batch = 96
	across, line, count := img.Width-b.Side+1, b.Side*img.Channels, b.Len()
	sums := mat.NewDense((across+cell-1)/cell, g.figures, nil)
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
				g.add(sums.RawRowView((left+i)/cell), responses.Row(i)[:count])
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

func blurAcross(sums *mat.Dense, windows []window) []float64 {
	blurred := mat.NewDense(len(windows), sums.RawMatrix().Cols, nil)
	for x, w := range windows {
		for j, weight := range w.weights {
			floats.AddScaled(blurred.RawRowView(x), weight, sums.RawRowView(w.first+j))
		}
	}
	return blurred.RawMatrix().Data
}

// Spread returns a value for each pixel of a picture of the given size, on straight lines between
// those of the cells. The cells are those of img, which is that picture or a smaller copy.
func (b Bank) Spread(cells [][]float64, img *raster.Image, size image.Point) []float32 {
	firstCentre := float64(cell+b.Side-1) / 2
	between := func(pixel, pixels, measured, count int) (before, after int, part float64) {
		place := ((float64(pixel)+0.5)*float64(measured)/float64(pixels) - firstCentre) / cell
		place = min(max(place, 0), float64(count-1))
		return int(place), min(int(place)+1, count-1), place - math.Floor(place)
	}
	values := make([]float32, size.X*size.Y)
	parallel.Each(size.Y, func(y int) {
		above, below, down := between(y, size.Y, img.Height, len(cells))
		row := make([]float64, len(cells[0]))
		floats.AddScaled(row, 1-down, cells[above])
		floats.AddScaled(row, down, cells[below])
		for x := range size.X {
			left, right, across := between(x, size.X, img.Width, len(row))
			values[y*size.X+x] = float32((1-across)*row[left] + across*row[right])
		}
	})
	return values
}
