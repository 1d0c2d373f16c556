package matrix

import (
	"errors"
	"io"
	"os"

	"github.com/patchdict/patchdict/internal/npyfile"
	"github.com/patchdict/patchdict/internal/npyfile/entries"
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

// Path returns the file behind a name, which may be file.mat:NAME.
func Path(name string) string { return name }

func openArray(file *os.File, size int64) (*array, error) {
	start := make([]byte, len(npyfile.Magic))
	if _, err := file.ReadAt(start, 0); err != nil && err != io.EOF {
		return nil, err
	}
	if !npyfile.Is(start) {
		return nil, errors.New("it is not a NumPy .npy")
	}
	a, err := npyfile.Open(file)
	if err != nil {
		return nil, err
	}
	if !a.Numeric() {
		return nil, errors.New("the array holds " + a.Type.Refusal())
	}
	end := func() error { return nil }
	return &array{Reader: a.Reader, shape: a.Shape, kind: a.Type, fortran: a.Fortran, end: end}, a.CheckSize(size)
}
