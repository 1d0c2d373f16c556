// Package random gives each use of a seed a stream of numbers of its own, so
// that no two random choices of one run are related.
package random

import "math/rand/v2"

// Stream names one use of a seed. The values decide what a seed gives, so they
// never change.
type Stream uint64

const (
	// Blocks chooses the blocks that are drawn from an image.
	Blocks Stream = 0
	// Starts draws the starts on the sphere, and their minibatches.
	Starts Stream = 1
	// Orthogonal draws a planted orthogonal dictionary.
	Orthogonal Stream = 2
	// Joint draws the minibatches of the descent over all atoms at once.
	Joint Stream = 3
	// Quotas chooses the images that get a block more than the others.
	Quotas Stream = 4
	// Denoiser chooses the blocks that the denoiser learns from.
	Denoiser Stream = 5
	// Pool chooses the blocks, at every shift, that a basis is refined on.
	Pool Stream = 6
	// Refinement shuffles that pool.
	Refinement Stream = 7
	// Survey draws the blocks by which a picture itself is measured.
	Survey Stream = 8
	// Bootstrap resamples the scores of a group of images.
	Bootstrap Stream = 9
	// Probes draws the vectors from which a power iteration sets out.
	Probes Stream = 10
	// Noise draws the Gaussian noise that a dictionary of signals is held against.
	Noise Stream = 11
	// Signals chooses the signals of a data matrix that are held out.
	Signals Stream = 20
)

// Planted returns the stream of one part of a planted problem's coefficients.
func Planted(part int) Stream { return Stream(1+part) << 32 }

// New returns the generator of a stream.
func New(seed uint64, stream Stream) *rand.Rand {
	return rand.New(rand.NewPCG(seed, uint64(stream)))
}
