package dict

import (
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// means returns d.Means as a slice, or nil.
func (d *Dictionary) means() []float64 {
	if kernel.IsEmpty(d.orZero().Means) {
		return nil
	}
	return mat.Col(nil, 0, d.Means)
}

// lessMeans returns a view of y without d.Means.
func (d *Dictionary) lessMeans(y mat.Matrix) mat.Matrix { return kernel.Shift(y, d.means(), nil) }
