package ica

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// sources returns signals, one a row, whose even components are Laplace and whose odd ones are
// uniform.
func sources(count, r int) kernel.Matrix[float32] {
	rng, out := rand.New(rand.NewPCG(1, 2)), kernel.New[float32](count, r)
	for i := range out.Data {
		out.Data[i] = float32((rng.ExpFloat64() - rng.ExpFloat64()) / math.Sqrt2)
		if i%r%2 == 1 {
			out.Data[i] = float32((2*rng.Float64() - 1) * math.Sqrt(3))
		}
	}
	// The polar factor is the nearest matrix that is exactly white.
	var svd mat.SVD
	var u, v mat.Dense
	svd.Factorize(out, mat.SVDThin)
	svd.UTo(&u)
	svd.VTo(&v)
	u.Scale(math.Sqrt(float64(count)), &u)
	return kernel.Single(kernel.Product(&u, v.T()))
}

func randomAngles(r int, size float64) []float64 {
	rng, angles := rand.New(rand.NewPCG(3, 4)), make([]float64, r*(r-1)/2)
	for i := range angles {
		angles[i] = size * rng.NormFloat64()
	}
	return angles
}

func TestTheSlopeIsThatOfTheContrast(t *testing.T) {
	const r = 19 // This is more than one group.
	signals, identity := sources(3000, r), kernel.Identity[float64](r).Dense()
	c := fittedContrast(signals, identity)
	objective := func(rotation *mat.Dense) (sum float64) {
		var z mat.Dense
		z.Mul(signals, rotation)
		for i, v := range z.RawMatrix().Data {
			sum += c.weight[i%r] * math.Log(math.Cosh(c.sharpness[i%r]*v)) / c.sharpness[i%r]
		}
		return sum / float64(signals.Rows)
	}
	step := randomAngles(r, 1e-3)
	back := floats.ScaleTo(make([]float64, len(step)), -1, step)

	away := turned(identity, randomAngles(r, 0.1))
	got := floats.Dot(c.slopeAt(momentsOf(sample{Matrix: signals}, away, c.sharpness), signals.Rows).gradient, step)
	if want := (objective(turned(away, step)) - objective(turned(away, back))) / 2; math.Abs(got/want-1) > 1e-3 {
		t.Errorf("the gradient gives %g for %g", got, want)
	}

	// The curvature holds at the sources, within the scatter of a sample.
	curvature := c.slopeAt(momentsOf(sample{Matrix: signals}, identity, c.sharpness), signals.Rows).curvature
	got = floats.Dot(floats.MulTo(curvature, curvature, step), step)
	want := objective(turned(identity, step)) + objective(turned(identity, back)) - 2*objective(identity)
	if math.Abs(got/want-1) > 0.05 {
		t.Errorf("the curvature gives %g for %g", got, want)
	}
}

func TestSparseSourcesGetSharpContrastsAndFlatOnesSmooth(t *testing.T) {
	c := fittedContrast(sources(20000, 2), kernel.Identity[float64](2).Dense())
	if !slices.Equal(c.sharpness, []float64{4, 0.5}) || c.weight[0] <= 0 || c.weight[1] >= 0 {
		t.Errorf("got %+v", c)
	}
}

func TestASearchFindsBothKindsOfSourceInFewSteps(t *testing.T) {
	const r = 10
	signals, steps := sources(8000, r), 0
	start := turned(kernel.Identity[float64](r).Dense(), randomAngles(r, 3))
	s := &Search{Rotation: start, Steps: 1, Sharing: 1, Watch: func(int) { steps++ }}
	if converged, _ := s.Finish(t.Context(), signals); converged {
		t.Error("one step is said to have converged")
	}
	s.Rotation, s.Steps = start, 500
	s.Approach(t.Context(), signals)
	if converged, err := s.Finish(t.Context(), signals); !converged || err != nil || steps > 40 {
		t.Errorf("after %d steps: %v, %v", steps, converged, err)
	}
	for k := range r {
		// The sampling error of an angle is about 0.01.
		if cosine := floats.Norm(s.Rotation.RawRowView(k), math.Inf(1)); cosine < 0.998 {
			t.Errorf("source %d is found at %.4f", k, cosine)
		}
	}
}
