package restore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/patchdict/patchdict/restore/internal/denoise"
)

// ErrAmbiguousNoise is the error of [Denoise] for an image whose σ it cannot estimate, and was not given.
var ErrAmbiguousNoise = errors.New("the noise cannot be told from fine detail, such as texture or crowded stars")

// DenoiseSettings control [Denoise]. Every field has a default.
type DenoiseSettings struct {
	// Sigma is the standard deviation of the noise, where black is 0 and white
	// is 1. If it is 0, it is estimated from the image. Otherwise the noise is taken
	// to be white, unless Noise is SmearedNoise or PhotonNoise: then the estimate of
	// that kind is scaled to this σ.
	Sigma float64
	// Noise is the kind of noise to remove. By default it is found from the image.
	Noise NoiseKind
	// Seed chooses the blocks from which σ is estimated and the bases are learned.
	Seed uint64
	// Progress, if not nil, is told the fraction done, by one goroutine at a time.
	Progress func(done float64)
}

// Denoise removes noise from img, with bases that it learns from img itself. It
// also returns the σ that it used. [EstimateNoise] tells more of the noise that it finds.
// Without a Sigma, it returns [ErrAmbiguousNoise] if it cannot tell the noise from the picture.
//
// It filters families of similar 8×8 blocks together, as in Dabov, Foi,
// Katkovnik and Egiazarian, "Image Denoising by Sparse 3-D Transform-Domain
// Collaborative Filtering". A threshold on the DCT gives a first estimate, the
// pilot. The blocks are then put in classes by their orientation in the pilot, a
// basis is learned for each class, and a Wiener filter in those bases gives the
// result.
func Denoise(
	ctx context.Context, img image.Image, settings DenoiseSettings,
) (clean image.Image, sigma float64, err error) {
	if !(settings.Sigma >= 0 && settings.Sigma <= 1) { // NaN fails too
		return nil, 0, fmt.Errorf("restore: sigma %v is outside 0..1", settings.Sigma)
	}
	noisy, err := noisyRaster(img, settings.Noise)
	if err != nil {
		return nil, 0, err
	}
	model := settings.model(noisy)
	if model.Ambiguous && settings.Sigma == 0 {
		return nil, 0, ErrAmbiguousNoise
	}
	filtered, err := denoise.Image(ctx, noisy.Image, model, settings.Seed, settings.Progress)
	if err != nil {
		return nil, 0, err
	}
	return noisy.untame(filtered), cmp.Or(settings.Sigma, noisy.unit()*model.Sigma()), nil
}

// model returns the noise that s asks to have removed from noisy.
func (s DenoiseSettings) model(noisy tamed) denoise.Model {
	sigma := min(s.Sigma/noisy.unit(), 1)
	switch {
	case s.Sigma == 0:
		return denoise.Estimate(noisy.Image, s.Noise, s.Seed)
	case s.Noise == AutoNoise || s.Noise == WhiteNoise:
		return denoise.WhiteModel(noisy.Image, sigma)
	}
	return denoise.Estimate(noisy.Image, s.Noise, s.Seed).Scaled(sigma)
}
