package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/testimage"
)

const scoredQuickly = " --scores-only --report=false --patch 4"

// saveDots writes a new sample of a texture in which that share of the pixels is bright.
func (d desk) saveDots(name string, side int, share float64, seed uint64) {
	rng := rand.New(rand.NewPCG(seed, 1))
	d.save(name, testimage.Draw(side, side, func(int, int) uint16 {
		shade := 0.2 + 0.02*rng.NormFloat64()
		if rng.Float64() < share {
			shade += 0.3
		}
		return testimage.Shade(shade)
	}))
}

func TestScalingGivesOneTextureNoOrder(t *testing.T) {
	d := newDesk(t)
	d.saveDots("small.png", 96, 0.05, 1)
	d.saveDots("large.png", 288, 0.05, 2)
	const flags = " --size 96 --keep-outliers" + scoredQuickly
	whole := d.compare("large.png --size 0 --keep-outliers" + scoredQuickly).Images[0]
	c := d.compare("small.png large.png" + flags)
	small, large := c.Images[0], c.Images[1]
	if *large.SparsityRobust-*small.SparsityRobust < 0.1 || *large.UnscaledScore != *whole.SparsityRobust {
		t.Fatalf("they score %v and %v, and the large one %v unscaled", *small.SparsityRobust, *large.SparsityRobust,
			*large.UnscaledScore)
	}
	d.mentions(c.Verdict, "4×4 patches, images scaled by 0.333 to 1", "are tied", "--size 0")

	d.save("noise.png", testimage.Noise(192, 192, 1, 1<<16, 1))
	d.mentions(d.compare("small.png noise.png"+flags).Verdict, "small.png (", "is the sparsest")
	if e := d.compare("large.png ./large.png" + flags).Images[0]; e.UnscaledScore != nil {
		t.Error("an image was scored again although there is only one scale")
	}

	d.learn("large.png --size 96 --keep-outliers --patch 4 --method joint --refine=false")
	d.mentions(d.compare("small.png result"+flags).Verdict, "are tied", "compare the images themselves")
}

func TestPairedGroupsAreTestedByTheirDifferences(t *testing.T) {
	d := newDesk(t)
	for i := range 6 {
		share := 0.02 * math.Pow(1.5, float64(i))
		d.saveDots(fmt.Sprintf("before/%d.png", i), 96, share, uint64(i))
		d.saveDots(fmt.Sprintf("after/%d.png", i), 96, 1.4*share, uint64(i))
	}
	const args = "before after --groups --keep-outliers" + scoredQuickly
	if p := d.compare(args).Pairs[0].P; p < 0.05 {
		t.Errorf("the groups differ even unpaired, with p = %v", p)
	}
	c := d.compare(args + " --paired")
	scores := map[string]float64{}
	for _, e := range c.Images {
		scores[*e.Group+e.Source[len(e.Source)-5:]] = *e.SparsityRobust
	}
	var differences []float64
	for i := range 6 {
		name := fmt.Sprint(i, ".png")
		differences = append(differences, scores["before"+name]-scores["after"+name])
	}
	slices.Sort(differences)
	// Two of the 64 ways to give six differences their signs are as one-sided.
	if p := c.Pairs[0]; p.P != 2.0/64 || p.Difference != (differences[2]+differences[3])/2 || c.GroupsP != nil {
		t.Errorf("the differences %v give %+v", differences, p)
	}
	d.mentions(c.Verdict, "before is sparser than after", "in 6 pairs", "Wilcoxon")

	d.compare(args + " --paired --report")
	d.mentions(string(d.read("out/report.html")), "median difference", "\nWilcoxon's signed-rank test, under")

	d.saveDots("after/odd.png", 96, 0.1, 1)
	d.refuses(exitFailed, "compare --paired "+args, "odd.png has no partner", "the group before")
	d.saveDots("after/odd.jpg", 96, 0.1, 1)
	d.refuses(exitFailed, "compare --paired "+args, "both named odd")
	d.refuses(exitUsage, "compare before --paired", "--groups")
}

func TestThreeAgainstThreeAreTooFewAndHaveTheirTables(t *testing.T) {
	d := newDesk(t)
	for i := range uint64(3) {
		d.saveDots(fmt.Sprintf("study/=few/%d.png", i), 64, 0.03, i)
		d.saveDots(fmt.Sprintf("study/many/%d.png", i), 64, 0.5, i)
	}
	const args = "study --groups" + scoredQuickly
	c := d.compare(args)
	d.mentions(c.Verdict, "4×4 patches, images unscaled", "too few images to tell")
	g, p := c.Groups[0], c.Pairs[0]
	d.mentions(string(d.read("out/groups.csv")),
		fmt.Sprintf("name,images,median,low,high\n'=few,3,%v,%v,%v\nmany,3,", *g.Median, *g.Low, *g.High))
	d.mentions(string(d.read("out/pairs.csv")), "first,second,difference,low,high,p,",
		fmt.Sprintf("\n'=few,many,%v,%v,%v,0.1,,,too few\n", p.Difference, p.Low, p.High))

	d.compare("study/many" + scoredQuickly)
	if _, err := os.Stat("out/pairs.csv"); err == nil {
		t.Error("a comparison without groups kept the pairs of the one before")
	}
	d.write("out/groups.csv", []byte("mine"))
	d.refuses(exitFailed, "compare -o out "+args, "groups.csv")
}

func TestCropsThatAreTooSmallAreToldWhatFits(t *testing.T) {
	d := newDesk(t)
	d.saveDots("a.png", 64, 0.2, 1)
	d.saveDots("b.png", 70, 0.2, 2)
	d.saveDots("enough.png", 71, 0.2, 3)
	_, stderr := d.run(exitFailed, "compare", "a.png", "b.png", "--scores-only", "-o", "out")
	d.mentions(stderr, "64×64 pixels are too few", "needs 71×71 at --patch 8; --patch 7 fits")
	if e := d.compare("a.png --scores-only --report=false --patch 7").Images[0]; e.Place != 1 {
		t.Error("the patch that was advised gives no score")
	}

	c := d.compare("b.png enough.png --scores-only --report=false")
	d.mentions(strings.Join(c.Texts, "\n"), "b.png: 70×70 pixels are too few")
	rows := d.table("out/compare.csv")
	document := decode[struct{ Images []jsonObject }](d, string(d.read("out/compare.json")))
	for _, name := range []string{"place", "coherence", "rank", "zero_patches", "seconds", "refined"} {
		if cell := rows[2][slices.Index(rows[0], name)]; cell != "" || string(document.Images[1][name]) != "null" {
			t.Errorf("%s is %q in the table, and %s in JSON", name, cell, document.Images[1][name])
		}
	}
	if e := c.Images[0]; e.Place != 1 {
		t.Errorf("the image of 71×71 has the place %d", e.Place)
	}
}
