// Package measure says how sparse a basis makes blocks, beside the yardsticks
// that give the figure its meaning.
//
// The figure is ℓ1/ℓ2: the mean of ‖x‖₁/‖x‖₂ over the blocks' coefficients x.
// Lower is sparser. A basis fits its own blocks a little too well, so the
// verdict goes by blocks that were held out.
//
// That figure says how good a basis is. To compare pictures, take the [Robust]
// score of a [Survey] instead.
package measure

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/null"
	"github.com/patchdict/patchdict/internal/num/sparse"
)

// Figures describe a basis A, with its whitening P, on blocks Y.
//
// The ℓ1/ℓ2 of a pursuit's codes means nothing, so an overcomplete dictionary is judged by
// what they lose. It has only Keep, PSNR, HeldOut, Coherence, Dimension and Atoms.
type Figures struct {
	// Sparsity is that of the coefficients A⁻¹PY.
	Sparsity dict.Sparsity
	// RegionalError is the standard error of its mean where neighbouring blocks are alike, as in a picture.
	RegionalError float64
	// DCT is ℓ1/ℓ2 of the DCT of the whitened blocks PY. It is 0 if the blocks
	// are no patches, or if the basis was kept to their strongest directions.
	DCT float64
	// Whitened is ℓ1/ℓ2 of PY itself. It is 0 if P is the identity, or if the
	// basis was kept to the strongest directions.
	Whitened float64
	// Noise is ℓ1/ℓ2 of Gaussian noise in as many dimensions.
	Noise float64
	// HeldOut is nil unless blocks were held out, of which a basis needs two.
	HeldOut *HeldOut
	// L1 is the mean of |AᵀPY|, which the solvers minimise.
	L1 float64
	// Condition and Coherence are those of A.
	Condition, Coherence float64
	// Dimension is the number of samples in a block, and Atoms that of the atoms.
	Dimension, Atoms int
	// Signals says that the columns of Y are no blocks of an image, which the verdict's words follow.
	Signals bool
	// Keep is the number of atoms that an overcomplete dictionary gives a block, and 0 for a basis.
	Keep int
	// PSNR is that of the blocks with Keep atoms each, as [PSNR] gives it. It is 0 where HeldOut has the fairer figure.
	PSNR float64
}

// HeldOut holds the figures of blocks that the basis was not learned from.
type HeldOut struct {
	// Sparsity and DCT are as in [Figures].
	Sparsity, DCT float64
	// GapError is the standard error of the difference between the two.
	GapError float64
	// PSNR is as in [Figures], and PSNRDCT that of as many atoms of the DCT, if the blocks are patches.
	PSNR, PSNRDCT float64
	// AgainstNoise holds them against noise of their covariance: a basis by ℓ1/ℓ2, and other atoms by the share of
	// the energy that they miss. Blocks count by their energy there, and patches are without their brightness.
	AgainstNoise null.Trial
}

// Basis measures d on the blocks y that it was learned from, and on heldOut,
// which may be nil. If d was learned on centred blocks, both are centred first.
// It measures an overcomplete dictionary too, by the other figures that [Figures] names.
func Basis(d *dict.Dictionary, y, heldOut *mat.Dense) (Figures, error) {
	if err := check(d, y, heldOut); err != nil {
		return Figures{}, err
	}
	if d.Kind() == dict.KindOvercomplete {
		return overcomplete(d, y, heldOut)
	}
	if !kernel.IsEmpty(d.Means) {
		plain, means := *d, mat.Col(nil, 0, d.Means)
		plain.Means = nil
		if heldOut != nil {
			heldOut = kernel.View(kernel.Shift(heldOut, means, nil)).Dense()
		}
		return Basis(&plain, kernel.View(kernel.Shift(y, means, nil)).Dense(), heldOut)
	}
	n, r := d.Basis.Dims()
	coder := d.Coder(dict.Coding{})
	y = coder.AsLearned(y)
	filters := filtersOf(d)
	const rounding = 1e-10
	norms, coherence := sparse.NormsOfProduct(filters, y), d.Coherence()
	responses := norms.L1 // AᵀP is AᵀA times the filters, and so for orthonormal atoms the filters themselves.
	if coherence > rounding || !floats.EqualApprox(kernel.ColumnNorms(d.Basis), slices.Repeat([]float64{1}, r), rounding) {
		responses = sparse.NormsOfProduct(kernel.Product(kernel.Product(d.Basis.T(), d.Basis), filters), y).L1
	}
	f := Figures{
		Sparsity:  norms.Sparsity(),
		Noise:     dict.NoiseSparsity(codingAtoms(d)),
		L1:        floats.Sum(responses) / float64(r*len(responses)),
		Condition: d.Condition(),
		Coherence: coherence,
		Dimension: n,
		Atoms:     r,
		Signals:   d.Form == dict.SignalForm(),
	}
	f.RegionalError = max(regionalError(norms.Ratios()), f.Sparsity.StandardError)
	if f.L1 == 0 {
		return Figures{}, errors.New("measure: all blocks are zero")
	}
	if d.Whitening != nil && !truncated(d) && !mat.Equal(d.Whitening, kernel.Identity[float64](n)) {
		f.Whitened = sparse.NormsOfProduct(d.Whitening, y).Sparsity().Mean
	}
	dct := whitenedDCT(d)
	if dct != nil {
		f.DCT = sparse.NormsOfProduct(dct, y).Sparsity().Mean
	}
	if heldOut != nil {
		heldOut = coder.AsLearned(heldOut)
		f.HeldOut = measureHeldOut(filters, dct, heldOut)
	}
	if f.HeldOut != nil {
		f.HeldOut.AgainstNoise = againstNoise(d, sparsityBy(filters), y, heldOut)
	}
	return f, nil
}

