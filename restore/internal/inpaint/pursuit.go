package inpaint

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
)

// These were chosen on photos, with the DCT and with a learned dictionary.
const (
	// guessWeight is what the first guess at a missing pixel counts in a block's
	// error, where a known pixel counts 1. It decides where a block has few known pixels.
	guessWeight = 0.01
	// ridge is the price of a coefficient's square. It keeps an atom that lies
	// mostly in a hole from growing large, and suits correlated atoms to float32.
	ridge = 0.003
	// tolerance is the root mean square error, as a share of the contrast, at which a block has atoms enough.
	tolerance = 3.0 / 255
)

// pursuit is the method that [Pursuit] returns.
type pursuit struct {
	shape patches.Shape
	// atoms has a unit atom in each row: a flat one for each channel, then the dictionary's.
	atoms   kernel.Matrix[float32]
	columns kernel.Packed[float32] // columns has the same atoms as its columns.
	squares kernel.Packed[float32] // squares is columns with each entry squared.
}

// Pursuit returns the method that codes the known pixels of overlapping blocks
// with the columns of atoms, which are finite, and averages the results. It is that of
// Mairal, Elad and Sapiro, "Sparse Representation for Color Image Restoration".
// Unlike in package sparse, each block has its own inner product.
func Pursuit(atoms *mat.Dense, shape patches.Shape) Method {
	length, count := atoms.Dims()
	flat := shape.Channels()
	unit := kernel.New[float32](flat+count, length)
	for i := range length {
		unit.Row(i % flat)[i] = 1 / float32(shape.Side)
	}
	for k := range count {
		atom := mat.Col(nil, k, atoms)
		norm := floats.Norm(atom, 2)
		if norm == 0 {
			continue
		}
		for i, v := range atom {
			unit.Row(flat + k)[i] = float32(v / norm)
		}
	}
	squares := unit.Clone()
	for i, v := range squares.Data {
		squares.Data[i] = v * v
	}
	return &pursuit{
		shape:   shape,
		atoms:   unit,
		columns: kernel.Pack(unit.Transposed()),
		squares: kernel.Pack(squares.Transposed()),
	}
}

func (p *pursuit) margin() int { return max(p.shape.Side, len(gaussian)) }

func (p *pursuit) refine(ctx context.Context, t *tile) {
	c := newCoder(p)
	for first := 0; first < len(t.planes); first += p.shape.Channels() {
		p.refinePlanes(ctx, t, t.planes[first:][:p.shape.Channels()], c)
	}
}

// refinePlanes refines as many planes as an atom has channels.
func (p *pursuit) refinePlanes(ctx context.Context, t *tile, planes [][]float32, c *coder) {
	side, channels := p.shape.Side, len(planes)
	stride := max(1, side/4) // Each pixel lies in about 16 blocks.
	sums, weights := make([]float32, len(t.missing)*channels), t.newPlane()
	offsets, shares := make([]int, side*side), make([]float32, side*side)
	for i := range offsets {
		offsets[i] = i/side*t.width + i%side
		shares[i] = sineWindow(i/side, side) * sineWindow(i%side, side)
	}
	for y := 0; y+side <= t.height && ctx.Err() == nil; y += stride {
		for x := 0; x+side <= t.width; x += stride {
			holes := t.holesIn(x, y, side)
			if holes == 0 {
				continue
			}
			corner := y*t.width + x
			for i, offset := range offsets {
				trust := float32(1)
				if t.missing[corner+offset] {
					trust = guessWeight
				}
				for channel, plane := range planes {
					c.block[i*channels+channel] = plane[corner+offset]
					c.trust[i*channels+channel] = trust
				}
			}
			c.approximate()
			for i, offset := range offsets {
				weight := shares[i] * float32(side*side-holes+1)
				weights[corner+offset] += weight
				for channel := range channels {
					sums[(corner+offset)*channels+channel] += weight * c.block[i*channels+channel]
				}
			}
		}
	}
	for place, missing := range t.missing {
		if missing && weights[place] > 0 {
			for channel, plane := range planes {
				plane[place] = sums[place*channels+channel] / weights[place]
			}
		}
	}
}

