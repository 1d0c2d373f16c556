package matrix

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/ram"
	"github.com/patchdict/patchdict/internal/warning"
)

// Table holds what the user states of a table. Where a field is nil, the values decide.
type Table struct {
	// UseColumns lists the columns that are data, each by its name, its place from 1, or a range such as "2-9".
	UseColumns []string
	// Header says whether a row names the columns.
	Header *bool
}

// IsStated reports whether t says anything.
func (t Table) IsStated() bool { return t.UseColumns != nil || t.Header != nil }

// Expect holds what is known of the signals before they are read.
type Expect struct {
	Table
	// Samples is the length of a signal, or 0 for any.
	Samples int
	// Side is that of the signals if they are patches, and otherwise 0. It needs Samples.
	Side int
	// Channels holds the names of the samples, or is nil. A table that has names is read by them.
	Channels []string
	// Imported tells that the signals are for imported atoms, and MATLAB that those came from a .mat.
	Imported, MATLAB bool
}

// Signals is what a file holds.
type Signals struct {
	// Y is n×m, for m signals.
	Y mat.Matrix
	// IsFloat32 says that the file holds that type.
	IsFloat32 bool
	// Channels holds the names that a table gives the n samples, or is nil.
	Channels []string
	// Warnings begin with the source's name.
	Warnings []warning.Warning
}

// Read returns the signals in a .npy, a .mat or a table of text, which it
// tells apart by their content. file.mat:NAME picks one of several arrays. A 1-D
// array is one signal.
//
// Y is a kernel.Matrix[float32] if that holds the file's type exactly,
// and otherwise a kernel.Matrix[float64]. Its entries are finite, and each
// signal is contiguous. Errors begin with the source's name.
func Read(source input.Source, o Orientation, expect Expect) (Signals, error) {
	var all mat.Matrix
	signals, err := ReadParts(source, o, expect, math.MaxInt, func(y mat.Matrix) { all = y })
	signals.Y = all
	return signals, err
}

// ReadParts is [Read] that leaves Y nil, and calls use with the signals in their order. Where the
// file has one after the other, use gets at most that many at a time, and all in the same memory.
func ReadParts(
	source input.Source, o Orientation, expect Expect, most int, use func(y mat.Matrix),
) (signals Signals, err error) {
	err = withArray(source, o, expect, func(a *array) error {
		n, m, err := a.dims(o)
		if err != nil {
			return err
		}
		if err := expect.check(a, o, n, m); err != nil {
			return err
		}
		if expect.Imported && expect.Side > 1 && a.tile == 0 && a.matlab != expect.MATLAB {
			a.warn(warning.SampleOrder, "its signals and the atoms were taken for patches in two orders, since those "+
				"of a .mat run down their columns; if both are in one order, import the atoms with --signals")
		}
		read := readSignals[float64]
		if a.Reader != nil && a.kind.FitsSingle() {
			read = readSignals[float32]
		}
		err = read(a, o, expect.Side, most, use)
		signals.Channels, signals.IsFloat32 = a.channels, a.kind == entries.Float32
		for _, w := range a.warnings {
			signals.Warnings = append(signals.Warnings, w.About(source.Name()))
		}
		return err
	})
	return signals, err
}

// Header is what a file says of its signals before they are read.
type Header struct {
	// Samples is n, the length of a signal.
	Samples int
	// Signals is m, their number.
	Signals int
	// MATLAB tells that the file is a .mat.
	MATLAB bool
	// Tile is the side of the patches if the array is a stack of them, and otherwise 0.
	Tile int
}

// ReadHeader is [Read] without the entries.
func ReadHeader(source input.Source, o Orientation, t Table) (h Header, err error) {
	err = withArray(source, o, Expect{Table: t}, func(a *array) (err error) {
		h.MATLAB, h.Tile = a.matlab, a.tile
		h.Samples, h.Signals, err = a.dims(o)
		return err
	})
	return h, err
}

