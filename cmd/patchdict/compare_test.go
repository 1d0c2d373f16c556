package main

import (
	"bytes"
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

func (d desk) table(name string) [][]string {
	d.t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(d.read(name))).ReadAll()
	if err != nil {
		d.t.Fatal(err)
	}
	return rows
}

func TestCompareGivesTheFiguresOfLearn(t *testing.T) {
	d := newDesk(t)
	d.save("photo.png", testimage.Photo(80, 80, 1))
	d.save("noise.png", testimage.Noise(80, 80, 1, 1<<16, 1))
	want := d.learn("photo.png --patch 4")
	for _, first := range []string{"photo.png", "result"} {
		stdout, _ := d.run(exitDone, "compare", "noise.png", first, "--patch", "4", "--json", "-o", "out")
		c := decode[folder.Ranking](d, stdout)
		got := c.Images[0]
		if got.Image != "photo.png" || *got.Sparsity != *want.Sparsity ||
			*got.SparsityHeldOut != *want.SparsityHeldOut ||
			got.Command != want.Command {
			t.Errorf("%s: got %+v", first, got.Summary)
		}
		if (got.Seconds == want.Seconds) != (first == "result") {
			t.Errorf("%s: a stored result, and only that, must not be learned again", first)
		}
		for i, e := range c.Images {
			if math.Abs(c.Cross[i][i]-*e.Sparsity) > 1e-9 || math.Abs(c.CrossBasis[i][i]-*e.Sparsity) > 1e-9 ||
				c.CrossBasis[i][1-i] <= *e.Sparsity {
				t.Errorf("image %d has sparsity %v, and across %v and %v", i, *e.Sparsity, c.Cross[i], c.CrossBasis[i])
			}
		}
		rows := d.table("out/compare.csv")
		if value, _ := strconv.ParseFloat(rows[1][slices.Index(rows[0], "sparsity_dct")],
			64); value != *want.SparsityDCT || len(rows) != 3 {
			t.Errorf("got %v", rows)
		}
	}
}

func TestCompareFinishesWhatItCan(t *testing.T) {
	d := newDesk(t)
	photo := testimage.Photo(60, 60, 1)
	for _, name := range []string{"a/same.png", "b/same.png", "=1+1.png"} {
		d.save(name, photo)
	}
	d.write("a/notes.txt", []byte("hello"))
	d.write("a/broken.png", d.read("a/same.png")[:200])
	stdout, stderr := d.run(exitFailed, "compare", "a", "b", "=1+1.png", "--patch", "4", "-o", "out")
	d.mentions(stdout, "a/same.png", "b/same.png")
	d.mentions(stderr, "broken.png", "1 of the 4")
	if rows := d.table("out/compare.csv"); len(rows) != 4 || rows[3][0] != "'=1+1.png" {
		t.Errorf("got %v", rows)
	}
}

func TestCrossTablesAreTheirDefinition(t *testing.T) {
	d := newDesk(t)
	d.save("photo.png", testimage.Photo(80, 80, 1))
	d.save("noise.png", testimage.Noise(80, 80, 1, 1<<16, 1))
	d.run(exitDone, "learn", "photo.png", "--patch", "4", "-o", "photo")
	d.run(exitDone, "learn", "noise.png", "--patch", "4", "-o", "noise")
	stdout, _ := d.run(exitDone, "compare", "photo", "noise", "--json", "-o", "out")
	c := decode[folder.Ranking](d, stdout)
	own, other := d.load("photo").Dictionary, d.load("noise").Dictionary
	y := plainBlocks(d.picture("photo.png").Image, 4, 0, false)
	var x mat.Dense
	x.Solve(other.Basis, product(own.Whitening, y))
	// The two ways differ by rounding alone.
	if math.Abs(c.Cross[0][1]-plainSparsity(product(other.Filters, y))) > 1e-9 {
		t.Errorf("under the other's filters the photo scores %v", c.Cross[0][1])
	}
	if math.Abs(c.CrossBasis[0][1]-plainSparsity(&x)) > 1e-9 {
		t.Errorf("under the other's basis the photo scores %v", c.CrossBasis[0][1])
	}
}

func TestCompareSaysWhyItsRankingMayMislead(t *testing.T) {
	d := newDesk(t)
	photo := testimage.Photo(120, 120, 1)
	d.save("photo.png", photo)
	d.save("peer.png", testimage.Photo(120, 112, 1))
	d.save("small.png", testimage.Photo(60, 60, 1))
	d.save("doubled.png", testimage.Draw(120, 120, func(x, y int) uint16 { return photo.RGBA64At(x/2, y/2).R }))
	for other, want := range map[string]string{"small.png": "225 to 900 blocks", "doubled.png": "rank",
		"peer.png": ""} {
		stdout, stderr := d.run(exitDone, "compare", "photo.png", other, "--patch", "4", "--json", "-o", "out")
		caveats := strings.Join(decode[folder.Ranking](d, stdout).Texts, "\n")
		if want == "" && caveats != "" {
			t.Errorf("two like images got the caveat %q", caveats)
		}
		for _, text := range []string{caveats, stderr, string(d.read("out/report.html"))} {
			d.mentions(text, want)
		}
	}
}

// Each image is of two grey levels that nothing else in compare.png has in such
// numbers, so its photo can be found there.
func TestComparePictureShowsEachImageInItsPlace(t *testing.T) {
	d := newDesk(t)
	const sparseLevel, denseLevel = 40, 200
	speckles := func(level uint16, oneIn int) *raster.Image {
		dice := testimage.Noise(84, 84, 1, oneIn, 1)
		return testimage.Draw(84, 84, func(x, y int) uint16 {
			if dice.RGBA64At(x, y).R == 0 {
				return 257 * (level + 2)
			}
			return 257 * level
		})
	}
	d.save("sparse.png", speckles(sparseLevel, 12))
	d.save("dense.png", speckles(denseLevel, 2))
	d.run(exitDone, "compare", "dense.png", "sparse.png", "--patch", "4", "-o", "out")

	picture := d.picture("out/compare.png")
	var photo, bars [2]int // The pixels found in the left and the right half.
	for y := range picture.Height {
		for x := range picture.Width {
			half, c := 2*x/picture.Width, picture.RGBA64At(x, y)
			if level := int(c.G/257) - []int{sparseLevel, denseLevel}[half]; c.R == c.B && -2 <= level && level <= 4 {
				photo[half]++
			}
			if int(c.B) > int(c.R)+0x2000 {
				bars[half]++
			}
		}
	}
	if min(photo[0], photo[1]) < 300*300 || min(bars[0], bars[1]) < 1000 {
		t.Errorf("the two columns have %v pixels of their photos, and %v of histogram bars", photo, bars)
	}
}
