package dict

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/patches"
)

// DCT returns the orthonormal DCT-II of blocks of the given shape, the flat
// atom first. In colour it runs across the three channels as well.
func DCT(shape patches.Shape) *Dictionary {
	shape, _ = patches.ShapeOf(shape.Len()) // This fills in a default side.
	var plane, basis mat.Dense
	plane.Kronecker(cosines(shape.Side), cosines(shape.Side))
	basis.Kronecker(&plane, cosines(shape.Channels()))
	d := Orthonormal(&basis)
	d.Settings.Method = "dct"
	d.Form = PatchForm(shape)
	return d
}

// cosines returns the DCT-II of n points, one frequency a column.
func cosines(n int) *mat.Dense {
	out := mat.NewDense(n, n, nil)
	out.Apply(func(i, k int, _ float64) float64 {
		return math.Sqrt(float64(min(k+1, 2))/float64(n)) * math.Cos(math.Pi*float64(k*(2*i+1))/float64(2*n))
	}, out)
	return out
}
