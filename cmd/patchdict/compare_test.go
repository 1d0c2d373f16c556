package main

import (
	"bytes"
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/patchdict/patchdict/internal/compare"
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
		c := decode[compare.Comparison](d, stdout)
		got := c.Images[0]
		if got.Image != "photo.png" || got.Sparsity != want.Sparsity || *got.SparsityHeldOut != *want.SparsityHeldOut || got.Command != want.Command {
			t.Errorf("%s: got %+v", first, got.Summary)
		}
		if (got.Seconds == want.Seconds) != (first == "result") {
			t.Errorf("%s: a stored result, and only that, must not be learned again", first)
		}
		for i, e := range c.Images {
			if math.Abs(c.Cross[i][i]-e.Sparsity) > 1e-9 || math.Abs(c.CrossBasis[i][i]-e.Sparsity) > 1e-9 || c.CrossBasis[i][1-i] <= e.Sparsity {
				t.Errorf("image %d has sparsity %v, and across %v and %v", i, e.Sparsity, c.Cross[i], c.CrossBasis[i])
			}
		}
		rows := d.table("out/compare.csv")
		if value, _ := strconv.ParseFloat(rows[1][slices.Index(rows[0], "sparsity_dct")], 64); value != want.SparsityDCT || len(rows) != 3 {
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
