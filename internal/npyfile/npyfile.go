// Package npyfile reads NumPy arrays that cannot be trusted. npyio parses the
// header; this package bounds it, and detects data that ends early.
package npyfile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
)

// Array is an array whose header has been read.
type Array struct {
	Shape   []int            // Shape holds the length of each axis.
	Fortran bool             // Fortran tells that the first index runs fastest.
	Type    string           // Type is NumPy's code without the byte order, such as "f8" or "u2".
	order   binary.ByteOrder // order is the byte order of the entries.
	data    io.Reader        // data holds the entries that have not been read.
}

// longestHeader bounds the memory that a header may claim, in bytes.
const longestHeader = 1 << 16

// Open reads the header from r.
func Open(r io.Reader) (a *Array, err error) {
	buffered := bufio.NewReader(r)
	// The file begins with 6 magic bytes, 2 of version, and the header's length,
	// which has 2 bytes in version 1 and 4 bytes later.
	start, err := buffered.Peek(12)
	if err != nil {
		return nil, fmt.Errorf("the array's header is cut short: %w", err)
	}
	if start[6] > 1 && binary.LittleEndian.Uint32(start[8:]) > longestHeader {
		return nil, errors.New("the array's header is too long")
	}
	defer func() { // npyio slices a malformed header out of bounds
		if recover() != nil {
			a, err = nil, errors.New("the array's header is damaged")
		}
	}()
	reader, err := npy.NewReader(buffered)
	if err != nil {
		return nil, err
	}
	descr := reader.Header.Descr
	code := strings.Trim(descr.Type, `'"`)
	a = &Array{
		Shape:   descr.Shape,
		Fortran: descr.Fortran,
		Type:    strings.TrimLeft(code, "<>|="),
		order:   binary.LittleEndian,
		data:    buffered,
	}
	if strings.HasPrefix(code, ">") {
		a.order = binary.BigEndian
	}
	return a, nil
}

// readers holds the function that reads each Type.
var readers = map[string]func(*Array, int) ([]float64, error){
	"f4": read[float32], "f8": read[float64], "b1": read[uint8],
	"u1": read[uint8], "u2": read[uint16], "u4": read[uint32], "u8": read[uint64],
	"i1": read[int8], "i2": read[int16], "i4": read[int32], "i8": read[int64],
}

// Numeric reports whether Read knows the array's type.
func (a *Array) Numeric() bool { return readers[a.Type] != nil }

// Read returns the next count entries, in the file's order. Memory grows with
// the data that is there, not with what the header claims.
func (a *Array) Read(count int) ([]float64, error) {
	if !a.Numeric() {
		return nil, fmt.Errorf("the array's type %q is not numeric", a.Type)
	}
	return readers[a.Type](a, count)
}

type number interface {
	float32 | float64 | uint8 | uint16 | uint32 | uint64 | int8 | int16 | int32 | int64
}

func read[T number](a *Array, count int) ([]float64, error) {
	var out []float64
	buffer := make([]T, min(count, 1<<14))
	for len(out) < count {
		part := buffer[:min(len(buffer), count-len(out))]
		if err := binary.Read(a.data, a.order, part); err != nil {
			return nil, fmt.Errorf("the array is cut short or damaged: %w", err)
		}
		for _, v := range part {
			out = append(out, float64(v))
		}
	}
	return out, nil
}

// End reads what follows the entries, so that an archive checks its checksum.
func (a *Array) End() error {
	_, err := io.CopyN(io.Discard, a.data, 1)
	switch err {
	case io.EOF:
		return nil
	case nil:
		return errors.New("the array is longer than its header says")
	}
	return err
}
