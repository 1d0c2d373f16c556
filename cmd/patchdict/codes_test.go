package main

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// listIn returns an array of a .npz that has one axis.
func listIn[T int32 | int64 | float32 | float64](d desk, archive, name string) (list []T) {
	if err := npy.Read(bytes.NewReader(d.member(archive, name+".npy")), &list); err != nil {
		d.t.Fatalf("%s: %v", name, err)
	}
	return list
}

func TestSparseCodesAreTheDenseOnesAndFloat32StaysSo(t *testing.T) {
	const count, samples, atoms = 17_000, 5, 7 // These are more signals than one batch has.
	d, rng := newDesk(t), rand.New(rand.NewPCG(1, 1))
	x := mat.NewDense(count, samples, nil)
	x.Apply(func(int, int, float64) float64 { return float64(float32(rng.NormFloat64())) }, x)
	d.saveArray("columns.npy", mat.DenseCopyOf(x.T()))
	d.saveArray("atoms.npy", mat.DenseCopyOf(x.Slice(0, atoms, 0, samples)))
	var single bytes.Buffer
	npyfile.WriteAs(&single, entries.Float32, []int{count, samples}, slices.Values([][]float64{x.RawMatrix().Data}))
	d.write("rows.npy", single.Bytes())
	d.importAtoms("atoms.npy --matrix rows")
	for _, coding := range []string{" --keep 1", " --lambda 2"} {
		coding += " --dict d.npz"
		d.encode("columns.npy --matrix columns -o want.npy" + coding)
		d.encode("columns.npy --matrix columns -o columns.npz" + coding)
		d.encode("rows.npy --matrix rows -o single.npy" + coding)
		used := d.encode("rows.npy --matrix rows -o rows.npz" + coding).Used
		d.mentions(string(d.read("single.npy")[:128]), "<f4", "(17000, 7)")
		d.mentions(string(d.member("columns.npz", "format.npy"))+string(d.member("columns.npz", "data.npy")), "csc", "<f8")
		d.mentions(string(d.member("rows.npz", "format.npy")), "csr")
		starts, indices := listIn[int32](d, "rows.npz", "indptr"), listIn[int32](d, "rows.npz", "indices")
		values, got := listIn[float32](d, "rows.npz", "data"), mat.NewDense(atoms, count, nil)
		for signal := range count {
			for k := starts[signal]; k < starts[signal+1]; k++ {
				got.Set(int(indices[k]), signal, float64(values[k]))
			}
		}
		shapes := append(listIn[int64](d, "rows.npz", "shape"), listIn[int64](d, "columns.npz", "shape")...)
		if !mat.EqualApprox(got, d.array("want.npy"), 1e-4) || used != float64(len(values))/count ||
			!slices.Equal(shapes, []int64{count, atoms, atoms, count}) {
			t.Errorf("%s: other codes, with %v atoms each and the shapes %v", coding, used, shapes)
		}
	}
}
