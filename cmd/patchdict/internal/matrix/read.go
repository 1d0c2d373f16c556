package matrix

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/npyfile/entries"
	"github.com/patchdict/patchdict/internal/ram"
	"github.com/patchdict/patchdict/patches"
)

// Expect holds what is known of the signals before they are read.
type Expect struct {
	// Samples is the length of a signal, or 0 for any.
	Samples int
	// Patch is the shape of the signals if they are patches, and otherwise nil.
	Patch *patches.Shape
}

// Read returns the n×m matrix of the m signals in a .npy or a .mat, which it
// tells apart by their content. file.mat:NAME picks one of several arrays. A 1-D
// array is one signal.
//
// The result is a kernel.Matrix[float32] if that holds the file's type exactly,
// and otherwise a kernel.Matrix[float64]. Its entries are finite, and each
// signal is contiguous. Errors begin with name.
func Read(name string, o Orientation, expect Expect) (mat.Matrix, error) {
	signals, err := read(name, o, expect)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err // Its text would give the name again.
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return signals, nil
}

func read(name string, o Orientation, expect Expect) (mat.Matrix, error) {
	info, err := os.Stat(Path(name))
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file, as a .npy or a .mat must be")
	}
	file, err := os.Open(Path(name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	a, err := openArray(file, info.Size())
	if err != nil {
		return nil, err
	}
	n, m, err := a.dims(o)
	if err != nil {
		return nil, err
	}
	if err := expect.check(a, o, n, m); err != nil {
		return nil, err
	}
	if a.kind.FitsSingle() {
		return readSignals(a, a.ReadSingle, o, expect.Patch)
	}
	return readSignals(a, a.Read, o, expect.Patch)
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
	var wanted string
	other := false // whether the other orientation would fit
	switch {
	case e.Samples != 0 && n != e.Samples:
		wanted = fmt.Sprintf("%d are needed", e.Samples)
		other = m == e.Samples
	case e.Patch != nil && n != e.Patch.Len():
		patch, _ := patches.ShapeOf(e.Patch.Len())
		colour := "grey"
		if patch.Color {
			colour = "colour"
		}
		wanted = fmt.Sprintf("a %s patch of %dx%[2]d has %d", colour, patch.Side, patch.Len())
		other = m == patch.Len()
	default:
		return nil
	}
	if len(a.shape) == 1 {
		return fmt.Errorf("the array is one signal of %d samples, and %s", n, wanted)
	}
	cause := fmt.Sprintf("the %s of this %dx%d array have %d samples, and %s", o, a.shape[0], a.shape[1], n, wanted)
	if other {
		cause += fmt.Sprintf("; it seems to be the other way round, which --matrix %s reads", o.Other())
	}
	return errors.New(cause)
}

// readSignals takes all entries of a from next, which is one of its methods.
func readSignals[T kernel.Float](
	a *array, next func(count int) ([]T, error), o Orientation, patch *patches.Shape,
) (mat.Matrix, error) {
	n, m, _ := a.dims(o)
	contiguous := n == 1 || m == 1 || a.fortran == (o == Columns)
	if err := a.checkMemory(n*m, contiguous); err != nil {
		return nil, err
	}
	values, err := next(n * m)
	if err != nil {
		return nil, err
	}
	if err := a.end(); err != nil {
		return nil, err
	}
	for i, v := range values {
		if v-v != 0 { // Only NaN and the infinities do that.
			return nil, fmt.Errorf("the array holds %v at %s", v, a.place(i))
		}
	}
	signals := kernel.Matrix[T]{Data: values, Rows: n, Cols: m, RowStep: 1, ColStep: n}
	if !contiguous {
		signals = kernel.New[T](m, n).Transposed()
		kernel.Copy(signals.Transposed(), kernel.Matrix[T]{Data: values, Rows: m, Cols: n, RowStep: 1, ColStep: m})
	}
	if a.matlab && patch != nil {
		fromMATLAB(signals, *patch)
	}
	return signals, nil
}

// checkMemory refuses count entries that would not fit, twice if they must be rearranged.
func (a *array) checkMemory(count int, contiguous bool) error {
	held := entries.Float64
	if a.kind.FitsSingle() {
		held = entries.Float32
	}
	bytes := float64(count) * float64(held.Size())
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
