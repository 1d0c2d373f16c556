package measure

import (
	"strings"
	"testing"
)

func TestVerdictGoesByTheHeldOutFigure(t *testing.T) {
	expect := func(f Figures, want string) {
		t.Helper()
		if !strings.Contains(f.Verdict(), want) {
			t.Errorf("want %q in: %s", want, f.Verdict())
		}
	}
	own := Figures{Noise: 6.41, DCT: 5.3}
	own.Sparsity.Mean = 4
	expect(own, "No blocks could be held out")
	for want, heldOut := range map[string]float64{
		"is sparser than the DCT":        5.1,
		"about as sparse as":             5.27,
		"less sparse than":               5.4,
		"no sparser than Gaussian noise": 6.39,
	} {
		f := own
		f.HeldOut = &HeldOut{Sparsity: heldOut, DCT: 5.3, GapError: 0.02}
		expect(f, want)
		f.Atoms, f.Dimension = 16, 64
		expect(f, "cannot be compared")
		f.Condition = 1e4
		expect(f, "nearly singular")
	}
	expect(Figures{Noise: 6.41, HeldOut: &HeldOut{Sparsity: 6}}, "is sparser than Gaussian noise")
	expect(Figures{Noise: 6.41, HeldOut: &HeldOut{Sparsity: 6.4, GapError: 0.1}}, "no sparser than Gaussian noise")
}
