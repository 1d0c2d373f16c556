package dict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/internal/kernel"
)

// Sparsity is the mean of ‖x‖₁/‖x‖₂ over the columns of X that are not zero. It
// lies between 1, for one coefficient a block, and √r; lower is sparser. The
// number to compare it with is [NoiseSparsity], not √r.
type Sparsity struct {
	// Mean is 0 if every column is zero or there is none, and NaN if one is not finite.
	Mean float64
	// StandardError is that of Mean, with the columns taken as independent.
	StandardError float64
	// Zero is the number of columns that were left out as zero.
	Zero int
}

// Measure returns the sparsity of the coefficients x.
func Measure(x mat.Matrix) Sparsity {
	ratios := Ratios(x)
	live := slices.DeleteFunc(ratios, func(ratio float64) bool { return ratio == 0 })
	s := Sparsity{Zero: len(ratios) - len(live)}
	if len(live) > 0 {
		s.Mean = stat.Mean(live, nil)
	}
	if len(live) > 1 || math.IsNaN(s.Mean) {
		s.StandardError = math.Sqrt(max(stat.Variance(live, nil), 0) / float64(len(live)))
	}
	return s
}

// Ratios returns ‖x‖₁/‖x‖₂ for each column of x, and 0 for a zero column: one
// that is no longer than 10⁻⁹ of the longest. A column that is not finite gives
// NaN, and takes no part in judging the others.
func Ratios(x mat.Matrix) []float64 {
	if rows, cols := x.Dims(); rows == 0 || cols == 0 {
		return make([]float64, cols)
	}
	view := kernel.View(x)
	ratios, squares := make([]float64, view.Cols), make([]float64, view.Cols)
	for i := range view.Rows {
		row := view.Data[i*view.RowStep:]
		for j := range ratios {
			v := row[j*view.ColStep]
			ratios[j] += math.Abs(v)
			squares[j] += v * v
		}
	}
	longest := 0.0
	for _, square := range squares {
		if isFinite(square) {
			longest = max(longest, square)
		}
	}
	floor := 1e-18 * longest
	for j, square := range squares {
		switch {
		case !isFinite(square):
			ratios[j] = math.NaN()
		case square > floor:
			ratios[j] /= math.Sqrt(square)
		default:
			ratios[j] = 0
		}
	}
	return ratios
}

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// NoiseSparsity returns the expected ‖x‖₁/‖x‖₂ of r independent Gaussians,
// r·Γ(r/2)/(√π·Γ((r+1)/2)): 6.41 for r = 64.
func NoiseSparsity(r int) float64 {
	above, _ := math.Lgamma(float64(r) / 2)
	below, _ := math.Lgamma(float64(r+1) / 2)
	return float64(r) * math.Exp(above-below) / math.SqrtPi
}
