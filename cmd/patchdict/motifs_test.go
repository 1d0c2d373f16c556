package main

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

const ringAtoms = " --method convolutional --atoms 3 --patch 12 --iterations 60"

// rings returns a noisy picture of 400×300 with a ring near each point of a lattice, and the centres of the rings.
func rings() (picture *raster.Image, centres []image.Point) {
	const pitch = 50
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 8 * 6 {
		centres = append(centres, image.Pt(i%8*pitch+18+rng.IntN(15), i/8*pitch+18+rng.IntN(15)))
	}
	return testimage.Draw(8*pitch, 6*pitch, func(x, y int) uint16 {
		centre := centres[y/pitch*8+x/pitch]
		off := math.Hypot(float64(x-centre.X), float64(y-centre.Y)) - 6
		return testimage.Shade(0.2 + 0.6*math.Exp(-off*off/4) + 0.02*rng.NormFloat64())
	}), centres
}

// expectOneAtEach fails unless a table has as many rows as there are centres, and a row within a pixel of each.
func (d desk) expectOneAtEach(table string, centres []image.Point) {
	d.t.Helper()
	rows := d.numbersIn(table)
	for _, c := range centres {
		near := func(row map[string]float64) bool {
			return math.Hypot(row["x"]-float64(c.X), row["y"]-float64(c.Y)) < 1
		}
		if len(rows) != len(centres) || !slices.ContainsFunc(rows, near) {
			d.t.Fatalf("%s lacks %v, or has more than %d rows: %v", table, c, len(centres), rows)
		}
	}
}

func TestMotifsAreFoundAtTheAtomsScaleAndInTheFilesPixels(t *testing.T) {
	d := newDesk(t)
	picture, centres := rings()
	d.save("rings.png", picture)
	s := d.learn("rings.png --size 150" + ringAtoms)
	done := d.encode("rings.png --dict result --motifs -o found.csv")
	d.expectOneAtEach("found.csv", centres)
	if len(s.Motifs) != 1 || s.Motifs[0].Count != 48 || !reflect.DeepEqual(done.Motifs, s.Motifs) || done.Scale != 0.5 {
		t.Errorf("learn gives %v, and encode %+v", s.Motifs, done.Placed)
	}

	// A crop is smaller than --size, and must be halved all the same.
	d.save("crop.png", conv.Crop(picture, image.Rect(0, 0, 400, 100)))
	d.encode("crop.png --dict result --motifs -o found.csv")
	d.expectOneAtEach("found.csv", centres[:16])

	d.save("other.png", testimage.Photo(200, 200, 1))
	if done := d.encode("other.png --dict result --motifs -o found.csv"); done.Motifs[0].Count != 0 {
		t.Errorf("a picture without rings has %v", done.Motifs)
	}
	if done := d.encode("rings.png --dict result --motifs --lambda 9 -o found.csv"); done.Places != 0 {
		t.Errorf("%d rings have a weight above 9", done.Places)
	}

	done = d.encode("rings.png --dict result -o places.csv")
	rightmost := 0.0
	for _, row := range d.numbersIn("places.csv") {
		rightmost = max(rightmost, row["x"])
	}
	if done.Across != 211 || rightmost < 360 {
		t.Errorf("the maps are %d wide, and the places reach x = %v", done.Across, rightmost)
	}
	if done := d.encode("rings.png --dict result --size 0 -o places.csv"); done.Across != 411 || done.Scale != 1 {
		t.Errorf("--size 0 gives %+v", done)
	}
	d.refuses(exitUsage, "encode rings.png --dict result --motifs -o found.npy", ".csv")
	d.refuses(exitUsage, "encode rings.png --dict dct --motifs -o found.csv", "convolutional")

	// An earlier release stored neither the motifs nor the scale.
	earlier, err := dict.Open(d.path("result/dictionary.npz"))
	if err != nil {
		t.Fatal(err)
	}
	earlier.Motifs, earlier.Convolution.Scale = nil, 0
	var file bytes.Buffer
	if err := earlier.Write(&file); err != nil {
		t.Fatal(err)
	}
	d.write("earlier.npz", file.Bytes())
	d.encode("rings.png --dict earlier.npz --motifs -o found.csv")
	d.expectOneAtEach("found.csv", centres)
}

func TestImagesOfDifferentSizesAreEachCodedAsTheyWereLearned(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(100, 100, 1))
	d.save("b.png", testimage.Photo(200, 200, 1))
	d.learn("a.png b.png --size 50" + fewMotifs)
	for name, want := range map[string]float64{"a.png": 0.5, "b.png": 0.25} {
		if done := d.encode(name + " --dict result -o places.csv"); done.Scale != want {
			t.Errorf("%s is scaled by %v", name, done.Scale)
		}
	}
}

