package folder

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/mosaic"
	"github.com/patchdict/patchdict/jobs/stored"
)

// PlannedResult returns the optional files that are sure to be written for that many
// pictures, which is 0 for data matrices.
func (e Extent) PlannedResult(pictures int) []string {
	if !e.Report {
		return nil
	}
	names := slices.Concat(stored.Plots, plot.NamesBeside(e.Vectors, stored.Plots...), []string{stored.ReportFile})
	if pictures > 0 {
		names = append(names, stored.ImageFile, stored.AtlasFile)
	}
	if pictures > 1 {
		names = append(names, stored.BlocksFile)
	}
	return names
}

// OfResult returns the files of a result folder.
func (e Extent) OfResult(result *patchdict.Result) Files {
	d := result.Dictionary
	files := jobs.FilesOf(result, e.Report)
	if !e.Report {
		return files
	}
	r := report.NewResult(result)
	files[stored.ReportFile] = r.WritePage
	e.addMosaic(files, stored.AtomsFile, d, mosaic.Basis)
	e.addMosaic(files, stored.PixelAtomsFile, d, mosaic.Atoms)
	if mosaic.Basis.In(d) == mosaic.Atoms {
		files[stored.AtomsFile] = report.MadeOnce(files[stored.AtomsFile]).Write
		files[stored.PixelAtomsFile] = files[stored.AtomsFile]
	}
	isNoCode := func(w jobs.Warning) bool { return w.Code == warning.NoCode }
	if d.Coding.Lambda == 0 || !slices.ContainsFunc(result.Summary.Warnings, isNoCode) {
		plots.AddFiles(files, stored.HistogramFile, e.Vectors, func() (plot.Drawing, error) {
			if !r.Histograms().Drawable() {
				return plot.Drawing{}, errors.New("the coefficients are all zero, or not finite")
			}
			return plot.Coefficients(r.Histograms()), nil
		})
	}
	if _, arePatches := d.Shape(); arePatches {
		files[stored.AtlasFile] = func(w io.Writer) error {
			return mosaic.Basis.In(d).WriteAtlas(w, r.Atlas(), usesOf(r.Motifs)...)
		}
	}
	if r.Picture != nil {
		files[stored.ImageFile] = r.PictureFile.Write // The page shows the same file, which is so encoded only once.
	}
	r.Files = slices.Collect(maps.Keys(files))
	return files
}

// usesOf returns the columns that convolutional atoms add to the atlas.
func usesOf(motifs []patchdict.Motif) []mosaic.Column {
	if motifs == nil {
		return nil
	}
	shares, counts := mosaic.Column{Name: "share"}, mosaic.Column{Name: "count"}
	for _, m := range motifs {
		shares.Cells = append(shares.Cells, strconv.FormatFloat(m.Share, 'f', 6, 64))
		counts.Cells = append(counts.Cells, strconv.Itoa(len(m.Weights)))
	}
	return []mosaic.Column{shares, counts}
}

// addMosaic adds the PNG of the given name, and its vector graphics.
func (e Extent) addMosaic(files Files, png string, d *dict.Dictionary, view mosaic.View) {
	tiles, _ := view.Mosaic(d) // Only filters can be missing.
	files[png] = tiles.WritePNG
	for _, kind := range e.Vectors {
		files[kind.Beside(png)] = func(w io.Writer) error { return tiles.WriteVector(w, kind) }
	}
}
