package restore

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/restore/internal/denoise"
	"github.com/patchdict/patchdict/restore/internal/overlap"
)

// DenoiseWith removes white noise of the given σ from img with the atoms of d,
// where black is 0 and white is 1. It codes the block at every pixel by pursuit,
// until what is left could be noise, and averages the blocks. Detail that the
// atoms cannot code is kept.
//
// That is the usual way to judge a dictionary. [Denoise] needs none, and does better.
func DenoiseWith(ctx context.Context, img image.Image, d *dict.Dictionary, sigma float64,
	progress func(done float64)) (image.Image, error) {
	if !(sigma >= 0) || math.IsInf(sigma, 0) {
		return nil, fmt.Errorf("restore: sigma %v is negative, or not finite", sigma)
	}
	noisy := raster.Of(img)
	grid, err := gridFor(noisy, d)
	if err != nil {
		return nil, err
	}
	tamed := tame(noisy)
	strengths := denoise.Strengths(tamed.Image)
	clean, err := overlap.Denoise(ctx, tamed.Image, d.Atoms, grid.Shape, sigma/tamed.unit(), strengths, progress)
	if err != nil {
		return nil, err
	}
	return tamed.untame(clean), nil
}
