package kernel

import "math"

const (
	// blockScale is the length to which a block is scaled before it is rounded.
	blockScale = 127
	// vectorScale is the same for a unit vector q. Two of its entries then add up to
	// 90·√2 + 1 at most, as byteStrip demands.
	vectorScale = 90
	// slabSamples is the number of samples of which a panel of blocks fits the first-level cache.
	slabSamples = 64

	// MaxRounded is the most samples that a block should have to be rounded. The entries
	// of a longer unit vector are too small beside 1/vectorScale.
	MaxRounded = 4096
)

// Rounded holds blocks as bytes, on which Y·sign(YᵀQ) takes about a third of the time. The
// rounding turns a vector of n samples by about √n/300 radians, which the noise of a
// minibatch drowns.
//
// Each block is held twice, because the two products run along different axes.
type Rounded struct {
	// Rows is the number of blocks, and Cols that of the samples in each.
	Rows, Cols int
	// directions has a block in each row, at the length blockScale, since only the sign of
	// yᵀq counts.
	directions []byte
	// values has the blocks in multiples of unit. It is cut into slabs of slabSamples samples,
	// which begin slabStep bytes apart. A row of a slab has four blocks, a quad for each sample.
	values   []byte
	slabStep int
	unit     float32
}

// NewRounded returns room for blocks of n samples. A sample beyond largest in magnitude will
// be clipped, and must be below 2²⁴ times it. Every block must be set before it is used.
func NewRounded(blocks, n int, largest float32) Rounded {
	if blocks%quad != 0 {
		panic("kernel: rounded blocks come in whole quads")
	}
	r := Rounded{Rows: blocks, Cols: n, unit: largest / blockScale}
	r.slabStep = blocks * r.slabWidth()
	slabs := (n + slabSamples - 1) / slabSamples
	r.directions = make([]byte, blocks*WholeQuads(n))
	r.values = make([]byte, slabs*r.slabStep)
	return r
}

// WholeQuads returns the least multiple of four that is not below n. The number of blocks in a
// Rounded must be one, as must the ends of each range of them.
func WholeQuads(n int) int { return (n + quad - 1) / quad * quad }

// slabWidth returns the number of samples that a row of a slab has room for.
func (r Rounded) slabWidth() int { return min(WholeQuads(r.Cols), slabSamples) }

// byBlock returns the directions as a left factor, with one block a row.
func (r Rounded) byBlock() quads {
	n := WholeQuads(r.Cols)
	return quads{data: r.directions, rows: r.Rows, depth: n / quad, rowStep: n, quadStep: quad}
}

// bySample returns the slab that begins at sample first as a left factor, with one sample a row.
func (r Rounded) bySample(first int) quads {
	return quads{
		data:     r.values[first/slabSamples*r.slabStep:],
		rows:     min(slabSamples, WholeQuads(r.Cols)-first),
		depth:    r.Rows / quad,
		rowStep:  quad,
		quadStep: quad * r.slabWidth(),
	}
}

// Dims returns the numbers of blocks and of samples in each.
func (r Rounded) Dims() (rows, cols int) { return r.Rows, r.Cols }

// RowRange returns a view of count blocks from first on, or of as many as r has.
func (r Rounded) RowRange(first, count int) Rounded {
	if first%quad != 0 || count%quad != 0 {
		panic("kernel: a range of rounded blocks must be of whole quads")
	}
	r.directions = r.directions[first*WholeQuads(r.Cols):]
	r.values = r.values[first*r.slabWidth():]
	r.Rows = min(count, r.Rows-first)
	return r
}

// Fill sets every block. source writes block i, and returns its Euclidean length.
func (r Rounded) Fill(source func(i int, block []float32) (length float32)) {
	n := WholeQuads(r.Cols)
	four, values := New[float32](quad, n), make([]byte, quad*n)
	for first := 0; first < r.Rows; first += quad {
		for k := range quad {
			length := source(first+k, four.Row(k)[:r.Cols])
			roundToQuads(r.directions[(first+k)*n:], four.Row(k), ratio(blockScale, length), byteZero)
		}
		roundToQuads(values, four.Data, ratio(1, r.unit), byteZero)
		for slab := 0; slab*slabSamples < n; slab++ {
			row := r.values[slab*r.slabStep+first*r.slabWidth():][:quad*r.slabWidth()]
			copy(row, values[slab*slabSamples*quad:])
		}
	}
}

// ratio returns a/b, or 0 where that is not finite.
func ratio(a, b float32) float32 {
	if quotient := a / b; quotient <= math.MaxFloat32 {
		return quotient
	}
	return 0
}
