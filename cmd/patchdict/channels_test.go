package main

import (
	"bytes"
	"image"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/testimage"
)

// saveChannels writes a photo with a channel for each σ, and that much noise in it. It returns the clean values.
func (d desk) saveChannels(name string, side int, sigmas ...float64) (clean []float64) {
	photo, rng := testimage.Photo(side, side, 1), rand.New(rand.NewPCG(1, 2))
	var noisy []float64
	for _, v := range photo.Pix {
		for _, sigma := range sigmas {
			clean = append(clean, 1000+float64(v)/200)
			noisy = append(noisy, clean[len(clean)-1]+sigma*rng.NormFloat64())
		}
	}
	var file bytes.Buffer
	npyfile.Write(&file, []int{side, side, len(sigmas)}, slices.Values([][]float64{noisy}))
	d.write(name, file.Bytes())
	return clean
}

func TestEachChannelLosesItsOwnNoise(t *testing.T) {
	d := newDesk(t)
	const side = 64
	for _, sigmas := range [][]float64{{10, 40, 200}, {200, 10}, {40, 40, 40, 40}} {
		clean := d.saveChannels("noisy.npy", side, sigmas...)
		d.saveChannels("clean.npy", side, make([]float64, len(sigmas))...) // By itself, three of these are colours.
		_, stderr := d.run(exitDone, strings.Fields("denoise noisy.npy --reference clean.npy -o out.npy")...)
		d.mentions(stderr, "separate images", "--channels")
		array, _ := npyfile.Open(bytes.NewReader(d.read("out.npy")))
		if !slices.Equal(array.Shape, []int{side, side, len(sigmas)}) {
			t.Fatalf("%v came back as %v", sigmas, array.Shape)
		}
		got, _ := array.Read(len(clean))
		for c, sigma := range sigmas {
			squares := 0.0
			for i := c; i < len(got); i += len(sigmas) {
				squares += math.Pow(got[i]-clean[i], 2)
			}
			if left := math.Sqrt(squares) / side / sigma; left > 0.8 { // As colours, the cleanest would get worse.
				t.Errorf("of σ = %v among %v, %.2f is left", sigma, sigmas, left)
			}
		}
	}
}

func TestEveryCommandTakesSeparateChannels(t *testing.T) {
	d := newDesk(t)
	d.saveChannels("a.npy", 40, 10, 40, 200)
	for flags, want := range map[string]int{"": 3, "--channels color": 1, "--color": 1} {
		if s := d.learn("a.npy --patch 2 --report=false " + flags); s.Images != want {
			t.Errorf("%q gives %d images", flags, s.Images)
		}
	}
	d.learn("a.npy --patch 2 --color")
	for args, want := range map[string]float64{"--dict dct": 3, "--dict dct --channels color": 1, "--dict result": 1} {
		stdout, _ := d.run(exitDone, strings.Fields("encode a.npy --json -o x.npy "+args)...)
		if got := d.number([]byte(stdout), "frames"); got != want {
			t.Errorf("%q gives %v frames", args, got)
		}
	}
	d.run(exitDone, strings.Fields("evaluate a.npy --dict result")...)
	d.refuses(exitUsage, "learn a.npy --color --channels separate -o other", "--color", "--channels separate")
}

func TestWhatIsNotCarriedOverIsNamedOnce(t *testing.T) {
	d := newDesk(t)
	d.saveStack("stack.npy", measured(16, 0, 1), measured(16, 1, 0))
	d.run(exitDone, strings.Fields("approx stack.npy --dict dct --keep 64 -o sky.fits")...)
	const end, card = "END             ", "CRVAL1  =  266.4"
	d.write("sky.fits", bytes.Replace(d.read("sky.fits"), []byte(end+strings.Repeat(" ", 80)),
		[]byte(card+strings.Repeat(" ", 64)+end), 1))
	for _, command := range []string{"denoise", "inpaint", "approx --keep 2 --patch 2"} {
		_, stderr := d.run(exitDone, strings.Fields(command+" sky.fits -o out.tif")...)
		if strings.Count(stderr, "FITS header") != 1 {
			t.Errorf("%s says %q", command, stderr)
		}
	}
	d.run(exitDone, strings.Fields("denoise sky.fits -o clean.fits")...)
	d.mentions(string(d.read("clean.fits")), card)
	d.run(exitDone, strings.Fields("denoise sky.fits -o clean/")...)
	if !bytes.Equal(d.read("clean/sky.fits"), d.read("clean.fits")) {
		t.Error("in a folder, FITS is written otherwise")
	}
}

func TestAnAnimatedGIFBecomesAStackInAFolder(t *testing.T) {
	d := newDesk(t)
	frame := image.NewPaletted(image.Rect(0, 0, 16, 16), palette.Plan9)
	draw.Draw(frame, frame.Rect, testimage.Photo(16, 16, 3), image.Point{}, draw.Src)
	var file bytes.Buffer
	gif.EncodeAll(&file, &gif.GIF{Image: []*image.Paletted{frame, frame}, Delay: []int{1, 1}})
	d.write("film.gif", file.Bytes())
	d.run(exitDone, strings.Fields("denoise film.gif --sigma 5 -o clean/")...)
	d.run(exitDone, strings.Fields("inpaint clean/film.tif -o film.npy")...)
	d.mentions(string(d.read("film.npy")[:128]), "(2, 16, 16, 3)")
}

func TestRestoringKeepsAlpha(t *testing.T) {
	d := newDesk(t)
	photo := testimage.Photo(40, 40, 3)
	source := image.NewNRGBA(photo.Bounds())
	draw.Draw(source, source.Rect, photo, image.Point{}, draw.Src)
	for i := 3; i < len(source.Pix); i += 4 {
		source.Pix[i] = uint8(i / 4)
	}
	var file bytes.Buffer
	png.Encode(&file, source)
	d.write("a.png", file.Bytes())
	for _, command := range []string{"denoise --sigma 1", "approx --patch 2 --keep 4"} {
		_, stderr := d.run(exitDone, strings.Fields(command+" a.png -o b.png")...)
		decoded, _ := png.Decode(bytes.NewReader(d.read("b.png")))
		got, hasAlpha := decoded.(*image.NRGBA)
		if !hasAlpha || strings.Contains(stderr, "over white") {
			t.Fatalf("%s gives a %T, and says %q", command, decoded, stderr)
		}
		for i, want := range source.Pix {
			const slack = 8 // Denoising moves a colour by a few σ at most.
			if change := math.Abs(float64(got.Pix[i]) - float64(want)); change > slack || i%4 == 3 && change > 0 {
				t.Fatalf("%s turns sample %d from %d to %d", command, i, want, got.Pix[i])
			}
		}
	}
}

func TestInpaintChangesOnlyTheChannelThatIsMissing(t *testing.T) {
	d := newDesk(t)
	want := d.saveChannels("a.npy", 16, 0, 0)
	const hole = 101
	holed := slices.Clone(want)
	holed[hole] = math.NaN()
	var file bytes.Buffer
	npyfile.Write(&file, []int{16, 16, 2}, slices.Values([][]float64{holed}))
	d.write("a.npy", file.Bytes())
	d.run(exitDone, "inpaint", "a.npy", "-o", "b.npy")
	array, _ := npyfile.Open(bytes.NewReader(d.read("b.npy")))
	got, _ := array.Read(len(want))
	for i := range want {
		if i != hole && got[i] != want[i] || !(math.Abs(got[i]-want[i]) < 100) { // The values span about 300.
			t.Fatalf("value %d is %v, for %v", i, got[i], want[i])
		}
	}
}
