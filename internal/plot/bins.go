package plot

import "math"

// Bins are equal intervals from −Limit to Limit. Their number is odd, so that
// zero lies in the middle of one.
type Bins struct {
	Limit  float64 `json:"limit"`
	Counts []int   `json:"counts"`
}

// Width returns the width of a bin.
func (b Bins) Width() float64 { return 2 * b.Limit / float64(len(b.Counts)) }

// BinsOf returns the histogram of all rows with 2·half+1 bins. It leaves out entries beyond limit.
func BinsOf(limit float64, half int, rows ...[]float64) Bins {
	b := Bins{limit, make([]int, 2*half+1)}
	if !(limit > 0) {
		return b
	}
	counts, perBin := b.Counts, 1/b.Width()
	for _, row := range rows {
		for _, v := range row {
			if math.Abs(v) <= limit {
				counts[min(int((v+limit)*perBin), len(counts)-1)]++
			}
		}
	}
	return b
}

// Sizes sum up the absolute values of some numbers.
type Sizes struct {
	Total int `json:"total"`
	// MeanAbs is the scale of the fitted Laplace distribution.
	MeanAbs float64 `json:"-"`
	// RMS is the scale of the fitted Gaussian.
	RMS float64 `json:"-"`
	// Peak is the largest.
	Peak float64 `json:"-"`
}

// SizesOf returns the sizes of all rows together.
func SizesOf(rows ...[]float64) Sizes {
	var sum, squares, peak float64
	total := 0
	for _, row := range rows {
		total += len(row)
		for _, v := range row {
			v = math.Abs(v)
			sum += v
			squares += v * v
			if v > peak {
				peak = v
			}
		}
	}
	return Sizes{Total: total, MeanAbs: sum / float64(total), RMS: math.Sqrt(squares / float64(total)), Peak: peak}
}

// Histogram are the two histograms that are shown of a matrix.
type Histogram struct {
	// Whole covers all entries, and Zoom those near zero.
	Whole Bins `json:"whole"`
	Zoom  Bins `json:"zoom"`
	Sizes
	// Positive says that no entry can be negative. The fitted distributions then lie on one side of zero.
	Positive bool `json:"-"`
}

// HistogramOf returns the views of all rows together.
func HistogramOf(rows ...[]float64) Histogram {
	v := Histogram{Sizes: SizesOf(rows...)}
	if v.Drawable() {
		const wholeBins, zoomBins = 60, 50 // These lie on each side of the middle one.
		const zoomReach = 4                // This is a multiple of MeanAbs.
		v.Whole = BinsOf(v.Peak, wholeBins, rows...)
		v.Zoom = BinsOf(min(zoomReach*v.MeanAbs, v.Peak), zoomBins, rows...)
	}
	return v
}

// Drawable reports whether the matrix was finite and not zero.
func (v Histogram) Drawable() bool { return v.RMS > 0 && !math.IsInf(v.RMS, 0) }

// Laplace returns the counts that the fitted Laplace distribution expects in a
// bin of b's width, at evenly spaced points from −b.Limit to b.Limit.
func (v Histogram) Laplace(b Bins) []float64 {
	return v.expected(b, func(t float64) float64 { return math.Exp(-t/v.MeanAbs) / 2 })
}

// Gaussian is Laplace for the fitted Gaussian.
func (v Histogram) Gaussian(b Bins) []float64 {
	return v.expected(b, func(t float64) float64 { return math.Erfc(t/v.RMS/math.Sqrt2) / 2 })
}

// expected integrates over the bin, since the whole range's bins may be wider
// than the distribution. tail is the probability beyond t ≥ 0.
func (v Histogram) expected(b Bins, tail func(t float64) float64) []float64 {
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
		if v.Positive {
			counts[half-i] = 0
			counts[half+i] = 2 * float64(v.Total) * (tail(max(near, 0)) - tail(far))
		}
	}
	return counts
}
