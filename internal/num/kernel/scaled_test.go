package kernel

import (
	"slices"
	"testing"
)

func TestScaledEntriesAreInTheirUnit(t *testing.T) {
	raw := New[float32](3, 2)
	copy(raw.Data, []float32{0, 0, 0, 400, 200, 100})
	scaled, copied := Scaled{Raw: raw, Unit: 400}, New[float64](2, 2)
	CopyRows(copied, scaled, 1)
	if !slices.Equal(copied.Data, []float64{0, 1, 0.5, 0.25}) || scaled.T().At(0, 2) != 0.5 {
		t.Errorf("got the rows %v, and the entry %v", copied.Data, scaled.T().At(0, 2))
	}
}
