package result

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/render"
)

// formatVersion is that of the folder and its summary.
const formatVersion = 1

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

// InFolder reports whether dir holds a result, even one that has lost its
// summary, so that its pictures are not taken for photos.
func InFolder(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, DictionaryFile))
	return Folder.Sealed(dir) || err == nil
}

// ImageOf returns the name of the image whose result dir holds, or "".
func ImageOf(dir string) string {
	var s Summary
	if s.read(filepath.Join(dir, summaryFile)) != nil {
		return ""
	}
	return s.Image
}

// Files returns the contents of r's folder, all but the report.
func (r *Result) Files() map[string]safefile.Content {
	png := func(draw func() (image.Image, error)) safefile.Content {
		return func(w io.Writer) error {
			img, err := draw()
			if err != nil {
				return err
			}
			return imagefile.EncodePNG(w, img)
		}
	}
	exact := func(m *raster.Image) (image.Image, error) { return m.Standard(m.Needs16()), nil }
	files := map[string]safefile.Content{
		summaryFile:    func(w io.Writer) error { return WriteJSON(w, r.Summary) },
		DictionaryFile: r.Dictionary.Write,
		imageFile:      png(func() (image.Image, error) { return exact(r.Image) }),
		atomsFile:      png(func() (image.Image, error) { return render.Mosaic(r.Dictionary.Basis, render.Layout{}) }),
		pixelAtomsFile: png(func() (image.Image, error) { return render.Mosaic(r.Dictionary.Atoms, render.Layout{}) }),
		histogramFile:  png(func() (image.Image, error) { return render.Histogram(r.Coefficients()) }),
	}
	if r.Summary.Images > 1 { // image.png is only the first
		files[blocksFile] = png(func() (image.Image, error) { return exact(r.Sheet()) })
	}
	return files
}

// WriteJSON writes a document as all of patchdict's JSON is written.
func WriteJSON[Document any](w io.Writer, document Document) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// Sheet returns the blocks side by side: an image from which patches.Cut gives
// exactly Y, in a quarter of the memory.
func (r *Result) Sheet() *raster.Image {
	shape, m := r.Shape(), r.Y.RawMatrix().Cols
	across := 1
	for a := 1; a*a <= m; a++ {
		if m%a == 0 {
			across = m / a
		}
	}
	sheet, err := patches.Assemble(r.Y, patches.Grid{Shape: shape}, image.Pt(across, m/across).Mul(shape.Side))
	if err != nil {
		panic(err) // the size was made to fit
	}
	return raster.From(sheet, shape.Channels())
}

// OpenDictionary reads a dictionary of image blocks: a file, or that of a result folder.
func OpenDictionary(path string) (*dict.Dictionary, error) {
	if imagefile.IsFolder(path) {
		if !Folder.Sealed(path) {
			return nil, fmt.Errorf("%s: the folder holds no result of patchdict learn", path)
		}
		path = filepath.Join(path, DictionaryFile)
	}
	d, err := dict.Open(path)
	if err != nil {
		return nil, err
	}
	if _, ok := d.Shape(); !ok {
		return nil, fmt.Errorf("%s: its atoms have %d samples, which make no square patch", path, d.Basis.RawMatrix().Rows)
	}
	return d, nil
}

// Load reads a result folder, without learning anything again.
func Load(dir string) (*Result, error) {
	d, err := OpenDictionary(dir)
	if err != nil {
		return nil, err
	}
	r := &Result{Dictionary: d}
	if err := r.Summary.read(filepath.Join(dir, summaryFile)); err != nil {
		return nil, err
	}
	shape := r.Shape()
	picture, err := imagefile.Read(filepath.Join(dir, imageFile), shape.Channels())
	if err != nil {
		return nil, err
	}
	r.Image = picture.Image
	grid := patches.Grid{Shape: shape, Stride: d.Settings.Stride, Offset: d.Settings.Offset}
	if r.Summary.Images > 1 {
		grid = patches.Grid{Shape: shape}
		if picture, err = imagefile.Read(filepath.Join(dir, blocksFile), shape.Channels()); err != nil {
			return nil, err
		}
	}
	if r.Y, err = patches.Sample(picture.Image, grid, r.Summary.Patches, d.Settings.Seed); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	r.X = d.Encode(Prepare(d, r.Y))
	return r, nil
}

func (s *Summary) read(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err = json.Unmarshal(text, s); s.Version > formatVersion {
		err = fmt.Errorf("it has format version %d, newer than the %d that this patchdict reads", s.Version, formatVersion)
	} else if err == nil && (s.Version < 1 || s.Patches < 1) {
		err = errors.New("it is not a summary of patchdict learn")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
