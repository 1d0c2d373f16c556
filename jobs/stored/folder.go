// Package stored knows a result folder by its files, and opens the dictionary in one.
package stored

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/learn"
)

// The files of a result folder.
const (
	DictionaryFile = "dictionary.npz"
	SummaryFile    = "summary.json"
	ReportFile     = "report.html"
	ImageFile      = "image.png"
	RegionFile     = "region.png"
	ArrayFile      = "blocks.npy"
	BlocksFile     = "blocks.png"
	AtomsFile      = "atoms.png"
	PixelAtomsFile = "atoms-pixel.png"
	AtlasFile      = "atoms.csv"
	HistogramFile  = "histogram.png"
)

// The versions of the folder and its summary. The lowest that holds a result is written.
const (
	// BasisVersion holds a basis that was learned from pictures.
	BasisVersion = 1
	// GeneralVersion may lack the pictures, and the figures of a basis.
	GeneralVersion = 2
)

// Plots lists the pictures that may have vector graphics beside them.
var Plots = []string{AtomsFile, PixelAtomsFile, HistogramFile}

// reportFiles holds the files that a folder may have beside its dictionary and its summary.
var reportFiles = slices.Concat([]string{ImageFile, RegionFile, BlocksFile, ArrayFile, AtlasFile, ReportFile}, Plots,
	plot.NamesBeside(plot.Vectors, Plots...))

// Folder is the set of those files.
var Folder = safefile.Set{
	Seal:     SummaryFile,
	Witness:  DictionaryFile,
	Others:   append([]string{DictionaryFile}, reportFiles...),
	Optional: reportFiles,
	Implied:  impliedFiles,
}

// impliedFiles returns the files that the summary in dir shows to be a result's. Early releases wrote no
// hidden list, and a copy may lose it. Such a folder must be replaceable, yet a picture of the user's in it must stay.
func impliedFiles(dir string) []string {
	_, noReport := os.Stat(filepath.Join(dir, ReportFile))
	_, noImage := os.Stat(filepath.Join(dir, ImageFile))
	summary := Glance(dir)
	if noReport != nil && noImage != nil || strings.Contains(summary.Command, "--report=false") {
		return nil
	}
	names := append([]string{ReportFile}, Plots...)
	if summary.Version > BasisVersion && summary.Pixels == nil { // It is of a data matrix.
		return names
	}
	if summary.Pixels != nil { // Earlier releases wrote neither that field nor this file.
		names = append(names, AtlasFile)
	}
	if summary.Images > 1 && !summary.IsConvolutional() { // Convolutional atoms have no blocks.
		names = append(names, BlocksFile)
	}
	return append(names, ImageFile)
}

// Outline is the part of a summary that says what its folder holds.
type Outline struct {
	Version, Images, Dimension int
	Image, Command             string
	Pixels                     *int
	Method                     string
	Fingerprints               []string
}

// IsConvolutional says whether the folder holds convolutional atoms.
func (o Outline) IsConvolutional() bool { return o.Method == learn.Convolutional.String() }

// Glance returns the outline of the result in dir, as far as it can be read.
func Glance(dir string) (outline Outline) {
	text, _ := os.ReadFile(filepath.Join(dir, SummaryFile))
	_ = json.Unmarshal(text, &outline)
	return outline
}

// InFolder reports whether dir holds a result, even one that has lost its
// summary, so that its pictures are not taken for photos.
func InFolder(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, DictionaryFile))
	return Folder.Sealed(dir) || err == nil
}

// HasSummaryAlone reports whether dir has the summary of a result, and not its dictionary.
func HasSummaryAlone(dir string) bool { return !InFolder(dir) && Glance(dir).Dimension > 0 }

// OwnFiles returns the names of the files that are not the user's, if dir holds a result.
func OwnFiles(dir string) []string {
	if !InFolder(dir) {
		return nil
	}
	if written := Folder.Written(dir); written != nil {
		return append(written, ArrayFile) // Without the hidden list, nothing implies it.
	}
	return Folder.Others
}

// WriteJSON writes a document as all of the command's are written.
func WriteJSON[Document any](w io.Writer, document Document) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}
