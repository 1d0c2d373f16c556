package report

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/jobs/compare"
	"github.com/patchdict/patchdict/samples"
)

// comparisonOf has an image for each robust score, its error and its atoms. They take turns in the groups.
func comparisonOf(scores [][3]float64, groups ...string) *Comparison {
	c := &Comparison{Comparison: &patchdict.Comparison{By: patchdict.ByRobust, ScoresOnly: true}, Gallery: Gallery{}}
	for _, name := range groups {
		c.Groups = append(c.Groups, patchdict.Group{Name: name})
	}
	for i, s := range scores {
		e := patchdict.Entry{Source: fmt.Sprint(i), Label: fmt.Sprint(i), Place: i + 1, Group: &groups[i%len(groups)]}
		e.SparsityRobust, e.SparsityRobustSE, e.AtomsNeeded = &s[0], &s[1], &s[2]
		e.Dimension, e.SparsityRobustNoise = 64, new(3.24)
		c.Images, c.Ranking = append(c.Images, e), append(c.Ranking, i)
	}
	return c
}

// extentOf returns the bounds of the pixels of one colour, below the key, and their number.
func extentOf(img image.Image, ink color.RGBA) (bounds image.Rectangle, count int) {
	for y := img.Bounds().Dy() / 18; y < img.Bounds().Dy(); y++ {
		for x := range img.Bounds().Dx() {
			if img.(*image.RGBA).RGBAAt(x, y) == ink {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
				count++
			}
		}
	}
	return bounds, count
}

func TestThePlaneIsToScale(t *testing.T) {
	c := comparisonOf([][3]float64{{2.5, 0.05, 2}, {2.7, 0.1, 16}, {3.1, 0.025, 4}}, "a", "b", "c")
	img := c.plane().Drawing().Image()
	var x, y, width [3]float64
	for i, ink := range []color.RGBA{{0, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0, 0xff}, {0, 0x9e, 0x73, 0xff}} {
		mark, _ := extentOf(img, ink)
		x[i], y[i], width[i] = float64(mark.Min.X+mark.Max.X)/2, float64(mark.Min.Y+mark.Max.Y)/2, float64(mark.Dx())
	}
	noise, _ := extentOf(img.(*image.RGBA), color.RGBA{90, 90, 90, 0xff})
	unit := (x[2] - x[0]) / 0.6
	for name, pair := range map[string][2]float64{
		"robust score": {x[1], x[0] + 0.2*unit},
		"atoms":        {y[2], y[0] - math.Abs(y[1]-y[0])/3},
		"error bar":    {width[1], 0.2 * unit},
		"noise":        {noiseColumn(img, noise), x[0] + 0.74*unit},
	} {
		if math.Abs(pair[0]-pair[1]) > 4 { // The shapes of the dots have their middles a little apart.
			t.Errorf("%s: drawn at %v px, want %v", name, pair[0], pair[1])
		}
	}
}

// noiseColumn returns the column within area that has the most of the dashed line's grey.
func noiseColumn(img image.Image, area image.Rectangle) (column float64) {
	most := 0
	for x := area.Max.X / 2; x < area.Max.X; x++ {
		count := 0
		for y := area.Min.Y; y < area.Max.Y; y++ {
			if img.At(x, y) == (color.RGBA{90, 90, 90, 0xff}) {
				count++
			}
		}
		if count > most {
			most, column = count, float64(x)
		}
	}
	return column
}

// crowd returns a comparison of 5,000 images in three groups.
func crowd() *Comparison {
	rng := rand.New(rand.NewPCG(1, 1))
	scores := make([][3]float64, 5000)
	for i := range scores {
		shift, along := float64(i%3), rng.NormFloat64()
		scores[i] = [3]float64{2.65 + 0.14*shift + 0.07*along, 0.03,
			math.Exp(1.2 + 0.55*shift + 0.15*along + 0.25*rng.NormFloat64())}
	}
	return comparisonOf(scores, "faces", "streets", "forests")
}

func TestACrowdGetsSomeThumbnailsAndNoPlaceholders(t *testing.T) {
	c := crowd()
	var page strings.Builder
	if err := c.WritePage(&page); err != nil || strings.Count(page.String(), "<img") != 1 {
		t.Errorf("without photos the page has %d pictures: %v", strings.Count(page.String(), "<img"), err)
	}
	const level = 40
	photo := smallJPEG(testimage.Draw(16, 16, func(int, int) uint16 { return 257 * level }), 16, 100)
	for _, e := range c.Images {
		c.Gallery[e.Source] = Pictures{photo: photo}
	}
	img := c.plane().Drawing().Image()
	_, count := extentOf(img, color.RGBA{level, level, level, 0xff})
	if share := float64(count) / float64(img.Bounds().Dx()*img.Bounds().Dy()); share < 0.04 || share > 0.2 {
		t.Errorf("thumbnails cover %.2f of the plane", share)
	}
}

