package denoise

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/restore/internal/oriented"
)

const (
	// outlierPower is how many times the median block's power in the fine frequencies
	// marks a block with an outlier, such as a hot pixel. Noise alone never reaches it.
	outlierPower = 5
	// medianAbsNormal is the median of |z| for a standard normal z, which is that
	// distribution's upper quartile.
	medianAbsNormal = 0.6745
	// medianSlack is how far the estimate may exceed medianEstimate, which has an
	// error of its own.
	medianSlack = 1.25
)

// estimateWhite returns the standard deviation of white noise in blocks, by Chen,
// Zhu and Heng, "An Efficient Statistical Method for Image Noise Level
// Estimation". A picture takes up few directions of its blocks' covariance. The
// other eigenvalues scatter evenly about σ², so the largest are dropped until
// the mean of the rest is no more than their median.
//
// coefficients is the DCT of the blocks, and area the number of pixels that they were drawn from.
func estimateWhite(whole, coefficients kernel.Matrix[float32], area float64) float64 {
	// A covariance needs many more blocks than a block has pixels, so a small area gets small blocks.
	const fewestBlocksAcross = 8
	side := min(max(int(math.Sqrt(area)/fewestBlocksAcross), 2), BlockSide)
	blocks := crops{whole: whole, chosen: withoutOutliers(coefficients), side: side}
	gram := mat.NewSymDense(side*side, oriented.Gram(len(blocks.chosen), side*side, blocks.centred).RawMatrix().Data)
	var eigen mat.EigenSym
	converged := eigen.Factorize(gram, false)
	if !converged {
		return 0
	}
	values := eigen.Values(nil)[1:] // they ascend, and centring made the first zero
	for len(values) > 1 && meanExceedsMedian(values) {
		values = values[:len(values)-1]
	}
	variance := max(stat.Mean(values, nil), 0) / float64(len(blocks.chosen))
	return min(math.Sqrt(variance), medianSlack*medianEstimate(blocks))
}

// withoutOutliers returns the numbers of the blocks that hold no outlier, from their DCT.
func withoutOutliers(coefficients kernel.Matrix[float32]) (kept []int) {
	powers := bandPowers(coefficients, BlockSide, finest)
	limit := outlierPower * median(powers)
	for i, power := range powers {
		if !(power > limit) { // A NaN is kept, so that some block always is.
			kept = append(kept, i)
		}
	}
	return kept
}

// crops is side×side pixels of each of some blocks. They take every position within a block in turn.
type crops struct {
	whole  kernel.Matrix[float32] // whole holds the blocks, one a row.
	chosen []int                  // chosen holds the row of each crop.
	side   int
}

// at returns the pixels of a block from the corner of crop number i on. Its rows are BlockSide apart.
func (c crops) at(i int) []float32 {
	shifts := BlockSide - c.side + 1
	x, y := i%shifts, i/shifts%shifts
	return c.whole.Row(c.chosen[i])[y*BlockSide+x:]
}

// centred sets pixels to crop number i, less its mean.
func (c crops) centred(pixels []float64, i int) {
	crop := c.at(i)
	for y := range c.side {
		row := pixels[y*c.side:][:c.side]
		for x, v := range crop[y*BlockSide:][:len(row)] {
			row[x] = float64(v)
		}
	}
	floats.AddConst(-stat.Mean(pixels, nil), pixels)
}

// meanExceedsMedian reports whether more than half of the ascending values lie below their mean.
func meanExceedsMedian(values []float64) bool {
	below := sort.SearchFloat64s(values, stat.Mean(values, nil))
	return 2*below > len(values)
}

// medianEstimate returns σ from the median size of a diagonal difference of 2×2
// pixels, by Donoho and Johnstone, "Ideal Spatial Adaptation by Wavelet
// Shrinkage". Texture inflates it, so it serves as an upper bound. For a clean
// drawing, whose blocks take up most directions, it is 0.
func medianEstimate(blocks crops) float64 {
	differences := make([]float64, len(blocks.chosen))
	for i := range differences {
		crop := blocks.at(i)
		differences[i] = math.Abs(float64(crop[0]-crop[1]-crop[BlockSide]+crop[BlockSide+1])) / 2
	}
	sort.Float64s(differences)
	return differences[len(differences)/2] / medianAbsNormal
}
