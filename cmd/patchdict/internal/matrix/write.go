package matrix

import (
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/matfile"
	"github.com/patchdict/patchdict/internal/npyfile"
	"github.com/patchdict/patchdict/patches"
)

// CheckOutput reports why Write would not know what kind of file path is.
func CheckOutput(path string) error {
	if !hasExtension(path, ".npy") && !hasExtension(path, ".mat") {
		return fmt.Errorf("%s: the name of an array to write must end in .npy or .mat", path)
	}
	return nil
}

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

// Write undoes [Read]. It writes the signals in columns to w as float64, in the
// kind of file that path ends in. A .mat calls them variable. patch is their
// shape, or nil if they are no patches.
func Write(w io.Writer, path, variable string, columns mat.Matrix, o Orientation, patch *patches.Shape) error {
	if err := CheckOutput(path); err != nil {
		return err
	}
	if n, _ := columns.Dims(); patch != nil && patch.Len() != n {
		return fmt.Errorf("signals of %d samples are no patches of %d", n, patch.Len())
	}
	if single, ok := columns.(kernel.Matrix[float32]); ok {
		return write(w, path, variable, single, o, patch)
	}
	return write(w, path, variable, kernel.View(columns), o, patch)
}

// WriteBatches is [Write] for count signals of n samples that are no patches, and
// that batch makes on demand. Where the file holds one signal after the other,
// only a few are in memory at a time.
func WriteBatches(w io.Writer, path, variable string, n, count int, o Orientation,
	batch func(first, count int) *mat.Dense) error {
	const batchEntries = 1 << 19
	matlab := hasExtension(path, ".mat")
	if matlab == (o == Rows) {
		return Write(w, path, variable, batch(0, count), o, nil)
	}
	size := max(batchEntries/n, 256)
	parts := func(yield func([]float64) bool) {
		for first := 0; first < count; first += size {
			for part := range byRows(kernel.View(batch(first, min(size, count-first))).Transposed()) {
				if !yield(part) {
					return
				}
			}
		}
	}
	if matlab {
		return matfile.Write(w, variable, []int{n, count}, parts)
	}
	return npyfile.Write(w, []int{count, n}, parts)
}

func write[T kernel.Float](
	w io.Writer, path, variable string, stored kernel.Matrix[T], o Orientation, patch *patches.Shape,
) error {
	matlab := hasExtension(path, ".mat")
	if matlab && patch != nil {
		stored = toMATLAB(stored, *patch)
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