func TestThePageNamesThePairedTestAndWhatIsUndecided(t *testing.T) {
	c := comparisonOf([][3]float64{{2.5, 0.01, 2}, {2.7, 0.01, 16}}, "a", "b")
	c.Paired, c.Images[0].UnscaledScore = true, new(2.345)
	c.Images[1].SparsityRobust, c.Images[1].Place = nil, 0
	c.Pairs = []patchdict.Pair{{Partners: new(3), Undecided: compare.TooFew}, {Undecided: compare.Scaling}}
	var page strings.Builder
	if err := c.WritePage(&page); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		"signed-rank": true, "median difference": true, "(3 paired)": true, "too few images to tell": true,
		"not known to differ unscaled": true, ">2.345<": true, "<tr>\n<td>–</td>": true,
		"Whitney": false, "Kruskal": false,
	} {
		if strings.Contains(page.String(), text) != want {
			t.Errorf("that the page has %q is not %t", text, want)
		}
	}
}

// svgOf returns a drawing as SVG, where its texts can be read.
func svgOf(t *testing.T, draw func() (plot.Drawing, error)) string {
	var file strings.Builder
	drawing, err := draw()
	if err = cmp.Or(err, drawing.WriteVector(&file, plot.SVG)); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestOutliersOfACrowdAreNamedAndRinged(t *testing.T) {
	c := crowd()
	c.Images, c.Ranking = c.Images[:500], c.Ranking[:500]
	if _, count := c.outliers(); count > 0 {
		t.Fatalf("normal scores have %d outliers", count)
	}
	// One face lies in the thick of the forests, and one street is odd in its atoms alone.
	c.Images[300].Label, c.Images[300].SparsityRobust, c.Images[300].AtomsNeeded = "misfiled", new(3.0), new(10.0)
	c.Images[301].Label, c.Images[301].AtomsNeeded = "woven", new(1.0)
	slices.SortFunc(c.Ranking, func(i, j int) int {
		return cmp.Compare(*c.Images[i].SparsityRobust, *c.Images[j].SparsityRobust)
	})
	for i := range c.Groups {
		c.Groups[i].Median, c.Groups[i].Low, c.Groups[i].High = new(2.8), new(2.7), new(2.9)
	}
	inPlane, inGroups := svgOf(t, c.DrawPlane), svgOf(t, c.DrawGroups)
	if !strings.Contains(inPlane, ">misfiled<") || !strings.Contains(inPlane, ">woven<") {
		t.Error("the plane does not name both outliers")
	}
	if !strings.Contains(inGroups, ">misfiled<") || strings.Contains(inGroups, ">woven<") {
		t.Error("the plot of the groups must name just the outlier of its score")
	}

	plane := c.plane()
	img, spots := plane.Drawing().Image().(*image.RGBA), plane.Spots()
	for _, i := range plane.Outliers {
		x, y := int(spots[i].Left*float64(img.Rect.Dx())/100), int(spots[i].Top*float64(img.Rect.Dy())/100)
		ink := plot.Line(nil, plane.Points[i].Group).Color
		const ring = 21 // This is 5 points, at 300 pixels an inch.
		if img.RGBAAt(x, y) != ink || img.RGBAAt(x, y-ring).B > 60 || img.RGBAAt(x-ring, y).B > 60 {
			t.Errorf("%s has no full dot with a ring at %d, %d", plane.Points[i].Name, x, y)
		}
	}
}

func TestEveryPlotTellsNamesApart(t *testing.T) {
	const long = "experiment_2024_06_12_%s_stained_x40_final.png"
	c := comparisonOf([][3]float64{{2.5, 0.01, 2}, {2.7, 0.01, 16}, {3.1, 0.01, 4}},
		fmt.Sprintf(long, "young"), fmt.Sprintf(long, "older"), "対照")
	for i, label := range []string{fmt.Sprintf(long, "control"), fmt.Sprintf(long, "treated"), "猫.png"} {
		e := &c.Images[i]
		e.Label, e.Sparsity, e.SparsitySE = label, new(2.0), new(0.1)
		c.Gallery[e.Source] = Pictures{Basis: samples.Orthogonal(4, 1)}
	}
	images, groups := []string{"control", "treated", ">#3<"}, []string{"young", "older", "group 3"}
	for svg, names := range map[string][]string{
		svgOf(t, c.DrawPlane):   slices.Concat(images, groups),
		svgOf(t, c.DrawColumns): images,
		svgOf(t, c.DrawGroups):  groups,
	} {
		for _, name := range names {
			if !strings.Contains(svg, name) {
				t.Errorf("the plot that should have %q lacks %q", names, name)
			}
		}
	}
}

func TestARankingByAtomsShowsTheErrorsThatTieIt(t *testing.T) {
	c := comparisonOf([][3]float64{{2.5, 0.05, 2}, {2.7, 0.1, 2.5}}, "a")
	c.By, c.Images[0].AtomsNeededSE, c.Images[1].AtomsNeededSE = patchdict.ByAtoms, new(0.04), new(0.4)
	var page strings.Builder
	if err := c.WritePage(&page); err != nil {
		t.Fatal(err)
	}
	for words, want := range map[string]bool{">2.00 ± 0.04<": true, ">2.50 ± 0.40<": true, "no standard error": false} {
		if got := strings.Contains(page.String(), words); got != want {
			t.Errorf("the page has %q: %t", words, got)
		}
	}
}
