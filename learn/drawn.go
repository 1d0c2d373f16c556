package learn

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sort"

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
	// starts holds the first block of each part of the weight in the last draw, and then the last block.
	starts []int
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
	positive := slices.DeleteFunc(slices.Clone(lengths), func(length float64) bool { return length == 0 })
	d.usable = len(positive)
	switch {
	case d.usable == 0 && centre:
		return nil, errFlatBlocks
	case d.usable == 0:
		return nil, errors.New("learn: all blocks are zero")
	}
	longest := ranked(positive, d.usable-1-int(outliers*float64(d.usable)))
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
	weightAt := func(place float64) float64 { return place / float64(batch.Rows) * total }
	if len(d.starts) != batch.Rows+1 {
		d.starts = make([]int, batch.Rows+1)
		for i := range d.starts {
			d.starts[i], _ = slices.BinarySearch(d.cumulative, weightAt(float64(i)))
		}
	}
	drawn := make([]int, batch.Rows)
	for i := range drawn {
		weight := weightAt(float64(i+1) - rng.Float64()) // This is above 0, and at most the total.
		part := d.cumulative[d.starts[i]:d.starts[i+1]]
		drawn[i] = d.starts[i] + sort.Search(len(part), func(k int) bool { return part[k] >= weight })
	}
	// A short loop that only touches the blocks lets their cache misses overlap. That takes a tenth off learning.
	const together, line = 64, 16
	for first := 0; first < len(drawn); first += together {
		some := drawn[first:min(first+together, len(drawn))]
		for at := 0; at < min(batch.Cols, 4*line); at += line {
			var touched uint32
			for _, index := range some {
				touched |= math.Float32bits(d.blocks.Data[index*d.blocks.RowStep+at])
			}
			runtime.KeepAlive(touched)
		}
		for i, index := range some {
			copy(batch.Row(first+i), d.blocks.Row(index))
		}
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
