// Package report writes report.html, for one result and for a comparison. Each
// page is one file that loads nothing: its style, script, data and pictures are
// inside it.
package report

import (
	"bytes"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"image/jpeg"
	"io"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/job/mosaic"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/render"
)

//go:embed assets
var assets embed.FS

func asset(name string) string {
	text, err := assets.ReadFile("assets/" + name)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// write fills in the page called name with its content. Its script is one module:
// the files that all pages share, then the given ones.
func write[Content any](w io.Writer, name string, content Content, scripts ...string) error {
	script := asset("shared.js") + asset("save.js")
	for _, file := range scripts {
		script += asset(file)
	}
	page, err := template.New("layout.html").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(asset("style.css") + asset(name+".css")) },
		"script": func() template.JS { return template.JS(script) },
		"figure": figure,
		"count":  warning.Count,
	}).ParseFS(assets, "assets/layout.html", "assets/"+name+".html")
	if err != nil {
		return err
	}
	return page.Execute(w, content)
}

// figure writes a number that may not apply.
func figure(decimals int, v *float64) string {
	if v == nil {
		return "–"
	}
	return fmt.Sprintf("%.*f", decimals, *v)
}

// dataURL returns img as a PNG if it must stay exact, else as a JPEG.
func dataURL(img image.Image, exact bool) (url template.URL, err error) {
	var file bytes.Buffer
	kind := "jpeg"
	if exact {
		kind, err = "png", imagefile.EncodePNG(&file, img)
	} else {
		err = jpeg.Encode(&file, img, &jpeg.Options{Quality: 80})
	}
	return template.URL("data:image/" + kind + ";base64," + base64.StdEncoding.EncodeToString(file.Bytes())), err
}

// sprite is a mosaic without gaps at one pixel a sample, which the page cuts up.
type sprite struct {
	URL     template.URL `json:"url"`
	Side    int          `json:"side"`
	Columns int          `json:"columns"`
	Count   int          `json:"count"`
}

// exactSamples is the size up to which a sprite is stored without loss.
const exactSamples = 1 << 18

// newSprite draws columns that are of the form of d's atoms.
func newSprite(d *dict.Dictionary, columns mat.Matrix, keepFlat bool) (*sprite, error) {
	n, count := columns.Dims()
	across := int(math.Ceil(math.Sqrt(float64(count))))
	layout := render.Layout{Scale: 1, Gap: -1, Columns: across, KeepFlat: keepFlat}
	_, arePatches := d.Shape()
	if !arePatches {
		layout.Scale = 0 // A curve needs many pixels.
	}
	mosaic, err := mosaic.Mosaic{Atoms: columns, Curves: !arePatches, Layout: layout}.Image()
	if err != nil {
		return nil, err
	}
	s := &sprite{Side: mosaic.Bounds().Dx() / across, Columns: across, Count: count}
	s.URL, err = dataURL(mosaic, n*count <= exactSamples || !arePatches)
	return s, err
}
