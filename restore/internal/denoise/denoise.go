// Package denoise removes white Gaussian noise from an image, by the
// collaborative filtering of Dabov, Foi, Katkovnik and Egiazarian, "Image
// Denoising by Sparse 3-D Transform-Domain Collaborative Filtering", with bases
// that are learned from the image.
//
// Its words are these:
//
//   - A plane is the brightness of the image, or one of its two colour differences.
//   - A block is 8×8 pixels of a plane. One begins at every pixel, and its place is
//     the index of that pixel, its top left.
//   - A family is one block, its head, and the nearby blocks that are most like it.
//   - The pilot is a first estimate of the clean plane.
//   - A class is a range of orientations, and has a basis of its own.
//
// Each plane is filtered twice, family by family. A threshold on the DCT gives
// the pilot. A Wiener filter in the bases of the classes then gives the result.
package denoise

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/random"
	"github.com/patchdict/patchdict/internal/raster"
)

const (
	// BlockSide is the side of a block, in pixels.
	BlockSide = 8
	blockArea = BlockSide * BlockSide

	// thresholdSigmas is the threshold of the first pass, in units of σ. It is the
	// value of Dabov and others.
	thresholdSigmas = 2.7
	// wienerSigmas is the noise that the Wiener filter assumes, in units of σ. The
	// pilot has lost some signal, so the full σ would blur.
	wienerSigmas = 0.85
	// leastSigma is far below the noise of any data, and keeps the gains from being 0/0.
	leastSigma = 1e-12
	// pilotShare is about the share of the time that the first pass takes.
	pilotShare = 0.45
)

// Image returns noisy without its noise, and the σ that it used, where white is
// 1. A sigma of 0 is estimated for each plane, and the root mean square of the
// estimates is returned. The image must hold at least one block.
func Image(
	ctx context.Context, noisy *raster.Image, sigma float64, seed uint64, progress parallel.Progress,
) (clean *raster.Image, used float64, err error) {
	channels := noisy.Channels
	if noisy.Grey() { // three equal channels share one noise, which is not white in colour
		noisy = raster.From(noisy, 1)
	}
	d := newDenoiser(noisy, seed)
	planes := make([]plane, noisy.Channels)
	count := float64(len(planes))
	variance := 0.0
	for k := range planes {
		d.noisy.load(noisy, k)
		planeSigma := sigma
		if sigma == 0 {
			planeSigma = estimateNoise(d.noisy, d.rng)
		}
		variance += planeSigma * planeSigma / count
		planes[k] = newPlane(noisy.Size())
		part := progress.Part(float64(k)/count, float64(k+1)/count)
		if err := d.denoisePlane(ctx, planes[k], float32(max(planeSigma, leastSigma)), part); err != nil {
			return nil, 0, err
		}
	}
	used = math.Sqrt(variance)
	clean = noisy.Levels.New(noisy.Width, noisy.Height, noisy.Channels)
	correct := unclipper(max(used, leastSigma))
	if noisy.Overshoots() { // Then nothing was clipped.
		correct = func(v float64) float64 { return v }
	}
	merge(clean, planes, correct)
	return raster.From(clean, channels), used, nil
}

// denoiser holds the buffers that are reused for each plane of an image.
type denoiser struct {
	noisy      plane      // noisy is the plane that is being denoised.
	pilot      plane      // pilot is the result of the first pass.
	weights    plane      // weights is the workspace of filter.apply.
	classes    []uint8    // classes holds the class of the block at each place.
	brightness *plane     // brightness is the result for the first plane, and nil until then.
	rng        *rand.Rand // rng draws the blocks for the noise estimate and for the bases.
}

func newDenoiser(img *raster.Image, seed uint64) *denoiser {
	noisy := newPlane(img.Size())
	return &denoiser{
		noisy:   noisy,
		pilot:   newPlane(img.Size()),
		weights: newPlane(img.Size()),
		classes: make([]uint8, len(noisy.pix)),
		rng:     random.New(seed, random.Denoiser),
	}
}

// denoisePlane runs both passes on d.noisy, and leaves the result in out.
func (d *denoiser) denoisePlane(ctx context.Context, out plane, sigma float32, progress parallel.Progress) error {
	threshold := filter{
		matchOn: d.structure(d.noisy),
		bases:   []kernel.Matrix[float32]{dctBasis()},
		level:   thresholdSigmas * sigma,
	}
	if err := threshold.apply(ctx, d.pilot, d.weights, d.noisy, progress.Part(0, pilotShare)); err != nil {
		return err
	}
	classify(d.classes, d.structure(d.pilot))
	wiener := filter{
		matchOn: d.structure(d.pilot),
		bases:   learnBases(d.noisy, d.classes, d.rng),
		classes: d.classes,
		level:   wienerSigmas * sigma,
		pilot:   &d.pilot,
	}
	if err := wiener.apply(ctx, out, d.weights, d.noisy, progress.Part(pilotShare, 1)); err != nil {
		return err
	}
	if d.brightness == nil {
		d.brightness = &out
	}
	return nil
}

// structure returns the plane in which families and classes are found. For the
// brightness that is own, its best estimate so far. The colour differences are
// faint, so they use the denoised brightness.
func (d *denoiser) structure(own plane) plane {
	if d.brightness != nil {
		return *d.brightness
	}
	return own
}

// Sigma returns the standard deviation of white noise in the brightness of noisy.
func Sigma(noisy *raster.Image, seed uint64) float64 {
	p := newPlane(noisy.Size())
	p.load(noisy, 0)
	return estimateNoise(p, random.New(seed, random.Denoiser))
}
