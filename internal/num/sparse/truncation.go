package sparse

import (
	"context"
	"math"
	"sync"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Truncation rebuilds a picture from the largest coefficients of its blocks in an
// orthonormal basis. That is what a pursuit does there, but Truncation
// works in float32, straight from the pixels and back. It takes a third off the time of
// approx on a photo of 12 megapixels.
type Truncation struct {
	// analysis turns a block into coefficients, and synthesis turns them back.
	analysis, synthesis kernel.Packed[float32]
	// side and channels are those of a block.
	side, channels int
	keep           int
}

// NewTruncation prepares to keep that many of the columns of atoms, which are square
// patches of the given side. It fails unless they are an orthonormal basis, and short
// enough for the rounding errors of float32 to stay well below a 16-bit step.
func NewTruncation(atoms kernel.Matrix[float64], side, keep int) (t *Truncation, ok bool) {
	const mostSamples, tolerance = 256, 1e-12
	n, r := atoms.Dims()
	if r != n || n > mostSamples {
		return nil, false
	}
	gram := kernel.New[float64](n, n)
	kernel.Mul(gram, atoms.Transposed(), atoms)
	for k := range n {
		if !(math.Abs(gram.At(k, k)-1) <= tolerance) {
			return nil, false
		}
	}
	if !isDiagonal(gram) {
		return nil, false
	}
	single := kernel.Single(atoms)
	return &Truncation{
		analysis:  kernel.Pack(single),
		synthesis: kernel.Pack(single.Transposed()),
		side:      side,
		channels:  n / (side * side),
		keep:      keep,
	}, true
}

// Apply fills out, which is like source, on all cores. Their samples are whole, and
// black is 0. Blocks that pass the border are filled by mirroring. Grey blocks take the
// channels of a colour picture one by one.
func (t *Truncation) Apply(ctx context.Context, out, source *raster.Image, progress parallel.Progress) error {
	bands := (source.Height + t.side - 1) / t.side
	tick := progress.Counter(bands)
	idle := sync.Pool{New: func() any { return t.newTruncator(source.Channels) }}
	return parallel.For(ctx, bands, func(band int) {
		worker := idle.Get().(*truncator)
		for left := 0; left < source.Width; left += worker.across * t.side {
			worker.read(source, left, band*t.side)
			worker.truncate()
			worker.write(out, left, band*t.side)
		}
		idle.Put(worker)
		tick()
	})
}

// truncator holds the buffers with which one goroutine works on a batch of blocks
// that lie side by side.
type truncator struct {
	*Truncation
	// across is the number of blocks across a batch, each of which may stand for three channels.
	across int
	// blocks, coefficients and kept have one block a row.
	blocks, coefficients, kept kernel.Matrix[float32]
	// places holds the index in blocks.Data of each sample in the batch's top row of pixels.
	places []int
	// mirrored holds a row of pixels that passes the right border.
	mirrored []float32
}

func (t *Truncation) newTruncator(channels int) *truncator {
	n, planes := t.side*t.side*t.channels, channels/t.channels
	w := &truncator{
		Truncation:   t,
		across:       batchRows / planes,
		blocks:       kernel.NewPadded[float32](batchRows, n),
		coefficients: kernel.NewPadded[float32](batchRows, n),
		kept:         kernel.NewPadded[float32](batchRows, n),
	}
	for x := range w.across * t.side {
		for c := range channels {
			block := x/t.side*planes + c/t.channels
			w.places = append(w.places, block*w.blocks.RowStep+x%t.side*t.channels+c%t.channels)
		}
	}
	w.mirrored = make([]float32, len(w.places))
	return w
}

// read takes in the batch with the given corner.
func (w *truncator) read(source *raster.Image, left, top int) {
	channels := source.Channels
	for y := range w.side {
		row := source.Row(raster.Mirror(top+y, source.Height))
		from := row[left*channels:]
		if len(from) < len(w.places) {
			from = w.mirrored
			for x := range w.across * w.side {
				copy(from[x*channels:], row[raster.Mirror(left+x, source.Width)*channels:][:channels])
			}
		}
		to := w.blocks.Data[y*w.side*w.channels:]
		for i, place := range w.places {
			to[place] = from[i]
		}
	}
}

// truncate replaces each block by the sum of its largest terms.
func (w *truncator) truncate() {
	n := w.side * w.side * w.channels
	w.analysis.Mul(w.coefficients, w.blocks.ColRange(0, n))
	clear(w.kept.Data)
	// The blocks take turns, so that no search waits for the one before.
	for range w.keep {
		for i := range batchRows {
			remaining := w.coefficients.Row(i)
			best := kernel.Largest(remaining)
			w.kept.Row(i)[best] += remaining[best] // Once only zeros remain, best may be one that is kept.
			remaining[best] = 0
		}
	}
	w.synthesis.Mul(w.blocks, w.kept.ColRange(0, n))
}

// write undoes read for the pixels that lie in out.
func (w *truncator) write(out *raster.Image, left, top int) {
	for y := range min(w.side, out.Height-top) {
		to := out.Row(top + y)[left*out.Channels:]
		from := w.blocks.Data[y*w.side*w.channels:]
		for i, place := range w.places[:min(len(w.places), len(to))] {
			to[i] = float32(min(max(math.RoundToEven(float64(from[place])), 0), raster.White))
		}
	}
}
