// Package npyfile reads and writes NumPy's .npy files, as numpy.lib.format
// describes them. It trusts no header, and holds no more of an array than is
// asked for.
package npyfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// Magic begins every file. Two bytes of version follow, then the length of the
// header, the header, and the entries.
const Magic = "\x93NUMPY"

// longestHeader bounds the memory that a header may claim, in bytes.
const longestHeader = 1 << 16

// Array is an array whose header has been read.
type Array struct {
	// Reader gives the entries.
	*entries.Reader
	// Shape holds the length of each axis. Their product may overflow, unless CheckSize has passed.
	Shape []int
	// Fortran tells that the first index runs fastest.
	Fortran bool
	// Type is that of the entries, and may be one that is not read.
	Type entries.Type
	// source stands at the first entry that has not been read.
	source io.Reader
	// start is the number of bytes before the entries.
	start int64
}

// Is reports whether a file that begins with start is a .npy.
func Is(start []byte) bool { return bytes.HasPrefix(start, []byte(Magic)) }

// Open reads the header from r, and nothing beyond it.
func Open(r io.Reader) (*Array, error) {
	text, start, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	h, err := parseHeader(text)
	if errors.Is(err, errRecords) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("the array's header is damaged: %w", err)
	}
	stored, order := typeOf(h.descr)
	return &Array{
		Reader:  entries.NewReader(r, stored, order, entries.Count(h.shape)),
		Shape:   h.shape,
		Fortran: h.fortran,
		Type:    stored,
		source:  r,
		start:   start,
	}, nil
}

// readHeader returns the header's text, and the number of bytes up to its end.
func readHeader(r io.Reader) (text string, end int64, err error) {
	const newestVersion = 3
	next := func(count int) ([]byte, error) {
		part := make([]byte, count)
		if _, err := io.ReadFull(r, part); err != nil {
			return nil, fmt.Errorf("the array's header is cut short: %w", err)
		}
		end += int64(count)
		return part, nil
	}
	start, err := next(len(Magic) + 2)
	if err != nil {
		return "", 0, err
	}
	if !Is(start) {
		return "", 0, errors.New("it is not a NumPy array")
	}
	major, minor := start[len(Magic)], start[len(Magic)+1]
	if major < 1 || major > newestVersion || minor != 0 {
		return "", 0, fmt.Errorf("the array has format version %d.%d, and 1.0 to %d.0 are read",
			major, minor, newestVersion)
	}
	width := 4
	if major == 1 {
		width = 2
	}
	field, err := next(width)
	if err != nil {
		return "", 0, err
	}
	length := binary.LittleEndian.Uint32(append(field, 0, 0))
	if length > longestHeader {
		return "", 0, errors.New("the array's header is too long")
	}
	header, err := next(int(length))
	return string(header), end, err
}

// Numeric reports whether Read knows the array's type.
func (a *Array) Numeric() bool { return a.Type.Size() > 0 }

// CheckSize fails if a file of size bytes cannot hold the array. Call it before
// the first Read, which it makes quicker.
func (a *Array) CheckSize(size int64) error { return a.CheckBytes(size - a.start) }

// End reads what follows the entries, so that an archive checks its checksum.
func (a *Array) End() error {
	_, err := io.CopyN(io.Discard, a.source, 1)
	switch err {
	case io.EOF:
		return nil
	case nil:
		return errors.New("the array is longer than its header says")
	}
	return err
}
