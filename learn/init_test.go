package learn

import (
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/samples"
)

// One iteration is far too few to find planted atoms, but enough to keep them. They
// are skewed, so that only the whitening makes them orthogonal.
func TestJointGoesOnFromItsStart(t *testing.T) {
	const n = 30
	skew := mat.NewDense(n, n, nil)
	for i := range n {
		skew.Set(i, i, float64(1+i*i))
	}
	truth := kernel.Product(skew, samples.Orthogonal(n, 1))
	y := samples.Planted(truth, 9000, 0.3, 1)
	want := mustFit(t, y, Settings{Method: Joint}).Dictionary.Basis
	cold := mustFit(t, y, Settings{Method: Joint, Iterations: 1}).Dictionary
	warm := mustFit(t, y, Settings{Method: Joint, Iterations: 1, Init: &dict.Dictionary{Atoms: truth}}).Dictionary
	kept, found := recovered(want, warm.Basis), recovered(want, cold.Basis)
	if kept < 1 || found > 0.5 || !warm.Settings.Init {
		t.Errorf("%g of the atoms with the start, and %g without", kept, found)
	}
}

func TestJointStartsFromWhatItLearned(t *testing.T) {
	y := smallBlocks()
	for _, settings := range []Settings{{}, {Center: true}, {Atoms: 9}, {Atoms: 9, Center: true}} {
		settings.Method = Joint
		settings.Init = mustFit(t, y, settings).Dictionary
		d := mustFit(t, y, settings).Dictionary
		if d.Len() != settings.Init.Len() || d.Coherence() > 1e-12 {
			t.Errorf("%+v: %d atoms of coherence %g", settings, d.Len(), d.Coherence())
		}
	}
}

func TestStartsThatDoNotFitAreRefused(t *testing.T) {
	dct := dict.DCT(patches.Shape{Side: 5})
	twice := mat.DenseCopyOf(dct.Atoms)
	twice.SetCol(3, mat.Col(nil, 2, twice))
	for cause, settings := range map[string]Settings{
		"not independent":       {Method: Joint, Init: &dict.Dictionary{Atoms: twice}},
		"learns 9 atoms":        {Method: Joint, Init: dct, Atoms: 9},
		"have 64 samples":       {Method: Joint, Init: dict.DCT(patches.Shape{})},
		"--init does not apply": {Method: Sphere, Init: dct},
		"--keep does not apply": {Method: Joint, Keep: 3},
	} {
		if _, err := Fit(t.Context(), smallBlocks(), settings); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
