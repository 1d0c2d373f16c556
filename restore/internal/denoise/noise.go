package denoise

import (
	"math"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/patches"
)

const (
	// mostNoiseBlocks is the largest sample from which σ is estimated.
	mostNoiseBlocks = 1 << 15
	// medianAbsNormal is the median of |z| for a standard normal z, which is that
	// distribution's upper quartile.
	medianAbsNormal = 0.6745
	// medianSlack is how far the estimate may exceed medianEstimate, which has an
	// error of its own.
	medianSlack = 1.25
)

// estimateNoise returns the standard deviation of white noise in p, by Chen,
// Zhu and Heng, "An Efficient Statistical Method for Image Noise Level
// Estimation". A picture takes up few directions of its blocks' covariance. The
// other eigenvalues scatter evenly about σ², so the largest are dropped until
// the mean of the rest is no more than their median.
func estimateNoise(p plane, rng *rand.Rand) float64 {
	blocks, side := drawNoiseBlocks(p, rng)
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

// drawNoiseBlocks returns a sample of blocks, one a row, and their side. It
// leaves out the margins, whose noise is a copy.
func drawNoiseBlocks(p plane, rng *rand.Rand) (blocks kernel.Matrix[float32], side int) {
	width, height := p.width-2*margin, p.height-2*margin
	// A covariance needs many more blocks than a block has pixels, so a small image gets small blocks.
	const fewestBlocksAcross = 8
	side = int(math.Sqrt(float64(width*height)) / fewestBlocksAcross)
	side = min(max(side, 2), BlockSide)
	blocks = kernel.New[float32](min(mostNoiseBlocks, 2*width*height), side*side)
	for i := range blocks.Rows {
		y := margin + rng.IntN(height-side+1)
		x := margin + rng.IntN(width-side+1)
		p.copyBlock(blocks.Row(i), 1, y*p.width+x, side)
	}
	return blocks, side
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
