package dict

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/sparse"
)

// Sparsity is the mean of ‖x‖₁/‖x‖₂ over the columns of X that are not zero. It
// lies between 1, for one coefficient a block, and √r; lower is sparser. The
// number to compare it with is [NoiseSparsity], not √r.
//
// Its field Mean is 0 if every column is zero or there is none, and NaN if one is not finite.
// StandardError is that of Mean, with the columns taken as independent. Zero is the number of
// columns that were left out as zero: those no longer than 10⁻⁹ of the longest.
type Sparsity = sparse.Sparsity

// Measure returns the sparsity of the coefficients x.
func Measure(x mat.Matrix) Sparsity { return sparse.NormsOf(x).Sparsity() }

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
