package restoring

import (
	"context"
	"fmt"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/usage"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/motif"
	"github.com/patchdict/patchdict/patches"
)

// convolve is [Approximation.Run] for a convolutional dictionary. The DCT beside it has as many
// atoms, which may stand at any pixel too.
func (a Approximation) convolve(ctx context.Context, file *imagefile.File, out Output,
	progress parallel.Progress) (*Approximated, error) {
	if a.Curves {
		return nil, usage.Errorf("--curve does not apply to a convolutional dictionary")
	}
	shape, _ := a.Dictionary.Shape()
	if _, _, err := (patches.Grid{Shape: shape}).Dims(file.Size); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	c := convolving{Approximation: a, shape: shape}
	rebuild := func(p *imagefile.Picture, progress parallel.Progress) (*imagefile.Picture, error) {
		if p.Channels < shape.Channels() {
			return nil, fmt.Errorf("%s: %w", file.Name, motif.ErrGreyImage)
		}
		return c.rebuildFrame(ctx, p, progress)
	}
	list, err := rework(ctx, file, out, progress, approximationCost.guard(file, rebuild))
	if err != nil {
		return nil, err
	}
	if a.Dictionary.Convolution.Highpass {
		list.Add(warning.New(warning.SmoothPartKept,
			"the atoms rebuild only the detail: the image's smooth part, which alone has a PSNR of %v, "+
				"is kept at no cost, so do not compare these figures with those of blocks", c.none.psnr()))
	}
	return &Approximated{Output: out.Path, Keep: a.Keep, PSNR: c.own.psnr(), DCT: c.dct.psnr(), List: list,
		Dictionary: a.Dictionary}, nil
}

// convolving holds the errors so far: with the dictionary's atoms, with the DCT's, and with none.
type convolving struct {
	Approximation
	shape          patches.Shape
	own, dct, none errorTally
}

// rebuildFrame gives a grey dictionary each channel in turn.
func (c *convolving) rebuildFrame(ctx context.Context, p *imagefile.Picture,
	progress parallel.Progress) (*imagefile.Picture, error) {
	rebuilt, step := p.Levels.New(p.Width, p.Height, p.Channels), c.shape.Channels()
	tick := progress.Counter(2 * p.Channels / step)
	for first := 0; first < p.Channels; first += step {
		part := p.Pick(first, step)
		partOfP := *p
		partOfP.Image = part
		signal := motif.Signal(part, p, c.Dictionary.Convolution.Highpass)
		// leave returns the part less a residual as it would be stored, and counts the error.
		leave := func(residual func(y int) []float32, tally *errorTally) *raster.Image {
			rest := storedAs(&partOfP, less(part, residual)).Image
			tally.meanSquares += rest.MeanSquareError(part) * float64(step) / float64(p.Channels)
			return rest
		}
		rest := leave(signal.Row, &c.none)
		dct, err := motif.DCT(c.shape, c.Dictionary.Len(), []*raster.Image{signal})
		if err != nil {
			return nil, err
		}
		for i, atoms := range []*conv.Atoms{dct, motif.Atoms(c.Dictionary.Atoms, c.shape)} {
			code, _, err := motif.Code(ctx, atoms, signal, dict.Coding{Keep: c.Keep}, nil)
			if err != nil {
				return nil, err
			}
			code.Unshrink(ctx)
			rest = leave(code.Residual, []*errorTally{&c.dct, &c.own}[i])
			tick()
		}
		for i := range p.Width * p.Height {
			copy(rebuilt.Pix[i*p.Channels+first:], rest.Pix[i*step:][:step])
		}
	}
	c.own.frames++
	c.dct.frames++
	c.none.frames++
	return storedAs(p, rebuilt), ctx.Err()
}

// less returns img less the given rows, in which white is 1 above black.
func less(img *raster.Image, residual func(y int) []float32) *raster.Image {
	out := img.Levels.New(img.Width, img.Height, img.Channels)
	for y := range img.Height {
		from, to := img.Row(y), out.Row(y)
		for i, v := range residual(y) {
			to[i] = img.Sample(img.Share(from[i]) - float64(v))
		}
	}
	return out
}
