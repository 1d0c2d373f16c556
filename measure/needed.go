package measure

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
)

const (
	// heldShare is the share of the energy that the needed atoms hold.
	heldShare = 0.95
	// longestCounted is the most samples of a block whose atoms are counted. All principal
	// axes of longer blocks take more time than learning from them does.
	longestCounted = 256
)

// AtomsNeeded returns the number of coefficients a block that hold 95% of the pictures' energy.
// The blocks are those of [Robust], on their principal axes, and all share one threshold. As
// nothing is whitened, it sees that a weave or a grating is simple, which Robust cannot.
//
// Its standard error is a jackknife's, like that of the robust score. Both are nil if the pictures have too little
// detail, or a block has fewer than 8 samples or more than 256.
func (s *Survey) AtomsNeeded() (needed, standardError *float64) {
	s = cmp.Or(s, &Survey{})
	if !s.hasDetail() || s.shape.Len() > longestCounted {
		return nil, nil
	}
	_, axes, ok := principalAxes(s.covariance())
	if !ok {
		return nil, nil
	}
	centerColumns(kernel.View(axes), s.shape.Channels()) // This blinds them to the blocks' means.

	// The sample lies in the order of the pixels, so every few of its blocks are as even a sample.
	const every, chunk = 4, 96
	blocks := s.blocks
	blocks.Rows, blocks.RowStep = blocks.Rows/every, blocks.RowStep*every
	packed, product := kernel.Pack(kernel.Single(axes)), kernel.NewPadded[float32](chunk, blocks.Cols)
	var tallies [len(byTile{})]tallyBySize
	for first := 0; first < blocks.Rows; first += chunk {
		part := blocks.RowRange(first, chunk)
		packed.Mul(product, part)
		for i := range part.Rows {
			origin := s.origins[(first+i)*every]
			tallies[origin.tile].add(product.Row(i)[:blocks.Cols], origin.weight)
		}
	}
	var all tallyBySize
	for tile := range tallies {
		floats.Add(all.counts[:], tallies[tile].counts[:])
		floats.Add(all.energies[:], tallies[tile].energies[:])
	}
	count, last := all.holding(heldShare)
	// A tile brings its coefficients above the threshold, and as many at the threshold as make up its share.
	var counts byTile
	for tile := range tallies {
		t := &tallies[tile]
		missing := heldShare*floats.Sum(t.energies[:]) - floats.Sum(t.energies[last+1:])
		counts[tile] = every * (floats.Sum(t.counts[last+1:]) + missing*all.counts[last]/all.energies[last])
	}
	return new(every * count / floats.Sum(s.places[:])), new(sharing * jackknife(counts, s.places))
}

// AtomsNeededByNoise is [Survey.AtomsNeeded] of white Gaussian noise: 34.8 for grey blocks of 8×8.
func AtomsNeededByNoise(shape patches.Shape) float64 {
	const share = 0.55307 // The squares above 0.35185 hold 95% of a Gaussian's energy, and are this share of all.
	return share * float64(shape.Len()-shape.Channels())
}

// droppedBits leaves of a float32's size its exponent and three more bits, so an octave has eight bins.
const droppedBits = 20

// tallyBySize counts coefficients, and adds up their energy, in bins of their squares.
type tallyBySize struct {
	counts, energies [1 << (31 - droppedBits)]float64
}

// add takes in the coefficients of a block that stands for weight blocks, and is scaled by the root of that.
func (t *tallyBySize) add(scaled []float32, weight float32) {
	inverse := 1 / weight
	for _, c := range scaled {
		bin := math.Float32bits(c*c*inverse) >> droppedBits % uint32(len(t.counts))
		t.counts[bin] += float64(weight)
		t.energies[bin] += float64(c * c)
	}
}

// holding returns how many of the largest coefficients hold a share of the energy, and the bin of the smallest of them.
func (t *tallyBySize) holding(share float64) (count float64, last int) {
	missing := share * floats.Sum(t.energies[:])
	for bin := len(t.counts) - 1; bin >= 0; bin-- {
		if t.energies[bin] > missing {
			return count + t.counts[bin]*missing/t.energies[bin], bin
		}
		count += t.counts[bin]
		missing -= t.energies[bin]
	}
	return count, 0
}
