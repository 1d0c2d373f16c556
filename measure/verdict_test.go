package measure

import (
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/num/null"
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
	beats, fails := null.Trial{Figure: 5, Noise: 6, Tested: 9}, null.Trial{Figure: 6, Noise: 6, Tested: 9}
	for heldOut, wants := range map[float64][2]string{
		5.1:  {"is sparser than the DCT", "are good"},
		5.27: {"about as sparse as", "no gain"},
		5.4:  {"less sparse than", "are poor"},
	} {
		f := own
		f.HeldOut = &HeldOut{Sparsity: heldOut, DCT: 5.3, GapError: 0.02, AgainstNoise: fails}
		expect(f, "no sparser than noise")
		expect(f, "no structure")
		f.HeldOut.AgainstNoise = beats
		expect(f, wants[0])
		expect(f, wants[1])
		f.Atoms, f.Dimension = 16, 64
		expect(f, "cannot be compared")
		f.Condition = 1e4
		expect(f, "nearly singular")
		if f.BeatsNoise() {
			t.Error("a nearly singular basis beats noise")
		}
	}
	expect(Figures{Keep: 8, HeldOut: &HeldOut{PSNR: 33, PSNRDCT: 31, AgainstNoise: beats}}, "are a gain")
	expect(Figures{Keep: 8, HeldOut: &HeldOut{PSNR: 31, PSNRDCT: 31, AgainstNoise: beats}}, "are no gain")
	expect(Figures{Keep: 8, HeldOut: &HeldOut{PSNR: 33, PSNRDCT: 31, AgainstNoise: fails}}, "no structure")
	expect(Figures{Noise: 6.41, HeldOut: &HeldOut{Sparsity: 6, AgainstNoise: beats}}, "is sparser than Gaussian noise")
}
