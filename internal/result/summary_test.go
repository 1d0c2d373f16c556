package result

import (
	"strings"
	"testing"
)

func TestVerdictGoesByTheHeldOutFigure(t *testing.T) {
	for want, heldOut := range map[string]*float64{
		"is sparser than": new(5.1), "about as sparse as": new(5.27), "less sparse than": new(5.4), "no sparser than Gaussian noise": new(6.39), "No blocks could be held out": nil,
	} {
		f := Figures{Sparsity: 4, SparsityNoise: 6.41, SparsityDCT: 5.3, SparsityHeldOut: heldOut, SparsityHeldOutDCT: new(5.3), HeldOutGapSE: new(0.02)}
		if !strings.Contains(f.Verdict(), want) {
			t.Errorf("want %q in: %s", want, f.Verdict())
		}
		if f.Rank, f.Dimension = 16, 64; heldOut != nil && !strings.Contains(f.Verdict(), "cannot be compared") {
			t.Errorf("at a low rank: %s", f.Verdict())
		}
		if f.Condition = 1e4; heldOut != nil && !strings.Contains(f.Verdict(), "nearly singular") {
			t.Errorf("at a high condition number: %s", f.Verdict())
		}
	}
}
