package main

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/internal/testimage"
)

// compare writes the folder "out", and returns compare.json.
func (d desk) compare(args string) folder.Ranking {
	d.t.Helper()
	stdout, _ := d.run(exitDone, strings.Fields("compare --json -o out "+args)...)
	return decode[folder.Ranking](d, stdout)
}

// saveHalfWhiteNoise writes an image that only ℓ1/ℓ2 finds sparse.
func (d desk) saveHalfWhiteNoise(name string) {
	noise := testimage.Noise(96, 96, 1, 1<<16, 1)
	d.save(name, testimage.Draw(96, 96, func(x, y int) uint16 {
		if y < 48 {
			return math.MaxUint16
		}
		return noise.RGBA64At(x, y).R
	}))
}

func TestTheTerminalRanksByTheRobustScoreAndTheFilesKeepTheirOrder(t *testing.T) {
	d := newDesk(t)
	d.save("photo.png", testimage.Photo(96, 96, 1))
	d.saveHalfWhiteNoise("half.png")
	const inputs = "half.png photo.png --patch 6 --method joint"
	for by, want := range map[string][2]string{
		"":              {"photo.png", "half.png"},
		"--by robust":   {"photo.png", "photo.png"},
		"--by sparsity": {"half.png", "half.png"},
	} {
		stdout, stderr := d.run(exitDone, strings.Fields("compare -o out "+inputs+" "+by)...)
		c := decode[folder.Ranking](d, string(d.read("out/compare.json")))
		d.mentions(strings.Split(stdout, "\n")[1], want[0])
		if c.Images[0].Image != want[1] || d.table("out/compare.csv")[1][0] != want[1] {
			t.Errorf("%q: the files begin with %s", by, c.Images[0].Image)
		}
		d.mentions(stderr, "disagree", "puts half.png before photo.png", "% of the first one's blocks are flat")
		for _, e := range c.Images {
			d.mentions(stdout, fmt.Sprintf("%.3f  %6.3f", *e.SparsityRobust, *e.Sparsity))
			if strings.Contains(e.Command, "--by") {
				t.Errorf("learn has no such flag: %s", e.Command)
			}
		}
	}
	const released = "image,sparsity,sparsity_se,sparsity_dct,sparsity_whitened,sparsity_noise,sparsity_heldout," +
		"sparsity_heldout_dct,heldout_gap_se,l1,condition,coherence,dimension,rank,patches,zero_patches,starts," +
		"distinct,mean_objective,best_objective,seconds,"
	d.mentions(string(d.read("out/compare.csv")), released+"sparsity_robust,sparsity_robust_noise,flat_share,jpeg_grid")
}

func TestAStoredResultWithoutTheScoreGetsItFromItsImage(t *testing.T) {
	d := newDesk(t)
	d.save("a.jpg", testimage.Photo(120, 120, 1))
	want := d.learn("a.jpg --patch 4")
	summary := decode[jsonObject](d, string(d.read("result/summary.json")))
	for _, added := range []string{"sparsity_robust", "sparsity_robust_noise", "flat_share", "jpeg_grid", "pixels"} {
		delete(summary, added)
	}
	older, _ := json.Marshal(summary)
	d.write("result/summary.json", older)
	if got := d.compare("result").Images[0]; *got.SparsityRobust != *want.SparsityRobust || !got.JPEGGrid {
		t.Errorf("got %+v", got.Figures)
	}
}

func TestADegenerateDictionaryIsMarkedAndRankedLast(t *testing.T) {
	d := newDesk(t)
	d.save("photo.png", testimage.Photo(96, 96, 1))
	d.save("square.png", testimage.Draw(96, 96, func(x, y int) uint16 { return uint16(x/48*(y/48)) * math.MaxUint16 }))
	stdout, stderr := d.run(exitDone, strings.Fields("compare square.png photo.png --patch 4 --by sparsity -o out")...)
	d.mentions(strings.Split(stdout, "\n")[2], "square.png", "not comparable: low rank")
	d.mentions(stderr, "too little detail for a robust score in square.png")
	if testing.Short() { // BFGS on whole blocks takes a minute under the race detector.
		return
	}
	if got := d.compare("photo.png --prune paper --solver bfgs").Images[0]; got.NotComparable != "nearly singular" {
		t.Errorf("a condition number of %v is marked %q", *got.Condition, got.NotComparable)
	}
}

func TestAScaledJPEGStillHasItsHistory(t *testing.T) {
	d := newDesk(t)
	d.save("a/1.jpg", testimage.Photo(130, 130, 3))
	d.save("b/1.png", testimage.Photo(130, 130, 1))
	d.save("b/deeper/2.png", testimage.Photo(130, 130, 1))
	c := d.compare("a b --groups --size 100 --patch 3 --color --method joint")
	d.mentions(strings.Join(c.Texts, "\n"), "JPEG history: 100% of a", "deeper was left out", "have any colour")
}

func TestGroups(t *testing.T) {
	d := newDesk(t)
	for i := range 3 {
		d.save(fmt.Sprintf("study/photos/%d.jpg", i), testimage.Photo(120+8*i, 120, 1))
		d.save(fmt.Sprintf("study/=noise/%d.png", i), testimage.Noise(90, 90, 1, 1<<16, uint64(i)))
	}
	d.save("study/loose.png", testimage.Photo(80, 80, 1))
	const quick = " --groups --patch 4 --method joint --refine=false"
	for _, inputs := range []string{"study", "study/=noise study/photos"} {
		c := d.compare(inputs + quick)
		for i, name := range []string{"=noise", "photos"} {
			var scores []float64
			for _, e := range c.Images {
				if *e.Group == name {
					scores = append(scores, *e.SparsityRobust)
				}
			}
			slices.Sort(scores)
			// A quarter of the resamples of three have the least as their median, and a quarter the largest.
			g := c.Groups[i]
			if g.Name != name || g.Images != 3 || !slices.Equal([]float64{*g.Low, *g.Median, *g.High}, scores) {
				t.Errorf("%s has the scores %v, and is summed up as %+v", name, scores, g)
			}
		}
		// Ranks 1 to 3 against 4 to 6 give H = 27/7, which is χ² with one degree of freedom.
		if want := math.Erfc(math.Sqrt(27.0 / 7 / 2)); math.Abs(*c.GroupsP-want) > 1e-12 {
			t.Errorf("p is %v, want %v", *c.GroupsP, want)
		}
		caveats := strings.Join(c.Texts, "\n")
		d.mentions(caveats, "JPEG history: 100% of photos", "differ in size", "3 images with a score, too few")
		if strings.Contains(caveats, "1 image outside") != (inputs == "study") {
			t.Errorf("%s: got %s", inputs, caveats)
		}
		d.mentions(string(d.read("out/compare.csv")), ",'=noise,")
		if d.picture("out/groups.png").Grey() {
			t.Error("groups.png has no dots")
		}
	}
	d.refuses(exitFailed, "compare study/photos --groups", "two subfolders")
	d.refuses(exitFailed, "compare study/photos study/loose.png --groups", "loose.png", "folder")
	d.refuses(exitFailed, "compare study/photos ./study/photos --groups", "twice")
}
