package measure

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// tilesAcross is the number of tiles across and down that a picture is cut into for the jackknife.
// Smaller tiles share more of their objects with their neighbours, and so give too small an error.
const tilesAcross = 3

// sharing widens a jackknife's error for the objects that neighbouring tiles share.
const sharing = 1.25

// byTile holds a sum over the blocks of each tile.
type byTile [tilesAcross * tilesAcross]float64

// rotated holds the blocks that give the robust score, one a row, as weighByEnergy scales them.
// So a row's ℓ2 norm is in proportion to its block's energy.
type rotated struct {
	x      kernel.Matrix[float32]
	l1, l2 []float64
}

// widened returns the standard error of a score from its jackknife, which is too small in two ways. Neighbouring
// tiles share objects, and chance also chooses the strongest directions and the rotation's minimum, which the jackknife
// holds fixed. Both amounts were measured on many samples of eight unlike textures: see docs/results.md.
func widened(ofJackknife, score, noise float64) float64 {
	const ofChoices = 0.009
	// The choices cannot move a score by more than a small part of what it has gained on noise.
	return math.Hypot(sharing*ofJackknife, min(ofChoices, max(noise-score, 0)/25))
}

// errorOf returns that of score by a jackknife that leaves out each tile in turn. Row i lies in tiles[i].
//
// Without a tile the rest is no longer white, and whitening it again moves the score about as
// much as the missing blocks do. That is followed to first order: a block x takes r·xxᵀ/(2‖x‖₂)
// off the symmetric whitening, in units of the whole energy, and the score follows by its gradient.
func (b rotated) errorOf(score float64, tiles []uint8) float64 {
	pulls := make([]float64, b.x.Rows)
	eachProduct(b.x, b.gradient(score), func(i int, gx []float32) {
		if b.l2[i] > 0 {
			throughWhitening := float64(b.x.Cols) / 2 * float64(kernel.Dot(gx, b.x.Row(i))) / b.l2[i]
			pulls[i] = b.l1[i] - score*b.l2[i] - throughWhitening
		}
	})
	var pull, energy byTile
	for i, tile := range tiles {
		pull[tile] += pulls[i]
		energy[tile] += b.l2[i]
	}
	return jackknife(pull, energy)
}

// jackknife returns the standard error of Σ sums / Σ weights, by leaving out each tile in turn.
func jackknife(sums, weights byTile) float64 {
	var without byTile
	for leftOut := range without {
		var sum, weight float64
		for tile := range sums {
			if tile != leftOut {
				sum, weight = sum+sums[tile], weight+weights[tile]
			}
		}
		if weight > 0 {
			without[leftOut] = sum / weight
		}
	}
	return math.Sqrt(float64(len(without)-1) * stat.PopVariance(without[:], nil))
}

// regionalError returns the standard error of the mean of the ratios that are not zero. They are in the order of their
// blocks, and neighbours are alike, so the jackknife leaves out whole runs of them.
func regionalError(ratios []float64) float64 {
	var sums, counts byTile
	for i, ratio := range ratios {
		if run := i * len(sums) / len(ratios); ratio > 0 {
			sums[run] += ratio
			counts[run]++
		}
	}
	return sharing * jackknife(sums, counts)
}

// gradient returns that of Σ‖Mz‖₁‖Mz‖₂ / Σ‖Mz‖₂² over the whitened blocks z, by the matrix M at M = I.
func (b rotated) gradient(score float64) kernel.Matrix[float32] {
	const chunk = 576 // Each chunk is summed in float32, and the chunks in float64.
	r := b.x.Cols
	slopes, product, sum := kernel.New[float32](chunk, r), kernel.New[float32](r, r), kernel.New[float64](r, r)
	energy := 0.0
	for first := 0; first < b.x.Rows; first += chunk {
		part := b.x.RowRange(first, chunk)
		for i := range part.Rows {
			l1, l2 := b.l1[first+i], max(b.l2[first+i], math.SmallestNonzeroFloat32)
			along, slope := (l1/l2-2*score)/l2, slopes.Row(i)
			for k, v := range part.Row(i) {
				slope[k] = float32(math.Copysign(1, float64(v)) + along*float64(v))
			}
			energy += l2
		}
		kernel.Mul(product, slopes.RowRange(0, part.Rows).Transposed(), part)
		for k, v := range product.Data {
			sum.Data[k] += float64(v)
		}
	}
	for k, v := range sum.Data {
		product.Data[k] = float32(v / energy)
	}
	return product
}
