package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/jobs/encode"
)

const fewMotifs = " --method convolutional --atoms 6 --patch 5 --iterations 20"

// numbersIn returns the rows of a table under its header.
func (d desk) numbersIn(name string) (rows []map[string]float64) {
	table := d.table(name)
	for _, cells := range table[1:] {
		row := map[string]float64{}
		for i, cell := range cells {
			row[table[0][i]], _ = strconv.ParseFloat(cell, 64)
		}
		rows = append(rows, row)
	}
	return rows
}

func (d desk) encode(args string) encode.Encoded {
	stdout, _ := d.run(exitDone, strings.Fields("encode --json "+args)...)
	return decode[encode.Encoded](d, stdout)
}

func TestSharesAndCountsAreThoseOfThePlaces(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(100, 90, 3))
	s := d.learn("a.png --color" + fewMotifs)
	done := d.encode("a.png --dict result -o places.csv")
	places := d.numbersIn("places.csv")
	var counts, energy [7]float64
	for _, place := range places {
		counts[int(place["atom"])]++
		energy[int(place["atom"])] += place["weight"] * place["weight"]
		energy[0] += place["weight"] * place["weight"]
	}
	for k, row := range d.numbersIn("result/atoms.csv") {
		if row["count"] != counts[k+1] || math.Abs(row["share"]-energy[k+1]/energy[0]) > 1e-5 || energy[k+1] > energy[k] {
			t.Errorf("atom %d has %v, for %v places and the energies %v", k+1, row, counts[k+1], energy)
		}
	}
	// λ is found with warm starts, which keep a few tiny weights more.
	density := float64(len(places)) * 25 / 9000
	if done.Places != len(places) || math.Abs(done.Used-density) > 1e-9 || math.Abs(density-2) > 0.2 ||
		done.Lambda != *s.Lambda {
		t.Errorf("%d places give %+v and %+v", len(places), done, done.Placed)
	}
	if done := d.encode("a.png --dict result --keep 4 -o places.csv"); math.Abs(done.Used-4) > 0.2 {
		t.Errorf("--keep 4 gives %v", done.Used)
	}
	first := d.read("result/dictionary.npz")
	if d.learn("a.png --workers 1 --color" + fewMotifs); !bytes.Equal(first, d.read("result/dictionary.npz")) {
		t.Error("one worker gives another dictionary")
	}
}

func TestAnImportedAtomIsFoundWhereItWasPlanted(t *testing.T) {
	d := newDesk(t)
	d.saveArray("atoms.npy", mat.NewDense(2, 4, []float64{1, 1, 1, 1, 6, -8, 0, 0}))
	_, stderr := d.run(exitDone,
		strings.Fields("import atoms.npy --matrix rows --convolutional --highpass=false --lambda 0.1 -o d.npz")...)
	d.mentions(stderr, "scaled")
	// The values are far from 0..1, so black and white are their extremes, and 0 is neither.
	picture := mat.NewDense(9, 12, nil)
	picture.Set(3, 7, 6e6)
	picture.Set(3, 8, -8e6)
	d.saveStack("a.npy", mat.NewDense(9, 12, nil), picture)
	want := 10.0/14 - 0.1

	d.encode("a.npy --dict d.npz -o places.csv")
	places := d.numbersIn("places.csv")
	if p := places[0]; len(places) != 1 || p["atom"] != 2 || p["x"] != 7.5 || p["y"] != 3.5 ||
		p["frame"] != 2 || math.Abs(p["weight"]-want) > 1e-3 {
		t.Errorf("the places are %v", places)
	}
	d.encode("a.npy --dict d.npz -o maps.npy")
	array, err := npyfile.Open(bytes.NewReader(d.read("maps.npy")))
	if err != nil || !slices.Equal(array.Shape, []int{2, 2, 10, 13}) {
		t.Fatal(array, err)
	}
	maps, _ := array.Read(2 * 2 * 10 * 13)
	for i, v := range maps {
		if planted := i == (3*10+4)*13+8; planted && math.Abs(v-want) > 1e-3 || !planted && v != 0 {
			t.Errorf("entry %d is %v", i, v)
		}
	}
	_, stderr = d.run(exitDone, strings.Fields("export d.npz --matrix rows -o again.npy")...)
	d.mentions(stderr, "--convolutional --highpass=false --lambda 0.1")
}

