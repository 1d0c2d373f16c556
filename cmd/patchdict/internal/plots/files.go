package plots

import (
	"io"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/sys/safefile"
)

// AddFiles adds a drawing to the files of a folder, as the PNG of the given name and
// in each of the kinds. Each file is made from a drawing of its own, as they are
// written at once.
func AddFiles(files map[string]safefile.Content, png string, kinds []plot.Vector,
	makeDrawing func() (plot.Drawing, error)) {
	add := func(name string, write func(plot.Drawing, io.Writer) error) {
		files[name] = func(w io.Writer) error {
			drawing, err := makeDrawing()
			if err != nil {
				return err
			}
			return write(drawing, w)
		}
	}
	add(png, func(d plot.Drawing, w io.Writer) error { return imagefile.EncodePNG(w, d.Image()) })
	for _, kind := range kinds {
		add(kind.Beside(png), func(d plot.Drawing, w io.Writer) error { return d.WriteVector(w, kind) })
	}
}
