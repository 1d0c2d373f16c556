package denoise

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/patches"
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
	blocks := cropBlocks(whole, withoutOutliers(coefficients), side)
	centred := patches.Center(blocks.Transposed().Dense())
	gram := mat.NewSymDense(side*side, kernel.Product(centred, centred.T()).RawMatrix().Data)
	var eigen mat.EigenSym
	converged := eigen.Factorize(gram, false)
	if !converged {
		return 0
	}
	values := eigen.Values(nil)[1:] // they ascend, and centring made the first zero
	for len(values) > 1 && meanExceedsMedian(values) {
		values = values[:len(values)-1]
	}
	variance := max(stat.Mean(values, nil), 0) / float64(blocks.Rows)
	return min(math.Sqrt(variance), medianSlack*medianEstimate(blocks, side))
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

// cropBlocks returns side×side pixels of each chosen block, one a row. The crops
// take every position within a block in turn.
func cropBlocks(blocks kernel.Matrix[float32], chosen []int, side int) kernel.Matrix[float32] {
	crops := kernel.New[float32](len(chosen), side*side)
	shifts := BlockSide - side + 1
	for i, number := range chosen {
		block := plane{pix: blocks.Row(number), width: BlockSide, height: BlockSide}
		x, y := i%shifts, i/shifts%shifts
		block.copyBlock(crops.Row(i), 1, y*BlockSide+x, side)
	}
	return crops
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
func medianEstimate(blocks kernel.Matrix[float32], side int) float64 {
	differences := make([]float64, blocks.Rows)
	for i := range differences {
		block := blocks.Row(i)
		differences[i] = math.Abs(float64(block[0]-block[1]-block[side]+block[side+1])) / 2
	}
	sort.Float64s(differences)
	return differences[len(differences)/2] / medianAbsNormal
}
