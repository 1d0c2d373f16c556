// Package npyfile reads NumPy arrays that cannot be trusted. npyio parses the
// header; this package bounds it, and notices data that ends early.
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
	Shape   []int
	Fortran bool   // the first index runs fastest
	Type    string // NumPy's code without the byte order: "f8", "u2", "b1", …
	order   binary.ByteOrder
	data    io.Reader
}

// Open reads the header from r.
func Open(r io.Reader) (a *Array, err error) {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(12)
	if err != nil {
		return nil, fmt.Errorf("the array's header is cut short: %w", err)
	}
	if start[6] > 1 && binary.LittleEndian.Uint32(start[8:]) > 1<<16 {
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
	a = &Array{descr.Shape, descr.Fortran, strings.TrimLeft(code, "<>|="), binary.LittleEndian, buffered}
	if strings.HasPrefix(code, ">") {
		a.order = binary.BigEndian
	}
	return a, nil
}

// Read returns the next count entries, in the file's order. Memory grows with
// the data that is there, not with what the header claims.
func (a *Array) Read(count int) ([]float64, error) {
	switch a.Type {
	case "f8":
		return read[float64](a, count)
	case "f4":
		return read[float32](a, count)
	case "u1", "b1":
		return read[uint8](a, count)
	case "u2":
		return read[uint16](a, count)
	case "u4":
		return read[uint32](a, count)
	case "u8":
		return read[uint64](a, count)
	case "i1":
		return read[int8](a, count)
	case "i2":
		return read[int16](a, count)
	case "i4":
		return read[int32](a, count)
	case "i8":
		return read[int64](a, count)
	}
	return nil, fmt.Errorf("arrays of type %q are not read, only integers, float32 and float64", a.Type)
}

func read[T float32 | float64 | uint8 | uint16 | uint32 | uint64 | int8 | int16 | int32 | int64](a *Array, count int) ([]float64, error) {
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
	if _, err := io.CopyN(io.Discard, a.data, 1); err == nil {
		return errors.New("the array is longer than its header says")
	} else if err != io.EOF {
		return err
	}
	return nil
}
