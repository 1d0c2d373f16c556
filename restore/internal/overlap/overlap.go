// Package overlap removes white noise with a given dictionary, after Elad and
// Aharon, "Image Denoising via Sparse and Redundant Representations over Learned
// Dictionaries". The block at every pixel is coded until what is left of it could
// be noise, and the blocks are averaged.
package overlap

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sparse"
	"github.com/patchdict/patchdict/patches"
)

// bandRows is the height of the part of an image that one job makes. The job codes
// all blocks that reach into it, so no two jobs add to one pixel.
const bandRows = 96

// Denoise returns noisy without noise of the given σ, where black is 0 and white 1.
// atoms has one atom of the given shape a column. Grey atoms treat the channels
// of a colour image one by one.
func Denoise(ctx context.Context, noisy *raster.Image, atoms *mat.Dense, shape patches.Shape, sigma float64,
	progress parallel.Progress) (*raster.Image, error) {
	// The square of noise's length is χ², with the mean n and the deviation √(2n).
	// Stopping one deviation above the mean is 1.085σ for 8×8 blocks. On photos
	// that gains 0.1 to 0.2 dB over the 1.15σ of Elad and Aharon.
	n := float64(shape.Len())
	rows := centred(atoms, shape.Channels())
	d := &denoiser{
		noisy:     noisy,
		clean:     noisy.Levels.New(noisy.Width, noisy.Height, noisy.Channels),
		shape:     shape,
		atoms:     sparse.NewDictionary[float32](rows),
		rows:      rows,
		keep:      min(shape.Len()/2+1, atoms.RawMatrix().Cols),
		tolerance: sigma * math.Sqrt(n+math.Sqrt(2*n)),
	}

	bands := (noisy.Height + bandRows - 1) / bandRows
	passes := noisy.Channels / shape.Channels()
	tick := progress.Counter(bands * passes)
	err := parallel.For(ctx, bands*passes, func(job int) {
		d.denoiseBand(ctx, job/passes*bandRows, job%passes)
		tick()
	})
	return d.clean, err
}

// denoiser is what the jobs share.
type denoiser struct {
	noisy, clean *raster.Image
	shape        patches.Shape
	// rows holds the atoms without their means, and atoms the same for the pursuit.
	rows  kernel.Matrix[float32]
	atoms *sparse.Dictionary[float32]
	// keep is the most atoms that a block gets.
	keep int
	// tolerance is the length of a residual that counts as noise.
	tolerance float64
}

// centred returns the atoms as rows, scaled to unit length and then each channel less
// its mean. An atom that is nothing but means becomes zero.
func centred(atoms *mat.Dense, channels int) kernel.Matrix[float32] {
	const rounding = 1e-5 // This is a share of the atom's length.
	n, count := atoms.Dims()
	rows := kernel.New[float32](count, n)
	means := make([]float32, channels)
	for k := range count {
		atom := mat.Col(nil, k, atoms)
		length := cmp.Or(floats.Norm(atom, 2), 1)
		row := rows.Row(k)
		for i, v := range atom {
			row[i] = float32(v / length)
		}
		removeMeans(row, means)
		if blas32.Nrm2(vector(row)) < rounding {
			clear(row)
		}
	}
	return rows
}

func vector(x []float32) blas32.Vector { return blas32.Vector{N: len(x), Inc: 1, Data: x} }

// removeMeans centres each channel of block, and keeps what it took off in means.
func removeMeans(block, means []float32) {
	for c := range means {
		var sum float32
		for i := c; i < len(block); i += len(means) {
			sum += block[i]
		}
		means[c] = sum / float32(len(block)/len(means))
		for i := c; i < len(block); i += len(means) {
			block[i] -= means[c]
		}
	}
}

// denoiseBand makes the band that begins at row top, in the channels from first on
// that the atoms have.
func (d *denoiser) denoiseBand(ctx context.Context, top, first int) {
	side, channels, width := d.shape.Side, d.shape.Channels(), d.noisy.Width
	bottom := min(top+bandRows, d.noisy.Height)
	from, to := max(top-side+1, 0), min(bottom+side-1, d.noisy.Height)
	pixels := kernel.New[float32](to-from, width*channels)
	for y := range pixels.Rows {
		source := d.noisy.Row(from + y)
		for i := range pixels.Cols {
			pixels.Row(y)[i] = float32(d.noisy.Share(source[i/channels*d.noisy.Channels+first+i%channels]))
		}
	}

	sums := kernel.New[float32](pixels.Rows, pixels.Cols)
	line := side * channels
	blocks, means := kernel.New[float32](width-side+1, d.shape.Len()), kernel.New[float32](width-side+1, channels)
	estimate := make([]float32, blocks.Cols)
	coder := d.atoms.NewCoder(d.keep)
	for y := 0; y+side <= pixels.Rows && ctx.Err() == nil; y++ {
		for x := range blocks.Rows {
			for dy := range side {
				copy(blocks.Row(x)[dy*line:][:line], pixels.Row(y + dy)[x*channels:])
			}
			removeMeans(blocks.Row(x), means.Row(x))
		}
		coder.Each(blocks, d.tolerance, func(x int, code *sparse.Code[float32]) {
			d.decode(estimate, code, means.Row(x))
			for dy := range side {
				target := sums.Row(y + dy)[x*channels:][:line]
				for i, v := range estimate[dy*line:][:line] {
					target[i] += v
				}
			}
		})
	}

	for y := top; y < bottom; y++ {
		target := d.clean.Row(y)
		for i, sum := range sums.Row(y - from) {
			x := i / channels
			count := covering(x, side, width) * covering(y, side, d.noisy.Height)
			target[x*d.clean.Channels+first+i%channels] = d.clean.Sample(float64(sum) / float64(count))
		}
	}
}

// covering returns how many spans of the given side, within the length, hold position i.
func covering(i, side, length int) int { return min(i, length-side) - max(i-side+1, 0) + 1 }

// decode sets block to the means and the atoms of code.
func (d *denoiser) decode(block []float32, code *sparse.Code[float32], means []float32) {
	for filled := copy(block, means); filled < len(block); {
		filled += copy(block[filled:], block[:filled])
	}
	for i, k := range code.Atoms {
		blas32.Axpy(code.Values[i], vector(d.rows.Row(int(k))), vector(block))
	}
}
