package restore

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"math/rand/v2"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
)

// DenoiseSettings control [Denoise]. The zero value works.
type DenoiseSettings struct {
	Sigma float64 // the noise's standard deviation on 0..1; 0 means that it is estimated
	Seed  uint64  // of the patches that are learned from
	// Progress, if not nil, is told the fraction done, by one goroutine at a time.
	Progress func(done float64)
}

// Denoise removes white Gaussian noise from img, with bases that it learns from
// img itself. It also returns the σ that it went by.
//
// It filters families of similar 8×8 patches together, as in Dabov, Foi,
// Katkovnik and Egiazarian, "Image Denoising by Sparse 3-D Transform-Domain
// Collaborative Filtering". A threshold on the DCT gives a pilot image. The
// patches are then put in classes by the pilot's orientation, a basis is
// learned for each class, and a Wiener filter in those bases gives the result.
func Denoise(ctx context.Context, img image.Image, settings DenoiseSettings) (clean image.Image, sigma float64, err error) {
	if !(settings.Sigma >= 0 && settings.Sigma <= 1) {
		return nil, 0, fmt.Errorf("restore: sigma %v is outside 0..1", settings.Sigma)
	}
	if _, _, err := (patches.Grid{}).Dims(img.Bounds().Size()); err != nil {
		return nil, 0, err
	}
	channels := raster.Channels(img)
	src := raster.From(img, channels)
	if src.Grey() { // three equal channels have one noise between them
		src = raster.From(src, 1)
	}
	fresh := func() plane { return newPlane(src.Width+2*margin, src.Height+2*margin) }
	d := denoiser{noisy: fresh(), pilot: fresh(), weights: fresh(), rng: rand.New(rand.NewPCG(settings.Seed, 5))}
	d.classes = make([]uint8, len(d.noisy.pix))
	planes, variance := make([]plane, src.Channels), 0.0
	for k := range planes {
		d.noisy.load(src, k)
		if sigma = settings.Sigma; sigma == 0 {
			sigma = estimateNoise(d.noisy, d.rng)
		}
		variance += sigma * sigma / float64(len(planes))
		planes[k] = fresh()
		progress := parallel.Progress(settings.Progress).Part(float64(k)/float64(len(planes)), float64(k+1)/float64(len(planes)))
		if err := d.run(ctx, planes[k], float32(max(sigma, leastSigma)), progress); err != nil {
			return nil, 0, err
		}
	}
	sigma = math.Sqrt(variance)
	out := raster.New(src.Width, src.Height, src.Channels)
	merge(out, planes, unclip(max(sigma, leastSigma)))
	return raster.From(out, channels), sigma, nil
}

// leastSigma is far below a 16-bit step, and keeps the gains from being 0/0.
const leastSigma = 1e-7

// denoiser holds what the planes of an image take turns with.
type denoiser struct {
	noisy, pilot, weights plane
	brightness            *plane // once it is clean
	classes               []uint8
	rng                   *rand.Rand
}

// run denoises d.noisy into out. The colour planes have little structure of
// their own, and follow the brightness in finding it.
func (d *denoiser) run(ctx context.Context, out plane, sigma float32, progress parallel.Progress) error {
	const (
		threshold = 2.7  // times σ
		wiener    = 0.85 // times σ: the pilot has lost some signal, so full strength would blur
	)
	rough := filter{likeness: *cmp.Or(d.brightness, &d.noisy), bases: []kernel.Matrix[float32]{dctBasis()}, level: threshold * sigma}
	if err := rough.apply(ctx, d.pilot, d.weights, d.noisy, progress.Part(0, 0.45)); err != nil {
		return err
	}
	structure := *cmp.Or(d.brightness, &d.pilot)
	classify(d.classes, structure)
	fine := filter{likeness: structure, bases: learnBases(d.noisy, d.classes, d.rng), classes: d.classes, level: wiener * sigma, guide: &d.pilot}
	d.brightness = cmp.Or(d.brightness, &out)
	return fine.apply(ctx, out, d.weights, d.noisy, progress.Part(0.45, 1))
}
