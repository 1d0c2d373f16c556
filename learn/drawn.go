package learn

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// drawable holds the blocks that an overcomplete dictionary is learned from.
type drawable struct {
	// blocks has one block a row, of unit length.
	blocks kernel.Matrix[float32]
	// cumulative holds, for each block, the sum of the weights up to its own.
	cumulative []float64
	// usable is the number of blocks whose weight is not zero.
	usable int
}

// eachColumn calls use, on all cores, with a copy of each column of the
// sources, which are numbered through.
func eachColumn(sources []mat.Matrix, use func(i int, block []float64)) {
	offset := 0
	for _, source := range sources {
		kernel.EachColumns(source, func(_, first int, blocks kernel.Matrix[float64]) {
			for i := range blocks.Rows {
				use(offset+first+i, blocks.Row(i))
			}
		})
		_, m := source.Dims()
		offset += m
	}
}

// meansDominate reports whether most blocks are little more than their means, as
// those of a photo are. Blocks that are zero do not count.
func meansDominate(sources []mat.Matrix, m int) bool {
	const dominant = 0.8 // This is the share of a block's energy. In photos the median is above 0.9.
	votes := make([]float64, m)
	eachColumn(sources, func(i int, block []float64) {
		if length := safeLength(block); length > 0 {
			cosine := floats.Sum(block) / length / math.Sqrt(float64(len(block)))
			votes[i] = math.Copysign(1, cosine*cosine-dominant)
		}
	})
	return floats.Sum(votes) > 0
}

// newDrawable prepares the m columns of the sources, without their means if
// centre is set.
//
// A block is drawn in proportion to its length to the power 1.25. The power 2
// would minimise the squared error on these very blocks, but a lower one does
// better on others. The longest few count as no longer than the next, so that a
// handful of outliers cannot take all the draws.
func newDrawable(sources []mat.Matrix, m int, centre bool) (*drawable, error) {
	const outliers = 0.005 // This is their share of the blocks.
	n, _ := sources[0].Dims()
	d := &drawable{blocks: kernel.New[float32](m, n)}
	lengths := make([]float64, m)
	eachColumn(sources, func(i int, block []float64) {
		lengths[i] = setUnit(d.blocks.Row(i), block, centre)
	})
	if slices.ContainsFunc(lengths, math.IsNaN) {
		return nil, errors.New("learn: the blocks are not finite")
	}
	sorted := slices.DeleteFunc(slices.Clone(lengths), func(length float64) bool { return length == 0 })
	slices.Sort(sorted)
	d.usable = len(sorted)
	switch {
	case d.usable == 0 && centre:
		return nil, errFlatBlocks
	case d.usable == 0:
		return nil, errors.New("learn: all blocks are zero")
	}
	longest := sorted[d.usable-1-int(outliers*float64(d.usable))]
	for i, length := range lengths {
		share := min(length/longest, 1)
		lengths[i] = share * math.Sqrt(math.Sqrt(share))
	}
	d.cumulative = floats.CumSum(lengths, lengths)
	return d, nil
}

// draw fills the rows of batch with random blocks. It takes one from each of as
// many equal parts of the weight, so that no part of the data is missed.
func (d *drawable) draw(batch kernel.Matrix[float32], rng *rand.Rand) {
	total := d.cumulative[len(d.cumulative)-1]
	drawn := make([]int, batch.Rows)
	for i := range drawn {
		place := (float64(i+1) - rng.Float64()) / float64(batch.Rows) // This is above 0, and at most 1.
		drawn[i], _ = slices.BinarySearch(d.cumulative, place*total)
	}
	// A separate loop lets the copies' cache misses overlap.
	for i, index := range drawn {
		copy(batch.Row(i), d.blocks.Row(index))
	}
}

// setUnit sets unit to the direction of x, without its mean if centre is set, and
// returns the length that it had. That is 0 if there is no direction, and NaN if x
// is not finite; unit is then left alone. x is overwritten.
func setUnit(unit []float32, x []float64, centre bool) float64 {
	const rounding = 1e-12 // Removing the mean of a flat block leaves less than this of its length.
	length := safeLength(x)
	if math.IsNaN(length) || math.IsInf(length, 0) {
		return math.NaN()
	}
	least := rounding * length
	if centre {
		floats.AddConst(-floats.Sum(x)/float64(len(x)), x)
		length = safeLength(x)
	}
	if length <= least {
		return 0
	}
	for i, v := range x {
		unit[i] = float32(v / length)
	}
	return length
}

// safeLength returns the Euclidean length of x at any scale. It takes gonum's slow
// and careful way only where the squares may have overflowed or underflowed.
func safeLength(x []float64) float64 {
	if square := floats.Dot(x, x); square > 1e-200 && square < 1e200 {
		return math.Sqrt(square)
	}
	return floats.Norm(x, 2)
}
