package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/jobs/encode"
)

// plainPursuitPSNR adds to each block, keep times, the atom that lowers its
// least-squares error most, by trying them all.
func plainPursuitPSNR(atoms mat.Matrix, y *mat.Dense, keep int) float64 {
	n, r := atoms.Dims()
	squares := 0.0
	for j := range y.RawMatrix().Cols {
		var chosen []float64
		least := math.Inf(1)
		for count := 1; count <= keep; count++ {
			var best []float64
			for k := range r {
				trial := append(slices.Clone(chosen), mat.Col(nil, k, atoms)...)
				span := mat.NewDense(count, n, trial).T()
				var x, residual mat.Dense
				if x.Solve(span, y.ColView(j)) != nil {
					continue
				}
				residual.Sub(y.ColView(j), product(span, &x))
				if length := residual.Norm(2); length < least {
					least, best = length, trial
				}
			}
			chosen = best
		}
		squares += least * least
	}
	return -10 * math.Log10(squares/float64(n*y.RawMatrix().Cols))
}

func (d desk) dictionary(name string) *dict.Dictionary {
	d.t.Helper()
	stored, err := dict.Open(d.path(name))
	if err != nil {
		d.t.Fatal(err)
	}
	return stored
}

func (d desk) saveArray(name string, array mat.Matrix) {
	var file bytes.Buffer
	npy.Write(&file, mat.DenseCopyOf(array))
	d.write(name, file.Bytes())
}

func (d desk) array(name string) *mat.Dense {
	d.t.Helper()
	var array mat.Dense
	if err := npy.Read(bytes.NewReader(d.read(name)), &array); err != nil {
		d.t.Fatal(err)
	}
	return &array
}

// pursuitSlack is in decibels. The pursuit may run in float32, and break a near tie otherwise.
const pursuitSlack = 0.01

func TestAnOvercompleteResultIsJudgedByItsHeldOutPSNR(t *testing.T) {
	d := newDesk(t)
	img := testimage.Noisy(testimage.Photo(66, 62, 1), 0.002)
	d.save("a.png", img)
	s := d.learn("a.png --patch 4 --atoms 30 --keep 3")
	if s.Method != "overcomplete" || s.Version != 2 || s.Rank != 30 || *s.Keep != 3 || s.Sparsity != nil {
		t.Fatalf("got %+v", s)
	}
	heldOut := plainBlocks(img, 4, 2, false)
	learned := plainPursuitPSNR(d.dictionary("result/dictionary.npz").Atoms, heldOut, 3)
	fixed := plainPursuitPSNR(plainDCT(4).T(), heldOut, 3)
	if math.Abs(float64(*s.PSNRHeldOut)-learned) > pursuitSlack ||
		math.Abs(float64(*s.PSNRHeldOutDCT)-fixed) > pursuitSlack {
		t.Errorf("got %v and %v, want %v and %v", *s.PSNRHeldOut, *s.PSNRHeldOutDCT, learned, fixed)
	}
	if learned < fixed+1 {
		t.Errorf("30 atoms reach %.2f dB, and the DCT %.2f", learned, fixed)
	}
	d.mentions(string(d.read("result/report.html")), s.PSNRHeldOut.String(), s.PSNRHeldOutDCT.String())

	want := d.read("result/dictionary.npz")
	d.learn("a.png --patch 4 --atoms 30 --keep 3 --workers 7")
	if !bytes.Equal(d.read("result/dictionary.npz"), want) {
		t.Error("the workers changed the dictionary")
	}
	d.refuses(exitFailed, "compare result", "evaluate")
	d.refuses(exitUsage, "compare a.png --atoms 256", "evaluate")
	d.refuses(exitUsage, "learn a.png --atoms 256 --method joint", "overcomplete")
	d.refuses(exitUsage, "learn a.png --atoms 256 --center", "--center")
	d.refuses(exitUsage, "learn a.png --keep 4", "--keep")
}

func TestInitGoesOnFromAStoredDictionary(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(100, 100, 1))
	for flags, method := range map[string]string{"--atoms 30 --keep 3": "overcomplete", "--center": "joint"} {
		d.run(exitDone, strings.Fields("learn a.png --patch 4 --refine=false -o first "+flags)...)
		s := d.learn("a.png --init first --iterations 1 --refine=false --seed 2")
		before, after := d.dictionary("first/dictionary.npz"), d.dictionary("result/dictionary.npz")
		if s.Method != method || after.Len() != before.Len() || !after.Settings.Init {
			t.Fatalf("%s: got %+v", flags, after.Settings)
		}
		likeness := 0.0
		for k := range before.Len() {
			atom := before.Atoms.ColView(k)
			nearest := 0.0
			for j := range after.Len() {
				other := after.Atoms.ColView(j)
				nearest = max(nearest, math.Abs(mat.Dot(atom, other))/mat.Norm(atom, 2)/mat.Norm(other, 2))
			}
			likeness += nearest / float64(before.Len())
		}
		if likeness < 0.85 || after.Settings.Keep != before.Settings.Keep {
			t.Errorf("%s: the atoms are kept to a mean |cos| of %.2f, with %+v", flags, likeness, after.Settings)
		}
	}
	d.refuses(exitFailed, "learn a.png --init first --patch 5", "first", "16 samples")
	d.refuses(exitFailed, "learn a.png --init first --method sphere", "--init")
}

