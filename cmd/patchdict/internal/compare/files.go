package compare

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/internal/chart"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/render"
)

const (
	jsonFile    = "compare.json"
	csvFile     = "compare.csv"
	pictureFile = "compare.png"
	groupsFile  = "groups.png"
)

var vectorFiles = chart.NamesBeside(chart.Vectors, pictureFile, groupsFile)

// Folder is the set of files that a comparison writes.
var Folder = safefile.Set{
	Seal:     jsonFile,
	Witness:  csvFile,
	Others:   append([]string{csvFile, pictureFile, groupsFile, result.ReportFile}, vectorFiles...),
	Optional: append([]string{groupsFile}, vectorFiles...),
	Implied:  impliedFiles,
}

// impliedFiles returns the files that the compare.json in dir shows to be a comparison's.
func impliedFiles(dir string) []string {
	names := []string{pictureFile, result.ReportFile}
	var stored struct{ Groups []json.RawMessage }
	text, err := os.ReadFile(filepath.Join(dir, jsonFile))
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	if err == nil && len(stored.Groups) > 0 {
		names = append(names, groupsFile)
	}
	return names
}

// OptionalFiles returns those of Folder's optional files that the plan will write.
func (p *Plan) OptionalFiles(kinds ...chart.Vector) []string {
	if len(p.groups) == 0 {
		return chart.NamesBeside(kinds, pictureFile)
	}
	return append(chart.NamesBeside(kinds, pictureFile, groupsFile), groupsFile)
}

// Files returns the contents of c's folder, all but the report, with its plots in the
// given kinds too.
func (c *Comparison) Files(kinds ...chart.Vector) map[string]safefile.Content {
	files := map[string]safefile.Content{
		jsonFile: func(w io.Writer) error { return result.WriteJSON(w, c) },
		csvFile:  c.writeCSV,
	}
	plots.AddFiles(files, pictureFile, kinds, c.drawPicture)
	if len(c.Groups) > 0 {
		plots.AddFiles(files, groupsFile, kinds, c.drawGroups)
	}
	return files
}

func (c *Comparison) writeCSV(w io.Writer) error {
	rows := [][]string{{"image"}}
	for field := range reflect.TypeFor[result.Figures]().Fields() {
		rows[0] = append(rows[0], field.Tag.Get("json"))
	}
	rows[0] = append(rows[0], "group", "not_comparable")
	for _, e := range c.Images {
		row := []string{wording.SpreadsheetText(e.Image)}
		for _, value := range reflect.ValueOf(e.Figures).Fields() {
			cell := ""
			if figure := reflect.Indirect(value); figure.IsValid() {
				cell = fmt.Sprint(figure)
			}
			row = append(row, cell)
		}
		row = append(row, wording.SpreadsheetText(*cmp.Or(e.Group, new(""))), e.NotComparable)
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// maxColumns is how many images compare.png shows: past it, that many at even steps
// through the ranking.
const maxColumns = 30

func (c *Comparison) drawPicture() (chart.Drawing, error) {
	total := len(c.Images)
	title := "Sparsest first, by " + c.By.Name()
	shown := min(total, maxColumns)
	if shown < total {
		title += fmt.Sprintf("; %d of the %d images, spread evenly over the ranking", shown, total)
	}
	columns := make([]plots.Column, shown)
	for i := range columns {
		e := c.Images[c.Ranking[i*(total-1)/max(shown-1, 1)]]
		photo, err := jpeg.Decode(bytes.NewReader(e.Photo))
		if err != nil {
			return chart.Drawing{}, err
		}
		n, r := e.Basis.Dims()
		shape, _ := patches.ShapeOf(n)
		const gap = 2
		room := plots.PictureSide/int(math.Ceil(math.Sqrt(float64(r)))) - gap
		mosaic, err := render.Mosaic(e.Basis,
			render.Layout{Scale: max(1, room/shape.Side), Gap: gap, KeepFlat: e.Refined})
		if err != nil {
			return chart.Drawing{}, err
		}
		columns[i] = plots.Column{
			Name:       e.Label,
			Figures:    e.caption(),
			Photo:      photo,
			Mosaic:     mosaic,
			Histograms: e.Histograms,
		}
	}
	return plots.Comparison(title, columns), nil
}

// caption gives both scores on one line.
func (e *Entry) caption() string {
	robust := "no robust score"
	if e.SparsityRobust != nil {
		robust = fmt.Sprintf("robust %.3f", *e.SparsityRobust)
	}
	if e.NotComparable != "" {
		return robust + ", ℓ1/ℓ2 not comparable"
	}
	return fmt.Sprintf("%s, ℓ1/ℓ2 %.3f ± %.3f", robust, *e.Sparsity, *e.SparsitySE)
}

func (c *Comparison) drawGroups() (chart.Drawing, error) {
	groups := make([]plots.Group, len(c.Groups))
	for i, g := range c.Groups {
		groups[i] = plots.Group{Name: g.Name, Scores: g.scores}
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
