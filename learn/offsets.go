package learn

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/internal/num/ica"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
)

// hasOffsets reports whether the means of the rows of y are offsets, given those and their standard deviations.
//
// They are not if chance explains them. Nor are they if the signals are sparser about zero than about their means, as
// sums of a few atoms with positive weights are. That needs no atoms to tell: once they are whitened, two sparse
// signals seldom share an atom, so that their inner products are sparse too. About a wrong origin they all share one.
//
// It also sets f.areSums.
func (f *fit) hasOffsets(ctx context.Context, y mat.Matrix, means, spreads []float64) bool {
	const (
		chance = 3.5 // Means within this many standard errors of zero are none.
		// For an overcomplete dictionary, more directions than these would take longer to find than the atoms.
		mostForPursuit = 128
		leastSample    = 2048
	)
	n, m := y.Dims()
	length, spread := floats.Norm(means, 2), floats.Norm(spreads, 2)
	exceedsChance := length > chance*spread/math.Sqrt(float64(m))
	count := min(cmp.Or(f.Atoms, n), n, max(m/4, 1))
	if f.Method == Overcomplete {
		if !exceedsChance {
			return false
		}
		count = min(count+1, n, mostForPursuit) // An offset may lie outside the span of the atoms.
	}
	sample := randomSample(y, max(leastSample, 4*count)).Transposed()
	aboutZero, filters := f.whitenedSample(ctx, sample, count)
	if filters == nil {
		return exceedsChance
	}
	count, _ = aboutZero.Dims()
	// A basis whitens, and so a mean counts for it that is small beside the strong directions.
	whiteLength := kernel.Product(filters, mat.NewVecDense(n, means)).Norm(2)
	if !exceedsChance && whiteLength <= chance*math.Sqrt(float64(count)/float64(m)) {
		return false
	}

	allowed := 1 - marginOfZero(count, whiteLength)
	if f.Method == Overcomplete { // It does not whiten, and would spend its atoms on means that are far from zero.
		const far, forBrightness = 2.5, 1.01
		along := kernel.Product(kernel.AsRow(means), sample).RawRowView(0)
		switch {
		case stat.StdDev(along, nil)/length > spread/2: // The signals vary in brightness, as patches of photos do.
			allowed = forBrightness
		case length > far*spread:
			return true
		}
	}
	aboutMeans, filters := f.whitenedSample(ctx, kernel.Shift(sample, means, nil), count)
	if filters == nil {
		return false
	}
	const byFar = 0.97 // The patches of photos come to 0.99 or more.
	ratio := overlapOf(aboutZero) / overlapOf(aboutMeans)
	f.areSums = ratio < byFar
	return ratio > allowed
}

// marginOfZero returns the share by which the signals must be sparser about zero. An origin moves only one of their
// directions. whiteLength is that of the whitened means, which is near 1 if the signals hardly vary along them.
func marginOfZero(directions int, whiteLength float64) float64 {
	const nearlyConstant = 0.97
	margin := 0.04
	if whiteLength > nearlyConstant { // A constant makes two sparse sources of a square wave's highs and lows.
		margin = max(margin, 0.5/float64(directions))
	}
	return margin / float64(directions)
}

// whitenedSample returns the coordinates of a sample in about its count strongest directions, each with the mean
// square 1, and the filters that give them. Both are nil if there is no direction, or once ctx is done.
func (f *fit) whitenedSample(ctx context.Context, sample mat.Matrix, count int) (white, filters *mat.Dense) {
	if f.Center {
		sample = patches.Center(sample)
	}
	found, err := principalOf(ctx, sample, count, roughRounds, nil)
	if err != nil {
		return nil, nil
	}
	_, m := sample.Dims()
	frame := found.directions
	frame.Apply(func(_, k int, v float64) float64 { return v * math.Sqrt(float64(m)/found.energies[k]) }, frame)
	rows, err := coordinatesOf(ctx, sample, frame, nil)
	if err != nil {
		return nil, nil
	}
	return mat.DenseCopyOf(rows.T()), mat.DenseCopyOf(frame.T())
}

// overlapOf returns the [ica.Flatness] of a column's inner products with the other columns of white, as the mean over
// some columns. Each of those counts by its energy, since a short one is mostly noise.
func overlapOf(white *mat.Dense) float64 {
	const mostProbes = 256
	probes := evenSample(white, mostProbes)
	products := kernel.Product(probes, white)
	_, m := white.Dims()
	flatness, energies := make([]float64, probes.Rows), make([]float64, probes.Rows)
	for k := range probes.Rows {
		row, own := products.RawRowView(k), k*m/probes.Rows
		energies[k], row[own] = row[own], row[0]
		flatness[k] = ica.Flatness(row[1:])
	}
	return stat.Mean(flatness, energies)
}
