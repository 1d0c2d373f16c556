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

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/sparse"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/patches"
)

// bandRows is the height of the part of an image that one job makes. The job codes
// all blocks that reach into it, so no two jobs add to one pixel.
const bandRows = 96

// Denoise returns noisy without noise of the given σ, where black is 0 and white 1.
// atoms has one atom of the given shape a column. Grey atoms treat the channels
// of a colour image one by one. The σ of each channel is sigma times its strength.
func Denoise(ctx context.Context, noisy *raster.Image, atoms *mat.Dense, shape patches.Shape, sigma float64,
	strengths [3]float64, progress parallel.Progress) (*raster.Image, error) {
	// The square of noise's length is χ², with the mean n and the deviation √(2n).
	// Stopping one deviation above the mean is 1.085σ for 8×8 blocks. On photos
	// that gains 0.1 to 0.2 dB over the 1.15σ of Elad and Aharon.
	n := float64(shape.Len())
	rows := centred(atoms, shape.Channels())
	d := &denoiser{
		noisy:     noisy,
		clean:     noisy.Levels.New(noisy.Width, noisy.Height, noisy.Channels),
		shape:     shape,
		strengths: strengths,
		atoms:     sparse.NewDictionary[float32](rows),
		rows:      rows,
		inChannel: kernel.New[float32](shape.Channels(), shape.Len()),
		keep:      min(shape.Len()/2+1, atoms.RawMatrix().Cols),
		tolerance: sigma * math.Sqrt(n+math.Sqrt(2*n)),
	}
	for i := range shape.Len() {
		d.inChannel.Row(i % shape.Channels())[i] = 1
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
	// strengths holds what each channel is divided by, so that all have the same noise.
	strengths [3]float64
	// rows holds the atoms without their means, and atoms the same for the pursuit.
	rows  kernel.Matrix[float32]
	atoms *sparse.Dictionary[float32]
	// inChannel has a row for each channel, with a 1 at its samples of a block.
	inChannel kernel.Matrix[float32]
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
	for k := range count {
		atom := mat.Col(nil, k, atoms)
		length := cmp.Or(floats.Norm(atom, 2), 1)
		row := rows.Row(k)
		for i, v := range atom {
			row[i] = float32(v / length)
		}
		removeMeans(row, channels)
		if blas32.Nrm2(blas32.Vector{N: n, Inc: 1, Data: row}) < rounding {
			clear(row)
		}
	}
	return rows
}

// removeMeans centres each channel of atom.
func removeMeans(atom []float32, channels int) {
	for c := range channels {
		var sum float32
		for i := c; i < len(atom); i += channels {
			sum += atom[i]
		}
		mean := sum / float32(len(atom)/channels)
		for i := c; i < len(atom); i += channels {
			atom[i] -= mean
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
			c := first + i%channels
			pixels.Row(y)[i] = float32(d.noisy.Share(source[i/channels*d.noisy.Channels+c]) / d.strengths[c])
		}
	}

	sums := kernel.New[float32](pixels.Rows, pixels.Cols)
	line := side * channels
	blocks, means := kernel.New[float32](width-side+1, d.shape.Len()), kernel.New[float32](width-side+1, channels)
	estimate := make([]float32, blocks.Cols)
	coder := d.atoms.NewCoder(d.keep)
	for y := 0; y+side <= pixels.Rows && ctx.Err() == nil; y++ {
		d.cut(blocks, means, pixels.RowRange(y, side))
		coder.Each(blocks, d.tolerance, func(x int, code *sparse.Code[float32]) {
			d.decode(estimate, blocks.Row(x), code, means.Row(x))
			for dy := range side {
				kernel.AddScaled(sums.Data[(y+dy)*sums.RowStep+x*channels:][:line], 1, estimate[dy*line:])
			}
		})
	}

	for y := top; y < bottom; y++ {
		target := d.clean.Row(y)
		for i, sum := range sums.Row(y - from) {
			x, c := i/channels, first+i%channels
			count := covering(x, side, width) * covering(y, side, d.noisy.Height)
			target[x*d.clean.Channels+c] = d.clean.Sample(d.strengths[c] * float64(sum) / float64(count))
		}
	}
}

// cut fills the rows of blocks with the blocks of strip, which is as tall as they are. It
// centres each channel, and keeps what it took off in the rows of means.
func (d *denoiser) cut(blocks, means, strip kernel.Matrix[float32]) {
	side, channels := d.shape.Side, d.shape.Channels()
	line := side * channels
	// The means of all blocks are summed at once: down the columns, and then across them.
	columns, allMeans := make([]float32, strip.Cols), means.Data[:means.Rows*channels]
	clear(allMeans)
	for y := range side {
		kernel.AddScaled(columns, 1, strip.Row(y))
	}
	for x := range side {
		kernel.AddScaled(allMeans, 1/float32(side*side), columns[x*channels:])
	}
	for x := range blocks.Rows {
		block := blocks.Row(x)
		for y := range side {
			copy(block[y*line:][:line], strip.Data[y*strip.RowStep+x*channels:])
		}
		d.addMeans(block, -1, means.Row(x))
	}
}

// addMeans adds sign times its mean to each channel of block.
func (d *denoiser) addMeans(block []float32, sign float32, means []float32) {
	for c, mean := range means {
		kernel.AddScaled(block, sign*mean, d.inChannel.Row(c))
	}
}

// covering returns how many spans of the given side, within the length, hold position i.
func covering(i, side, length int) int { return min(i, length-side) - max(i-side+1, 0) + 1 }

// decode sets estimate to the means, the atoms of code, and the share of the residual that is
// too much for noise, after James and Stein. Without that share, the detail of the centred block
// would be lost wherever the atoms are too few for it, or unlike it.
func (d *denoiser) decode(estimate, block []float32, code *sparse.Code[float32], means []float32) {
	clear(estimate)
	d.addMeans(estimate, 1, means)
	var share float32
	noise := d.tolerance * d.tolerance * (1 - float64(len(code.Atoms))/float64(len(block)))
	if residual := code.Energy - floats.Sum(code.Gains); residual > noise {
		share = float32(1 - noise/residual)
		kernel.AddScaled(estimate, share, block)
	}
	for i, k := range code.Atoms {
		kernel.AddScaled(estimate, (1-share)*code.Values[i], d.rows.Row(int(k)))
	}
}
