package dict

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/lasso"
	"github.com/patchdict/patchdict/internal/warning"
)

// Lasso codes each block y with the coefficients x that minimise
//
//	½‖y − Atoms·x‖² + λ‖x‖₁.
//
// The atoms count as they are, so a longer atom is a cheaper one. The method is
// an active-set search that ends at the minimum, to within rounding. A Lasso is
// safe for concurrent use.
type Lasso struct {
	// Positive keeps every coefficient at 0 or above.
	Positive bool

	atoms *lasso.Dictionary
	// samples is the length n of a block, and count the number r of the atoms.
	samples, count int
	// means is nil, or is taken off each block.
	means []float64
}

// NewLasso prepares d for the lasso. The result holds r² numbers for r atoms.
func NewLasso(d *Dictionary) *Lasso {
	n, r := kernel.Dims(d.orZero().Atoms)
	if r == 0 {
		return &Lasso{}
	}
	return &Lasso{atoms: lasso.NewDictionary(kernel.View(d.Atoms).Transposed()), samples: n, count: r,
		means: d.means()}
}

// Encode returns the coefficients X (r×m) of the blocks y (n×m), with exact
// zeros for the atoms that a block does not use. Where several codes are equally
// good, as with duplicate atoms, it returns one whose atoms are independent. A
// block that holds NaN or an infinity gets NaN for every coefficient. Encode
// panics if lambda is negative or NaN.
func (l *Lasso) Encode(y mat.Matrix, lambda float64) *mat.Dense {
	if _, m := kernel.Dims(y); m == 0 || l == nil || l.samples == 0 {
		return new(mat.Dense)
	}
	return kernel.View(Rows(l.sparse(y, lambda, Double), l.count).T()).Dense()
}

// sparse is Encode for [Coder.Sparse].
func (l *Lasso) sparse(y mat.Matrix, lambda float64, precision Precision) []Codes {
	if n, _ := y.Dims(); n != l.samples {
		panic(fmt.Sprintf("dict: blocks of %s do not fit atoms of %d", warning.Count(n, "value"), l.samples))
	}
	if lambda < 0 || math.IsNaN(lambda) {
		panic(fmt.Sprintf("dict: the lasso's lambda is %v, and must be 0 or more", lambda))
	}
	y = kernel.Shift(y, l.means, nil)
	addTo := func(codes *Codes) lasso.Use {
		return func(_ int, atoms []int, values []float64) { addCode(codes, atoms, values) }
	}
	if precision == Single {
		return codeAll(y, func() rowCoder[float32] {
			const tolerance = 2e-6
			coder := l.atoms.NewCoder(lambda, l.Positive)
			return func(codes *Codes, blocks kernel.Matrix[float32]) { coder.EachSingle(blocks, tolerance, addTo(codes)) }
		})
	}
	return codeAll(y, func() rowCoder[float64] {
		coder := l.atoms.NewCoder(lambda, l.Positive)
		return func(codes *Codes, blocks kernel.Matrix[float64]) { coder.Each(blocks, addTo(codes)) }
	})
}
