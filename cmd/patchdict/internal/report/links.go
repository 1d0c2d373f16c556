package report

import (
	"slices"

	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/jobs/stored"
)

// link leads to a file beside the page, and to the same picture in other formats.
type link struct {
	Names []string
	Holds string
}

// linksTo describes the files of a result folder, the numbers first.
func linksTo(files []string) (links []link) {
	for _, file := range []struct{ name, holds string }{
		{stored.SummaryFile, "the figures, the verdict and the warnings"},
		{stored.AtlasFile, "a row of figures for each atom, for a spreadsheet"},
		{stored.DictionaryFile, "the atoms as arrays, for NumPy"},
		{stored.ArrayFile, "the blocks that were learned from, as an array"},
		{stored.AtomsFile, "the mosaic, in the dictionary's order"},
		{stored.PixelAtomsFile, "the mosaic of the atoms without any whitening"},
		{stored.HistogramFile, "the histogram of the coefficients"},
		{stored.ImageFile, "the image, at the scale that was learned from"},
		{stored.RegionFile, "white where the image was counted"},
		{stored.BlocksFile, "the blocks that were learned from, side by side"},
	} {
		names := []string{file.name}
		if slices.Contains(stored.Plots, file.name) {
			names = append(names, plot.NamesBeside(plot.Vectors, file.name)...)
		}
		names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(files, name) })
		if len(names) > 0 {
			links = append(links, link{names, file.holds})
		}
	}
	return links
}
