package main

import (
	"bytes"
	"image"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/jobs"
)

func warnings(s jobs.SummaryDocument) string { return strings.Join(s.Texts, "\n") }

func coefficientsOf(r *patchdict.Result) *mat.Dense {
	return mat.NewDense(r.Dictionary.Len(), r.Summary.Patches, slices.Concat(r.Coefficients()...))
}

func (d desk) load(dir string) *patchdict.Result {
	d.t.Helper()
	r, err := patchdict.Load(d.t.Context(), d.path(dir))
	if err != nil {
		d.t.Fatal(err)
	}
	if got := dict.Measure(coefficientsOf(r)).Mean; math.Abs(got-*r.Summary.Sparsity) > 1e-9 {
		d.t.Errorf("%s: its files give the sparsity %v, and its summary %v", dir, got, *r.Summary.Sparsity)
	}
	return r
}

func TestLargeImagesAreScaledDownAndSmallOnesNeverUp(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(150, 102, 1))
	for size, want := range map[string]image.Point{"68": {100, 68}, "0": {150, 102}, "512": {150, 102}} {
		s := d.learn("a.png --patch 4 --size " + size)
		if got := d.load("result").Image.Bounds().Size(); got != want || s.Patches != (want.X/4)*(want.Y/4) ||
			strings.Contains(warnings(s), "scaled down") != (size == "68") {
			t.Errorf("--size %s: %v, %d blocks, %q", size, got, s.Patches, s.Texts)
		}
		if d.picture("result/image.png").Deep != (size == "68") {
			t.Errorf("--size %s: image.png has the wrong depth", size)
		}
	}
}

func TestFewBlocksLowerTheStride(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(40, 40, 1))
	s := d.learn("a.png --patch 4")
	d.mentions(warnings(s), "lowered to 3")
	if s.Patches != 169 || d.load("result").Dictionary.Settings.Stride != 3 {
		t.Errorf("%d blocks", s.Patches)
	}
	if s := d.learn("a.png --patch 4 --stride 1 --offset 7"); s.Patches != 900 || s.SparsityHeldOut != nil {
		t.Errorf("%d blocks, and some are held out though all were learned from", s.Patches)
	}
}

func TestUnusableImagesGetOneLine(t *testing.T) {
	d := newDesk(t)
	d.save("tiny.png", testimage.Photo(20, 5, 1))
	d.save("flat.png", testimage.Draw(40, 40, func(int, int) uint16 { return 77 * 257 }))
	d.write("text.png", []byte("not a picture"))
	for _, command := range []string{"learn -o out", "compare -o out", "approx --keep 1 -o out/a.png",
		"denoise -o out/a.png"} {
		d.refuses(exitFailed, command+" missing.png", "missing.png: ")
		d.refuses(exitFailed, command+" text.png", "text.png", "not an image")
		d.refuses(exitFailed, command+" tiny.png", "tiny.png", "20x5", "8x8")
		d.refuses(exitFailed, command+" flat.png", "flat.png", "is flat")
		d.refuses(exitFailed, command+" sample:moon", "moon", "camera")
	}
	if _, err := os.Stat(d.path("out")); err == nil {
		t.Error("a failed run left a folder")
	}
}

func TestBadUsageIsRefusedBeforeReading(t *testing.T) {
	d := newDesk(t)
	for args, word := range map[string]string{
		"learn":                                        "arg",
		"lern a.png":                                   "unknown command",
		"learn a.png --colour":                         "--colour",
		"learn a.png --patch 33":                       "--patch",
		"learn a.png --patch 19 --color":               "1024",
		"learn a.png --starts 0":                       "--starts",
		"learn a.png --size 4":                         "--size",
		"learn a.png --max-patches 10":                 "--max-patches",
		"learn a.png --method best":                    "joint",
		"learn a.png --method joint --solver bfgs":     "--solver",
		"learn a.png --method deflate --prune paper":   "--prune",
		"learn a.png --mu 0.1":                         "--mu",
		"learn a.png --output=":                        "empty",
		"show d.npz":                                   "output",
		"show d.npz -o a.xyz":                          ".png",
		"approx a.png -o b.png --keep 65":              "--keep",
		"approx a.png -o b.png --keep 1 --curve b.png": "same file",
		"denoise a.png -o b.png --sigma NaN":           "--sigma",
		"recover --theta 2":                            "--theta",
		"recover --n 1":                                "--n",
	} {
		d.refuses(exitUsage, args, word)
	}
	d.write("file", nil)
	d.refuses(exitFailed, "learn missing.png -o file/out", "file/out", "cannot write")
	d.refuses(exitFailed, "recover --n 5000 --power 3", "memory")
}

func TestSeveralImagesGiveAFairSample(t *testing.T) {
	d := newDesk(t)
	d.save("in/large.png", testimage.Noise(400, 400, 1, 1<<15, 1)) // all darker than mid-grey
	d.save("in/small.png", testimage.Draw(80, 80, func(x, y int) uint16 { return 1<<15 + uint16(x*y*y%30000) }))
	d.write("in/notes.txt", []byte("hello"))
	s := d.learn("in --patch 4 --max-patches 500")
	d.mentions(warnings(s), "500 of the 10400")
	bright := slices.DeleteFunc(mat.Row(nil, 0, d.load("result").Blocks), func(v float64) bool { return v < 0.5 })
	if s.Images != 2 || s.Patches != 500 || len(bright) != 250 {
		t.Errorf("%d of %d blocks are the small image's", len(bright), s.Patches)
	}
	d.learn("in/large.png --patch 4 --max-patches 500 --seed 3")
	d.load("result") // draws the same sample again
}

