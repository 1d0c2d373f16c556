package server

import (
	"bytes"
	"embed"
	"html/template"
	"io"
	"net/http"
	"sync"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/samples"
)

//go:embed assets
var assets embed.FS

// pageContent fills in assets/page.html.
type pageContent struct {
	Samples []sampleButton
	// Methods holds those beside the default.
	Methods   []learn.Method
	MaxUpload int
	MaxPhotos int
}

type sampleButton struct {
	Name    string
	Picture template.URL
}

// sampleButtons draws the samples once, when the page is first asked for.
var sampleButtons = sync.OnceValues(func() ([]sampleButton, error) {
	const side = 128 // This is twice the side of a button, for dense screens.
	var buttons []sampleButton
	for _, photo := range samples.Photos() {
		img, err := samples.Image(photo.Name)
		if err != nil {
			return nil, err
		}
		picture, err := report.DataURL(raster.Of(img).Thumbnail(side).Standard(), true)
		if err != nil {
			return nil, err
		}
		buttons = append(buttons, sampleButton{Name: photo.Name, Picture: picture})
	}
	return buttons, nil
})

func (s *Server) servePage(w http.ResponseWriter, _ *http.Request) {
	respond(w, "text/html; charset=utf-8", func(w io.Writer) error {
		page, err := template.ParseFS(assets, "assets/page.html")
		if err != nil {
			return err
		}
		buttons, err := sampleButtons()
		if err != nil {
			return err
		}
		return page.Execute(w, pageContent{
			Samples:   buttons,
			Methods:   s.methods,
			MaxUpload: maxUpload,
			MaxPhotos: maxPhotos,
		})
	})
}

// respond sends all that write writes, or else its error.
func respond(w http.ResponseWriter, contentType string, write func(io.Writer) error) {
	var body bytes.Buffer
	if err := write(&body); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", contentType)
	_, _ = body.WriteTo(w) // This fails only if nobody is listening.
}
