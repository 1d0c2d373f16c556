package result

import (
	"image"
	"io"

	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/render"
)

// The files of a result folder.
const (
	DictionaryFile = "dictionary.npz"
	ReportFile     = "report.html"
	summaryFile    = "summary.json"
	imageFile      = "image.png"
	blocksFile     = "blocks.png"
	atomsFile      = "atoms.png"
	pixelAtomsFile = "atoms-pixel.png"
	histogramFile  = "histogram.png"
)

// Folder is the set of those files.
var Folder = safefile.Set{
	Seal:    summaryFile,
	Witness: DictionaryFile,
	Others:  []string{DictionaryFile, imageFile, blocksFile, atomsFile, pixelAtomsFile, histogramFile, ReportFile},
}

// Files returns the contents of r's folder, all but the report.
func (r *Result) Files() map[string]safefile.Content {
	d := r.Dictionary
	files := map[string]safefile.Content{
		summaryFile:    func(w io.Writer) error { return WriteJSON(w, r.Summary) },
		DictionaryFile: d.Write,
		imageFile:      func(w io.Writer) error { return writeExactly(w, r.Image) },
		atomsFile:      asPNG(func() (image.Image, error) { return BasisView.Mosaic(d, render.Layout{}) }),
		pixelAtomsFile: asPNG(func() (image.Image, error) { return AtomsView.Mosaic(d, render.Layout{}) }),
		histogramFile:  asPNG(func() (image.Image, error) { return render.Histogram(r.Coefficients()) }),
	}
	if r.Summary.Images > 1 { // Then image.png is only the first, and does not give Y.
		files[blocksFile] = func(w io.Writer) error { return writeExactly(w, r.Sheet()) }
	}
	return files
}

// writeExactly writes a PNG of the least depth that holds img.
func writeExactly(w io.Writer, img *raster.Image) error {
	return imagefile.EncodePNG(w, img.Standard(img.Needs16()))
}

// asPNG returns the content of a picture that is drawn only when it is written.
func asPNG(draw func() (image.Image, error)) safefile.Content {
	return func(w io.Writer) error {
		img, err := draw()
		if err != nil {
			return err
		}
		return imagefile.EncodePNG(w, img)
	}
}
