package measure

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/null"
)

// Cost holds the lasso's mean cost of held-out blocks. Where the dictionary has a flat atom,
// they lose their means first.
type Cost struct {
	// Own is that of the blocks, and Noise that of as many blocks of Gaussian noise. Each of those has the
	// brightness, or the offsets, and the strength of one block, and together they have the blocks' covariance.
	// For signals with no negative value, the noise is each channel's own values, shuffled, if those cost less.
	Own, Noise float64
	// Terms is the mean number of atoms in the code of a block.
	Terms float64
	// BeatsNoise says that Own is lower than noise would come.
	BeatsNoise bool
}

// LassoCost measures d, which was learned from y by the lasso, on up to 2,048 of the blocks heldOut.
func LassoCost(d *dict.Dictionary, y, heldOut *mat.Dense) (Cost, error) {
	const mostTested = 2048
	if err := check(d, y, heldOut); err != nil {
		return Cost{}, err
	}
	if kernel.IsEmpty(heldOut) || d.Coding.Lambda == 0 {
		return Cost{}, errors.New("measure: there are no held-out blocks, or the dictionary has no λ")
	}
	_, arePatches := d.Shape()
	blocks := someColumns(heldOut, mostTested, arePatches && d.HasFlatAtom())
	_, m := blocks.Dims()
	ground, noise := standIns(d, blocks)

	coder := d.Coder(dict.Coding{})
	own, terms := costs(d, coder, blocks)
	ofNoise, _ := costs(d, coder, noise)
	if !arePatches && mat.Min(blocks) >= 0 { // These may be counts, which are skewed without any structure.
		ofCounts, _ := costs(d, coder, shuffledRows(blocks, d.Settings.Seed))
		if floats.Sum(ofCounts) < floats.Sum(ofNoise) {
			ofNoise = ofCounts
		}
	}
	ofGround, _ := costs(d, coder, ground)
	c := Cost{Own: stat.Mean(own, nil), Noise: stat.Mean(ofNoise, nil), Terms: float64(terms) / float64(m)}
	floor := min(stat.Mean(ofGround, nil), c.Own, c.Noise) // Both pay that, so it is no part of the trial.
	c.BeatsNoise = m > 1 && null.Trial{Figure: c.Own - floor, Noise: c.Noise - floor, Tested: float64(m),
		Spread: stat.StdDev(floats.SubTo(own, own, ofNoise), nil), Fitted: fitted(d, y)}.Below()
	return c, nil
}

// costs returns that of each column of y, and the number of all their terms.
func costs(d *dict.Dictionary, coder *dict.Coder, y *mat.Dense) (each []float64, terms int) {
	x := coder.Encode(y)
	residual := d.Decode(x)
	residual.Sub(residual, y)
	each = kernel.ColumnNorms(residual)
	for j, length := range each {
		each[j] = length * length / 2
	}
	for k := range d.Len() {
		for j, v := range x.RawRowView(k) {
			if v != 0 {
				each[j] += coder.Lambda * math.Abs(v)
				terms++
			}
		}
	}
	return each, terms
}
