package main

import (
	"math"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/samples"
)

func TestADataMatrixGivesItsPlantedAtomsEitherWayRound(t *testing.T) {
	d := newDesk(t)
	truth := samples.Orthogonal(12, 1)
	y := samples.Planted(truth, 3000, 0.2, 1)
	d.saveArray("columns.npy", y)
	d.saveArray("rows.npy", y.T())
	for _, method := range []string{"sphere", "deflate", "joint"} {
		s := d.learn("columns.npy --matrix columns --method " + method)
		stored := d.dictionary("result/dictionary.npz")
		if _, arePatches := stored.Shape(); arePatches || s.Patches != 2700 || s.SparsityDCT != nil || s.Refined {
			t.Errorf("%s: got %+v", method, s)
		}
		cosines := product(truth.T(), stored.Basis)
		for k := range 12 {
			if best := mat.Norm(cosines.RowView(k), math.Inf(1)); best < 0.99 {
				t.Errorf("%s: atom %d is found only to |cos| %.3f", method, k, best)
			}
		}
		if other := d.learn("rows.npy --matrix rows --method " + method); *other.SparsityHeldOut != *s.SparsityHeldOut {
			t.Errorf("%s: rows give %v, and columns %v", method, *other.SparsityHeldOut, *s.SparsityHeldOut)
		}
	}
	if _, err := os.Stat(d.path("result/image.png")); err == nil {
		t.Error("a matrix has an image.png")
	}

	want := product(d.dictionary("result/dictionary.npz").Filters, y)
	d.run(exitDone, strings.Fields("encode rows.npy --matrix rows --dict result -o x.npy")...)
	if !mat.EqualApprox(d.array("x.npy").T(), want, 1e-9) {
		t.Error("the codes of rows are not rows")
	}
	d.run(exitDone, strings.Fields("encode columns.npy --matrix columns --dict result -o x.npy")...)
	if !mat.EqualApprox(d.array("x.npy"), want, 1e-9) {
		t.Error("the codes of columns are not columns")
	}
}

// Each signal is a multiple of its own coordinate axis, so none can be made of others.
func TestHeldOutSignalsAreNotLearnedFrom(t *testing.T) {
	d := newDesk(t)
	axes := mat.NewDense(40, 40, nil)
	for i := range 40 {
		axes.Set(i, i, float64(1+i))
	}
	d.saveArray("axes.npy", axes)
	if s := d.learn("axes.npy --matrix rows --method joint"); s.Rank != 36 || s.SparsityHeldOut != nil {
		t.Errorf("the basis has %d atoms, and codes the held-out signals: %v", s.Rank, s.SparsityHeldOut)
	}
}

func TestPatchSaysThatSignalsArePatches(t *testing.T) {
	d := newDesk(t)
	img := testimage.Noisy(testimage.Photo(60, 60, 1), 0.002)
	y := plainBlocks(img, 4, 0, false)
	d.save("a.png", img)
	d.saveArray("blocks.npy", y.T())
	if s := d.learn("blocks.npy --matrix rows --patch 4 --atoms 20 --keep 2"); s.PSNRHeldOutDCT == nil {
		t.Errorf("got %+v", s)
	}
	var rows [2][]patchdict.EvaluationRow
	for i, input := range []string{"a.png", "blocks.npy --matrix rows"} {
		stdout, _ := d.run(exitDone, strings.Fields("evaluate --dict result --keep 2 --json "+input)...)
		rows[i] = decode[[]patchdict.EvaluationRow](d, stdout)
	}
	if len(rows[1]) != 2 || math.Abs(float64(rows[0][0].PSNR-rows[1][0].PSNR)) > pursuitSlack {
		t.Errorf("the image gives %v, and its blocks %v", rows[0], rows[1])
	}
}

func TestAMatrixThatDoesNotFitGetsOneLine(t *testing.T) {
	d := newDesk(t)
	y := mat.DenseCopyOf(samples.Planted(samples.Orthogonal(10, 1), 200, 0.5, 1))
	d.saveArray("y.npy", y)
	d.saveArray("short.npy", y.Slice(0, 9, 0, 200))
	d.saveArray("zero.npy", mat.NewDense(10, 200, nil))
	d.save("a.png", testimage.Photo(40, 40, 1))
	d.learn("y.npy --matrix columns")
	y.Set(3, 7, math.NaN())
	d.saveArray("nan.npy", y)
	for args, word := range map[string]string{
		"learn nan.npy --matrix columns":                    "NaN",
		"learn zero.npy --matrix columns":                   "zero",
		"learn y.npy --matrix rows":                         "wrong way round",
		"learn y.npy short.npy --matrix columns":            "short.npy",
		"learn y.npy --matrix columns --patch 4":            "16",
		"learn y.npy --matrix columns --method orthonormal": "--patch",
		"encode y.npy --matrix rows --dict result -o x.npy": "--matrix columns",
		"evaluate short.npy --matrix columns --dict result": "9",
		"evaluate a.png --dict result":                      "no patches",
		"encode a.png --dict result -o x.npy":               "no patches",
	} {
		d.refuses(exitFailed, args, word)
	}
	d.refuses(exitUsage, "learn y.npy --matrix columns --stride 2", "--stride")
}

func TestKeepOffsetsLeavesThemInTheSignals(t *testing.T) {
	d := newDesk(t)
	y := mat.DenseCopyOf(samples.Planted(samples.Orthogonal(6, 1), 600, 0.3, 1))
	y.Apply(func(i, _ int, v float64) float64 { return v + float64(10+i) }, y)
	d.saveArray("y.npy", y)
	for flag, wantsMeans := range map[string]bool{"": true, " --keep-offsets": false} {
		d.learn("y.npy --matrix columns --method joint --report=false" + flag)
		d.run(exitDone, strings.Fields("encode y.npy --matrix columns --dict result -o x.npy")...)
		stored := d.dictionary("result/dictionary.npz")
		isWhole := mat.EqualApprox(product(stored.Atoms, d.array("x.npy")), y, 1e-6)
		if hasMeans := stored.Means != nil; hasMeans != wantsMeans || isWhole == wantsMeans {
			t.Errorf("with %q: it has means: %v, and the atoms alone give the signals: %v", flag, hasMeans, isWhole)
		}
	}
	d.refuses(exitUsage, "learn sample:camera --keep-offsets", "only to a --matrix")
}

func TestTheSummaryCountsTheSteps(t *testing.T) {
	d := newDesk(t)
	d.saveArray("y.npy", samples.Planted(samples.Orthogonal(6, 1), 600, 0.3, 1))
	steps := func(flags string) *int { return d.learn("y.npy --matrix columns --report=false " + flags).Steps }
	if got := steps("--method joint"); got != nil {
		t.Errorf("joint has %d steps", *got)
	}
	if got := *steps("--atoms 8 --keep 2 --iterations 7"); got != 7 {
		t.Errorf("7 iterations are %d steps", got)
	}
	if cut, whole := *steps("--method ica --iterations 2"), *steps("--method ica"); cut < 2 || cut >= whole {
		t.Errorf("ICA takes %d steps when it is cut short, and else %d", cut, whole)
	}
}
