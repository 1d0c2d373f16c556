package denoise

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
)

const (
	// leastImbalance is the ratio of two channels' σ from which their noise counts as unequal.
	leastImbalance = 2
	// noiseless is the strength of a channel without noise. It is not 0, since samples are divided by it.
	noiseless = 1e-3
	// colourBlocks is the number of blocks in which the channels are compared.
	colourBlocks = 2048
)

// colours says how the channels of an image are mixed into as many planes.
type colours struct {
	// axes holds the weight of each channel in each plane, by planes. It is orthonormal.
	axes [3][3]float32
	// strengths holds the σ of each channel's noise over the root mean square of all. A
	// channel is divided by its strength before it is mixed.
	strengths [3]float64
}

var (
	alike = [3]float64{1, 1, 1}
	// unmixed makes a plane of each channel.
	unmixed = colours{axes: [3][3]float32{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, strengths: alike}
	// opponent makes the brightness and two colour differences.
	opponent = colours{strengths: alike, axes: [3][3]float32{
		{1 / sqrt3, 1 / sqrt3, 1 / sqrt3},
		{1 / math.Sqrt2, 0, -1 / math.Sqrt2},
		{1 / (math.Sqrt2 * sqrt3), -2 / (math.Sqrt2 * sqrt3), 1 / (math.Sqrt2 * sqrt3)},
	}}
)

const sqrt3 = 1.7320508075688772

// usualColours returns those for equal noise in all channels of img.
func usualColours(img *raster.Image) colours {
	if img.Channels == 1 {
		return unmixed
	}
	return opponent
}

// Strengths returns the σ of the noise in each channel of img, over the root mean square of
// all. They are 1 unless they differ much. The image must hold at least one block.
func Strengths(img *raster.Image) [3]float64 { return findColours(img).strengths }

// findColours returns the colours that suit white noise in img.
func findColours(img *raster.Image) colours {
	if img.Channels == 1 {
		return unmixed
	}
	s := noisySample(img)
	if s.area < leastTellingArea { // The finest pattern alone would say too little.
		return s.colours(Growth{}, fineSigma)
	}
	return s.colours(Growth{}, finestSigma)
}

// noisySample returns blocks of img in which the noise of its channels can be compared.
func noisySample(img *raster.Image) sample {
	s := drawSample(img, random.New(0, random.Survey)).first(colourBlocks).withoutFlat(findFlat(img))
	return s.withoutClipped(barelyClipped, float32(img.Black), float32(img.White))
}

// fineSigma returns a figure that is in proportion to the σ of the noise in blocks, even if that is smeared.
func fineSigma(blocks kernel.Matrix[float32]) float64 {
	const flatShare = 0.1
	powers := bandPowers(inDCT(blocks), firstFine, finest)
	return math.Sqrt(quantile(len(powers), func(i int) float64 { return powers[i] }, flatShare))
}

// colours returns those that leave the planes of s with independent noise, by the given
// measure of a channel's σ. If those differ, the opponent colours would spread the noise
// of the worst channel over the best.
func (s sample) colours(growth Growth, measure func(blocks kernel.Matrix[float32]) float64) colours {
	if s.img.Channels == 1 {
		return unmixed
	}
	var found colours
	sigmas := found.strengths[:]
	for c := range sigmas {
		sigmas[c] = measure(s.first(colourBlocks).blocks(c, growth, unmixed))
	}
	if slices.Max(sigmas) <= max(leastImbalance*slices.Min(sigmas), leastSigma) {
		return opponent
	}
	floats.Scale(sqrt3/floats.Norm(sigmas, 2), sigmas)

	// The first axis is grey, so that it gets all the detail that the channels share. The two
	// cleanest channels complete the basis. One without noise so gets a plane to itself.
	order := []int{0, 1, 2}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(sigmas[a], sigmas[b]) })
	directions := mat.NewDense(3, 3, nil)
	directions.Set(order[0], 1, 1)
	directions.Set(order[1], 2, 1)
	for c, sigma := range sigmas {
		if sigma > noiseless {
			directions.Set(c, 0, 1/sigma)
		}
		sigmas[c] = max(sigma, noiseless)
	}
	var qr mat.QR
	qr.Factorize(directions)
	var q mat.Dense
	qr.QTo(&q)
	q.Scale(math.Copysign(1, q.At(order[2], 0)), &q) // The first plane rises with the brightness.
	for i := range 9 {
		found.axes[i/3][i%3] = float32(q.At(i%3, i/3))
	}
	return found
}

// into returns the weight of each channel in plane number k.
func (m colours) into(k int) (weights [3]float32) {
	for c, strength := range m.strengths {
		weights[c] = m.axes[k][c] / float32(strength)
	}
	return weights
}

// outOf returns the weight of plane number k in each channel.
func (m colours) outOf(k int) (weights [3]float64) {
	for c, strength := range m.strengths {
		weights[c] = float64(m.axes[k][c]) * strength
	}
	return weights
}