// overcomplete returns the figures of a dictionary that is no basis.
func overcomplete(d *dict.Dictionary, y, heldOut *mat.Dense) (Figures, error) {
	f := Figures{Keep: d.Coder(dict.Coding{}).Keep, Coherence: d.Coherence(), Dimension: d.Samples(), Atoms: d.Len()}
	f.Signals = d.Form == dict.SignalForm()
	f.Keep = cmp.Or(f.Keep, d.Len()) // Filters use every atom.
	learned, err := PSNR(d, cmp.Or(heldOut, y), f.Keep)
	if err != nil {
		return Figures{}, err
	}
	if heldOut == nil {
		f.PSNR = learned[f.Keep]
		return f, nil
	}
	signals := heldOut
	if !kernel.IsEmpty(d.Means) {
		signals = kernel.View(kernel.Shift(heldOut, mat.Col(nil, 0, d.Means), nil)).Dense()
	}
	f.HeldOut = &HeldOut{PSNR: learned[f.Keep], AgainstNoise: againstNoise(d, lossBy(d.Atoms, f.Keep), y, signals)}
	if shape, ok := d.Shape(); ok {
		fixed, err := PSNR(dict.DCT(shape), heldOut, f.Keep)
		if err != nil {
			return Figures{}, err
		}
		f.HeldOut.PSNRDCT = fixed[f.Keep]
	}
	return f, nil
}

// check reports why d cannot be measured on y and heldOut.
func check(d *dict.Dictionary, y, heldOut *mat.Dense) error {
	if d == nil || kernel.IsEmpty(d.Atoms) || d.Basis != nil && d.Whitening == nil && d.Filters == nil {
		return errors.New("measure: the dictionary has no atoms, or a basis with neither whitening nor filters")
	}
	if d.Kind() == dict.KindConvolutional {
		return fmt.Errorf("measure: %w", dict.ErrNoBlocks)
	}
	if y == nil {
		return errors.New("measure: there are no blocks")
	}
	for _, blocks := range []*mat.Dense{y, heldOut} {
		if blocks == nil {
			continue
		}
		if got, want := blocks.RawMatrix().Rows, d.Samples(); got != want {
			return fmt.Errorf("measure: the blocks have %d samples and the atoms %d", got, want)
		}
		if sum := mat.Sum(blocks); math.IsNaN(sum) || math.IsInf(sum, 0) {
			return errors.New("measure: the blocks are not finite")
		}
	}
	return nil
}

// filtersOf returns the matrix by which d encodes.
func filtersOf(d *dict.Dictionary) *mat.Dense {
	if d.Filters != nil {
		return d.Filters
	}
	return d.Encode(kernel.Identity[float64](d.Atoms.RawMatrix().Rows))
}

// codingAtoms leaves out the flat atom of a centred dictionary, which no
// centred block uses.
func codingAtoms(d *dict.Dictionary) int {
	if d.Centered {
		return max(d.Len()-1, 1)
	}
	return d.Len()
}

// truncated reports whether d was asked for fewer atoms than a block has samples.
// Figures of all the samples' coefficients are then on another scale than its own.
func truncated(d *dict.Dictionary) bool {
	return d.Settings.Atoms > 0 && d.Settings.Atoms < d.Basis.RawMatrix().Rows
}

// whitenedDCT returns the filters that whiten as d does and then take the DCT,
// or nil where the DCT is no yardstick.
func whitenedDCT(d *dict.Dictionary) *mat.Dense {
	shape, ok := d.Shape()
	if !ok || truncated(d) || d.Whitening == nil {
		return nil
	}
	return kernel.Product(dict.DCT(shape).Filters, d.Whitening)
}

// measureHeldOut compares filters with dct, which may be nil, block by block.
// It leaves out the blocks that are zero to either.
func measureHeldOut(filters, dct, y *mat.Dense) *HeldOut {
	learnedRatios := sparse.NormsOfProduct(filters, y).Ratios()
	dctRatios := make([]float64, len(learnedRatios))
	if dct != nil {
		dctRatios = sparse.NormsOfProduct(dct, y).Ratios()
	}
	var learned, fixed, gaps []float64
	for j, ratio := range learnedRatios {
		if ratio > 0 && (dct == nil || dctRatios[j] > 0) {
			learned = append(learned, ratio)
			fixed = append(fixed, dctRatios[j])
			gaps = append(gaps, ratio-dctRatios[j])
		}
	}
	if len(gaps) < 2 {
		return nil
	}
	return &HeldOut{
		Sparsity: stat.Mean(learned, nil),
		DCT:      stat.Mean(fixed, nil),
		GapError: math.Sqrt(max(stat.Variance(gaps, nil), 0) / float64(len(gaps))),
	}
}
