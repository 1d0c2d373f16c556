package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/jobs/restoring"
)

func TestDenoiseWritesSeveralImagesToAFolder(t *testing.T) {
	d := newDesk(t)
	noisy := testimage.Noisy(testimage.Photo(40, 40, 1), 0.05)
	noisy.RoundTo8()
	d.save("in/a.tif", noisy)
	d.save("in/b.jpg", noisy)
	d.write("in/broken.png", []byte("\x89PNG"))
	stdout, stderr := d.run(exitFailed, "denoise", "in", "--json", "-o", "out")
	d.mentions(stderr, "broken.png", "1 of the 3")
	d.run(exitDone, "denoise", "in/a.tif", "-o", "alone.tif")
	if len(decode[[]restoring.Denoised](d, stdout)) != 2 || !bytes.Equal(d.read("out/a.tif"), d.read("alone.tif")) {
		t.Errorf("got %s", stdout)
	}
	d.picture("out/b.png")
	d.refuses(exitFailed, "denoise in -o in", "input")
	d.refuses(exitUsage, "denoise in/a.tif in/b.jpg -o one.png", "folder")
	d.save("in/b.png", noisy)
	d.refuses(exitFailed, "denoise in -o out", "both", "b.png")
}

func TestDenoiseSaysWhatItFoundAndWhatItDoubts(t *testing.T) {
	d := newDesk(t)
	clean := testimage.Photo(96, 96, 1)
	d.save("noisy.png", testimage.Noisy(clean, 20.0/255))
	d.save("drawing.png", testimage.Draw(64, 64, func(x, y int) uint16 { return uint16((x/5+y/5)%2) * raster.White }))
	d.save("stars.png", testimage.Noisy(crowdedSky(), 0.001))
	for args, want := range map[string]string{
		"noisy.png":            "",
		"noisy.png --dict dct": "",
		"noisy.png --sigma 5":  "far from the estimate",
		"drawing.png":          "next to nothing",
		"stars.png":            "",
	} {
		stdout, stderr := d.run(exitDone, strings.Fields("denoise --json -o out.png "+args)...)
		said := decode[restoring.Denoised](d, stdout)
		d.mentions(stderr, want)
		removed := 255 * math.Pow(10, -plainPSNR(d.picture("out.png").Image, d.picture(said.Input).Image)/20)
		if want == "" && stderr != "" || said.Texts == nil || said.Noise != "white" ||
			math.Abs(said.Removed-removed) > 1e-6 {
			t.Errorf("%s: got %s and %s, and %v was removed", args, stdout, stderr, removed)
		}
	}
	d.refuses(exitUsage, "denoise noisy.png --dict dct --noise photon -o out.png", "white")
	d.refuses(exitUsage, "denoise noisy.png --patch 4 -o out.png", "--dict")
}

func TestTextureIsRefusedAndTheOtherImagesAreDone(t *testing.T) {
	d := newDesk(t)
	const side = 96
	draws := rand.New(rand.NewPCG(1, 2))
	var grain [side + 1][side + 1]float64
	for y := range grain {
		for x := range grain[y] {
			grain[y][x] = draws.ExpFloat64() * draws.ExpFloat64()
		}
	}
	d.save("in/texture.png", testimage.Draw(side, side, func(x, y int) uint16 {
		return uint16(9000 + 500*(grain[y][x]+grain[y+1][x]+grain[y][x+1]+grain[y+1][x+1]))
	}))
	d.save("in/noisy.png", testimage.Noisy(testimage.Photo(side, side, 1), 0.05))
	_, stderr := d.run(exitFailed, "denoise", "in", "-o", "out")
	d.mentions(stderr, "texture.png", "--sigma", "1 of the 2")
	d.picture("out/noisy.png")
	d.refuses(exitFailed, "denoise in/texture.png --dict dct -o out.png", "--sigma")
	d.run(exitDone, "denoise", "in/texture.png", "--sigma", "1", "-o", "out.png")
}

func TestSigmaMayBeGivenInTheFilesUnits(t *testing.T) {
	d := newDesk(t)
	clean := testimage.Photo(64, 64, 1)
	d.save("noisy.png", testimage.Noisy(clean, 20.0/255))
	d.save("dark.png", testimage.Draw(64, 64, func(x, y int) uint16 { return uint16(clean.Luma(x, y) / 257) }))
	span := d.picture("noisy.png").Span()
	d.run(exitDone, "denoise", "noisy.png", "--sigma", "51", "-o", "a.png")
	_, stderr := d.run(exitDone, "denoise", "noisy.png", "--sigma-file", fmt.Sprint(span/5), "--reference", "dark.png",
		"-o", "b.png")
	if !slices.Equal(d.picture("a.png").Pix, d.picture("b.png").Pix) {
		t.Error("a fifth of the range differs from 51 of 255")
	}
	d.mentions(stderr, "times as bright")
}

func TestLostLightIsNamed(t *testing.T) {
	d := newDesk(t)
	draws := rand.New(rand.NewPCG(1, 2))
	d.save("dim.png", testimage.Draw(96, 96, func(x, _ int) uint16 {
		return uint16(distuv.Poisson{Lambda: 0.1 + float64(x)/200, Src: draws}.Rand())
	}))
	stdout, _ := d.run(exitDone, "denoise", "dim.png", "--json", "-o", "out.png")
	sum := func(name string) (total float64) {
		for _, v := range d.picture(name).Pix {
			total += float64(v)
		}
		return total
	}
	d.mentions(stdout, fmt.Sprintf("has %.0f%% of the light", 100*sum("out.png")/sum("dim.png")))
}

func TestAnArrayOfCountsKeepsItsFractions(t *testing.T) {
	d := newDesk(t)
	draws := rand.New(rand.NewPCG(1, 2))
	var counts [48][48]uint16
	for y := range counts {
		for x := range counts[y] {
			counts[y][x] = uint16(distuv.Poisson{Lambda: float64(2 + x), Src: draws}.Rand())
		}
	}
	var file bytes.Buffer
	if err := npy.Write(&file, counts); err != nil {
		t.Fatal(err)
	}
	d.write("counts.npy", file.Bytes())
	d.run(exitDone, "denoise", "counts.npy", "--noise", "photon", "-o", "out.npy")
	isFraction := func(v float64) bool { return math.Abs(v-math.Round(v)) > 0.1 }
	if !slices.ContainsFunc(d.array("out.npy").RawMatrix().Data, isFraction) {
		t.Error("photon counts lose their fractions")
	}
	d.run(exitDone, "denoise", "counts.npy", "--noise", "white", "-o", "out.npy")
	d.mentions(string(d.read("out.npy")[:128]), "<u2")
}

// crowdedSky returns a dark sky with a star for every twelve pixels.
func crowdedSky() *raster.Image {
	const side = 96
	draws := rand.New(rand.NewPCG(1, 2))
	sky := testimage.Draw(side, side, func(_, _ int) uint16 { return 2000 })
	for range side * side / 12 {
		x, y, peak := draws.IntN(side), draws.IntN(side), 300/(0.02+draws.Float64())
		for i := range sky.Pix {
			dx, dy := i%side-x, i/side-y
			sky.Pix[i] += float32(int(peak * math.Exp(-float64(dx*dx+dy*dy)/3.5)))
		}
	}
	return sky
}
