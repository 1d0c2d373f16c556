package dict

import (
	"archive/zip"
	"bytes"
	"io"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestEveryCoderTakesTheMeansOff(t *testing.T) {
	atoms := mat.NewDense(2, 3, []float64{1, 0, 0.6, 0, 1, 0.8})
	d := &Dictionary{Atoms: atoms, Means: mat.NewVecDense(2, []float64{100, -7}), Form: SignalForm()}
	plain := &Dictionary{Atoms: atoms}
	y, about := mat.NewDense(2, 1, []float64{103, -3}), mat.NewDense(2, 1, []float64{3, 4})
	for _, coding := range []Coding{{Keep: 1}, {Lambda: 0.5}} {
		if got := d.Coder(coding).Encode(y); !mat.EqualApprox(got, plain.Coder(coding).Encode(about), 1e-12) {
			t.Errorf("%+v gives %v", coding, mat.Formatted(got))
		}
	}
	if got := d.Decode(d.Encode(y)); !mat.EqualApprox(got, y, 1e-12) {
		t.Errorf("decoded as %v", mat.Formatted(got))
	}
	d.Centered = true
	if got := d.Coder(Coding{}).AsLearned(y); !slices.Equal(got.RawMatrix().Data, []float64{99.5, -6.5}) {
		t.Errorf("centred as %v", mat.Formatted(got))
	}
}

func TestOnlyMeansNeedVersion3(t *testing.T) {
	d := &Dictionary{Atoms: mat.NewDense(2, 1, []float64{1, 2}), Form: SignalForm(), Channels: []string{"Fz", "<Cz>"}}
	for want, means := range map[int]*mat.VecDense{2: nil, 3: mat.NewVecDense(2, []float64{5, 6})} {
		d.Means = means
		var file bytes.Buffer
		if err := d.Write(&file); err != nil {
			t.Fatal(err)
		}
		archive, _ := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
		version, _ := readVersion(archive)
		got, err := Read(bytes.NewReader(file.Bytes()), int64(file.Len()))
		if err != nil || version != want || !slices.Equal(got.means(), d.means()) || !slices.Equal(got.Channels, d.Channels) {
			t.Errorf("version %d for %d: %+v, %v", version, want, got, err)
		}
	}
	for _, bad := range []*Dictionary{
		{Atoms: d.Atoms, Form: d.Form, Channels: []string{"Fz"}},
		{Atoms: d.Atoms, Means: mat.NewVecDense(3, nil)},
		{Atoms: mat.NewDense(4, 1, nil), Means: mat.NewVecDense(4, nil)}, // These are patches.
	} {
		if bad.Write(io.Discard) == nil {
			t.Errorf("%+v was written", bad)
		}
	}
}
