// Package matfile reads and writes numeric arrays in MATLAB's level 5 files,
// which save writes with -v6 and -v7. It follows MathWorks' "MAT-File Format".
// It trusts no header, and holds no more of an array than is asked for.
package matfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
)

// HeaderSize is the number of bytes before the first variable. The header has
// text, and ends with the version and a mark of the byte order, of two bytes each.
const HeaderSize = 128

// The versions in a header.
const (
	level5Version = 0x0100
	hdf5Version   = 0x0200
)

// Is reports whether a file whose first HeaderSize bytes are start is one that
// MATLAB or Octave saved. [Open] names the kinds of them that are not read.
func Is(start []byte) bool {
	_, err := byteOrder(start)
	return err != errForeign
}

var errForeign = errors.New("it is not a MATLAB file of version 5 to 7")

// byteOrder returns the byte order of a level 5 file that begins with start.
func byteOrder(start []byte) (binary.ByteOrder, error) {
	const remedy = ", which is not read; save it again with -v7"
	if bytes.HasPrefix(start, []byte("# Created by Octave")) || bytes.HasPrefix(start, []byte("Octave-1-")) {
		return nil, errors.New("the file is in Octave's own format" + remedy)
	}
	if bytes.HasPrefix(start, []byte("\x89HDF")) {
		return nil, errors.New("the file is HDF5, which is not read; in Octave or MATLAB, save its array with -v7")
	}
	if isVersion4(start, binary.LittleEndian) || isVersion4(start, binary.BigEndian) {
		return nil, errors.New("the file has MATLAB's version 4" + remedy)
	}
	if len(start) < HeaderSize {
		if bytes.HasPrefix(start, []byte("MATLAB ")) {
			return nil, errors.New("the file is cut short")
		}
		return nil, errForeign
	}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if order.Uint16(start[HeaderSize-2:]) != orderMark {
			continue
		}
		switch order.Uint16(start[HeaderSize-4:]) {
		case level5Version:
			return order, nil
		case hdf5Version:
			return nil, errors.New("the file has MATLAB's version 7.3 (HDF5)" + remedy)
		}
	}
	return nil, errForeign
}

// isVersion4 knows such a file by the header of its first matrix, since it has no mark.
func isVersion4(start []byte, order binary.ByteOrder) bool {
	const lastType = 4052 // Its digits give the machine, a zero, the precision and the class.
	var h struct{ Type, Rows, Columns, Imaginary, NameSize uint32 }
	size, err := binary.Decode(start, order, &h)
	if err != nil || h.Type > lastType || h.Imaginary > 1 {
		return false
	}
	return h.NameSize > 0 && len(version4Name.Find(start[size:])) == int(h.NameSize)
}

var version4Name = regexp.MustCompile(`^\w+\x00`)

const orderMark = 'M'<<8 | 'I'

var withVariable = regexp.MustCompile(`(?is)^(.*\.mat):([^:/\\]+)$`)

// SplitName splits file.mat:NAME. Any other name, and that of a file which
// exists, is a path without a variable.
func SplitName(name string) (path, variable string) {
	parts := withVariable.FindStringSubmatch(name)
	if parts == nil {
		return name, ""
	}
	if _, err := os.Lstat(name); err == nil {
		return name, ""
	}
	return parts[1], parts[2]
}

// Open reads the header of the named variable in a file of size bytes, or if
// name is "" that of the file's only numeric array. It refuses a variable that
// is not a full array of real numbers or logicals.
func Open(r io.ReaderAt, size int64, name string) (*Array, error) {
	start := make([]byte, HeaderSize)
	count, err := r.ReadAt(start, 0)
	if err != nil && err != io.EOF {
		return nil, err
	}
	order, err := byteOrder(start[:count])
	if err != nil {
		return nil, err
	}
	f := &file{source: r, size: size, order: order}
	variables, err := f.variables()
	if err != nil {
		return nil, damaged(err)
	}
	chosen, err := choose(variables, name)
	if err != nil {
		return nil, err
	}
	if kind := chosen.unreadKind(); kind != "" {
		return nil, fmt.Errorf("%s is %s, and only full arrays of real numbers are read", chosen.name, kind)
	}
	array, err := f.openArray(chosen.offset)
	if err != nil {
		return nil, damaged(err)
	}
	return array, nil
}

func damaged(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut short")
	}
	return fmt.Errorf("the file is damaged: %w", err)
}

// choose counts sparse and complex arrays as numeric, so that a scalar beside
// one is not taken for the data.
func choose(variables []variable, name string) (variable, error) {
	var fitting []variable
	for _, v := range variables {
		if v.name == name || name == "" && v.numeric() {
			fitting = append(fitting, v)
		}
	}
	switch {
	case len(variables) == 0:
		return variable{}, errors.New("the file holds no variables")
	case len(fitting) == 0 && name == "":
		return variable{}, fmt.Errorf("the file holds no numeric array, only %s", list(variables))
	case len(fitting) == 0:
		return variable{}, fmt.Errorf("the file has no variable %s, only %s", name, list(variables))
	case len(fitting) > 1 && name == "":
		return variable{}, fmt.Errorf("the file holds several arrays: %s; put :NAME after .mat to pick one",
			list(fitting))
	}
	return fitting[len(fitting)-1], nil // Of two with one name, load keeps the later.
}

// list describes variables on one line.
func list(variables []variable) string {
	const most = 20
	var descriptions []string
	for _, v := range variables[:min(len(variables), most)] {
		descriptions = append(descriptions, v.String())
	}
	if len(variables) > most {
		descriptions = append(descriptions, fmt.Sprintf("and %d more", len(variables)-most))
	}
	return strings.Join(descriptions, ", ")
}
