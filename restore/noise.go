package restore

import (
	"fmt"
	"image"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/restore/internal/denoise"
)

// NoiseKind says how noise varies with frequency and with brightness. It prints as
// "auto", "white", "smeared" or "photon".
type NoiseKind = denoise.Kind

const (
	// AutoNoise leaves the kind to be found from the image.
	AutoNoise = denoise.Auto
	// WhiteNoise is equally strong at every frequency and brightness.
	WhiteNoise = denoise.White
	// SmearedNoise is shared by neighbouring pixels, as it is after a camera's
	// processing, scaling or JPEG. Each frequency has a σ of its own.
	SmearedNoise = denoise.Smeared
	// PhotonNoise has a variance that grows with the brightness, as that of counts
	// does. It may be smeared too.
	PhotonNoise = denoise.Photon
)

// Noise describes the noise of an image, where black is 0 and white is 1.
type Noise struct {
	// Kind is the kind that was asked for or found. It is never AutoNoise.
	Kind NoiseKind
	// Sigma is the root mean square of the noise over the noisy parts of the image.
	Sigma float64
	// Planes holds the σ of each plane that is denoised: the brightness and, if the
	// image has colour, two colour differences. Sigma is their root mean square.
	Planes []float64
	// Gain is what the variance of photon noise grows by from black to white: a sample's
	// variance is Gain·value + Floor. It is 0 for the other kinds.
	Gain float64
	// Floor is the variance of photon noise at black, and 0 for the other kinds. It is
	// negative if the sensor adds an offset to its counts.
	Floor float64
	// Ambiguous says that the noise cannot be told from detail, such as texture or crowded stars.
	// The other fields may then describe that detail, and [Denoise] needs a Sigma.
	Ambiguous bool
}

// EstimateNoise returns the noise that [Denoise] removes from img when it is given
// this kind and seed, and no Sigma. Flat and clipped areas hold no noise, and are
// left out. It works on a sample of the blocks, so it is quick at any size.
func EstimateNoise(img image.Image, kind NoiseKind, seed uint64) (Noise, error) {
	noisy, err := noisyRaster(img, kind)
	if err != nil {
		return Noise{}, err
	}
	model := denoise.Estimate(noisy.Image, kind, seed)
	unit, planes := noisy.unit(), model.Planes()
	floats.Scale(unit, planes)
	gain := unit * model.Growth.Gain
	return Noise{
		Kind:      model.Kind,
		Sigma:     unit * model.Sigma(),
		Planes:    planes,
		Gain:      gain,
		Floor:     unit*unit*model.Growth.Floor - gain*noisy.original.Share(float32(noisy.Black)),
		Ambiguous: model.Ambiguous,
	}, nil
}

// noisyRaster returns the pixels of img, or an error if it is smaller than a block or kind is unknown.
func noisyRaster(img image.Image, kind NoiseKind) (tamed, error) {
	if kind < AutoNoise || kind > PhotonNoise {
		return tamed{}, fmt.Errorf("restore: %d is no kind of noise", kind)
	}
	grid := patches.Grid{Shape: patches.Shape{Side: denoise.BlockSide}}
	if _, _, err := grid.Dims(raster.Bounds(img).Size()); err != nil {
		return tamed{}, err
	}
	return tame(raster.Of(img)), nil
}
