package lasso

import (
	"math"
	"slices"
)

// cholesky is the lower triangle L for which LLᵀ holds the inner products of a
// changing list of unit atoms. Row i of L is atom i in an orthonormal basis of
// their span. The zero value is that of no atoms.
type cholesky struct {
	// entries holds the rows of L one after another, row i with i+1 entries.
	entries []float64
	// inverses holds 1 over each diagonal entry.
	inverses []float64
	// along holds the atom that was last projected, in the orthonormal basis.
	along []float64
	// shares holds the same as a combination of the atoms.
	shares []float64
}

// row returns row i up to the diagonal and with it.
func (c *cholesky) row(i int) []float64 { return c.entries[i*(i+1)/2:][:i+1] }

// reset empties the list.
func (c *cholesky) reset() {
	c.entries = c.entries[:0]
	c.inverses = c.inverses[:0]
}

// project returns the combination of the listed atoms that is nearest to another
// unit atom, and the square of what is left. The inner product of that atom with
// number i of the list is products[atoms[i]].
func (c *cholesky) project(products []float64, atoms []int) (shares []float64, outside float64) {
	along := slices.Grow(c.along[:0], len(atoms))[:len(atoms)]
	outside = 1
	for i, atom := range atoms {
		sum := products[atom]
		for k, entry := range c.row(i)[:i] {
			sum -= entry * along[k]
		}
		along[i] = sum * c.inverses[i]
		outside -= along[i] * along[i]
	}
	shares = append(c.shares[:0], along...)
	for i := len(atoms) - 1; i >= 0; i-- {
		share := shares[i] * c.inverses[i]
		shares[i] = share
		for k, entry := range c.row(i)[:i] {
			shares[k] -= entry * share
		}
	}
	c.along = along
	c.shares = shares
	return shares, outside
}

// add appends the atom that was last projected, given the square of its part
// outside the span of the others.
func (c *cholesky) add(outside float64) {
	diagonal := math.Sqrt(outside)
	c.entries = append(c.entries, c.along...)
	c.entries = append(c.entries, diagonal)
	c.inverses = append(c.inverses, 1/diagonal)
}

// drop removes number gone of the list. Each later row moves up, and then has
// one entry too many, which a rotation of two columns turns to zero.
func (c *cholesky) drop(gone int) {
	last := len(c.inverses) - 1
	for i := gone; i < last; i++ {
		next := c.row(i + 1)
		diagonal := math.Sqrt(next[i]*next[i] + next[i+1]*next[i+1])
		c.inverses[i] = 1 / diagonal
		cos := next[i] * c.inverses[i]
		sin := next[i+1] * c.inverses[i]
		for k := i + 1; k <= last; k++ {
			pair := c.row(k)[i : i+2]
			pair[0], pair[1] = cos*pair[0]+sin*pair[1], cos*pair[1]-sin*pair[0]
		}
		copy(c.row(i), next)
	}
	c.entries = c.entries[:last*(last+1)/2]
	c.inverses = c.inverses[:last]
}
