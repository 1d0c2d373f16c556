package jobs

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/patches"
)

// Save writes r to a result folder, which Load and the command open: the dictionary, the summary, and
// the Image and Blocks of pictures. It draws no report. It replaces an earlier result in that folder
// whole or not at all, and refuses to overwrite any other file.
func (r *Result) Save(folder string) error {
	if err := r.check(); err != nil {
		return err
	}
	if r.Summary.Version == 0 {
		return errors.New("patchdict: the result has no summary; its Dictionary.Write stores the atoms alone")
	}
	files := FilesOf(r, true)
	if err := stored.Folder.Check(folder, nil, slices.Collect(maps.Keys(files))...); err != nil {
		return err
	}
	return stored.Folder.Write(context.Background(), folder, files)
}

// SummaryDocument is summary.json.
type SummaryDocument struct {
	Summary
	warning.List
	Verdict string `json:"verdict"`
}

// DocumentOf returns the summary.json of a folder that holds r, with its pictures or without them.
func DocumentOf(r *Result, withPictures bool) SummaryDocument {
	document := SummaryDocument{Summary: r.Summary, List: warning.ListOf(r.Summary.Warnings), Verdict: r.Verdict}
	document.BlocksArray = document.BlocksArray && withPictures && r.Image != nil && r.Blocks != nil
	return document
}

// FilesOf returns the files that Load reads, by their names.
func FilesOf(r *Result, withPictures bool) map[string]safefile.Content {
	document := DocumentOf(r, withPictures)
	files := map[string]safefile.Content{
		stored.SummaryFile:    func(w io.Writer) error { return stored.WriteJSON(w, document) },
		stored.DictionaryFile: r.Dictionary.Write,
	}
	if !withPictures || r.Image == nil {
		return files
	}
	files[stored.ImageFile] = func(w io.Writer) error { return writePicture(w, raster.Of(r.Image)) }
	if r.Region != nil {
		files[stored.RegionFile] = func(w io.Writer) error { return imagefile.EncodePNG(w, r.Region) }
	}
	if document.BlocksArray {
		files[stored.ArrayFile] = func(w io.Writer) error {
			return matrix.Write(w, stored.ArrayFile, "", r.Blocks, Columns, 0)
		}
	}
	if r.Summary.Images > 1 && r.Blocks != nil { // Then image.png is only the first, and does not give the blocks.
		shape, _ := r.Dictionary.Shape()
		files[stored.BlocksFile] = func(w io.Writer) error { return writeSheet(w, r.Blocks, shape) }
	}
	return files
}

// writePicture writes a PNG of the least depth that holds img.
func writePicture(w io.Writer, img *raster.Image) error {
	return imagefile.EncodeRasterPNG(w, img, img.Needs16())
}

// writeSheet writes a PNG of the blocks side by side.
func writeSheet(w io.Writer, blocks *mat.Dense, shape patches.Shape) error {
	_, count := blocks.Dims()
	down := 1 // This becomes the largest divisor of count that is not above its root.
	for divisor := 1; divisor*divisor <= count; divisor++ {
		if count%divisor == 0 {
			down = divisor
		}
	}
	across, line := count/down, shape.Side*shape.Channels()
	sheet := raster.New(across*shape.Side, down*shape.Side, shape.Channels())
	for i := range shape.Len() {
		for j, v := range blocks.RawRowView(i) {
			sheet.Row(j/across*shape.Side + i/line)[j%across*line+i%line] = sheet.Sample(v)
		}
	}
	return writePicture(w, sheet)
}