func TestLowRankGivesASmallerDictionary(t *testing.T) {
	d := newDesk(t)
	photo, noise := testimage.Photo(100, 100, 1), testimage.Noise(200, 1, 1, 1<<16, 1)
	d.save("doubled.png", testimage.Draw(200, 200, func(x, y int) uint16 { return photo.RGBA64At(x/2, y/2).R }))
	d.save("stripes.png", testimage.Draw(200, 200, func(x, _ int) uint16 { return uint16(noise.Pix[x]) }))
	d.save("chess.png", testimage.Draw(200, 200, func(x, y int) uint16 { return uint16((x/4+y/4)%2) * raster.White }))
	d.save("grey.png", raster.From(photo, 3))
	for args, rank := range map[string]int{
		"doubled.png": 4, "doubled.png --center": 4, "doubled.png --method joint": 4, "stripes.png --method deflate": 4,
		"stripes.png --solver bfgs --prune paper": 4, "chess.png": 1, "chess.png --method joint": 1,
		"grey.png --color": 16,
	} {
		s := d.learn(args + " --patch 4")
		d.mentions(warnings(s), "rank")
		if r := d.load("result"); s.Rank != rank || r.Dictionary.Len() != rank ||
			!mat.EqualApprox(r.Dictionary.Decode(r.Dictionary.Encode(r.Blocks)), r.Blocks, 1e-9) {
			t.Errorf("%s: rank %d, want %d and the blocks back", args, s.Rank, rank)
		}
	}
	d.refuses(exitFailed, "learn chess.png --patch 4 --center", "chess.png", "flat")
}

func TestZeroBlocksAreCountedAndLeftOut(t *testing.T) {
	d := newDesk(t)
	photo := testimage.Photo(80, 80, 1)
	d.save("a.png", photo)
	before := d.learn("a.png --patch 4")
	photo.Pix, photo.Height = append(photo.Pix, make([]float32, 80*80)...), 160
	d.save("a.png", photo)
	if s := d.learn("a.png --patch 4"); s.ZeroPatches != 400 || math.Abs(*s.SparsityDCT-*before.SparsityDCT) > 1e-9 {
		t.Errorf("%d zero blocks moved the DCT's figure from %v to %v", s.ZeroPatches, *before.SparsityDCT,
			*s.SparsityDCT)
	}
}

func TestDepthAndGainChangeNoFigure(t *testing.T) {
	d := newDesk(t)
	photo := testimage.Photo(120, 120, 1)
	d.save("8.png", photo)
	want := d.learn("8.png --patch 5")
	d.save("float.npy", photo)
	d.save("12.tif", testimage.Draw(120, 120, func(x, y int) uint16 { return uint16(photo.Row(y)[x]) / 257 * 13 }))
	for _, name := range []string{"float.npy", "12.tif"} {
		if got := d.learn(name + " --patch 5"); math.Abs(*got.Sparsity-*want.Sparsity) > 1e-6 ||
			*got.Distinct != *want.Distinct {
			t.Errorf("%s: sparsity %v, want %v", name, *got.Sparsity, *want.Sparsity)
		}
	}
}

func TestWorkersChangeNoByte(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(120, 120, 3))
	d.learn("a.png --patch 3 --color --center --workers 1")
	want := d.read("result/dictionary.npz")
	d.learn("a.png --patch 3 --color --center --workers 7")
	if !bytes.Equal(d.read("result/dictionary.npz"), want) {
		t.Error("1 and 7 workers differ")
	}
	if d.picture("result/atoms.png").Grey() {
		t.Error("the mosaic is not in colour")
	}
}

func TestUnfinishedSolvesAreCounted(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(80, 80, 1))
	if s := d.learn("a.png --patch 4 --solver logcosh --iterations 2 --starts 50"); s.Stops.IterationLimit < 50 ||
		*s.Starts != 50 {
		t.Errorf("got %+v", s.Stops)
	}
	if s := d.learn("a.png --patch 4 --method joint"); s.Stops != nil || s.Starts != nil || s.MeanObjective != nil {
		t.Errorf("joint has figures of a first round: %+v", s)
	}
}

func TestJPEGGridIsPointedOut(t *testing.T) {
	d := newDesk(t)
	d.save("a.jpg", testimage.Photo(220, 220, 1))
	d.mentions(warnings(d.learn("a.jpg --method joint --iterations 5")), "--offset 4")
	// On the JPEG's grid the held-out DCT would score far lower than on the learned one.
	if s := d.learn("a.jpg --method joint --offset 4"); len(s.Texts) > 0 ||
		*s.SparsityHeldOutDCT < *s.SparsityDCT-0.15 {
		t.Errorf("got %q, and the DCT scores %v held out and %v otherwise", s.Texts, *s.SparsityHeldOutDCT,
			s.SparsityDCT)
	}
}

func TestFormatVersion1StillOpens(t *testing.T) {
	d := desk{t, "testdata/v1"}
	for dir, blocks := range map[string]int{"single": 256, "several": 200} {
		if r := d.load(dir); r.Dictionary.Len() != 16 || r.Blocks.RawMatrix().Cols != blocks ||
			r.Dictionary.Settings.Solver != "momentum" {
			t.Errorf("%s: got %+v", dir, r.Summary)
		}
	}
}
