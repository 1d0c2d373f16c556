package restoring

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/restore"
)

var errNeedsSigma = fmt.Errorf("%w; state its strength with --sigma or --sigma-file", restore.ErrAmbiguousNoise)

// Denoising removes the noise of images.
type Denoising struct {
	Noise restore.NoiseKind
	// Sigma is on 0..255 from black to white, and SigmaInFile in the file's units.
	// Both are 0 if it is to be estimated.
	Sigma, SigmaInFile float64
	Seed               uint64
	// Dictionary, if not nil, removes white noise by pursuit.
	Dictionary *dict.Dictionary
}

// Run writes source without its noise. reference is a clean image to measure against, or nil.
func (d Denoising) Run(ctx context.Context, source, reference *imagefile.File, out Output,
	progress parallel.Progress) (Denoised, error) {
	source, err := source.CarriedTo(out.Kind)
	if err != nil {
		return Denoised{}, err
	}
	if err := denoisingCost.checkFile(source); err != nil {
		return Denoised{}, err
	}
	if reference != nil {
		reference = reference.Like(source)
	}
	score := &scorer{reference: reference, source: source, stop: func() {}}
	defer func() { score.stop() }()
	var tally noiseTally
	denoiseFrame := func(noisy *imagefile.Picture, progress parallel.Progress) (*imagefile.Picture, error) {
		if noisy.Flat() && source.Frames == 1 {
			return nil, fmt.Errorf("%s: %w", source.Name, imagefile.ErrFlat)
		}
		if err := score.addNoisy(noisy); err != nil {
			return nil, err
		}
		clean, err := d.denoiseFrame(ctx, noisy, out.Kind == ".npy", &tally, progress)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source.Name, err)
		}
		return clean, score.addClean(clean)
	}
	warnings, err := rework(ctx, source, out, progress, denoisingCost.guard(source, denoiseFrame))
	if err != nil {
		return Denoised{}, err
	}
	done := d.summarize(tally)
	done.Input, done.Output = source.Name, out.Path
	done.List = warning.ListOf(slices.Concat(warnings.All(), done.All(), score.warnings))
	done.NoisyPSNR, done.PSNR = score.results()
	return done, nil
}

// givenSigma returns σ on 0..255 for a file that has the given span from black to
// white, or 0 if it is to be estimated.
func (d Denoising) givenSigma(span float64) float64 { return cmp.Or(d.Sigma, 255*d.SigmaInFile/span) }

// denoiseFrame keeps fractions of photon counts if the output holds floats.
func (d Denoising) denoiseFrame(ctx context.Context, noisy *imagefile.Picture, toFloats bool, tally *noiseTally,
	progress parallel.Progress) (*imagefile.Picture, error) {
	sigma := d.givenSigma(noisy.Span()) / 255
	if sigma > 1 {
		return nil, fmt.Errorf("--sigma-file %g is more than the %g from black to white", d.SigmaInFile, noisy.Span())
	}
	original := noisy.Image
	estimate := sync.OnceValues(func() (restore.Noise, error) {
		return restore.EstimateNoise(original, d.Noise, d.Seed)
	})
	// A small image has its estimate made beside the denoising, unless that needs it. A
	// large one would gain next to no time from that, and hold the memory of both at once.
	const manySamples = 1 << 21
	mayKeepFractions := toFloats && noisy.HasIntegers() && noisy.Units != nil && sigma == 0 && d.Dictionary == nil
	if mayKeepFractions || d.Dictionary != nil || len(noisy.Pix) > manySamples {
		found, err := estimate()
		if err != nil {
			return nil, err
		}
		if mayKeepFractions && found.Kind == restore.PhotonNoise {
			noisy = noisy.WithFractions()
		}
		if found.Ambiguous && sigma == 0 {
			return nil, errNeedsSigma
		}
		if d.Dictionary != nil {
			sigma = cmp.Or(sigma, found.Sigma)
		}
	} else {
		go estimate()
	}
	var img image.Image
	var err error
	if d.Dictionary != nil {
		img, err = restore.DenoiseWith(ctx, noisy.Image, d.Dictionary, sigma, progress)
	} else {
		settings := restore.DenoiseSettings{Noise: d.Noise, Sigma: sigma, Seed: d.Seed, Progress: progress}
		img, _, err = restore.Denoise(ctx, noisy.Image, settings)
	}
	if errors.Is(err, restore.ErrAmbiguousNoise) {
		return nil, errNeedsSigma
	}
	found, estimateErr := estimate()
	if err := cmp.Or(estimateErr, err); err != nil {
		return nil, err
	}
	clean := storedAs(noisy, img)
	return clean, tally.add(found, noisy, clean)
}
