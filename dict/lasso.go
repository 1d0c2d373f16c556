package dict

import (
	"fmt"
	"math"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/lasso"
	"github.com/patchdict/patchdict/internal/sys/parallel"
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
	return &Lasso{atoms: lasso.NewDictionary(kernel.View(d.Atoms)), samples: n, count: r, means: d.means()}
}

// Encode returns the coefficients X (r×m) of the blocks y (n×m), with exact
// zeros for the atoms that a block does not use. Where several codes are equally
// good, as with duplicate atoms, it returns one whose atoms are independent. A
// block that holds NaN or an infinity gets NaN for every coefficient. Encode
// panics if lambda is negative or NaN.
func (l *Lasso) Encode(y mat.Matrix, lambda float64) *mat.Dense {
	const blocksPerJob = 96
	n, m := kernel.Dims(y)
	if m == 0 || l == nil || l.samples == 0 {
		return new(mat.Dense)
	}
	if n != l.samples {
		panic(fmt.Sprintf("dict: blocks of %s do not fit atoms of %d", warning.Count(n, "value"), l.samples))
	}
	if lambda < 0 || math.IsNaN(lambda) {
		panic(fmt.Sprintf("dict: the lasso's lambda is %v, and must be 0 or more", lambda))
	}
	rows := kernel.Shift(y, l.means, nil).T()
	x := mat.NewDense(l.count, m, nil)
	coders := sync.Pool{New: func() any { return l.atoms.NewCoder(lambda, l.Positive) }}
	parallel.Each((m+blocksPerJob-1)/blocksPerJob, func(job int) {
		coder := coders.Get().(*lasso.Coder)
		defer coders.Put(coder)
		first := job * blocksPerJob
		coder.Each(rows, first, min(first+blocksPerJob, m), func(block int, atoms []int, values []float64) {
			for i, atom := range atoms {
				x.Set(atom, block, values[i])
			}
		})
	})
	return x
}
