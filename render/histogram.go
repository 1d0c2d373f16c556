package render

import (
	"errors"
	"image"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/plot"
)

// Histogram draws the distribution of the entries of x in two panels: the whole
// range, with counts on a log scale that shows the tails, and a zoom about zero.
// Both carry the zero-mean Laplace and Gaussian curves of greatest likelihood.
func Histogram(x mat.Matrix) (image.Image, error) {
	if kernel.IsEmpty(x) {
		return nil, errors.New("render: there are no coefficients")
	}
	views := plot.HistogramOf(mat.DenseCopyOf(x).RawMatrix().Data)
	if !views.Drawable() {
		return nil, errors.New("render: the coefficients are all zero, or not finite")
	}
	return plot.Coefficients(views).Image(), nil
}
