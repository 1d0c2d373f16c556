package measure

import (
	"strings"
	"testing"
)

func TestVerdictGoesByTheHeldOutFigure(t *testing.T) {
	expect := func(f Figures, want string) {
		t.Helper()
		if !strings.Contains(f.Verdict()+f.Finding(), want) {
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
	findings := map[string]float64{"are good": 5.1, "no gain": 5.27, "are poor": 5.4, "no structure": 6.39}
	for want, heldOut := range findings {
		expect(Figures{Noise: 6.41, HeldOut: &HeldOut{Sparsity: heldOut, DCT: 5.3, GapError: 0.02}}, want)
	}
	expect(Figures{Keep: 8, HeldOut: &HeldOut{PSNR: 33, PSNRDCT: 31}}, "are a gain")
	expect(Figures{Keep: 8, HeldOut: &HeldOut{PSNR: 31, PSNRDCT: 31}}, "are no gain")
	expect(Figures{Noise: 6.41, HeldOut: &HeldOut{Sparsity: 6}}, "is sparser than Gaussian noise")
	expect(Figures{Noise: 6.41, HeldOut: &HeldOut{Sparsity: 6.4, GapError: 0.1}}, "no sparser than Gaussian noise")
}
