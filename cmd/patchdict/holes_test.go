package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/jobs/restoring"
)

func TestHolesComeFromAMaskTransparencyOrNaN(t *testing.T) {
	d := newDesk(t)
	clean := testimage.Photo(60, 48, 3)
	isHole := func(x, y int) bool { return (x+2*y)%13 < 2 }
	holed, layer := image.NewNRGBA(clean.Bounds()), image.NewNRGBA(clean.Bounds())
	count := 0
	for y := range 48 {
		for x := range 60 {
			if isHole(x, y) {
				layer.Set(x, y, color.Black)
				count++
			} else {
				holed.Set(x, y, clean.At(x, y))
			}
		}
	}
	for name, img := range map[string]image.Image{"transparent.png": holed, "layer.png": layer} {
		var file bytes.Buffer
		png.Encode(&file, img)
		d.write(name, file.Bytes())
	}
	d.save("scratched.png", raster.From(holed, 3))
	d.save("mask.png", testimage.Draw(60, 48,
		func(x, y int) uint16 { return map[bool]uint16{true: 257}[isHole(x, y)] }))
	for _, args := range []string{
		"transparent.png", "scratched.png --mask mask.png", "scratched.png --mask layer.png",
		"transparent.png --dict dct",
	} {
		stdout, stderr := d.run(exitDone, strings.Fields("inpaint --json -o out.png "+args)...)
		got := d.picture("out.png")
		if said := decode[restoring.Inpainted](d, stdout); said.Filled != count || stderr != "" ||
			plainPSNR(got.Image, clean) < 32 {
			t.Errorf("%s: %+v, %.1f dB, %s", args, said, plainPSNR(got.Image, clean), stderr)
		}
		for i, v := range got.Pix {
			if !isHole(i/3%60, i/3/60) && v != clean.Pix[i] {
				t.Fatalf("%s: the known sample %d changed", args, i)
			}
		}
	}

	want := measured(40, -math.Pi, 1000/3.0)
	array := mat.DenseCopyOf(want)
	array.Set(7, 30, math.NaN())
	d.saveArray("nan.npy", array)
	d.run(exitDone, "inpaint", "nan.npy", "-o", "out.npy")
	got := d.array("out.npy")
	if math.Abs(got.At(7, 30)-want.At(7, 30)) > 15 { // This is a twentieth of the range.
		t.Errorf("the NaN became %v, for %v", got.At(7, 30), want.At(7, 30))
	}
	got.Set(7, 30, want.At(7, 30))
	if !mat.Equal(got, want) {
		t.Error("known values of float64 changed")
	}
}

func TestAMaskThatDoesNotFitIsRefused(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(30, 30, 1))
	d.save("small.png", testimage.Photo(30, 29, 1))
	d.save("white.png", testimage.Draw(30, 30, func(int, int) uint16 { return raster.White }))
	d.save("black.png", raster.New(30, 30, 1))
	d.refuses(exitFailed, "inpaint a.png --mask small.png -o b.png", "30x29", "30x30")
	d.refuses(exitFailed, "inpaint a.png --mask white.png -o b.png", "every")
	d.refuses(exitFailed, "inpaint a.png --mask black.png -o black.png", "input")
	_, stderr := d.run(exitDone, strings.Fields("inpaint a.png --mask black.png -o b.png")...)
	d.mentions(stderr, "unchanged")
}

func TestInpaintNamesTheFrameThatIsOneHole(t *testing.T) {
	d := newDesk(t)
	var header string
	for _, card := range []string{"SIMPLE  = T", "BITPIX  = 8", "NAXIS   = 3", "NAXIS1  = 16", "NAXIS2  = 16",
		"NAXIS3  = 2", "BLANK   = 0", "END"} {
		header += fmt.Sprintf("%-80s", card)
	}
	d.write("a.fits", fmt.Appendf(nil, "%-2880s%256s%s", header, "sky", make([]byte, 256)))
	d.refuses(exitFailed, "inpaint a.fits -o b.npy", "a.fits: frame 2: every pixel is missing")
}