// coder holds the buffers of an order-recursive pursuit for a weighted error.
type coder struct {
	*pursuit
	block    []float32
	trust    []float32              // trust holds the weight of each sample of block.
	weighted []float32              // weighted holds the block or an atom, times trust.
	factor   kernel.Matrix[float32] // factor holds the inner products of each step's direction with all atoms.
	inner    kernel.Matrix[float32] // inner holds those of the residual.
	gram     kernel.Matrix[float32] // gram holds those of the atom last chosen.
	outside  kernel.Matrix[float32] // outside holds each atom's squared distance from the span of those chosen.
	chosen   []int
	along    []float32 // along holds the block's coordinate in each step's direction.
}

func newCoder(p *pursuit) *coder {
	// That is 8 atoms for 8×8 in grey. More fit the known pixels better and the missing ones worse.
	mostAtoms := int(math.Sqrt(float64(p.shape.Len())))
	steps := min(p.shape.Channels()+mostAtoms, p.atoms.Rows)
	return &coder{
		pursuit:  p,
		block:    make([]float32, p.atoms.Cols),
		trust:    make([]float32, p.atoms.Cols),
		weighted: make([]float32, p.atoms.Cols),
		factor:   kernel.NewPadded[float32](steps, p.atoms.Rows),
		inner:    kernel.NewPadded[float32](1, p.atoms.Rows),
		gram:     kernel.NewPadded[float32](1, p.atoms.Rows),
		outside:  kernel.NewPadded[float32](1, p.atoms.Rows),
	}
}

// approximate replaces the block by its sum of few atoms.
func (c *coder) approximate() {
	c.choose()
	clear(c.block)
	// Back substitution turns the coordinates into coefficients, from the last atom to the first.
	for k := len(c.chosen) - 1; k >= 0; k-- {
		row := c.factor.Row(k)
		for later := k + 1; later < len(c.chosen); later++ {
			c.along[k] -= row[c.chosen[later]] * c.along[later]
		}
		c.along[k] /= row[c.chosen[k]]
		kernel.AddScaled(c.block, c.along[k], c.atoms.Row(c.chosen[k]))
	}
}

// choose takes the flat atoms, and then at each step the atom that lowers the error most.
func (c *coder) choose() {
	flat := c.shape.Channels()
	var energy, enough float32
	for i, v := range c.block {
		energy += c.trust[i] * v * v
		enough += c.trust[i] * tolerance * tolerance
	}
	c.correlate(c.inner, c.block)
	c.squares.Mul(c.outside, kernel.AsRow(c.trust))
	inner, outside, gram := c.inner.Row(0), c.outside.Row(0), c.gram.Row(0)
	for k := flat; k < c.atoms.Rows; k++ {
		outside[k] += ridge
	}
	c.chosen, c.along = c.chosen[:0], c.along[:0]
	best := 0
	for k := range c.factor.Rows {
		pivot := best
		if k < flat {
			pivot = k
		} else if energy <= enough || outside[pivot] <= ridge/2 {
			return
		}
		c.correlate(c.gram, c.atoms.Row(pivot))
		if pivot >= flat {
			gram[pivot] += ridge
		}
		scale := 1 / float32(math.Sqrt(float64(outside[pivot])))
		along := inner[pivot] * scale
		outside[pivot] = 0 // The step takes it below zero, so that the atom is not chosen again.
		best = kernel.Eliminate(&c.factor, k, pivot, gram, inner, outside, scale, along)
		energy -= along * along
		c.chosen, c.along = append(c.chosen, pivot), append(c.along, along)
	}
}

// correlate sets products to the weighted inner products of samples with all atoms.
func (c *coder) correlate(products kernel.Matrix[float32], samples []float32) {
	for i, v := range samples {
		c.weighted[i] = c.trust[i] * v
	}
	c.columns.Mul(products, kernel.AsRow(c.weighted))
}
