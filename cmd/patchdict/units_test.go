package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/jobs/restoring"
	"github.com/patchdict/patchdict/samples"
)

// measured returns a photo in units in which it runs from low to high.
func measured(side int, low, high float64) *mat.Dense {
	photo := testimage.Photo(side, side, 1)
	array := mat.NewDense(side, side, nil)
	array.Apply(func(y, x int, _ float64) float64 { return low + (high-low)*photo.Share(photo.Row(y)[x]) }, array)
	return array
}

func (d desk) saveStack(name string, frames ...*mat.Dense) {
	var parts [][]float64
	for _, frame := range frames {
		parts = append(parts, frame.RawMatrix().Data)
	}
	rows, cols := frames[0].Dims()
	var file bytes.Buffer
	npyfile.Write(&file, []int{len(frames), rows, cols}, slices.Values(parts))
	d.write(name, file.Bytes())
}

func TestAllAtomsGiveAnArrayBackInItsOwnUnits(t *testing.T) {
	d := newDesk(t)
	star := measured(24, 0, 10)
	star.Set(20, 20, 1e6)
	for name, array := range map[string]*mat.Dense{
		"constant": measured(24, 3.7, 3.7), "overshoot": measured(24, -33, 400), "star": star,
	} {
		d.saveArray("a.npy", array)
		d.run(exitDone, strings.Fields("approx a.npy --dict dct --keep 64 -o b.npy")...)
		if !mat.EqualApprox(d.array("b.npy"), array, 1e-6) { // A float32 holds seven digits.
			t.Errorf("%s changed", name)
		}
	}
}

func TestSigmaIsOnTheRangeAndInTheFilesUnits(t *testing.T) {
	d := newDesk(t)
	d.saveArray("dim.npy", measured(32, 0, 0.22))
	d.save("deep.png", testimage.Noise(32, 32, 1, 4096, 1))
	for args, want := range map[string]float64{
		"dim.npy": 0.02, "deep.png": 1310.7, "deep.png --range 0,4095": 81.9, "dim.npy --range -1,1": 0.04,
	} {
		stdout, _ := d.run(exitDone, strings.Fields("denoise --sigma 5.1 --json -o out.tif "+args)...)
		if got := d.number([]byte(stdout), "sigma_file"); math.Abs(got/want-1) > 1e-9 {
			t.Errorf("%s: σ is %v in the file's units", args, got)
		}
	}
	d.refuses(exitUsage, "denoise dim.npy --range 5,1 -o out.tif", "--range")
}

func TestEveryCommandTakesAStack(t *testing.T) {
	d := newDesk(t)
	first, second := measured(40, -50, 900), measured(40, 700, 100)
	d.saveStack("stack.npy", first, second)
	if s := d.learn("stack.npy --patch 4"); s.Images != 2 || s.Patches != 200 || !s.BlocksArray {
		t.Errorf("got %+v", s)
	}
	d.load("result") // It checks that the folder gives the same figure, though no picture holds the values.
	if s := d.learn("stack.npy --patch 3 --frames first"); s.Images != 1 {
		t.Errorf("got %d images", s.Images)
	}
	d.run(exitDone, strings.Fields("encode stack.npy --dict dct --range 0,1 -o x.npy")...)
	if x := d.array("x.npy"); x.RawMatrix().Cols != 50 ||
		math.Abs(x.At(0, 25)-mat.Sum(second.Slice(0, 8, 0, 8))/8) > 1e-3 {
		t.Errorf("the second frame's first block has the mean coefficient %v", x.At(0, 25))
	}

	approx, _ := d.run(exitDone, strings.Fields("approx stack.npy --dict dct --keep 4 --json -o out.tif")...)
	evaluated, _ := d.run(exitDone, strings.Fields("evaluate stack.npy --dict dct --keep 4 --json")...)
	if want := float64(decode[[]patchdict.EvaluationRow](d, evaluated)[0].PSNR); math.Abs(d.number([]byte(approx),
		"psnr")-want) > pursuitSlack {
		t.Errorf("evaluate gives %v, and approx %s", want, approx)
	}
	if got := decode[restoring.Approximated](d, approx); got.DCT != got.PSNR {
		t.Errorf("the DCT differs from itself: %+v", got)
	}
	d.run(exitDone, strings.Fields("denoise out.tif --reference stack.npy -o all.npy")...)
	d.mentions(string(d.read("all.npy")[:128]), "(2, 40, 40)")
	d.refuses(exitFailed, "denoise out.tif -o all.png", "2 frames", "--frames first")
	d.run(exitDone, strings.Fields("denoise out.tif --frames first -o one.png")...)
	for _, command := range []string{"approx --keep 4", "inpaint"} {
		d.run(exitDone, strings.Fields(command+" out.tif -o all.npy")...)
		d.mentions(string(d.read("all.npy")[:128]), "(2, 40, 40)")
	}
}

func TestWhatMayMisleadIsSaid(t *testing.T) {
	d := newDesk(t)
	d.saveArray("tall.npy", samples.Planted(samples.Orthogonal(16, 1), 400, 1, 1).T())
	d.mentions(warnings(d.learn("tall.npy --patch 4")), "400x16", "--matrix")

	img := testimage.Photo(64, 64, 1)
	d.save("a.png", img)
	d.learn("a.png --patch 4 --atoms 5")
	_, stderr := d.run(exitDone, strings.Fields("encode a.png --dict result -o x.npy")...)
	var residual mat.Dense
	residual.Sub(plainBlocks(img, 4, 0, false), product(d.dictionary("result/dictionary.npz").Atoms, d.array("x.npy")))
	lost := math.Pow(residual.Norm(2)/plainBlocks(img, 4, 0, true).Norm(2), 2)
	d.mentions(stderr, fmt.Sprintf("lose %.3g%%", 100*lost))
	d.refuses(exitUsage, "approx a.png --dict result --keep 6 -o b.png", "--keep")
}

func TestPixelArtIsApproximatedExactly(t *testing.T) {
	d := newDesk(t)
	small := testimage.Noise(6, 6, 1, 1<<16, 1)
	d.save("art.png", testimage.Draw(48, 48, func(x, y int) uint16 { return small.RGBA64At(x/8, y/8).R }))
	d.save("large.png", testimage.Draw(240, 240, func(x, y int) uint16 { return small.RGBA64At(x/40, y/40).R }))
	for _, name := range []string{"art.png", "large.png"} {
		stdout, _ := d.run(exitDone, "approx", name, "--keep", "1", "-o", "out.png")
		d.mentions(stdout, "PSNR infinite")
	}
}
