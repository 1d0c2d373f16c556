package restoring

import (
	"cmp"
	"math"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/restore"
)

// Denoised is what the denoising of one image gave.
type Denoised struct {
	Input  string `json:"input"`
	Output string `json:"output"`
	// Noise is the kind of noise that was removed.
	Noise string `json:"noise"`
	// Sigma is on 0..255, and SigmaInFile in the file's own units.
	Sigma       float64 `json:"sigma"`
	SigmaInFile float64 `json:"sigma_file"`
	Estimated   bool    `json:"estimated"`
	// Planes holds the estimated σ of brightness and the colour differences, on 0..255.
	Planes []float64 `json:"sigma_planes"`
	// Gain is the variance that a unit of brightness adds to photon noise, in the file's units.
	Gain *float64 `json:"gain"`
	// Removed is the root mean square of the change, on 0..255.
	Removed   float64           `json:"removed"`
	PSNR      *measure.Decibels `json:"psnr"`
	NoisyPSNR *measure.Decibels `json:"psnr_noisy"`
	warning.List
}

// noiseTally gathers what was found in the frames of an image, and what was removed.
type noiseTally struct {
	// strongest is the noise of the frame that has the most.
	strongest restore.Noise
	// variances is the sum over the frames.
	variances float64
	change    errorTally
	// span is the distance from black to white in the file's units, and contrast
	// the share of it that the bulk of a frame fills at most.
	span, contrast float64
	// lightBefore and lightAfter sum the frames' mean shares of white.
	lightBefore, lightAfter float64
	// counts says that some frame seems to hold counts of photons.
	counts bool
	// ambiguous says that the estimate of some frame is no measure for a given σ.
	ambiguous bool
}

func (t *noiseTally) add(found restore.Noise, noisy, clean *imagefile.Picture) error {
	if found.Sigma >= t.strongest.Sigma {
		t.strongest = found
	}
	t.variances += found.Sigma * found.Sigma
	t.span = noisy.Span()
	low, high := noisy.Bulk()
	t.contrast = max(t.contrast, (float64(high)-float64(low))/(noisy.White-noisy.Black))
	t.counts = t.counts || found.Kind == restore.PhotonNoise || areLowCounts(noisy.Image)
	t.ambiguous = t.ambiguous || found.Ambiguous
	t.lightBefore += noisy.Brightness()
	t.lightAfter += clean.Brightness()
	return t.change.add(clean, noisy)
}

// areLowCounts reports whether the least value of m is zero, as a fifth of them are.
func areLowCounts(m *raster.Image) bool {
	zeros := 0
	for _, v := range m.Pix {
		if v < 0 {
			return false
		}
		if v == 0 {
			zeros++
		}
	}
	return 5*zeros >= len(m.Pix)
}

// summarize returns the figures of the noise, and the warnings about them.
func (d Denoising) summarize(t noiseTally) Denoised {
	const (
		farOff    = 2     // This is a ratio of two σ.
		lostLight = 0.05  // This is a share of the mean.
		nothing   = 0.003 // This share of the contrast is less than one level of 255.
	)
	estimate := 255 * math.Sqrt(t.variances/float64(t.change.frames))
	given := d.givenSigma(t.span)
	done := Denoised{
		Sigma:     cmp.Or(given, estimate),
		Estimated: given == 0,
		Removed:   255 * math.Sqrt(t.change.meanSquares/float64(t.change.frames)),
	}
	done.SigmaInFile = done.Sigma * (t.span / 255)
	for _, sigma := range t.strongest.Planes {
		done.Planes = append(done.Planes, 255*sigma)
	}
	kind := t.strongest.Kind
	if d.Dictionary != nil || given > 0 && d.Noise == restore.AutoNoise {
		kind = restore.WhiteNoise
	}
	done.Noise = kind.String()
	if kind == restore.PhotonNoise && done.Estimated {
		done.Gain = new(t.strongest.Gain * t.span)
	}

	if kind != t.strongest.Kind {
		done.Add(warning.New(warning.OtherNoise,
			"the noise looks like %v noise, which --dict and a bare --sigma take for white",
			t.strongest.Kind))
	}
	if !t.ambiguous && (done.Sigma > farOff*estimate || farOff*done.Sigma < estimate) {
		done.Add(warning.New(warning.SigmaFarOff,
			"the given σ of %.3g is far from the estimate of %.3g, both on 0..255 from black to white",
			given, estimate))
	}
	if done.Removed <= 255*nothing*t.contrast {
		done.Add(warning.New(warning.NothingRemoved,
			"next to nothing was removed; if you see noise, try --noise smeared, or give --sigma"))
	}
	if kept := t.lightAfter / t.lightBefore; t.counts && math.Abs(kept-1) > lostLight {
		done.Add(warning.New(warning.LostLight, "the result has %.0f%% of the light, as the counts are very low; "+
			"do not measure brightness in it, and only a .npy keeps fractions of a count", 100*kept))
	}
	return done
}
