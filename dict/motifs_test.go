package dict

import (
	"bytes"
	"math"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/patches"
)

func withMotif() *Dictionary {
	return &Dictionary{Atoms: mat.NewDense(4, 1, []float64{1, 0, 0, 0}), Form: PatchForm(patches.Shape{Side: 2}),
		Convolution: &Convolution{Lambda: 0.1, Scale: 1},
		Motifs: []Motif{{Atoms: []int{0}, Shape: []float32{0.5, -0.5, 0.5, -0.5}, Trust: []float32{1, 0.1, 0.2, 0.3},
			LeastFit: 0.87}}}
}

func TestMotifsAreStoredAndOnlyAScaleRaisesTheVersion(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(d *Dictionary)
		version int
	}{
		"a motif":        {func(*Dictionary) {}, 3},
		"none found":     {func(d *Dictionary) { d.Motifs = []Motif{} }, 3},
		"not looked for": {func(d *Dictionary) { d.Motifs = nil }, 3},
		"one scale":      {func(d *Dictionary) { d.Convolution.Scale = 0.5 }, 4},
		"many scales":    {func(d *Dictionary) { d.Convolution.Scale, d.Convolution.Size = 0, 512 }, 4},
	} {
		d, file := withMotif(), new(bytes.Buffer)
		c.change(d)
		if err := d.Write(file); err != nil {
			t.Fatal(name, err)
		}
		again, err := Read(bytes.NewReader(file.Bytes()), int64(file.Len()))
		if err != nil || !reflect.DeepEqual(again.Motifs, d.Motifs) || *again.Convolution != *d.Convolution ||
			d.version() != c.version {
			t.Errorf("%s: version %d gives %+v, %v", name, d.version(), again, err)
		}
	}
}

func TestMotifsThatDoNotFitTheAtomsAreRefused(t *testing.T) {
	for i, damage := range []func(d *Dictionary){
		func(d *Dictionary) { d.Motifs[0].Atoms[0] = 1 },
		func(d *Dictionary) { d.Motifs[0].Shape = d.Motifs[0].Shape[:3] },
		func(d *Dictionary) { d.Motifs[0].Trust[1] = 0 },
		func(d *Dictionary) { d.Motifs[0].Shape[1] = float32(math.NaN()) },
		func(d *Dictionary) { d.Convolution = nil },
		func(d *Dictionary) { d.Convolution.Scale = 2 },
	} {
		d := withMotif()
		if damage(d); d.check() == nil {
			t.Errorf("damage %d passes", i)
		}
	}
}
