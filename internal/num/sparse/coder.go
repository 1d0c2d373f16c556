package sparse

import (
	"math"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// batchRows is the number of blocks whose inner products with the atoms are
// taken at once. They stay in the cache until they are used.
const batchRows = 24

// Code is a block as a sum of few atoms.
type Code[T kernel.Float] struct {
	// Atoms holds the indices of the atoms, in the order of their choice.
	Atoms []int32
	// Values holds their least-squares coefficients.
	Values []T
	// Gains holds how much each took from the square of the residual's length.
	Gains []float64
	// Energy is the square of the block's length.
	Energy float64
}

// Coder holds the buffers with which one goroutine codes blocks.
type Coder[T kernel.Float] struct {
	dictionary *Dictionary[T]
	keep       int
	code       Code[T]
	// inner has a row for each block of a batch: the inner products of its residual
	// with the atoms.
	inner kernel.Matrix[T]
	// outside holds the square of each atom's part outside the span of the chosen,
	// less the resolution. An atom can be chosen while that is above zero. For the
	// chosen it is infinite, which makes their score zero.
	outside []T
	// factor holds every atom in the orthonormal basis that is made of the chosen:
	// the rows of a pivoted Cholesky factor.
	factor kernel.Matrix[T]
	// along holds the block in that basis.
	along []float64
	// scales holds the inverses of the factor's pivots.
	scales []float64
	// trial is the copy of along that inflates works on.
	trial []float64
	// gramRow serves a dictionary that does not store its inner products.
	gramRow kernel.Matrix[T]
	// rescaled holds a block that had to be brought to a moderate size.
	rescaled kernel.Matrix[T]
}

// NewCoder returns a coder that gives a block at most keep atoms.
func (d *Dictionary[T]) NewCoder(keep int) *Coder[T] {
	r, n := d.atoms.Dims()
	keep = max(0, min(keep, r, n))
	return &Coder[T]{
		dictionary: d,
		keep:       keep,
		code:       Code[T]{Atoms: make([]int32, keep), Values: make([]T, keep), Gains: make([]float64, keep)},
		inner:      kernel.NewPadded[T](batchRows, r),
		outside:    kernel.NewPadded[T](1, r).Row(0),
		along:      make([]float64, keep),
		scales:     make([]float64, keep),
		trial:      make([]float64, keep),
		gramRow:    kernel.NewPadded[T](1, r),
		rescaled:   kernel.New[T](1, n),
	}
}

// Each codes the rows of blocks, whose ColStep is 1, and calls use with the index
// and the code of each. The code is valid until use returns.
//
// A block gets no further atom once its residual is at most tolerance long, or
// once no atom shortens it. One that is not finite gets none.
func (c *Coder[T]) Each(blocks kernel.Matrix[T], tolerance float64, use func(i int, code *Code[T])) {
	for first := 0; first < blocks.Rows; first += batchRows {
		batch := blocks.RowRange(first, batchRows)
		c.dictionary.packed.Mul(c.inner, batch)
		for i := range batch.Rows {
			c.encode(batch.Row(i), c.inner.RowRange(i, 1), max(tolerance, 0))
			use(first+i, &c.code)
		}
	}
}

// encode sets c.code, given the block's inner products with the atoms as one row.
func (c *Coder[T]) encode(block []T, inner kernel.Matrix[T], tolerance float64) {
	energy, unit := sumOfSquares(block), 1.0
	c.code.Energy = energy
	if !moderate(energy) {
		unit = magnitude(block)
		if unit == 0 {
			c.solve(0, unit)
			return
		}
		for i, v := range block {
			c.rescaled.Data[i] = T(float64(v) / unit)
		}
		energy = sumOfSquares(c.rescaled.Data)
		c.dictionary.packed.Mul(inner, c.rescaled)
		tolerance /= unit
	}
	c.solve(c.choose(inner.Row(0), c.keep, energy, tolerance*tolerance), unit)
}

// moderate reports whether a block of this energy can be coded as it is: no
// square that matters overflows or underflows, even in float32.
func moderate(energy float64) bool { return energy >= 1e-16 && energy <= 1e16 }

// choose picks up to most atoms, until the square of the residual, which begins at energy, is
// at most target. It returns their number.
func (c *Coder[T]) choose(inner []T, most int, energy, target float64) (count int) {
	d := c.dictionary
	if target < d.resolution*energy {
		target = math.Inf(-1) // Rounding alone might seem to reach it.
	}
	if !d.orthogonal {
		if c.factor.Rows == 0 {
			c.factor = kernel.NewPadded[T](c.keep, d.atoms.Rows)
		}
		copy(c.outside, d.outside)
	}
	left, best := energy, kernel.Largest(inner)
	for count < most && left > target {
		scale := 1.0
		if !d.orthogonal {
			if c.outside[best] <= 0 {
				break
			}
			if c.outside[best] < nearSpan && c.inflates(inner, count, best, energy) {
				best = c.bestDamped(inner)
			}
			scale = 1 / math.Sqrt(float64(c.outside[best])+d.resolution)
		}
		along := scale * float64(inner[best])
		if along*along <= d.negligible*energy {
			break
		}
		c.code.Atoms[:c.keep][count] = int32(best)
		c.along[count] = along
		c.scales[count] = scale
		left -= along * along
		count++
		switch {
		case count == most || left <= target: // No further atom is sought.
		case d.orthogonal:
			inner[best] = 0
			best = kernel.Largest(inner)
		default:
			c.outside[best] = T(math.Inf(1))
			best = kernel.Eliminate(&c.factor, count-1, best, c.gram(best), inner, c.outside, T(scale), T(along))
		}
	}
	return count
}

// gram returns the inner products of atom k with all atoms.
func (c *Coder[T]) gram(k int) []T {
	d := c.dictionary
	if d.gram.Rows > 0 {
		return d.Cosines(k)
	}
	d.packed.Mul(c.gramRow, d.atoms.RowRange(k, 1))
	return c.gramRow.Row(0)
}

// solve completes c.code for the count atoms that were chosen, by back
// substitution. The block was divided by unit.
func (c *Coder[T]) solve(count int, unit float64) {
	code, along := &c.code, c.along[:count]
	code.Atoms = code.Atoms[:count]
	code.Values = code.Values[:count]
	code.Gains = code.Gains[:count]
	for k, v := range along {
		code.Gains[k] = (v * unit) * (v * unit)
	}
	for k := count - 1; k >= 0; k-- {
		atom, value := int(code.Atoms[k]), along[k]*c.scales[k]
		code.Values[k] = T(value * unit / c.dictionary.lengths[atom])
		if !c.dictionary.orthogonal {
			c.substitute(along[:k], atom, value)
		}
	}
}

// substitute takes value times an atom from along, which is in the basis of the first len(along) chosen atoms.
func (c *Coder[T]) substitute(along []float64, atom int, value float64) {
	for j := range along {
		along[j] -= value * float64(c.factor.Data[j*c.factor.RowStep+atom])
	}
}

// sumOfSquares keeps four sums, so that no addition waits for the one before.
func sumOfSquares[T kernel.Float](x []T) float64 {
	var s0, s1, s2, s3 float64
	for ; len(x) >= 4; x = x[4:] {
		s0 += float64(x[0]) * float64(x[0])
		s1 += float64(x[1]) * float64(x[1])
		s2 += float64(x[2]) * float64(x[2])
		s3 += float64(x[3]) * float64(x[3])
	}
	for _, v := range x {
		s0 += float64(v) * float64(v)
	}
	return s0 + s1 + s2 + s3
}

// magnitude returns the largest power of two that an entry of x reaches, by which
// x divides without rounding. It returns 0 if x is zero or not finite.
func magnitude[T kernel.Float](x []T) float64 {
	largest := 0.0
	for _, v := range x {
		largest = max(largest, math.Abs(float64(v)))
	}
	if largest == 0 || math.IsNaN(largest) || math.IsInf(largest, 0) {
		return 0
	}
	return math.Ldexp(1, math.Ilogb(largest))
}
