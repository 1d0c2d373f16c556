package restore

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/sparse"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
)

// ApproximateSettings control [Approximate].
type ApproximateSettings struct {
	// Keep is the number of atoms for each block, from 1 to all of the
	// dictionary's. 0 means 8, or all if there are fewer.
	Keep int
	// Progress, if not nil, is told the fraction done, by one goroutine at a time.
	Progress func(done float64)
}

// Approximate returns img with each block made of a few atoms of d, chosen by
// [dict.Pursuit]. A grey dictionary treats the channels of a colour image one
// by one.
func Approximate(
	ctx context.Context, img image.Image, d *dict.Dictionary, settings ApproximateSettings,
) (image.Image, error) {
	settings.Keep = cmp.Or(settings.Keep, min(dict.DefaultKeep, d.Len()))
	if settings.Keep < 1 || settings.Keep > d.Len() {
		return nil, fmt.Errorf("restore: cannot keep %d atoms of the dictionary's %d", settings.Keep, d.Len())
	}
	source := raster.Of(img)
	grid, err := gridFor(source, d)
	if err != nil {
		return nil, err
	}
	out := source.Levels.New(source.Width, source.Height, source.Channels)
	// An ordinary picture in an orthonormal basis has a quicker way.
	truncation, ok := sparse.NewTruncation(kernel.View(d.Atoms), grid.Side, settings.Keep)
	if ok && source.Whole && source.Black == 0 {
		err = truncation.Apply(ctx, out, source, settings.Progress)
	} else {
		err = pursueBands(ctx, out, source, d, grid, settings)
	}
	if err != nil {
		return nil, err
	}
	return out, nil
}

// pursueBands fills out with the approximation of source, for any dictionary and any data.
func pursueBands(ctx context.Context, out, source *raster.Image, d *dict.Dictionary, grid patches.Grid,
	settings ApproximateSettings) error {
	pursuit := dict.NewPursuit(d)
	return eachBand(ctx, source, grid, settings.Progress, func(b band, blocks *mat.Dense) {
		coefficients := pursuit.Encode(blocks, settings.Keep)
		b.setBlocks(d.Decode(coefficients))
		b.eachSample(func(inBand, inSource int, mirrored bool) {
			if !mirrored {
				out.Pix[inSource] = b.Pix[inBand]
			}
		})
	})
}

// negligibleError is the mean squared error up to which an approximation counts
// as exact. Its root is a fifteenth of a 16-bit step.
const negligibleError = 1e-12

// Curve returns, at index k, the PSNR of [Approximate] with k atoms for each
// block, before clipping and rounding. It is +Inf where the error is far below a
// 16-bit step.
func Curve(ctx context.Context, img image.Image, d *dict.Dictionary) ([]float64, error) {
	source := raster.Of(img)
	grid, err := gridFor(source, d)
	if err != nil {
		return nil, err
	}
	pursuit := dict.NewPursuit(d)
	// Each band's errors are kept at its top row, so that they are summed in a fixed order.
	errorsAtRow := make([][]float64, source.Height)
	err = eachBand(ctx, source, grid, nil, func(b band, blocks *mat.Dense) {
		errorsAtRow[b.top] = pursuit.ErrorsUpTo(blocks, d.Len())
	})
	if err != nil {
		return nil, err
	}
	bandErrors := slices.DeleteFunc(errorsAtRow, func(errors []float64) bool { return errors == nil })
	meanSquares := make([]float64, d.Len()+1)
	for _, errors := range bandErrors {
		floats.AddScaled(meanSquares, 1/float64(len(bandErrors)), errors)
	}
	curve := make([]float64, len(meanSquares))
	for k, meanSquare := range meanSquares {
		if meanSquare > negligibleError {
			curve[k] = decibels(meanSquare)
		} else {
			curve[k] = math.Inf(1)
		}
	}
	return curve, nil
}
