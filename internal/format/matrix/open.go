package matrix

import (
	"errors"
	"fmt"
	"io"

	"github.com/patchdict/patchdict/internal/format/matfile"
	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/input"
)

// array is an array in either kind of file, whose header has been read.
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
}

// withArray calls use while the array is open. Its errors begin with the source's name.
func withArray(source input.Source, use func(*array) error) error {
	err := source.WithContent(func(content *io.SectionReader, variable string) error {
		a, err := openArray(content, content.Size(), variable)
		if err != nil {
			return err
		}
		return use(a)
	})
	if err != nil {
		return fmt.Errorf("%s: %w", source.Name(), err)
	}
	return nil
}

func openArray(file *io.SectionReader, size int64, variable string) (*array, error) {
	start := make([]byte, min(size, matfile.HeaderSize))
	if _, err := file.ReadAt(start, 0); err != nil && err != io.EOF {
		return nil, err
	}
	switch {
	case npyfile.Is(start) && variable != "":
		return nil, errors.New("it is a NumPy array, which has no variables to pick from")
	case npyfile.Is(start):
		return openNumPy(file, size)
	case matfile.Is(start):
		return openMATLAB(file, size, variable)
	}
	return nil, errors.New("it is neither a NumPy .npy nor a MATLAB .mat of version 5 to 7")
}

func openNumPy(file *io.SectionReader, size int64) (*array, error) {
	a, err := npyfile.Open(file)
	if err != nil {
		return nil, err
	}
	if !a.Numeric() {
		return nil, fmt.Errorf("the array holds %s", a.Type.Refusal())
	}
	end := func() error { return nil } // There is no checksum, and numpy.load ignores what follows.
	return &array{Reader: a.Reader, shape: a.Shape, kind: a.Type, fortran: a.Fortran, end: end}, a.CheckSize(size)
}

func openMATLAB(file *io.SectionReader, size int64, variable string) (*array, error) {
	a, err := matfile.Open(file, size, variable)
	if err != nil {
		return nil, err
	}
	return &array{Reader: a.Reader, shape: a.Shape, kind: a.Type, fortran: true, matlab: true, end: a.End}, nil
}