func TestConvolutionalApproxSaysWhatComesFree(t *testing.T) {
	d := newDesk(t)
	original := testimage.Photo(100, 90, 3)
	original.RoundTo8()
	d.save("a.png", original)
	d.learn("a.png" + fewMotifs)
	last := 0.0
	for _, keep := range []string{"1", "8"} {
		stdout, stderr := d.run(exitDone, strings.Fields("approx a.png --dict result --json -o b.png --keep "+keep)...)
		d.mentions(stderr, "smooth part")
		squares := 0.0
		for i, v := range d.picture("b.png").Pix {
			squares += math.Pow(float64(v-original.Pix[i])/65535, 2) / float64(len(original.Pix))
		}
		psnr, dct := d.number([]byte(stdout), "psnr"), d.number([]byte(stdout), "psnr_dct")
		if math.Abs(psnr+10*math.Log10(squares)) > 0.01 || psnr < last+3 || psnr == dct || math.Abs(psnr-dct) > 3 {
			t.Errorf("--keep %s: %s for a mean square of %v", keep, stdout, squares)
		}
		last = psnr
	}
}

func TestConvolutionalAtomsRefuseInASentence(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(60, 50, 1))
	d.save("flat.png", raster.New(60, 50, 1))
	d.save("tiny.png", testimage.Photo(4, 50, 1))
	d.saveArray("nan.npy", mat.NewDense(5, 5, append(make([]float64, 24), math.NaN())))
	d.learn("a.png" + fewMotifs)
	for args, word := range map[string]string{
		"learn flat.png" + fewMotifs:                        "flat",
		"learn tiny.png" + fewMotifs:                        "too small",
		"learn nan.npy" + fewMotifs:                         "missing pixels",
		"learn a.png --lambda 99" + fewMotifs:               "leaves no code",
		"encode tiny.png --dict result -o x.csv":            "too small",
		"denoise a.png --dict result -o b.png":              "convolutional",
		"inpaint a.png --mask a.png --dict result -o b.png": "convolutional",
		"evaluate a.png --dict result":                      "convolutional",
		"learn a.png --init result":                         "convolutional",
	} {
		d.refuses(exitFailed, args, word)
	}
	for args, word := range map[string]string{
		"learn a.png --lambda 1 --method joint":                      "--lambda",
		"learn a.png --highpass=false":                               "--highpass",
		"learn a.png --lambda 1 --keep 1" + fewMotifs:                "--keep",
		"learn a.png --keep 13" + fewMotifs:                          "half",
		"learn a.png --stride 2" + fewMotifs:                         "--stride",
		"encode a.png --dict result -o x.mat":                        ".csv",
		"approx a.png --dict result --keep 1 -o b.png --curve c.png": "--curve",
	} {
		d.refuses(exitUsage, args, word)
	}
	_, stderr := d.run(exitFailed, "compare", "result", "--scores-only")
	d.mentions(stderr, "convolutional")
	d.mentions(d.encode("a.png --dict result --lambda 99 -o x.csv").Texts[0], "empty")
}

func TestFormatVersion3StillCodesWithItsConvolution(t *testing.T) {
	stored, d := desk{t, "testdata/v3"}, newDesk(t)
	for _, name := range []string{"motifs/dictionary.npz", "motifs/summary.json"} {
		d.write(name, stored.read(name))
	}
	if r, err := patchdict.Load(t.Context(), d.path("motifs")); err != nil || r.Summary.CostHeldOut == nil {
		t.Errorf("got %+v, %v", r, err)
	}
	d.save("white.png", testimage.Draw(20, 20, func(int, int) uint16 { return math.MaxUint16 }))
	// Without the highpass, white would have a code.
	if done := d.encode("white.png --dict motifs -o x.csv"); done.Lambda != 0.2 || done.Places != 0 || done.Across != 23 {
		t.Errorf("got %+v", done.Placed)
	}
}

func TestThePageOfConvolutionalAtomsInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	d, b := newDesk(t), newBrowser(t)
	d.save("a.png", testimage.Photo(100, 90, 1))
	d.learn("a.png" + fewMotifs)
	b.open(d.path("result/report.html"))
	before := b.text(`usage.toDataURL()`)
	b.do(chromedp.Click(chromedp.CSS(`[aria-label="Atom 2"]`)))
	row := d.numbersIn("result/atoms.csv")[1]
	b.expect(`document.querySelector("[aria-selected=true]").parentNode.textContent`,
		fmt.Sprintf("%.1f%%", 100*row["share"]))
	b.expect(`document.getElementById("usage-caption").textContent.split(".")[0]`,
		fmt.Sprintf("It has a weight at %v places", row["count"]))
	if b.text(`usage.toDataURL()`) == before {
		t.Error("the marks stay those of the first atom")
	}
}
