package dict

import (
	"cmp"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
)

// DefaultKeep is the number of atoms that a pursuit gives a block unless it is told.
const DefaultKeep = 8

// Coding chooses a [Coder]. The zero value gives the dictionary's own way: the lasso if it was learned
// by that, else its filters if it has any, and otherwise a pursuit with as many atoms as it was learned for.
type Coding struct {
	// Keep, if positive, asks for a [Pursuit] with that many atoms a block.
	Keep int
	// Lambda, if positive, asks instead for the [Lasso] with that weight.
	Lambda float64
	// Positive, if it names the codes, keeps those of the lasso at 0 or above.
	// The dictionary's own constraint holds too.
	Positive Positive
}

// Coder codes blocks in one dictionary and in one way. It is safe for concurrent use.
type Coder struct {
	// Coding is the way that it uses. It is zero for the dictionary's filters.
	Coding
	encode func(y mat.Matrix) *mat.Dense
	sparse func(y mat.Matrix, precision Precision) []Codes
	// empty says that there are no atoms.
	empty   bool
	centred bool
	means   []float64
}

// Coder prepares d for the given way of coding.
func (d *Dictionary) Coder(coding Coding) *Coder {
	d = d.orZero()
	c := &Coder{encode: d.Encode, empty: d.Len() == 0, centred: d.Centered, means: d.means()}
	if coding.Keep <= 0 {
		coding.Lambda = cmp.Or(coding.Lambda, d.Coding.Lambda)
	}
	switch {
	case coding.Lambda > 0:
		c.Lambda = coding.Lambda
		lasso := NewLasso(d)
		if lasso.Positive = coding.Positive.Codes() || d.Coding.Positive.Codes(); lasso.Positive {
			c.Positive = PositiveCodes
		}
		c.encode = func(y mat.Matrix) *mat.Dense { return lasso.Encode(y, coding.Lambda) }
		c.sparse = func(y mat.Matrix, p Precision) []Codes { return lasso.sparse(y, coding.Lambda, p) }
	case coding.Keep > 0 || d.Filters == nil:
		keep := cmp.Or(max(coding.Keep, 0), d.Coding.Keep, min(DefaultKeep, d.Len(), d.Samples()))
		c.Keep = keep
		pursuit := NewPursuit(d)
		c.encode = func(y mat.Matrix) *mat.Dense { return pursuit.Encode(y, keep) }
		c.sparse = func(y mat.Matrix, p Precision) []Codes { return pursuit.sparse(y, keep, p) }
	default:
		c.sparse = func(y mat.Matrix, _ Precision) []Codes { return []Codes{CodesOf(d.Encode(y))} }
	}
	return c
}

// Encode returns the coefficients of the blocks y, from which [Dictionary.Decode] makes them again.
func (c *Coder) Encode(y mat.Matrix) *mat.Dense {
	if c == nil || c.encode == nil {
		return new(mat.Dense)
	}
	return c.encode(y)
}

// Precision says how exact codes must be.
type Precision int

const (
	// Double codes are right to the rounding of float64.
	Double Precision = iota
	// Single codes suit blocks of float32. They come about twice as fast, and are right to about five digits.
	Single
)

// Sparse is [Coder.Encode] without the zeros. It returns the codes in parts that follow each other.
func (c *Coder) Sparse(y mat.Matrix, precision Precision) []Codes {
	if c == nil || c.sparse == nil || c.empty || kernel.IsEmpty(y) {
		return nil
	}
	return c.sparse(y, precision)
}

// AsLearned returns y as the learning saw it: without each block's mean if the dictionary
// was learned so, and otherwise y itself. Sparsity is measured on the codes of these blocks.
func (c *Coder) AsLearned(y *mat.Dense) *mat.Dense {
	if c == nil || !c.centred {
		return y
	}
	out := patches.Center(kernel.Shift(y, c.means, nil))
	for i := 0; i < len(c.means) && !out.IsEmpty(); i++ {
		floats.AddConst(c.means[i], out.RawRowView(i))
	}
	return out
}
