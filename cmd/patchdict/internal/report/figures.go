package report

import (
	"fmt"
	"math"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/render"
)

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
	for i := range columns {
		e := c.Images[c.Ranking[i*(total-1)/max(shown-1, 1)]]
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
			Name:       e.Label,
			Figures:    caption(e),
			Photo:      pictures.Photo(),
			Mosaic:     mosaic,
			Histograms: pictures.Histograms,
		}
	}
	return plots.Comparison(title, columns), nil
}

// caption gives both scores on one line.
func caption(e patchdict.Entry) string {
	robust := "no robust score"
	if e.SparsityRobust != nil {
		robust = fmt.Sprintf("robust %.3f", *e.SparsityRobust)
	}
	if e.NotComparable != "" {
		return robust + ", ℓ1/ℓ2 not comparable"
	}
	return fmt.Sprintf("%s, ℓ1/ℓ2 %.3f ± %.3f", robust, *e.Sparsity, *e.SparsitySE)
}

// DrawGroups draws the scores of each group.
func (c *Comparison) DrawGroups() (plot.Drawing, error) {
	groups := make([]plots.Group, len(c.Groups))
	for i, g := range c.Groups {
		groups[i] = plots.Group{Name: g.Name}
		for _, k := range c.Ranking {
			if e := &c.Images[k]; *e.Group == g.Name && c.By.Of(e) != nil {
				groups[i].Scores = append(groups[i].Scores, *c.By.Of(e))
			}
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
	return plots.Groups(title, c.By.Name(), groups), nil
}
