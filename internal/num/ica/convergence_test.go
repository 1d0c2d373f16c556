package ica

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// response holds what a plain loop finds of a component z and its response φ = tanh(s·z).
type response struct {
	z, phi []float64
	// excess is the mean of φ′ − z·φ, and noise the mean square of what a line through 0 leaves of φ.
	excess, noise float64
}

func responseOf(signals mat.Matrix, rotation *mat.Dense, k int, sharpness float64) response {
	var z mat.VecDense
	z.MulVec(signals, rotation.ColView(k))
	r, count, slope := response{z: z.RawVector().Data}, float64(z.Len()), 0.0
	for _, v := range r.z {
		phi, cosh := math.Tanh(sharpness*v), math.Cosh(sharpness*v)
		r.phi = append(r.phi, phi)
		r.excess += (sharpness/(cosh*cosh) - v*phi) / count
		slope += v * phi / count
	}
	for i, v := range r.z {
		r.noise += (r.phi[i] - slope*v) * (r.phi[i] - slope*v) / count
	}
	return r
}

// standardErrors returns the gradient of the fitted contrast of two components, over its standard error.
func standardErrors(signals kernel.Matrix[float32], rotation *mat.Dense) float64 {
	c := fittedContrast(signals, rotation)
	a, b := responseOf(signals, rotation, 0, c.sharpness[0]), responseOf(signals, rotation, 1, c.sharpness[1])
	sum := 0.0
	for i := range a.z {
		sum += c.weight[1]*a.z[i]*b.phi[i] - c.weight[0]*b.z[i]*a.phi[i]
	}
	// Each term of that sum has this variance, if the components are independent.
	variance := c.weight[0]*c.weight[0]*a.noise + c.weight[1]*c.weight[1]*b.noise
	return sum / math.Sqrt(variance*float64(len(a.z)))
}

func TestASearchHasConvergedWithinAFifthOfAStandardError(t *testing.T) {
	signals, identity := sources(2000, 2), kernel.Identity[float64](2).Dense()
	// Signals that come in fours have twice the sampling error.
	for sharing, bound := range map[float64]float64{1: 0.2, 4: 0.4} {
		verdicts := map[bool]int{}
		for step := -40; step <= 40; step++ {
			rotation := turned(identity, []float64{0.001 * float64(step)})
			errors := math.Abs(standardErrors(signals, rotation))
			// A search that may take no step only judges where it stands.
			converged, err := (&Search{Rotation: rotation, Sharing: sharing}).Finish(t.Context(), signals)
			// Within 0.01 of the bound, the search's float32 and its fast tanh may decide either way.
			if err != nil || converged != (errors < bound) && math.Abs(errors-bound) > 0.01 {
				t.Fatalf("sharing %v: at %.3f standard errors the search says %v, %v", sharing, errors, converged, err)
			}
			verdicts[converged]++
		}
		if len(verdicts) != 2 {
			t.Errorf("sharing %v: the angles do not cross the bound: %v", sharing, verdicts)
		}
	}
}

func TestEachComponentIsWeighedByItsExcessOverItsNoise(t *testing.T) {
	// These are enough signals for every job of a pass to take more than one run.
	signals, identity := sources(20000, 2), kernel.Identity[float64](2).Dense()
	c := fittedContrast(signals, identity)
	for k, got := range c.weight {
		r := responseOf(signals, identity, k, c.sharpness[k])
		// The noise of a smooth contrast is a small difference of float32 sums, and keeps about two digits.
		if want := r.excess / r.noise; math.Abs(got/want-1) > 0.01 {
			t.Errorf("component %d has the weight %v for %v", k, got, want)
		}
	}
}

func TestASampleIsWhiteUnderItsOwnWhitening(t *testing.T) {
	const count = 40 // So few signals have chance correlations of about 0.16.
	some := whiteSample(sources(2000, 3).RowRange(0, count))
	var white, covariance mat.Dense
	white.Mul(some.Matrix, some.whitening)
	covariance.Mul(white.T(), &white)
	covariance.Scale(1.0/count, &covariance)
	// The tolerance allows for sums in float32.
	if !mat.EqualApprox(&covariance, kernel.Identity[float64](3), 1e-5) {
		t.Errorf("the covariance is\n%.3f", mat.Formatted(&covariance))
	}
}
