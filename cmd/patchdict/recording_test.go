package main

import (
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestFormatVersion3StillCodesWithItsMeans(t *testing.T) {
	stored, d := desk{t, "testdata/v3"}, newDesk(t)
	for _, name := range []string{"recording/dictionary.npz", "recording/summary.json"} {
		d.write(name, stored.read(name))
	}
	d.saveArray("x.npy", mat.NewDense(1, 3, []float64{11, -19, 28}))
	d.run(exitDone, strings.Fields("encode x.npy --matrix rows --dict recording -o sources.npy")...)
	// NumPy gives these for filters @ (x - means).
	want := mat.NewDense(1, 3, []float64{0.26090677490527586, 0.7905634911620456, -1.8328891674629875})
	if got := d.array("sources.npy"); !mat.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v", mat.Formatted(got))
	}
}
