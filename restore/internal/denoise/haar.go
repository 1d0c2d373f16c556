package denoise

import (
	"math"
	"math/bits"

	"github.com/patchdict/patchdict/internal/kernel"
)

// haar is a square matrix, stored by rows, with one of Haar's atoms in each
// column and the flat one first. A row that holds a number for each block of a
// family, times haar, gives its coefficients. haarInverse is the transpose.
var haar, haarInverse = haarMatrices()

func haarMatrices() (forward, inverse kernel.Group) {
	forward, inverse = kernel.NewGroup(familySize), kernel.NewGroup(familySize)
	for atom := range familySize {
		// Atom 0 is flat. Atoms 2^scale to 2^(scale+1) − 1 are steps that lie side by side.
		scale := max(bits.Len(uint(atom))-1, 0)
		width := familySize >> scale
		start := atom % (1 << scale) * width
		for i := range width {
			v := float32(1 / math.Sqrt(float64(width)))
			if atom > 0 && i >= width/2 {
				v = -v
			}
			member := start + i
			forward[member*familySize+atom] = v
			inverse[atom*familySize+member] = v
		}
	}
	return forward, inverse
}
