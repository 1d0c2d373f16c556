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

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/mosaic"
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

// write fills in the page called name with its content. templates names the files that define
// its further parts. Its script is one module: the files that all pages share, then the given ones.
func write[Content any](w io.Writer, name string, content Content, templates []string, scripts ...string) error {
	script := asset("shared.js") + asset("save.js")
	for _, file := range scripts {
		script += asset(file)
	}
	files := []string{"assets/layout.html", "assets/" + name + ".html"}
	for _, file := range templates {
		files = append(files, "assets/"+file)
	}
	page, err := template.New("layout.html").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(asset("style.css") + asset(name+".css")) },
		"script": func() template.JS { return template.JS(script) },
		"figure": figure,
		"digits": digits,
		"count":  warning.Count,
	}).ParseFS(assets, files...)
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

// digits writes a number of any size that may not apply.
func digits(v *float64) string {
	if v == nil {
		return "–"
	}
	return fmt.Sprintf("%.4g", *v)
}

// DataURL returns img as a PNG if it must stay exact, else as a JPEG.
func DataURL(img image.Image, exact bool) (url template.URL, err error) {
	var file bytes.Buffer
	kind := "jpeg"
	if exact {
		kind, err = "png", imagefile.EncodePNG(&file, img)
	} else {
		err = jpeg.Encode(&file, img, &jpeg.Options{Quality: 80})
	}
	return urlOf(kind, file.Bytes()), err
}

// urlOf returns an image file of the given kind as a URL.
func urlOf(kind string, file []byte) template.URL {
	return template.URL("data:image/" + kind + ";base64," + base64.StdEncoding.EncodeToString(file))
}

// Sprite is a mosaic without gaps at one pixel a sample, which a page cuts up.
type Sprite struct {
	URL     template.URL `json:"url"`
	Side    int          `json:"side"`
	Columns int          `json:"columns"`
	Count   int          `json:"count"`
}

// NewSprite draws the atoms of m, of whose layout only the shading counts. exact is that of [DataURL].
func NewSprite(m mosaic.Mosaic, exact bool) (*Sprite, error) {
	m.Layout.Scale, m.Layout.Gap, m.Layout.Columns = 1, -1, 0
	img, err := m.Image()
	if err != nil {
		return nil, err
	}
	_, count := m.Atoms.Dims()
	s := &Sprite{Side: m.Grid().Side, Columns: m.Grid().Columns, Count: count}
	s.URL, err = DataURL(img, exact)
	return s, err
}

// exactSamples is the size up to which a report stores a sprite without loss.
const exactSamples = 1 << 18

// spriteOf draws columns that are patches.
func spriteOf(columns mat.Matrix, shading render.Layout) (*Sprite, error) {
	n, count := columns.Dims()
	return NewSprite(mosaic.Mosaic{Atoms: columns, Layout: shading}, n*count <= exactSamples)
}
