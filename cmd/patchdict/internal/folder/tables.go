package folder

import (
	"encoding/csv"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/format/matrix"
)

// ofLearning names the figures that are not measured where nothing is learned, and yet are no pointers.
var ofLearning = []string{"coherence", "rank", "zero_patches", "seconds", "refined"}

// writeImages writes compare.csv.
func writeImages(w io.Writer, images []patchdict.Entry) error {
	header := slices.Concat([]string{"image"}, columnsOf[patchdict.Figures](), []string{"group", "not_comparable",
		"atoms_needed", "sparsity_robust_se", "place", "tied_with", "ties", "scale", "unscaled_score", "unscaled_se"})
	rows := [][]string{header}
	for _, e := range images {
		row := slices.Concat([]string{cell(e.Image)}, cellsOf(e.Figures), []string{cell(e.Group), e.NotComparable,
			cell(e.AtomsNeeded), cell(e.SparsityRobustSE), cell(nonZero(e.Place)),
			strings.Trim(fmt.Sprint(e.TiedWith), "[]"), cell(e.Ties), cell(e.Scale), cell(e.UnscaledScore),
			cell(e.UnscaledSE)})
		if e.Method == "" {
			for _, name := range ofLearning {
				row[slices.Index(header, name)] = ""
			}
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// writeRecords writes a row for each struct, under the names that its fields have in JSON.
func writeRecords[Record any](w io.Writer, records []Record) error {
	rows := [][]string{columnsOf[Record]()}
	for _, record := range records {
		rows = append(rows, cellsOf(record))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func columnsOf[Record any]() (names []string) {
	for field := range reflect.TypeFor[Record]().Fields() {
		if field.IsExported() {
			names = append(names, field.Tag.Get("json"))
		}
	}
	return names
}

func cellsOf[Record any](record Record) (cells []string) {
	for field, value := range reflect.ValueOf(record).Fields() {
		if field.IsExported() {
			cells = append(cells, cell(value.Interface()))
		}
	}
	return cells
}

// cell writes a figure or a text, or nothing for a nil pointer to one.
func cell[Value any](value Value) string {
	switch held := reflect.Indirect(reflect.ValueOf(value)); held.Kind() {
	case reflect.Invalid:
		return ""
	case reflect.String:
		return matrix.SpreadsheetText(held.String())
	default:
		return fmt.Sprint(held)
	}
}

// nonZero returns nil for 0.
func nonZero(n int) *int {
	if n == 0 {
		return nil
	}
	return &n
}
