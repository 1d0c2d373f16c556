package main

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/jobs/importing"
)

// gaussianAtoms returns r atoms of n samples, of unit length if asked.
func gaussianAtoms(n, r int, unit bool) *mat.Dense {
	source := rand.New(rand.NewPCG(uint64(n), uint64(r)))
	atoms := mat.NewDense(n, r, nil)
	atoms.Apply(func(int, int, float64) float64 { return source.NormFloat64() }, atoms)
	for k := 0; unit && k < r; k++ {
		atom := atoms.ColView(k).(*mat.VecDense)
		atom.ScaleVec(1/atom.Norm(2), atom)
	}
	return atoms
}

// saveAtoms writes atoms as the columns of an array, whose entries keep their order.
func (d desk) saveAtoms(name string, atoms mat.Matrix) {
	d.t.Helper()
	var file bytes.Buffer
	if err := matrix.Write(&file, name, "A", atoms, matrix.Columns, 0); err != nil {
		d.t.Fatal(err)
	}
	d.write(name, file.Bytes())
}

// importAtoms writes d.npz, and checks that each warning was also on stderr.
func (d desk) importAtoms(args string) (importing.Imported, *dict.Dictionary) {
	d.t.Helper()
	stdout, stderr := d.run(exitDone, strings.Fields("import --json -o d.npz "+args)...)
	done := decode[importing.Imported](d, stdout)
	d.mentions(stderr, done.Texts...)
	stored, err := dict.Open(d.path("d.npz"))
	if err != nil {
		d.t.Fatal(err)
	}
	return done, stored
}

func TestImportKeepsTheAtomsAndExportGivesThemBack(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct {
		n, r, side int
		flags      string
		filters    bool
	}{
		{n: 16, r: 40, side: 4},
		{n: 16, r: 16, side: 4, filters: true},
		{n: 12, r: 5, side: 2, flags: "--color", filters: true},
		{n: 16, r: 20, flags: "--signals"},
		{n: 7, r: 3, filters: true},
	} {
		atoms := gaussianAtoms(c.n, c.r, false)
		d.saveAtoms("in.npy", atoms.T())
		done, stored := d.importAtoms("in.npy --matrix rows " + c.flags)
		shape, _ := stored.Shape()
		if !mat.Equal(stored.Atoms, atoms) || shape.Side != c.side || stored.Settings.Method != "imported" ||
			(stored.Filters != nil) != c.filters {
			t.Fatalf("%+v: stored %+v", c, stored)
		}
		if done.Atoms != c.r || done.Samples != c.n || done.Filters != c.filters || len(done.Texts) > 0 ||
			(done.Patch == nil) != (c.side == 0) || c.side > 0 && *done.Patch != c.side || done.Color != shape.Color {
			t.Errorf("%+v: printed %+v", c, done)
		}
		d.run(exitDone, strings.Fields("export d.npz --matrix columns -o out.mat")...)
		d.importAtoms("out.mat:D --matrix columns " + c.flags)
		d.run(exitDone, strings.Fields("export d.npz --matrix rows -o out.npy")...)
		if !bytes.Equal(d.read("out.npy"), d.read("in.npy")) {
			t.Errorf("%+v: the atoms changed on their way through a .mat", c)
		}
	}
}

func TestImportTurnsThePatchesOfMATLAB(t *testing.T) {
	d := newDesk(t)
	d.saveAtoms("a.mat", mat.NewDense(4, 1, []float64{11, 21, 12, 22})) // The digits are row and column.
	for flags, want := range map[string][]float64{"": {11, 12, 21, 22}, "--signals": {11, 21, 12, 22}} {
		_, stored := d.importAtoms("a.mat --matrix columns " + flags)
		if got := mat.Col(nil, 0, stored.Atoms); !slices.Equal(got, want) {
			t.Errorf("%q: got %v", flags, got)
		}
	}
}

