package folder

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/internal/format/matrix"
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
)

var reportFiles = append(plot.NamesBeside(plot.Vectors, planeFile, pictureFile, groupsFile),
	planeFile, pictureFile, groupsFile, stored.ReportFile)

// Comparison is the set of files that a comparison writes.
var Comparison = safefile.Set{
	Seal:     jsonFile,
	Witness:  tableFile,
	Others:   append([]string{tableFile}, reportFiles...),
	Optional: reportFiles,
	Implied:  impliedFiles,
}

// impliedFiles returns the files that the compare.json in dir shows to be a comparison's.
func impliedFiles(dir string) []string {
	var file struct {
		Groups     []json.RawMessage
		ScoresOnly *bool `json:"scores_only"`
	}
	text, _ := os.ReadFile(filepath.Join(dir, jsonFile))
	_ = json.Unmarshal(text, &file)
	names := plotFiles(len(file.Groups) > 0, file.ScoresOnly != nil && *file.ScoresOnly)
	if file.ScoresOnly == nil { // Earlier releases wrote neither that field nor the plane.
		names = names[1:]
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
	if !e.Report {
		return nil
	}
	plots := plotFiles(hasGroups, scoresOnly)
	return slices.Concat(plots, plot.NamesBeside(e.Vectors, plots...), []string{stored.ReportFile})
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
		tableFile: func(w io.Writer) error { return writeTable(w, c.Comparison) },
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

func writeTable(w io.Writer, c *patchdict.Comparison) error {
	rows := [][]string{{"image"}}
	for field := range reflect.TypeFor[patchdict.Figures]().Fields() {
		rows[0] = append(rows[0], field.Tag.Get("json"))
	}
	rows[0] = append(rows[0], "group", "not_comparable", "atoms_needed", "sparsity_robust_se", "place", "tied_with",
		"ties", "scale")
	for _, e := range c.Images {
		row := []string{matrix.SpreadsheetText(e.Image)}
		for _, value := range reflect.ValueOf(e.Figures).Fields() {
			row = append(row, cellOf(value))
		}
		row = append(row, matrix.SpreadsheetText(*cmp.Or(e.Group, new(""))), e.NotComparable,
			cellOf(reflect.ValueOf(e.AtomsNeeded)), cellOf(reflect.ValueOf(e.SparsityRobustSE)), fmt.Sprint(e.Place),
			strings.Trim(fmt.Sprint(e.TiedWith), "[]"), fmt.Sprint(e.Ties), cellOf(reflect.ValueOf(e.Scale)))
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// cellOf writes a figure, or nothing for a nil pointer to one.
func cellOf(figure reflect.Value) string {
	if figure = reflect.Indirect(figure); !figure.IsValid() {
		return ""
	}
	return fmt.Sprint(figure)
}
