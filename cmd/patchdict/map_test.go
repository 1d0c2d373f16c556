package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/photo"
)

// mapDesk has part.png of 8 bits, with a flat spot, and two good samples of other sizes and 16 bits.
func mapDesk(t *testing.T) desk {
	d := newDesk(t)
	part := testimage.Noise(90, 70, 1, 1<<16, 1)
	for y := 20; y < 40; y++ {
		clear(part.Row(y)[50:70])
	}
	part.RoundTo8()
	d.save("part.png", part)
	d.save("good/a.png", testimage.Noise(100, 120, 1, 1<<16, 2))
	d.save("good/b.tif", testimage.Noise(80, 60, 1, 1<<16, 3))
	return d
}

func TestMapWritesTheValuesOfTheLibrary(t *testing.T) {
	d := mapDesk(t)
	want, err := patchdict.Map(t.Context(), patchdict.Options{Patch: 4}, photo.File(d.path("part.png")),
		photo.File(d.path("good/a.png")), photo.File(d.path("good/b.tif")))
	if err != nil || want.Peak.X/10 != 5 && want.Peak.X/10 != 6 || len(want.Warnings) > 0 {
		t.Fatal(err, want.Peak, want.Warnings)
	}
	for _, args := range []string{
		"part.png --against good/a.png good/b.tif -o map.npy",
		"part.png --against good/a.png --against good/b.tif -o map.tif",
		"--against good part.png -o map.npy",
		"part.png --against part.png good -o map.npy",
	} {
		stdout, _ := d.run(exitDone, strings.Fields("map --json --patch 4 "+args)...)
		done := decode[mapped](d, stdout)
		got := d.picture(done.Output)
		for i, v := range want.Values {
			// Reading holds the values from a guessed black, in float32.
			if difference := got.Units.Value(got.Pix[i]) - float64(v); max(difference, -difference) > 1e-4 {
				t.Fatalf("%s: pixel %d is off by %v", args, i, difference)
			}
		}
		if got.Width != 90 || done.Peak != slices.Max(want.Values) || done.Peak != want.Values[done.Y*90+done.X] {
			t.Errorf("%s: %+v", args, done)
		}
	}
}

func TestMapDrawsAndSaysWhatItShows(t *testing.T) {
	d := mapDesk(t)
	d.run(exitDone, strings.Fields("map part.png --patch 4 -o sparse.svg")...)
	d.mentions(string(d.read("sparse.svg")), "Where part.png is sparse", "lower is sparser",
		`preserveAspectRatio="none"`) // Without this the colour bar shrinks to a line.
	d.run(exitDone, strings.Fields("map part.png --patch 4 --against good -o flaws.png")...)
	figure := d.picture("flaws.png")
	const left, top, zoom = 39, 100, 1200.0 / 90
	at := func(x, y float64) float32 { return figure.Luma(int(left+zoom*x), int(top+zoom*y)) }
	if spot, sound := at(60, 30), at(20, 55); spot < 1.5*sound {
		t.Errorf("the spot has brightness %v, and a sound place %v", spot, sound)
	}
}

func TestMapOfOddInputs(t *testing.T) {
	d := mapDesk(t)
	d.save("flat.png", raster.New(60, 60, 1))
	d.save("tiny.png", testimage.Photo(7, 9, 1))
	d.save("small.png", testimage.Photo(20, 20, 1))
	d.save("dim.png", testimage.Noise(100, 100, 1, 1<<12, 2))
	d.refuses(exitFailed, "map flat.png -o m.npy", "flat.png", "is flat")
	d.refuses(exitFailed, "map part.png --against good flat.png -o m.npy", "flat.png", "is flat")
	d.refuses(exitFailed, "map tiny.png --against good -o m.npy", "tiny.png")
	d.refuses(exitFailed, "map part.png --against small.png -o m.npy", "small.png", "too small")
	d.refuses(exitFailed, "map part.png --against good --color -o m.npy", "a.png", "grey")
	d.refuses(exitFailed, "map part.png --against good -o good/a.png", "a.png")
	d.refuses(exitUsage, "map part.png dim.png --against good -o m.npy", "one image")
	d.refuses(exitUsage, "map --against good/a.png good/b.tif part.png -o m.npy", "one image")
	bars := testimage.Draw(99, 99, func(x, _ int) uint16 { return uint16(x % 2 * 65535) })
	d.save("bars.png", testimage.Noisy(bars, 0.3))
	for args, words := range map[string]string{
		"flat.png --against good": "times the contrast",
		"bars.png --against good": "most of",
	} {
		_, stderr := d.run(exitDone, strings.Fields("map --patch 4 -o m.npy "+args)...)
		d.mentions(stderr, words)
	}
}

func TestMapTakesAFolderOfRegionsAndPassesNoPart(t *testing.T) {
	d := mapDesk(t)
	for name, size := range map[string][2]int{"part": {90, 70}, "a": {100, 120}, "b": {80, 60}} {
		d.save("masks/"+name+".png", testimage.Draw(size[0], size[1], func(x, _ int) uint16 {
			return uint16(65535 * (1 - min(x/45, 1)))
		}))
	}
	const args = "map part.png --patch 4 --against good --region masks -o "
	stdout, _ := d.run(exitDone, strings.Fields(args+"m.npy --json")...)
	if done := decode[mapped](d, stdout); done.RegionShare != 0.5 || done.X >= 45 {
		t.Errorf("%+v", done)
	}
	stdout, _ = d.run(exitDone, strings.Fields(args+"m.svg")...)
	for _, text := range []string{stdout, string(d.read("m.svg"))} {
		d.mentions(text, "held out peak at", "does not pass or fail", "counts 50%")
	}
	d.refuses(exitFailed, args+"masks/a.png", "a.png")
}