func TestEvaluateGivesThePSNROfEachDictionaryOnEachImage(t *testing.T) {
	d := newDesk(t)
	d.save("test/=seen.png", testimage.Noisy(testimage.Photo(62, 60, 1), 0.002))
	d.save("test/unseen.png", testimage.Noise(21, 18, 1, 1<<16, 1))
	d.write("train.png", d.read("test/=seen.png"))
	d.run(exitDone, strings.Fields("learn train.png --patch 4 --atoms 24 -o wide")...)
	d.run(exitDone, strings.Fields("learn train.png --patch 4 -o basis")...)
	const args = "evaluate test --dict wide --dict basis/dictionary.npz --keep 3,1"
	stdout, stderr := d.run(exitDone, strings.Fields(args+" --json -o table.csv --curve curve.png")...)
	atoms := map[string]mat.Matrix{
		"wide":                 d.dictionary("wide/dictionary.npz").Atoms,
		"basis/dictionary.npz": d.dictionary("basis/dictionary.npz").Atoms,
		"dct":                  plainDCT(4).T(),
	}
	rows, table := decode[[]patchdict.EvaluationRow](d, stdout), d.table("table.csv")
	if len(rows) != 12 || len(table) != 13 || d.picture("curve.png").Grey() {
		t.Fatalf("got %d rows, %d lines, or no curves", len(rows), len(table))
	}
	means := map[int]float64{}
	for i, row := range rows {
		want := plainPursuitPSNR(atoms[row.Dict], plainBlocks(d.picture(row.Image).Image, 4, 0, false), row.Keep)
		cell, _ := strconv.ParseFloat(table[i+1][3], 64)
		if math.Abs(float64(row.PSNR)-want) > pursuitSlack || cell != float64(row.PSNR) {
			t.Errorf("got %+v and the cell %v, want %v", row, cell, want)
		}
		if row.Dict == "wide" {
			means[row.Keep] += float64(row.PSNR) / 2
		}
	}
	if strings.Count(stderr, "was learned from") != 2 || strings.Contains(stderr, "unseen") {
		t.Errorf("got the warnings %s", stderr)
	}
	d.save("test/flat.png", testimage.Draw(20, 20, func(int, int) uint16 { return 9000 })) // It stays out of the means.
	stdout, _ = d.run(exitDone, strings.Fields(args)...)
	d.mentions(stdout, fmt.Sprintf("%8.2f%8.2f  mean", means[1], means[3]))
	d.refuses(exitUsage, "evaluate test --dict wide --keep 17", "17", "16 atoms of dct")
	d.refuses(exitUsage, "evaluate test --dict wide --keep 0", "--keep")
}

func TestEncodeGivesSparseCodes(t *testing.T) {
	d := newDesk(t)
	img := testimage.Noisy(testimage.Photo(60, 60, 1), 0.002)
	d.save("a.png", img)
	d.learn("a.png --patch 4 --atoms 24 --keep 3")
	atoms, y := d.dictionary("result/dictionary.npz").Atoms, plainBlocks(img, 4, 0, false)
	residualOf := func(flags string) (*mat.Dense, encode.Encoded) {
		stdout, _ := d.run(exitDone, strings.Fields("encode a.png --dict result --json -o x.npy "+flags)...)
		var residual mat.Dense
		residual.Sub(y, product(atoms, d.array("x.npy")))
		return &residual, decode[encode.Encoded](d, stdout)
	}
	for flags, keep := range map[string]int{"": 3, "--keep 2": 2} {
		residual, said := residualOf(flags)
		got := -20 * math.Log10(residual.Norm(2)/60)
		if math.Abs(got-plainPursuitPSNR(atoms, y, keep)) > pursuitSlack || said.Used != float64(keep) {
			t.Errorf("%q: %v dB with %v atoms a block", flags, got, said.Used)
		}
	}
	// At the lasso's minimum, the residual's largest product with an atom is λ.
	residual, _ := residualOf("--lambda 0.05")
	products := product(atoms.T(), residual)
	if largest := max(mat.Max(products), -mat.Min(products)); math.Abs(largest/0.05-1) > 0.01 {
		t.Errorf("the largest product is %v", largest)
	}
	d.refuses(exitUsage, "encode a.png --dict result --keep 2 --lambda 1 -o x.npy", "lambda")
}

func TestCentredAtomsCanBeGivenAFlatOne(t *testing.T) {
	d := newDesk(t)
	d.saveArray("atoms.npy", plainDCT(4).Slice(1, 16, 0, 16))
	d.save("a.png", testimage.Photo(20, 20, 1))
	_, stderr := d.run(exitDone, strings.Fields("import atoms.npy --matrix rows -o d.npz")...)
	d.mentions(stderr, "--add-flat")
	d.run(exitDone, strings.Fields("import atoms.npy --matrix rows --add-flat -o d.npz")...)
	stdout, _ := d.run(exitDone, strings.Fields("approx a.png --dict d.npz --keep 16 -o b.png")...)
	d.mentions(stdout, "PSNR infinite")
}

func TestFormatVersion2StillOpens(t *testing.T) {
	stored, d := desk{t, "testdata/v2"}, newDesk(t)
	for _, name := range []string{"overcomplete", "signals"} {
		d.write(name+"/dictionary.npz", stored.read(name+"/dictionary.npz"))
		d.write(name+"/summary.json", stored.read(name+"/summary.json"))
		d.run(exitDone, "show", name, "-o", "atoms.png")
		if got := d.dictionary(name + "/dictionary.npz"); got.Len() != 20 || got.Settings.Keep != 2 {
			t.Errorf("%s: got %+v", name, got.Settings)
		}
	}
	d.write("overcomplete/image.png", stored.read("overcomplete/image.png"))
	d.save("image.png", stored.picture("overcomplete/image.png").Image)
	_, stderr := d.run(exitDone, "evaluate", "image.png", "--dict", "overcomplete", "--keep", "2")
	d.mentions(stderr, "was learned from")
	d.refuses(exitFailed, "approx image.png --dict signals --keep 1 -o a.png", "no patches")
}
