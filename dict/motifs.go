package dict

import (
	"archive/zip"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Motif is a shape that convolutional atoms have found to recur. docs/convolutional.md says how it is found.
type Motif struct {
	// Atoms lists those that show it, counted from 0. An atom that shows two things is in both their motifs.
	Atoms []int
	// Shape is what the pictures look like there, and Trust says from 0 to 1 how far each sample of that counts.
	// Both are laid out as an atom is.
	Shape, Trust []float32
	// LeastFit is the correlation with Shape that an occurrence needs.
	LeastFit float32
}

// motifMeta is what meta.json holds of a Motif.
type motifMeta struct {
	Atoms    []int   `json:"atoms"`
	LeastFit float32 `json:"least_fit"`
}

// motifArrays names the members of the file that have a column for each motif.
var motifArrays = []struct {
	name  string
	field func(m *Motif) *[]float32
}{
	{"motif_shapes", func(m *Motif) *[]float32 { return &m.Shape }},
	{"motif_trust", func(m *Motif) *[]float32 { return &m.Trust }},
}

// checkMotifs reports why the motifs do not fit the atoms.
func (d *Dictionary) checkMotifs() error {
	for i, m := range d.Motifs {
		switch {
		case d.Convolution == nil || len(m.Shape) != d.Samples() || len(m.Trust) != d.Samples():
			return fmt.Errorf("motif %d does not have the shape of a convolutional atom", i+1)
		case len(m.Atoms) == 0 || slices.Min(m.Atoms) < 0 || slices.Max(m.Atoms) >= d.Len():
			return fmt.Errorf("motif %d names no atoms, or one that there is not", i+1)
		case !(m.LeastFit >= 0 && m.LeastFit <= 1),
			slices.ContainsFunc(m.Trust, func(v float32) bool { return !(v > 0 && v <= 1) }),
			slices.ContainsFunc(m.Shape, func(v float32) bool { return !(v >= -1 && v <= 1) }):
			return fmt.Errorf("motif %d has a value that is out of its range", i+1)
		}
	}
	return nil
}

// writeMotifs adds their arrays to the archive, and returns the rest for meta.json.
func (d *Dictionary) writeMotifs(archive *zip.Writer) (stored []motifMeta, err error) {
	if d.Motifs == nil {
		return nil, nil
	}
	stored = []motifMeta{}
	for _, m := range d.Motifs {
		stored = append(stored, motifMeta{m.Atoms, m.LeastFit})
	}
	for i := 0; i < len(motifArrays) && len(stored) > 0 && err == nil; i++ {
		columns := mat.NewDense(d.Samples(), len(d.Motifs), nil)
		for k := range d.Motifs {
			for row, v := range *motifArrays[i].field(&d.Motifs[k]) {
				columns.Set(row, k, float64(v))
			}
		}
		err = addArray(archive, motifArrays[i].name, columns.RawMatrix().Data, d.Samples(), len(d.Motifs))
	}
	return stored, err
}

// readMotifs sets the motifs that meta.json lists.
func (d *Dictionary) readMotifs(archive *zip.Reader, stored []motifMeta) error {
	if stored != nil {
		d.Motifs = []Motif{}
	}
	for _, m := range stored {
		d.Motifs = append(d.Motifs, Motif{Atoms: m.Atoms, LeastFit: m.LeastFit})
	}
	for i := 0; i < len(motifArrays) && len(stored) > 0; i++ {
		columns, err := readArray(archive, motifArrays[i].name)
		if err != nil {
			return err
		}
		rows, count := columns.Dims()
		if count != len(stored) {
			return fmt.Errorf("it lists %d motifs, and %s has %d", len(stored), motifArrays[i].name, count)
		}
		for k := range d.Motifs {
			samples := make([]float32, rows)
			for row := range samples {
				samples[row] = float32(columns.At(row, k))
			}
			*motifArrays[i].field(&d.Motifs[k]) = samples
		}
	}
	return nil
}
