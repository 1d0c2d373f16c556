package learn

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/orthogonal"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/samples"
)

// notSettled holds the figures of that warning.
type notSettled struct {
	Iterations int
	Fall       float64
}

func unsettled(result *Result) (w notSettled, warned bool) {
	for _, cause := range result.Warnings {
		if cause.Code == warning.Unsettled {
			figures := regexp.MustCompile(`[\d.]+`).FindAllString(cause.Text, 2)
			fmt.Sscan(strings.Join(figures, " "), &w.Iterations, &w.Fall)
			w.Fall /= 100
			return w, true
		}
	}
	return w, false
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
