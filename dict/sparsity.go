package dict

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/sparse"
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
func Measure(x mat.Matrix) Sparsity { return Sparsity(sparse.NormsOf(x).Sparsity()) }

// Ratios returns ‖x‖₁/‖x‖₂ for each column of x, and 0 for a zero column: one
// that is no longer than 10⁻⁹ of the longest. A column that is not finite gives
// NaN, and takes no part in judging the others.
func Ratios(x mat.Matrix) []float64 { return sparse.NormsOf(x).Ratios() }

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// NoiseSparsity returns the expected ‖x‖₁/‖x‖₂ of r independent Gaussians,
// r·Γ(r/2)/(√π·Γ((r+1)/2)): 6.41 for r = 64.
func NoiseSparsity(r int) float64 {
	if r < 1 {
		return 0
	}
	above, _ := math.Lgamma(float64(r) / 2)
	below, _ := math.Lgamma(float64(r+1) / 2)
	return float64(r) * math.Exp(above-below) / math.SqrtPi
}