// dims returns the samples in a signal, and the number of signals.
func (a *array) dims(o Orientation) (n, m int, err error) {
	switch {
	case len(a.shape) == 1:
		n, m = a.shape[0], 1
	case len(a.shape) != 2:
		return 0, 0, fmt.Errorf("the array has the shape %v, and a matrix is a 2-D array", a.shape)
	case o == Rows:
		n, m = a.shape[1], a.shape[0]
	default:
		n, m = a.shape[0], a.shape[1]
	}
	if n == 0 || m == 0 {
		return 0, 0, fmt.Errorf("the array has the shape %v, and is empty", a.shape)
	}
	return n, m, nil
}

// check reports why the m signals of n samples in a are not the expected ones.
func (e Expect) check(a *array, o Orientation, n, m int) error {
	if e.Samples == 0 || n == e.Samples {
		return nil
	}
	if len(a.shape) == 1 {
		return fmt.Errorf("the array is one signal of %d samples, and %d are needed", n, e.Samples)
	}
	cause := fmt.Sprintf("the %s of this %dx%d array have %d samples, and %d are needed",
		o, a.shape[0], a.shape[1], n, e.Samples)
	if m == e.Samples {
		cause += fmt.Sprintf("; it seems to be the other way round, which --matrix %s reads", o.Other())
	}
	for _, w := range a.warnings {
		cause += "; " + w.Text
	}
	return errors.New(cause)
}

// readSignals passes all signals of a to use, as [ReadParts] says.
func readSignals[T kernel.Float](a *array, o Orientation, side, most int, use func(y mat.Matrix)) (err error) {
	n, m, _ := a.dims(o)
	contiguous := n == 1 || m == 1 || a.fortran == (o == Columns)
	if !contiguous || a.Reader == nil || most >= m {
		most = m
		if err := a.checkMemory(contiguous); err != nil {
			return err
		}
	}
	values, _ := any(a.values).([]T) // A table has been read already.
	for first := 0; first < m; first += most {
		count := min(most, m-first)
		if a.Reader != nil {
			if values, err = entries.Next(a.Reader, n*count, values); err != nil {
				return err
			}
		}
		if first+count == m {
			if err := a.end(); err != nil {
				return err
			}
		}
		if i := kernel.FirstNotFinite(values); i >= 0 {
			return fmt.Errorf("the array holds %v at %s", values[i], a.place(first*n+i))
		}
		signals := kernel.Matrix[T]{Data: values, Rows: n, Cols: count, RowStep: 1, ColStep: n}
		if !contiguous {
			signals = kernel.New[T](m, n).Transposed()
			kernel.Copy(signals.Transposed(), kernel.Matrix[T]{Data: values, Rows: m, Cols: n, RowStep: 1, ColStep: m})
		}
		if a.tile > 0 && a.fortran {
			fromMATLAB(signals, a.tile)
		} else if a.matlab && side > 0 {
			fromMATLAB(signals, side)
		}
		use(signals)
	}
	return nil
}

// checkMemory refuses an array that would not fit, twice if it must be rearranged.
func (a *array) checkMemory(contiguous bool) error {
	held := entries.Float64
	if a.kind.FitsSingle() {
		held = entries.Float32
	}
	bytes := float64(entries.Count(a.shape)) * float64(held.Size())
	if !contiguous {
		bytes *= 2
	}
	return ram.Check(fmt.Sprintf("an array of the shape %v", a.shape), bytes)
}

// place says where the file's entry i lies, counted as the file's own language counts.
func (a *array) place(i int) string {
	if len(a.shape) == 1 {
		return fmt.Sprintf("index %d (counted from 0)", i)
	}
	row, column := i/a.shape[1], i%a.shape[1]
	if a.fortran {
		row, column = i%a.shape[0], i/a.shape[0]
	}
	first := 0
	if a.matlab {
		first = 1
	}
	return fmt.Sprintf("row %d, column %d (counted from %d)", row+first, column+first, first)
}
