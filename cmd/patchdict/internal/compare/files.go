package compare

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"image/jpeg"
	"io"
	"math"
	"reflect"
	"strings"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/render"
)

const (
	jsonFile   = "compare.json"
	csvFile    = "compare.csv"
	figureFile = "compare.png"
)

// Folder is the set of files that a comparison writes.
var Folder = safefile.Set{Seal: jsonFile, Witness: csvFile, Others: []string{csvFile, figureFile, result.ReportFile}}

// Files returns the contents of c's folder, all but the report.
func (c *Comparison) Files() map[string]safefile.Content {
	return map[string]safefile.Content{
		jsonFile:   func(w io.Writer) error { return result.WriteJSON(w, c) },
		csvFile:    c.writeCSV,
		figureFile: c.writeFigure,
	}
}

func (c *Comparison) writeCSV(w io.Writer) error {
	rows := [][]string{{"image"}}
	for field := range reflect.TypeFor[result.Figures]().Fields() {
		rows[0] = append(rows[0], field.Tag.Get("json"))
	}
	for _, e := range c.Images {
		row := []string{spreadsheetText(e.Image)}
		for _, value := range reflect.ValueOf(e.Figures).Fields() {
			cell := ""
			if figure := reflect.Indirect(value); figure.IsValid() {
				cell = fmt.Sprint(figure)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// spreadsheetText puts an apostrophe before what a spreadsheet would run as a formula.
func spreadsheetText(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
		return "'" + text
	}
	return text
}

// maxColumns is how many images compare.png shows: past it, a spread over the ranking.
const maxColumns = 30

func (c *Comparison) writeFigure(w io.Writer) error {
	total, title := len(c.Images), "Sparsest first, by mean ℓ1/ℓ2 ± standard error"
	shown := min(total, maxColumns)
	if shown < total {
		title += fmt.Sprintf("; %d of the %d images, spread evenly over the ranking", shown, total)
	}
	columns := make([]plots.Column, shown)
	for i := range columns {
		e := c.Images[i*(total-1)/max(shown-1, 1)]
		photo, err := jpeg.Decode(bytes.NewReader(e.Photo))
		if err != nil {
			return err
		}
		n, r := e.Basis.Dims()
		shape, _ := patches.ShapeOf(n)
		const gap = 2
		room := plots.PictureSide/int(math.Ceil(math.Sqrt(float64(r)))) - gap
		mosaic, err := render.Mosaic(e.Basis,
			render.Layout{Scale: max(1, room/shape.Side), Gap: gap, KeepFlat: e.Refined})
		if err != nil {
			return err
		}
		columns[i] = plots.Column{
			Name:       e.Label,
			Figures:    fmt.Sprintf("ℓ1/ℓ2 %.3f ± %.3f", e.Sparsity, e.SparsitySE),
			Photo:      photo,
			Mosaic:     mosaic,
			Histograms: e.Histograms,
		}
	}
	return imagefile.EncodePNG(w, plots.Comparison(title, columns))
}
