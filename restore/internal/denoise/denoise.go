// Package denoise estimates the noise of an image, and removes it by the
// collaborative filtering of Dabov, Foi, Katkovnik and Egiazarian, "Image
// Denoising by Sparse 3-D Transform-Domain Collaborative Filtering", with bases
// that are learned from the image.
//
// Its words are these:
//
//   - A plane is the brightness of the image, or one of its two colour differences. In a vivid
//     image, whose channels show different things, each channel counts as a brightness.
//   - A block is 8×8 pixels of a plane. One begins at every pixel, and its place is
//     the index of that pixel, its top left.
//   - A family is one block, its head, and the nearby blocks that are most like it.
//   - A tile is a square of places, whose heads seek their families in one region around it.
//   - The pilot is a first estimate of the clean plane.
//   - A class is a range of orientations, and has a basis of its own.
//   - A spectrum is the σ of the noise at each frequency of a block's DCT.
//   - The floor is what the flattest blocks hold at the finest frequencies.
//   - The growth is how the noise's variance rises with the brightness. It is evened
//     out, by a square root, before the planes are made.
//
// Each plane is filtered twice, family by family. A threshold on the DCT gives
// the pilot. A Wiener filter in the bases of the classes then gives the result.
package denoise

import (
	"context"
	"math/rand/v2"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/restore/internal/oriented"
)

const (
	// BlockSide is the side of a block, in pixels.
	BlockSide = kernel.BlockSide
	blockArea = BlockSide * BlockSide

	// thresholdSigmas is the threshold of the first pass, in units of σ. It is a little below
	// the 2.7 of Dabov and others, since a search that ends early leaves more detail in a family's differences.
	thresholdSigmas = 2.65
	// wienerSigmas is the noise that the Wiener filter assumes, in units of σ. The
	// pilot has lost some signal, so the full σ would blur.
	wienerSigmas = 0.85
	// smearedThresholdSigmas and smearedWienerSigmas take their place for smeared noise.
	// Neighbouring blocks share much of it, so that a family gathers it like signal.
	smearedThresholdSigmas = 3.0
	smearedWienerSigmas    = 1.18
	// nearInNoise and nearInPilot are the squared distances, in units of σ², at which the two passes
	// stop seeking members. Noise alone parts two blocks by 2·blockArea, so nearer ones only share its chance.
	nearInNoise = 0.9 * 2 * blockArea
	nearInPilot = 5
	// faintBrightness and faintColour are the two values of wienerGuide.faintBlock. Where the brightness
	// of blocks is alike, their colours seldom differ by more than noise.
	faintBrightness, faintColour = 1, 4
	// leastSigma is far below the noise of any data, and keeps the gains from being 0/0.
	leastSigma = 1e-12
	// pilotShare is about the share of the time that the first pass takes.
	pilotShare = 0.45
)

// Image returns noisy without the noise that model describes. The image must
// hold at least one block, and be the one that the model was made for.
func Image(
	ctx context.Context, noisy *raster.Image, model Model, seed uint64, progress parallel.Progress,
) (*raster.Image, error) {
	channels := noisy.Channels
	noisy = withoutEqualChannels(noisy)
	d := newDenoiser(noisy, seed)
	vivid := model.isVivid(noisy)
	if vivid {
		model, d.families = model.inChannels(noisy), familyStore{}
	}
	planes := make([]plane, noisy.Channels)
	count := float64(len(planes))
	corrections := make([]correction, noisy.Channels)
	for k := range planes {
		corrections[k] = model.correction(noisy, k)
		d.noisy.load(noisy, k, model.Growth, model.colours)
		planes[k] = newPlane(noisy.Size())
		part := progress.Part(float64(k)/count, float64(k+1)/count)
		if err := d.denoisePlane(ctx, planes[k], k == 0 || vivid, model.spectra[k], part); err != nil {
			return nil, err
		}
	}
	clean := noisy.WithLevels(noisy.Levels)
	clean.Pix = d.memory[:len(noisy.Pix)]
	merge(clean, planes, model.colours, corrections)
	return raster.From(clean, channels), nil
}

