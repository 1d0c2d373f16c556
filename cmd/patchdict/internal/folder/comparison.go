package folder

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/stored"
)

const (
	jsonFile    = "compare.json"
	tableFile   = "compare.csv"
	pictureFile = "compare.png"
	planeFile   = "plane.png"
	groupsFile  = "groups.png"
	groupsTable = "groups.csv"
	pairsTable  = "pairs.csv"
)

var reportFiles = append(plot.NamesBeside(plot.Vectors, planeFile, pictureFile, groupsFile),
	planeFile, pictureFile, groupsFile, stored.ReportFile)

var groupTables = []string{groupsTable, pairsTable}

// Comparison is the set of files that a comparison writes.
var Comparison = safefile.Set{
	Seal:     jsonFile,
	Witness:  tableFile,
	Others:   slices.Concat([]string{tableFile}, groupTables, reportFiles),
	Optional: slices.Concat(groupTables, reportFiles),
	Implied:  impliedFiles,
}

// impliedFiles returns the files that the compare.json in dir shows to be a comparison's.
func impliedFiles(dir string) []string {
	var file struct {
		Groups     []json.RawMessage
		ScoresOnly *bool `json:"scores_only"`
		Paired     *bool
	}
	text, _ := os.ReadFile(filepath.Join(dir, jsonFile))
	_ = json.Unmarshal(text, &file)
	names := plotFiles(len(file.Groups) > 0, file.ScoresOnly != nil && *file.ScoresOnly)
	if file.ScoresOnly == nil { // Earlier releases wrote neither that field nor the plane.
		names = names[1:]
	}
	if len(file.Groups) > 0 && file.Paired != nil { // Earlier releases wrote neither that field nor these tables.
		names = append(names, groupTables...)
	}
	return append(names, stored.ReportFile)
}

// plotFiles returns the PNGs of a comparison, the plane first.
func plotFiles(hasGroups, scoresOnly bool) []string {
	names := []string{planeFile}
	if !scoresOnly {
		names = append(names, pictureFile)
	}
	if hasGroups {
		names = append(names, groupsFile)
	}
	return names
}

// PlannedComparison returns the optional files that a comparison will write.
func (e Extent) PlannedComparison(hasGroups, scoresOnly bool) []string {
	var tables []string
	if hasGroups {
		tables = groupTables
	}
	if !e.Report {
		return tables
	}
	plots := plotFiles(hasGroups, scoresOnly)
	return slices.Concat(tables, plots, plot.NamesBeside(e.Vectors, plots...), []string{stored.ReportFile})
}

// Ranking is compare.json.
type Ranking struct {
	patchdict.Comparison
	// Images stands in for that of the Comparison.
	Images []RankedImage `json:"images"`
	warning.List
	Command string `json:"command"`
}

// RankedImage is one image in compare.json.
type RankedImage struct {
	patchdict.Entry
	warning.List
}

// MarshalJSON writes null for the place of an image that has none, and for the figures that were not measured.
func (r RankedImage) MarshalJSON() ([]byte, error) {
	type fields RankedImage // This type lacks the method, and so does not come back here.
	document := struct {
		fields
		Place       *int     `json:"place"`
		Method      *string  `json:"method"`
		Coherence   *float64 `json:"coherence"`
		Rank        *int     `json:"rank"`
		ZeroPatches *int     `json:"zero_patches"`
		Seconds     *float64 `json:"seconds"`
		Refined     *bool    `json:"refined"`
	}{fields: fields(r), Place: nonZero(r.Place)}
	if r.Method != "" {
		document.Method, document.Coherence, document.Rank = &r.Method, &r.Coherence, &r.Rank
		document.ZeroPatches, document.Seconds, document.Refined = &r.ZeroPatches, &r.Seconds, &r.Refined
	}
	var text bytes.Buffer
	err := stored.WriteJSON(&text, document)
	return text.Bytes(), err
}

// RankingOf returns that of a comparison.
func RankingOf(c *report.Comparison) Ranking {
	ranking := Ranking{Comparison: *c.Comparison, List: warning.ListOf(c.Warnings), Command: c.Command}
	for _, e := range c.Images {
		ranking.Images = append(ranking.Images, RankedImage{Entry: e, List: warning.ListOf(e.Warnings)})
	}
	return ranking
}

// OfComparison returns the files of a comparison's folder.
func (e Extent) OfComparison(c *report.Comparison) Files {
	files := Files{
		jsonFile:  func(w io.Writer) error { return stored.WriteJSON(w, RankingOf(c)) },
		tableFile: func(w io.Writer) error { return writeImages(w, c.Images) },
	}
	if len(c.Groups) > 0 {
		files[groupsTable] = func(w io.Writer) error { return writeRecords(w, c.Groups) }
		files[pairsTable] = func(w io.Writer) error { return writeRecords(w, c.Pairs) }
	}
	if !e.Report {
		return files
	}
	files[stored.ReportFile] = c.WritePage
	plots.AddFiles(files, planeFile, e.Vectors, c.DrawPlane)
	files[planeFile] = c.PlaneFile().Write // The page has this picture too, and it is painted once.
	if !c.ScoresOnly {
		plots.AddFiles(files, pictureFile, e.Vectors, c.DrawColumns)
	}
	if len(c.Groups) > 0 {
		plots.AddFiles(files, groupsFile, e.Vectors, c.DrawGroups)
	}
	return files
}
