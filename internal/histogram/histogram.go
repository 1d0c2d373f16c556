// Package histogram counts coefficients in bins that are symmetric about zero.
package histogram

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
)

// Bins are equal intervals from −Limit to Limit. Their number is odd, so that
// zero lies in the middle of one.
type Bins struct {
	Limit  float64 `json:"limit"`
	Counts []int   `json:"counts"`
}

// Width returns the width of a bin.
func (b Bins) Width() float64 { return 2 * b.Limit / float64(len(b.Counts)) }

// Count returns the histogram of x with 2·half+1 bins. It leaves out entries beyond limit.
func Count(x mat.Matrix, limit float64, half int) Bins {
	b := Bins{limit, make([]int, 2*half+1)}
	if !(limit > 0) {
		return b
	}
	view, perBin := kernel.View(x), 1/b.Width()
	for i := range view.Rows {
		for j := range view.Cols {
			if v := view.At(i, j); math.Abs(v) <= limit {
				b.Counts[min(int((v+limit)*perBin), 2*half)]++
			}
		}
	}
	return b
}

// Views are the two histograms that are shown of a matrix.
type Views struct {
	// Whole covers all entries, and Zoom those near zero.
	Whole Bins `json:"whole"`
	Zoom  Bins `json:"zoom"`
	Total int  `json:"total"`
	// MeanAbs is the scale of the fitted Laplace distribution.
	MeanAbs float64 `json:"-"`
	// RMS is the scale of the fitted Gaussian.
	RMS float64 `json:"-"`
}

// Of returns the views of x.
func Of(x mat.Matrix) Views {
	view := kernel.View(x)
	var sum, squares, peak float64
	for i := range view.Rows {
		for j := range view.Cols {
			v := math.Abs(view.At(i, j))
			sum += v
			squares += v * v
			if v > peak {
				peak = v
			}
		}
	}
	v := Views{Total: view.Rows * view.Cols}
	v.MeanAbs = sum / float64(v.Total)
	v.RMS = math.Sqrt(squares / float64(v.Total))
	if v.Drawable() {
		const wholeBins, zoomBins = 60, 50 // These lie on each side of the middle one.
		const zoomReach = 4                // This is a multiple of MeanAbs.
		v.Whole = Count(x, peak, wholeBins)
		v.Zoom = Count(x, min(zoomReach*v.MeanAbs, peak), zoomBins)
	}
	return v
}

// Drawable reports whether the matrix was finite and not zero.
func (v Views) Drawable() bool { return v.RMS > 0 && !math.IsInf(v.RMS, 0) }

// Laplace returns the counts that the fitted Laplace distribution expects in a
// bin of b's width, at evenly spaced points from −b.Limit to b.Limit.
func (v Views) Laplace(b Bins) []float64 {
	return v.expected(b, func(t float64) float64 { return math.Exp(-t/v.MeanAbs) / 2 })
}

// Gaussian is Laplace for the fitted Gaussian.
func (v Views) Gaussian(b Bins) []float64 {
	return v.expected(b, func(t float64) float64 { return math.Erfc(t/v.RMS/math.Sqrt2) / 2 })
}

// expected integrates over the bin, since the whole range's bins may be wider
// than the distribution. tail is the probability beyond t ≥ 0.
func (v Views) expected(b Bins, tail func(t float64) float64) []float64 {
	const half = 200
	counts := make([]float64, 2*half+1)
	for i := range half + 1 {
		x := b.Limit * float64(i) / half
		near, far := x-b.Width()/2, x+b.Width()/2
		share := tail(near) - tail(far)
		if near < 0 {
			share = 1 - tail(-near) - tail(far)
		}
		counts[half+i], counts[half-i] = float64(v.Total)*share, float64(v.Total)*share
	}
	return counts
}