// correction returns what undoes the evening out of the growth, or else the bias of clipping
// in a channel of noisy.
func (m Model) correction(noisy *raster.Image, channel int) correction {
	if m.Growth.Gain > 0 {
		black := m.Growth.even(0)
		return func(mean float64, _, _ int) float64 { return m.Growth.uneven(mean + black) }
	}
	if noisy.Overshoots() { // Then nothing was clipped.
		return func(mean float64, _, _ int) float64 { return mean }
	}
	unclip := unclipper(max(m.Sigma()*m.colours.strengths[channel], leastSigma))
	return func(mean float64, x, y int) float64 {
		if m.flat.holds(x, y) { // It had no noise to be clipped.
			return mean
		}
		return unclip(mean)
	}
}

// denoiser holds the buffers that are reused for each plane of an image.
type denoiser struct {
	noisy    plane                   // noisy is the plane that is being denoised.
	pilot    plane                   // pilot is the result of the first pass.
	weights  plane                   // weights is the workspace of filter.apply.
	memory   []float32               // memory holds one of those for each channel, and at the end the clean image.
	classes  []uint8                 // classes holds the class of the block at each place.
	examples [oriented.Classes][]int // examples holds the places from which each class learns.
	families familyStore             // families keeps those of the brightness, if there is colour.
	rng      *rand.Rand              // rng draws the blocks that the bases are learned from.
}

func newDenoiser(img *raster.Image, seed uint64) *denoiser {
	d := &denoiser{rng: random.New(seed, random.Denoiser)}
	width, height := img.Width+2*margin, img.Height+2*margin
	d.memory = make([]float32, img.Channels*width*height)
	for k, p := range []*plane{&d.noisy, &d.pilot, &d.weights} {
		if k < img.Channels {
			*p = plane{pix: d.memory[k*width*height:][:width*height], width: width, height: height}
		} else {
			*p = newPlane(img.Size())
		}
	}
	d.classes = make([]uint8, width*height)
	if img.Channels > 1 {
		d.families = newFamilyStore(d.noisy)
	}
	return d
}

// denoisePlane runs both passes on d.noisy, and leaves the result in out. The colour differences
// are faint, so they use the families and the classes of the brightness's pilot.
func (d *denoiser) denoisePlane(
	ctx context.Context, out plane, brightness bool, noise spectrum, progress parallel.Progress,
) error {
	var thresholdFactor, wienerFactor float32 = thresholdSigmas, wienerSigmas
	wienerHeads := sparseLattice
	if !noise.white() {
		thresholdFactor, wienerFactor = smearedThresholdSigmas, smearedWienerSigmas
		wienerHeads = denseLattice
	}
	variance := float32(noise.sigma() * noise.sigma())
	threshold := filter{
		noisy:      d.noisy,
		out:        d.pilot,
		weights:    d.weights,
		lattice:    denseLattice,
		matchOn:    d.noisy,
		nearEnough: nearInNoise * variance,
		variances:  noise.variances([]kernel.Matrix[float32]{oriented.DCT()}, thresholdFactor),
	}
	var faintBlock float32 = faintBrightness
	if !brightness {
		threshold.families, faintBlock = d.families, faintColour
	}
	if err := threshold.apply(ctx, progress.Part(0, pilotShare)); err != nil {
		return err
	}
	if brightness {
		classify(d.classes, d.pilot)
		d.examples = drawPlaces(d.pilot, d.classes, d.rng)
	}
	learned := learnBases(d.noisy, d.examples)
	wiener := filter{
		noisy:      d.noisy,
		out:        out,
		weights:    d.weights,
		lattice:    wienerHeads,
		matchOn:    d.pilot,
		nearEnough: nearInPilot * variance,
		families:   d.families,
		variances:  noise.variances(learned, wienerFactor),
		wiener:     &wienerGuide{pilot: d.pilot, classes: d.classes, bases: packBases(learned), faintBlock: faintBlock},
	}
	return wiener.apply(ctx, progress.Part(pilotShare, 1))
}
