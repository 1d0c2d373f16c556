// Package restore puts bases to work on whole images: approximation by few
// atoms a block, and denoising.
//
// Both return an image of the size they were given, with 16 bits a sample, in
// grey or colour as it came. Borders are continued by mirroring, so every pixel
// is treated. Transparency is laid over white.
package restore

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
)

// ApproximateSettings control [Approximate].
type ApproximateSettings struct {
	Keep int // atoms a block, from 1 to all of the dictionary's
	// Progress, if not nil, is told the fraction done, by one goroutine at a time.
	Progress func(done float64)
}

// Approximate returns img with each block made of few atoms of d, chosen by
// [dict.Pursuit]. A grey dictionary treats the channels of a colour image one
// by one.
func Approximate(ctx context.Context, img image.Image, d *dict.Dictionary, settings ApproximateSettings) (image.Image, error) {
	if settings.Keep < 1 || settings.Keep > d.Len() {
		return nil, fmt.Errorf("restore: cannot keep %d atoms of the dictionary's %d", settings.Keep, d.Len())
	}
	src := raster.From(img, raster.Channels(img))
	out, pursuit := raster.New(src.Width, src.Height, src.Channels), dict.NewPursuit(d)
	err := eachBand(ctx, src, d, settings.Progress, func(b band, y *mat.Dense) error {
		rebuilt, err := patches.Assemble(d.Decode(pursuit.Encode(y, settings.Keep)), b.grid, b.Size())
		if err != nil {
			return err
		}
		pix := raster.From(rebuilt, b.Channels).Pix
		b.each(func(at, to int, inside bool) {
			if inside {
				out.Pix[to] = pix[at]
			}
		})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return out, nil
}

// Curve returns, at index k, the PSNR of [Approximate] with k atoms a block,
// before clipping and rounding. It is +Inf where the error is far below a
// 16-bit step.
func Curve(ctx context.Context, img image.Image, d *dict.Dictionary) ([]float64, error) {
	src, pursuit := raster.From(img, raster.Channels(img)), dict.NewPursuit(d)
	byTop := make([][]float64, src.Height)
	err := eachBand(ctx, src, d, nil, func(b band, y *mat.Dense) error {
		byTop[b.top] = pursuit.Errors(y)
		return nil
	})
	if err != nil {
		return nil, err
	}
	bands := slices.DeleteFunc(byTop, func(errors []float64) bool { return errors == nil })
	curve := make([]float64, d.Len()+1)
	for _, errors := range bands {
		floats.AddScaled(curve, 1/float64(len(bands)), errors)
	}
	for k, meanSquare := range curve {
		if curve[k] = math.Inf(1); meanSquare > 1e-12 {
			curve[k] = -10 * math.Log10(meanSquare)
		}
	}
	return curve, nil
}

// PSNR returns the peak signal-to-noise ratio of img against reference in
// decibels, over all channels. It is +Inf if they are equal.
func PSNR(img, reference image.Image) (float64, error) {
	channels := max(raster.Channels(img), raster.Channels(reference))
	a, b := raster.From(img, channels), raster.From(reference, channels)
	if a.Size() != b.Size() {
		return 0, fmt.Errorf("restore: the image is %dx%d and its reference %dx%d", a.Width, a.Height, b.Width, b.Height)
	}
	squares := 0.0
	for i, v := range a.Pix {
		difference := (float64(v) - float64(b.Pix[i])) / raster.White
		squares += difference * difference
	}
	return -10 * math.Log10(squares/float64(max(len(a.Pix), 1))), nil
}
