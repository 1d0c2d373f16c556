package result

import (
	"strings"
	"testing"
)

func TestVerdictGoesByTheHeldOutFigure(t *testing.T) {
	for want, heldOut := range map[string]*float64{
		"is sparser than": new(5.1), "about as sparse as": new(5.27), "less sparse than": new(5.4), "No blocks could be held out": nil,
	} {
		f := Figures{Sparsity: 4, SparsityDCT: 5.3, SparsityHeldOut: heldOut, SparsityHeldOutDCT: new(5.3), HeldOutGapSE: new(0.02)}
		if !strings.Contains(f.Verdict(), want) {
			t.Errorf("want %q in: %s", want, f.Verdict())
		}
	}
}
