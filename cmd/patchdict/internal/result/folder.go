package result

import (
	"errors"
	"io"
	"path/filepath"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/atlas"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/matrix"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/internal/chart"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/safefile"
)

// The files of a result folder.
const (
	DictionaryFile = "dictionary.npz"
	ReportFile     = "report.html"
	summaryFile    = "summary.json"
	imageFile      = "image.png"
	arrayFile      = "blocks.npy"
	blocksFile     = "blocks.png"
	atomsFile      = "atoms.png"
	pixelAtomsFile = "atoms-pixel.png"
	atlasFile      = "atoms.csv"
	histogramFile  = "histogram.png"
)

// Folder is the set of those files.
var Folder = safefile.Set{
	Seal:    summaryFile,
	Witness: DictionaryFile,
	Others: append([]string{DictionaryFile, imageFile, blocksFile, arrayFile, atomsFile, pixelAtomsFile, histogramFile,
		atlasFile, ReportFile}, VectorFiles(chart.Vectors)...),
	// A run on a data matrix may write none of these.
	Optional: append([]string{imageFile, blocksFile, arrayFile, atlasFile}, VectorFiles(chart.Vectors)...),
	Implied:  impliedFiles,
}

// VectorFiles returns the names of the plots in the given kinds.
func VectorFiles(kinds []chart.Vector) []string {
	return chart.NamesBeside(kinds, atomsFile, pixelAtomsFile, histogramFile)
}

// impliedFiles returns the files that the summary in dir shows to be a result's.
func impliedFiles(dir string) []string {
	names := []string{atomsFile, pixelAtomsFile, histogramFile, ReportFile}
	summary, err := readSummary(filepath.Join(dir, summaryFile))
	if err == nil && summary.Version != basisVersion && summary.Pixels == nil { // It is of a data matrix.
		return names
	}
	if summary.Pixels != nil { // Earlier releases wrote neither that field nor this file.
		names = append(names, atlasFile)
	}
	if summary.Images > 1 {
		names = append(names, blocksFile)
	}
	return append(names, imageFile)
}

// Files returns the contents of r's folder, all but the report, with its plots in the
// given kinds too.
func (r *Result) Files(kinds ...chart.Vector) map[string]safefile.Content {
	d := r.Dictionary
	files := map[string]safefile.Content{
		summaryFile:    func(w io.Writer) error { return WriteJSON(w, r.Summary) },
		DictionaryFile: d.Write,
		atomsFile:      BasisView.png(d),
		pixelAtomsFile: AtomsView.png(d),
	}
	for _, kind := range kinds {
		files[kind.Beside(atomsFile)] = BasisView.vector(d, kind)
		files[kind.Beside(pixelAtomsFile)] = AtomsView.vector(d, kind)
	}
	plots.AddFiles(files, histogramFile, kinds, func() (chart.Drawing, error) {
		if !r.Histograms().Drawable() {
			return chart.Drawing{}, errors.New("the coefficients are all zero, or not finite")
		}
		return chart.Coefficients(r.Histograms()), nil
	})
	if _, arePatches := d.Shape(); arePatches {
		files[atlasFile] = func(w io.Writer) error { return atlas.WriteCSV(w, r.Atlas()) }
	}
	if r.Image == nil {
		return files
	}
	files[imageFile] = func(w io.Writer) error { return writeExactly(w, r.Image) }
	if r.Summary.BlocksArray {
		files[arrayFile] = func(w io.Writer) error { return matrix.Write(w, arrayFile, "", r.Y, matrix.Columns, nil) }
	}
	if r.Summary.Images > 1 { // Then image.png is only the first, and does not give Y.
		files[blocksFile] = func(w io.Writer) error { return writeExactly(w, r.Sheet()) }
	}
	return files
}

// writeExactly writes a PNG of the least depth that holds img.
func writeExactly(w io.Writer, img *raster.Image) error {
	return imagefile.EncodeRasterPNG(w, img, img.Needs16())
}

// Planned returns the optional files that a job on the named inputs is sure to write.
func Planned(j job.Job, names []string) []string {
	switch {
	case j.Matrix != "":
		return nil
	case len(names) > 1:
		return []string{imageFile, atlasFile, blocksFile}
	}
	return []string{imageFile, atlasFile}
}
