package matrix

import (
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/format/matfile"
	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/num/kernel"
)

// CheckOutput reports why Write would not know what kind of file path is.
func CheckOutput(path string) error {
	if !hasExtension(path, ".npy") && !hasExtension(path, ".mat") && !isTable(path) {
		return fmt.Errorf("%s: the name of an array to write must end in .npy, .mat, .csv or .tsv", path)
	}
	return nil
}

func isTable(path string) bool { return hasExtension(path, ".csv") || hasExtension(path, ".tsv") }

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

// Write undoes [Read]. It writes the signals in columns to w as float64, in the
// kind of file that path ends in. A .mat calls them variable. side is that
// of their patch, or 0 if they are no patches. Only a table holds the names of the samples.
func Write(w io.Writer, path, variable string, columns mat.Matrix, o Orientation, side int, names ...string) error {
	if err := CheckOutput(path); err != nil {
		return err
	}
	if isTable(path) {
		return writeTable(w, path, columns, o, names)
	}
	if single, ok := columns.(kernel.Matrix[float32]); ok {
		return write(w, path, variable, single, o, side)
	}
	return write(w, path, variable, kernel.View(columns), o, side)
}

// WriteBatches is [Write] for count signals of n samples that are no patches, and
// that batch makes on demand. Where the file holds one signal after the other,
// only a few are in memory at a time. The signals are codes, so a table heads its columns "atom 1" and on.
// A .npy gets the given type, which is Float32 or Float64.
func WriteBatches(w io.Writer, path, variable string, n, count int, o Orientation, kind entries.Type,
	batch func(first, count int) mat.Matrix) error {
	const batchEntries = 1 << 19
	if isTable(path) {
		var names []string
		for i := 0; i < n && o == Rows; i++ {
			names = append(names, fmt.Sprint("atom ", i+1))
		}
		return writeTable(w, path, batch(0, count), o, names)
	}
	matlab, size := hasExtension(path, ".mat"), max(batchEntries/n, 256)
	parts := func(yield func([]float64) bool) {
		if matlab == (o == Rows) {
			byRows(kernel.View(batch(0, count)))(yield)
			return
		}
		for first := 0; first < count; first += size {
			for part := range byRows(kernel.View(batch(first, min(size, count-first))).Transposed()) {
				if !yield(part) {
					return
				}
			}
		}
	}
	shape := []int{n, count}
	if o == Rows {
		shape = []int{count, n}
	}
	if matlab {
		return matfile.Write(w, variable, shape, parts)
	}
	return npyfile.WriteAs(w, kind, shape, parts)
}

// writeTable puts names, which may be nil, above the columns or before the rows that they belong to.
func writeTable(w io.Writer, path string, stored mat.Matrix, o Orientation, names []string) error {
	table := csv.NewWriter(w)
	if hasExtension(path, ".tsv") {
		table.Comma = '\t'
	}
	var labels []string
	for _, name := range names {
		labels = append(labels, SpreadsheetText(name))
	}
	if o == Rows {
		stored = stored.T()
	}
	if o == Rows && labels != nil {
		_ = table.Write(labels) // The writer keeps its first error for the end.
	}
	rows, columns := stored.Dims()
	for i := 0; i < rows && table.Error() == nil; i++ {
		var cells []string
		if o == Columns && labels != nil {
			cells = append(cells, labels[i])
		}
		for j := range columns {
			cells = append(cells, strconv.FormatFloat(stored.At(i, j), 'g', -1, 64))
		}
		_ = table.Write(cells)
	}
	table.Flush()
	return table.Error()
}

func write[T kernel.Float](
	w io.Writer, path, variable string, stored kernel.Matrix[T], o Orientation, side int,
) error {
	matlab := hasExtension(path, ".mat")
	if matlab && side > 0 {
		stored = toMATLAB(stored, side)
	}
	if o == Rows {
		stored = stored.Transposed()
	}
	shape := []int{stored.Rows, stored.Cols}
	if matlab {
		return matfile.Write(w, variable, shape, byRows(stored.Transposed()))
	}
	return npyfile.Write(w, shape, byRows(stored))
}

// byRows yields the entries of m row after row, in one buffer of a few rows.
func byRows[T kernel.Float](m kernel.Matrix[T]) iter.Seq[[]float64] {
	// Short rows go in bands that stay in the cache. Long ones still go several at
	// a time, since those of a transposed matrix share their cache lines.
	const bandEntries, fewestRows = 1 << 13, 8
	return func(yield func([]float64) bool) {
		band := kernel.New[float64](min(m.Rows, max(fewestRows, bandEntries/max(m.Cols, 1))), m.Cols)
		for first := 0; first < m.Rows; first += band.Rows {
			rows := m.RowRange(first, band.Rows)
			kernel.Copy(band, rows)
			if !yield(band.Data[:rows.Rows*rows.Cols]) {
				return
			}
		}
	}
}
