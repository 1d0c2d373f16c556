package matrix

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/patchdict/patchdict/internal/format/matfile"
	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/warning"
)

// array is an array in any kind of file, whose header has been read.
type array struct {
	*entries.Reader
	shape []int
	// kind is the type of the values.
	kind entries.Type
	// fortran tells that the first index runs fastest.
	fortran bool
	// matlab tells that the file is a .mat.
	matlab bool
	// end checks the file's checksum, once all entries have been read.
	end func() error
	// tile is the side of the patches if the file stacks them, and otherwise 0. shape is then that of their matrix.
	tile int
	// values holds the entries of a table, which has no Reader, and channels any names that it gives the samples.
	values   []float64
	channels []string
	warnings []warning.Warning
}

func (a *array) warn(code warning.Code, format string, facts ...any) {
	a.warnings = append(a.warnings, warning.New(code, format, facts...))
}

// flatten makes a stack of square patches a matrix. Its first axis counts rows, and its last columns.
func (a *array) flatten(o Orientation) error {
	if len(a.shape) < 3 {
		return nil
	}
	last := len(a.shape) - 1
	tiles := map[Orientation][]int{Rows: a.shape[1:], Columns: a.shape[:last]}
	side := func(tile []int) int {
		tile = slices.DeleteFunc(slices.Clone(tile), func(length int) bool { return length == 1 })
		if (len(tile) == 2 || len(tile) == 3 && tile[2] == 3) && tile[0] == tile[1] {
			return tile[0]
		}
		return 0
	}
	a.tile = side(tiles[o])
	switch {
	case a.tile == 0 && side(tiles[o.Other()]) > 0:
		return fmt.Errorf("the array has the shape %v, a stack of patches that --matrix %s reads", a.shape, o.Other())
	case a.tile == 0:
		return fmt.Errorf("the array has the shape %v, and a matrix is a 2-D array or a stack of square patches", a.shape)
	case o == Rows:
		a.shape = []int{a.shape[0], int(entries.Count(tiles[o]))}
	default:
		a.shape = []int{int(entries.Count(tiles[o])), a.shape[last]}
	}
	return nil
}

// withArray calls use while the array is open. Its errors begin with the source's name.
func withArray(source input.Source, o Orientation, expect Expect, use func(*array) error) error {
	err := input.WithContent(source, func(content *io.SectionReader, variable string) error {
		a, err := openArray(content, variable, o, expect)
		if err != nil {
			return err
		}
		if err := a.flatten(o); err != nil {
			return err
		}
		return use(a)
	})
	if err != nil {
		return fmt.Errorf("%s: %w", source.Name(), err)
	}
	return nil
}

func openArray(file *io.SectionReader, variable string, o Orientation, expect Expect) (*array, error) {
	start := make([]byte, min(file.Size(), matfile.HeaderSize))
	if _, err := file.ReadAt(start, 0); err != nil && err != io.EOF {
		return nil, err
	}
	switch {
	case expect.IsStated() && (npyfile.Is(start) || matfile.Is(start)):
		return nil, errors.New("--use-columns and --header apply only to a table, and it is an array")
	case npyfile.Is(start) && variable != "":
		return nil, errors.New("it is a NumPy array, which has no variables to pick from")
	case npyfile.Is(start):
		return openNumPy(file)
	case matfile.Is(start):
		return openMATLAB(file, variable)
	case variable != "":
		return nil, errors.New("it is no MATLAB .mat of version 5 to 7")
	case bytes.HasPrefix(start, []byte(frameMagic)):
		return openFrame(file, o, expect)
	}
	return openTable(file, o, expect)
}

func openNumPy(file *io.SectionReader) (*array, error) {
	a, err := npyfile.Open(file)
	if err != nil {
		return nil, err
	}
	if !a.Numeric() {
		return nil, fmt.Errorf("the array holds %s", a.Type.Refusal())
	}
	end := func() error { return nil } // There is no checksum, and numpy.load ignores what follows.
	return &array{Reader: a.Reader, shape: a.Shape, kind: a.Type, fortran: a.Fortran, end: end}, a.CheckSize(file.Size())
}

func openMATLAB(file *io.SectionReader, variable string) (*array, error) {
	a, err := matfile.Open(file, file.Size(), variable)
	if err != nil {
		return nil, err
	}
	return &array{Reader: a.Reader, shape: a.Shape, kind: a.Type, fortran: true, matlab: true, end: a.End}, nil
}
