package learn

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/orthogonal"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/samples"
)

func unsettled(result *Result) (warning.Unsettled, bool) {
	for _, cause := range result.Causes {
		if w, ok := cause.(warning.Unsettled); ok {
			return w, true
		}
	}
	return warning.Unsettled{}, false
}

func TestJointWarnsOnlyIfItHasNotSettled(t *testing.T) {
	for _, photo := range references {
		y := photoBlocks(t, photo.name, patches.Grid{Shape: patches.Shape{Side: 6}}, 4000)
		settled := mustFit(t, y, Settings{Method: Joint, Iterations: 140})
		warm := Settings{Method: Joint, Iterations: 2, Init: &dict.Dictionary{Atoms: settled.Dictionary.Atoms}}
		for name, result := range map[string]*Result{
			"at the defaults":      settled,
			"from a settled start": mustFit(t, y, warm),
		} {
			if w, warned := unsettled(result); warned {
				t.Errorf("%s, %s: %v", photo.name, name, w)
			}
		}
		if w, _ := unsettled(mustFit(t, y, Settings{Method: Joint, Iterations: 2, Pool: y})); w.Iterations != 2 {
			t.Errorf("%s: two iterations give the warning %+v", photo.name, w)
		}
	}
}

func TestTheFallIsThatOfTheMeanCoefficient(t *testing.T) {
	y := samples.Planted(samples.Orthogonal(16, 1), 2000, 0.2, 1)
	result := mustFit(t, y, Settings{Method: Joint, Iterations: 1})
	d := result.Dictionary
	white := kernel.Product(d.Whitening, y)
	descent := orthogonal.NewDescent(kernel.Single(d.Basis))
	for k := range jointPolishSteps {
		descent.Step(kernel.Single(white.T()), jointPolishStep(k))
	}
	l1 := func(x *mat.Dense) float64 { return floats.Norm(x.RawMatrix().Data, 1) }
	want := 1 - l1(kernel.Product(orthogonal.Exact(descent.Basis).T(), white))/l1(d.Encode(y))
	// The blocks are not rounded here, so the steps differ a little. The warning prints tenths of a percent.
	if w, _ := unsettled(result); math.Abs(w.Fall-want) > 0.001 {
		t.Errorf("the fall is %v, and should be %v", w.Fall, want)
	}
}
