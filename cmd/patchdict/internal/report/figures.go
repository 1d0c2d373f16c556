package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/render"
)

// DrawPlane draws the images by their robust score and the atoms that they need.
func (c *Comparison) DrawPlane() (plot.Drawing, error) { return c.plane().Drawing(), nil }

// PlaneFile returns that drawing as a PNG.
func (c *Comparison) PlaneFile() File {
	paint := func(w io.Writer) error { return imagefile.EncodePNG(w, c.plane().Drawing().Image()) }
	c.painting.Do(func() { c.planePNG = MadeOnce(paint) })
	return c.planePNG
}

// captions returns a name of up to limit letters for each row of the ranking. It tells the image from all others.
func (c *Comparison) captions(limit int) []string {
	labels := make([]string, len(c.Ranking))
	for row, i := range c.Ranking {
		labels[row] = c.Images[i].Label
	}
	return plot.Captions(labels, limit, func(row int) string {
		if c.By.Of(&c.Images[c.Ranking[row]]) == nil {
			return fmt.Sprintf("row %d, unranked", row+1)
		}
		return fmt.Sprintf("#%d", row+1)
	})
}

// shortCaption is the number of letters in a name that stands beside a dot.
const shortCaption = 20

// groupCaptions returns a name for each group that tells it from the others.
func (c *Comparison) groupCaptions() []string {
	var names []string
	for _, g := range c.Groups {
		names = append(names, g.Name)
	}
	return plot.Captions(names, 28, groupStandIn)
}

func groupStandIn(i int) string { return fmt.Sprintf("group %d", i+1) }

// plane holds the images that have both scores.
func (c *Comparison) plane() plots.Plane {
	plane, _ := c.planeWithRows()
	return plane
}

// planeWithRows also returns the row in the ranking of each point.
func (c *Comparison) planeWithRows() (plane plots.Plane, rows []int) {
	plane.Groups = c.groupCaptions()
	captions := c.captions(shortCaption)
	for row, i := range c.Ranking {
		e := &c.Images[i]
		robust, atoms := patchdict.ByRobust.OfNoise(e), patchdict.ByAtoms.OfNoise(e)
		if robust == nil || atoms == nil || *e.AtomsNeeded <= 0 {
			continue
		}
		plane.NoiseRobust, plane.NoiseAtoms = *robust, *atoms
		point := plots.Point{Name: captions[row], Robust: *e.SparsityRobust, Atoms: *e.AtomsNeeded,
			Error: *cmp.Or(e.SparsityRobustSE, new(0.0)), Photo: c.Gallery[e.Source].Photo}
		if e.Group != nil {
			point.Group = slices.IndexFunc(c.Groups, func(g patchdict.Group) bool { return g.Name == *e.Group })
		}
		plane.Points, rows = append(plane.Points, point), append(rows, row)
	}
	outliers, _ := c.outliers()
	for _, o := range outliers {
		if point := slices.Index(rows, o.Row); point >= 0 {
			plane.Outliers = append(plane.Outliers, point)
		}
	}
	return plane, rows
}

// maxColumns is how many images compare.png shows: past it, that many at even steps
// through the ranking.
const maxColumns = 30

// DrawColumns draws each image above its atoms and its histograms.
func (c *Comparison) DrawColumns() (plot.Drawing, error) {
	total := len(c.Images)
	title := "Sparsest first, by " + c.By.Name()
	shown := min(total, maxColumns)
	if shown < total {
		title += fmt.Sprintf("; %d of the %d images, spread evenly over the ranking", shown, total)
	}
	columns := make([]plots.Column, shown)
	captions := c.captions(30)
	for i := range columns {
		row := i * (total - 1) / max(shown-1, 1)
		e := c.Images[c.Ranking[row]]
		pictures := c.Gallery[e.Source]
		n, r := pictures.Basis.Dims()
		shape, _ := patches.ShapeOf(n)
		const gap = 2
		room := plots.PictureSide/int(math.Ceil(math.Sqrt(float64(r)))) - gap
		mosaic, err := render.Mosaic(pictures.Basis,
			render.Layout{Scale: max(1, room/shape.Side), Gap: gap, KeepFlat: e.Refined})
		if err != nil {
			return plot.Drawing{}, err
		}
		columns[i] = plots.Column{
			Name:       captions[row],
			Figures:    c.caption(e),
			Photo:      pictures.Photo(),
			Mosaic:     mosaic,
			Histograms: pictures.Histograms,
		}
	}
	return plots.Comparison(title, columns), nil
}

// caption gives ℓ1/ℓ2 on one line with the robust score, or with the atoms needed if they rank.
func (c *Comparison) caption(e patchdict.Entry) string {
	first := "no robust score"
	if c.By == patchdict.ByAtoms {
		first = "atoms " + figure(1, e.AtomsNeeded)
	} else if e.SparsityRobust != nil {
		first = fmt.Sprintf("robust %.3f", *e.SparsityRobust)
	}
	if e.NotComparable != "" {
		return first + ", ℓ1/ℓ2 not comparable"
	}
	return fmt.Sprintf("%s, ℓ1/ℓ2 %.3f ± %.3f", first, *e.Sparsity, *e.SparsitySE)
}

// DrawGroups draws the scores of each group.
func (c *Comparison) DrawGroups() (plot.Drawing, error) {
	groups := make([]plots.Group, len(c.Groups))
	names, captions := c.groupCaptions(), c.captions(shortCaption)
	outliers, _ := c.outliers()
	for i, g := range c.Groups {
		groups[i] = plots.Group{Name: names[i], Outliers: map[int]string{}}
		for row, k := range c.Ranking {
			e := &c.Images[k]
			if *e.Group != g.Name || c.By.Of(e) == nil {
				continue
			}
			if slices.ContainsFunc(outliers, func(o outlier) bool { return o.Row == row && o.inRanking }) {
				groups[i].Outliers[len(groups[i].Scores)] = captions[row]
			}
			groups[i].Scores = append(groups[i].Scores, *c.By.Of(e))
		}
		if g.Median != nil {
			groups[i].Median = *g.Median
			groups[i].Low, groups[i].High = *g.Low, *g.High
		}
	}
	title := "Every image, and the median with its 95% interval"
	if c.GroupsP != nil {
		title += fmt.Sprintf("; Kruskal–Wallis p = %.2g", *c.GroupsP)
	}
	return plots.Groups(title, c.By.Name(), groups, c.Noise(c.By)), nil
}