func TestFormatVersion3HasMotifs(t *testing.T) {
	d := newDesk(t)
	d.write("d.npz", desk{t, "testdata/v3"}.read("motifs/dictionary.npz"))
	done := d.encode("sample:page --dict d.npz --motifs --size 0 -o found.csv")
	if rows := d.numbersIn("found.csv"); len(rows) == 0 || len(rows) != done.Places {
		t.Errorf("%d rows come with %+v", len(rows), done.Placed)
	}
	if done := d.encode("sample:brick --dict d.npz --motifs -o found.csv"); done.Scale != 64.0/512 {
		t.Errorf("atoms of --size 64 code at %v", done.Scale)
	}
}

// ringedCentres counts the centres that have the colour of a mark a little to their left and right, on the canvas of
// a picture that is 400 pixels wide.
const ringedCentres = `%s.filter(([x, y]) => [-1, 1].every((side) => {
  const canvas = document.getElementById("occurrences"), zoom = canvas.width / 400;
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const { data } = copy.getImageData(zoom * (x + side * 11 - 2), zoom * y, zoom * 5, 1);
  return data.some((red, i) => i %% 4 === 0 && red > data[i + 2] + 100);
})).length + ""`

func TestThePageMarksAllOccurrencesOfAMotifInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	d, b := newDesk(t), newBrowser(t)
	picture, centres := rings()
	d.save("rings.png", picture)
	d.learn("rings.png --size 150" + ringAtoms)
	b.open(d.path("result/report.html"))
	list := "["
	for _, c := range centres {
		list += fmt.Sprintf("[%d,%d],", c.X, c.Y)
	}
	b.expect(fmt.Sprintf(ringedCentres, list+"]"), "48")
	b.expect(`document.getElementById("motif-list").textContent`, "48×")
}

// letterAt returns the character of sample:page that covers a pixel. The page has a line every 16 pixels, and each
// character has the width that it has in Liberation Sans at 14 pixels, rounded.
func letterAt(lines []string, x, y float64) rune {
	left := 12.0
	for _, letter := range lines[min(max(int(y-14)/16, 0), len(lines)-1)] {
		width := 8.0
		for letters, other := range map[string]float64{"ijl": 3, "ft ,.": 4, "r": 5, "cksvxyz": 7, "w": 10, "m": 12} {
			if strings.ContainsRune(letters, letter) {
				width = other
			}
		}
		if left += width; x+0.5 < left {
			return letter
		}
	}
	return ' '
}

func TestTheLettersOfThePageAreCounted(t *testing.T) {
	if testing.Short() {
		t.Skip("learns for some seconds")
	}
	d := newDesk(t)
	s := d.learn("sample:page --method convolutional --patch 14")
	done := d.encode("sample:page --dict result --motifs -o found.csv")
	if !reflect.DeepEqual(done.Motifs, s.Motifs) {
		t.Errorf("learn gives %v, and encode %v", s.Motifs, done.Motifs)
	}
	text := string(desk{t, "testdata"}.read("page.txt"))
	spelled := make([]map[rune]int, len(s.Motifs))
	for k := range spelled {
		spelled[k] = map[rune]int{}
	}
	for _, row := range d.numbersIn("found.csv") {
		spelled[int(row["motif"])-1][letterAt(strings.Split(text, "\n"), row["x"], row["y"])]++
	}
	// Which letters get clean atoms depends on the processor's rounding. letterAt knows no kerning, and may miss a few.
	var exact []rune
	for _, letter := range "eotahsnrdcwugmpybk" {
		for k, m := range s.Motifs {
			if want := strings.Count(text, string(letter)); m.Count == want && spelled[k][letter] >= want-2 {
				exact = append(exact, letter)
			}
		}
	}
	if len(exact) < 12 || !slices.Contains(exact, 'm') || !slices.Contains(exact, 'e') {
		t.Fatalf("only %q are exact among %v", exact, spelled)
	}
	// The words "a" and "is" have atoms of their own, and yet one motif has all of each letter.
	for _, letter := range "as" {
		want := strings.Count(text, string(letter))
		if !slices.ContainsFunc(spelled, func(m map[rune]int) bool { return m[letter] >= want-4 }) {
			t.Errorf("the %d of %q are split among %v", want, letter, spelled)
		}
	}

	b := newBrowser(t)
	b.open(d.path("result/report.html"))
	var drawings []string
	for _, count := range []int{42, 191} {
		b.do(chromedp.Click(chromedp.CSS(fmt.Sprintf(`[aria-label$=", %d occurrences"]`, count))))
		b.expect(`document.querySelector("#motif-list [aria-pressed=true]").textContent`, fmt.Sprint(count, "×"))
		b.expect(`document.getElementById("occurrences-caption").textContent.split(".")[0]`,
			fmt.Sprintf("It occurs %d times", count))
		drawings = append(drawings, b.text(`occurrences.toDataURL()`))
	}
	if drawings[0] == drawings[1] {
		t.Error("the marks stay those of the earlier motif")
	}
}