func TestIndependentAtomsAreImportedAsABasis(t *testing.T) {
	const rounding = 1e-12 // The condition number is below 100.
	d := newDesk(t)
	atoms := gaussianAtoms(16, 10, false)
	d.saveAtoms("a.npy", atoms)
	_, stored := d.importAtoms("a.npy --matrix columns")
	if !mat.EqualApprox(stored.Basis, gaussianAtoms(16, 10, true), rounding) {
		t.Error("the basis is not the atoms at unit length")
	}
	stdout, _ := d.run(exitDone, strings.Fields("export d.npz --matrix rows --view filters -o f.npy")...)
	d.mentions(stdout, "10 atoms of 4x4 grey pixels", "rows of f.npy")
	var filters, product mat.Dense
	if err := npy.Read(bytes.NewReader(d.read("f.npy")), &filters); err != nil {
		t.Fatal(err)
	}
	product.Mul(&filters, atoms)
	if !mat.EqualApprox(&product, mat.NewDiagDense(10, slices.Repeat([]float64{1}, 10)), rounding) {
		t.Error("the filters do not invert the atoms")
	}

	for i := range 16 { // The last atom now depends on two others, but for single precision's rounding.
		atoms.Set(i, 9, float64(float32(atoms.At(i, 0)+atoms.At(i, 1))))
	}
	d.saveAtoms("a.npy", atoms)
	if _, stored := d.importAtoms("a.npy --matrix columns"); stored.Basis != nil || stored.Filters != nil {
		t.Error("dependent atoms were taken for a basis")
	}
	d.refuses(exitFailed, "export d.npz --matrix rows --view filters -o f.npy", "d.npz", "no filters")
}

func TestImportWarnsOfALikelierReading(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct {
		atoms       *mat.Dense
		flags, want string
	}{
		{gaussianAtoms(10, 30, true), "rows", "unit length and its rows do not; --matrix columns"},
		{gaussianAtoms(16, 40, false), "rows", "40 patches of 4x4; --matrix columns"},
		{gaussianAtoms(64, 100, false), "rows", "100 patches of 8x8; --matrix columns"},
		{gaussianAtoms(48, 5, true), "columns", "--color makes them colour patches of 4x4"},
		{gaussianAtoms(100, 64, true), "columns", ""},
		{gaussianAtoms(64, 16, false), "columns", ""},
		{gaussianAtoms(40, 16, false), "columns --signals", ""},
	} {
		d.saveAtoms("a.npy", c.atoms)
		done, _ := d.importAtoms("a.npy --matrix " + c.flags)
		if len(done.Texts) != min(len(c.want), 1) || !strings.Contains(strings.Join(done.Texts, ""), c.want) {
			t.Errorf("want %q, got %q", c.want, done.Texts)
		}
	}
}

func TestImportAndExportRefuseByCause(t *testing.T) {
	d := newDesk(t)
	d.saveAtoms("good.npy", gaussianAtoms(12, 5, true))
	d.saveAtoms("zero.npy", mat.NewDense(2, 4, []float64{1, 0, 1, 0, 1, 0, 0, 0}))
	d.saveAtoms("tiny.npy", mat.NewDense(1, 2, []float64{1, 1e-200}))
	d.saveAtoms("nan.mat", mat.NewDense(2, 1, []float64{1, math.NaN()}))
	d.saveAtoms("wide.npy", gaussianAtoms(33*33, 2, true))
	d.saveAtoms("many.npy", gaussianAtoms(2, 5000, true))
	for args, cause := range map[string]string{
		"zero.npy --matrix columns":      "atoms 2, 4 (counted from 1) are zero",
		"tiny.npy --matrix columns":      "atom 2 (counted from 1) has the length 1e-200",
		"nan.mat --matrix columns":       "NaN at row 2, column 1",
		"nan.mat:B --matrix columns":     "no variable B, only A (2x1)",
		"good.npy --matrix rows --color": "three times a square; it seems to be the other way round",
		"wide.npy --matrix columns":      "--signals",
		"many.npy --matrix columns":      "5000 atoms of 2 samples, and the limit",
		"absent.npy --matrix rows":       "absent.npy",
	} {
		d.refuses(exitFailed, "import -o d.npz "+args, strings.Fields(args)[0], cause)
	}
	d.refuses(exitUsage, "import good.npy -o d.npz", "matrix")
	d.refuses(exitUsage, "import good.npy --matrix rows -o d.png", ".npz")
	d.refuses(exitUsage, "import good.npy --matrix rows --color --signals -o d.npz", "--signals")
	d.refuses(exitUsage, "export d.npz -o a.npy", "matrix")
	d.refuses(exitUsage, "export d.npz --matrix rows -o a.txt", ".npy, .mat, .csv or .tsv")
	if _, err := os.Stat(d.path("d.npz")); err == nil {
		t.Error("a refused import left a file")
	}
	d.write("array.npz", d.read("good.npy"))
	d.refuses(exitFailed, "import array.npz --matrix columns -o array.npz", "array.npz", "input")
}
