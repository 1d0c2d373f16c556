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
			d.mentions(stdout, fmt.Sprintf("%.3f ± %.3f  %5.1f  %6.3f", *e.SparsityRobust, *e.SparsityRobustSE,
				*e.AtomsNeeded, *e.Sparsity))
			if strings.Contains(e.Command, "--by") {
				t.Errorf("learn has no such flag: %s", e.Command)
			}
		}
	}
	const released = "image,sparsity,sparsity_se,sparsity_dct,sparsity_whitened,sparsity_noise,sparsity_heldout," +
		"sparsity_heldout_dct,heldout_gap_se,l1,condition,coherence,dimension,rank,patches,zero_patches,starts," +
		"distinct,mean_objective,best_objective,seconds,"
	d.mentions(string(d.read("out/compare.csv")), released+"sparsity_robust,sparsity_robust_noise,flat_share,jpeg_grid,"+
		"refined,group,not_comparable,atoms_needed,sparsity_robust_se,place,")
}

func TestAStoredResultWithoutTheScoreGetsItFromItsImage(t *testing.T) {
	d := newDesk(t)
	d.save("a.jpg", testimage.Photo(120, 120, 1))
	want := d.learn("a.jpg --patch 4")
	summary := decode[jsonObject](d, string(d.read("result/summary.json")))
	for _, added := range []string{"atoms_needed sparsity_robust_se",
		"sparsity_robust sparsity_robust_noise flat_share jpeg_grid pixels"} {
		for field := range strings.FieldsSeq(added) {
			delete(summary, field)
		}
		older, _ := json.Marshal(summary)
		d.write("result/summary.json", older)
		if got := d.compare("result").Images[0]; *got.SparsityRobust != *want.SparsityRobust || !got.JPEGGrid ||
			*got.AtomsNeeded != *want.AtomsNeeded || *got.SparsityRobustSE != *want.SparsityRobustSE {
			t.Errorf("without %s: got %+v", added, got.Summary)
		}
	}
}

func TestScoresOnlyGivesTheScoresOfLearn(t *testing.T) {
	d := newDesk(t)
	d.save("photo.png", testimage.Photo(96, 96, 1))
	d.save("noise.png", testimage.Noise(96, 96, 1, 1<<16, 1))
	d.save("weave.png", testimage.Noisy(testimage.Draw(96, 96, func(x, y int) uint16 {
		return testimage.Shade(0.5 + 0.2*math.Sin(0.7*float64(x)))
	}), 0.01))
	d.write("bad.png", []byte("no picture"))
	want := d.learn("photo.png --patch 4 --method joint")
	scored, _ := json.Marshal(d.compare("photo.png --scores-only --patch 4 --report=false").Images[0])
	d.write("learned/summary.json", d.read("result/summary.json"))
	d.write("scored/1/summary.json", scored)
	for _, photo := range []string{"photo.png", "result", "learned", "scored"} {
		stdout, _ := d.run(exitFailed, "compare", "noise.png", "bad.png", photo, "weave.png", "--scores-only", "--patch", "4",
			"--by", "atoms", "-o", "out", "--report="+fmt.Sprint(photo == "learned"))
		c, rows := decode[folder.Ranking](d, string(d.read("out/compare.json"))), d.table("out/compare.csv")
		got := c.Images[1]
		if *got.SparsityRobust != *want.SparsityRobust || *got.SparsityRobustSE != *want.SparsityRobustSE ||
			*got.AtomsNeeded != *want.AtomsNeeded || c.Images[0].Sparsity != nil || len(c.Failed) != 1 {
			t.Errorf("%s: got %+v", photo, got.Summary)
		}
		last := []string{fmt.Sprint(*want.AtomsNeeded), fmt.Sprint(*want.SparsityRobustSE), "2"}
		if !slices.Equal(rows[2][slices.Index(rows[0], "atoms_needed"):][:3], last) {
			t.Errorf("%s: got the row %v", photo, rows[2])
		}
		d.mentions(stdout, "By atoms needed (4×4 patches, images unscaled), weave.png", "and noise.png",
			"Gaussian noise scores 8.30")
	}
	d.refuses(exitFailed, "compare learned", "--scores-only")
	d.refuses(exitFailed, "compare learned noise.png --scores-only", "--patch=4", "--patch=8")
	d.refuses(exitFailed, "compare result noise.png --scores-only --patch 4 --size 90", "--size=512")
	d.refuses(exitUsage, "compare photo.png --scores-only --by sparsity", "needs a basis")
	d.refuses(exitUsage, "compare photo.png --scores-only --method joint", "--method does not apply")
}

func TestAJPEGsGridIsJudgedBeforeScaling(t *testing.T) {
	d := newDesk(t)
	d.save("a.jpg", testimage.Photo(200, 200, 1))
	d.save("saved.png", d.picture("a.jpg").Image)
	d.save("clean.png", testimage.Photo(200, 200, 1))
	for _, e := range d.compare("saved.png clean.png --size 130 --scores-only --report=false").Images {
		if e.JPEGGrid != (e.Image == "saved.png") {
			t.Errorf("%s: jpeg_grid is %t", e.Image, e.JPEGGrid)
		}
	}
}

func TestADegenerateDictionaryIsMarkedAndRankedLast(t *testing.T) {
	d := newDesk(t)
	d.save("photo.png", testimage.Photo(96, 96, 1))
	d.save("square.png", testimage.Draw(96, 96, func(x, y int) uint16 { return uint16(x/48*(y/48)) * math.MaxUint16 }))
	stdout, stderr := d.run(exitDone, strings.Fields("compare square.png photo.png --patch 4 --by sparsity -o out")...)
	d.mentions(strings.Split(stdout, "\n")[2], "square.png", "not comparable: low rank")
	d.mentions(stderr, "too little detail for a robust score in what counts of square.png")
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
		// Two of the 20 ways to split six ranks in half are as far apart.
		if p := c.Pairs[0]; p.First != "=noise" || p.Difference != *c.Groups[0].Median-*c.Groups[1].Median || p.P != 0.1 {
			t.Errorf("got the pair %+v", p)
		}
		caveats := strings.Join(c.Texts, "\n")
		d.mentions(caveats, "JPEG history: 100% of photos", "3 images with a score, too few")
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

func TestTiesAreNamedInTheFilesAndTheTerminal(t *testing.T) {
	d := newDesk(t)
	d.save("photo.png", testimage.Photo(96, 96, 1))
	for _, name := range []string{"a.png", "b.png", "c.png"} {
		d.save(name, testimage.Noise(96, 96, 1, 1<<16, 1))
	}
	const args = "compare photo.png a.png b.png c.png --patch 4 --size 72 --scores-only --report=false -o out"
	stdout, _ := d.run(exitDone, strings.Fields(args)...)
	c, rows := decode[folder.Ranking](d, string(d.read("out/compare.json"))), d.table("out/compare.csv")
	for i, want := range [][2]string{{"", ""}, {"3 4", "3–4"}, {"2 4", "2,4"}, {"2 3", "2–3"}} {
		e, cells := c.Images[i], rows[i+1][slices.Index(rows[0], "tied_with"):]
		if fmt.Sprint(e.TiedWith) != "["+want[0]+"]" || cells[0] != want[0] || *e.Scale != 0.75 || cells[2] != "0.75" {
			t.Errorf("%s is tied with %v at the scale %v, and its row ends in %q", e.Image, e.TiedWith, *e.Scale, cells)
		}
		d.mentions(stdout, fmt.Sprintf("%4d  %9s  ", i+1, want[1]))
	}
}
