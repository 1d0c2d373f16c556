package matfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// class is the type that a variable has in MATLAB. Its entries may be stored in a narrower one.
type class uint8

// The classes that get a treatment of their own.
const (
	cellClass   class = 1
	structClass class = 2
	charClass   class = 4
	sparseClass class = 5
	doubleClass class = 6
	// opaqueClass is that of strings, tables and other objects, whose header has no shape.
	opaqueClass class = 17
)

// classTypes holds the classes of full numeric arrays.
var classTypes = map[class]entries.Type{
	doubleClass: entries.Float64, 7: entries.Float32, 8: entries.Int8, 9: entries.Uint8,
	10: entries.Int16, 11: entries.Uint16, 12: entries.Int32, 13: entries.Uint32,
	14: entries.Int64, 15: entries.Uint64,
}

// The flags that share a word with the class.
const (
	logicalFlag = 1 << 9
	complexFlag = 1 << 11
)

// variable is the header of a variable.
type variable struct {
	name    string
	shape   []int
	class   class
	logical bool
	complex bool
	// offset is the place of its element in the file.
	offset int64
}

// readVariable reads the flags, the shape and the name with which a matrix element begins.
func readVariable(r io.Reader, order binary.ByteOrder) (v variable, err error) {
	field, err := readField(r, order)
	if err != nil {
		return v, err
	}
	if len(field) < wordSize {
		return v, errors.New("a variable has no class")
	}
	flags := order.Uint32(field)
	v = variable{class: class(flags), logical: flags&logicalFlag != 0, complex: flags&complexFlag != 0}
	if v.class != opaqueClass {
		v.shape, err = readShape(r, order)
		if err != nil {
			return v, err
		}
	}
	field, err = readField(r, order)
	v.name = strings.TrimRight(string(field), "\x00")
	if strings.ContainsFunc(v.name, unicode.IsControl) {
		return v, fmt.Errorf("a variable has the name %.20q", v.name)
	}
	return v, err
}

func readShape(r io.Reader, order binary.ByteOrder) (shape []int, err error) {
	field, err := readField(r, order)
	if err != nil {
		return nil, err
	}
	for ; len(field) >= wordSize; field = field[wordSize:] {
		length := int(int32(order.Uint32(field)))
		if length < 0 {
			return nil, fmt.Errorf("an axis has the length %d", length)
		}
		shape = append(shape, length)
	}
	if len(shape) < 2 {
		return nil, errors.New("a variable has fewer than two axes")
	}
	return shape, nil
}

func (v variable) numeric() bool { return v.class == sparseClass || classTypes[v.class] != "" }

// unreadKind says what v is, or returns "" if it is a full real array.
func (v variable) unreadKind() string {
	switch {
	case v.class == cellClass:
		return "a cell array"
	case v.class == structClass:
		return "a struct"
	case v.class == charClass:
		return "text"
	case v.class == sparseClass:
		return "a sparse matrix"
	case !v.numeric():
		return "an object"
	case v.complex:
		return "a complex array"
	}
	return ""
}

// String returns the name, with the shape or else with what keeps v from being read.
func (v variable) String() string {
	if kind := v.unreadKind(); kind != "" {
		return fmt.Sprintf("%s (%s)", v.name, kind)
	}
	var lengths []string
	for _, length := range v.shape {
		lengths = append(lengths, strconv.Itoa(length))
	}
	return fmt.Sprintf("%s (%s)", v.name, strings.Join(lengths, "x"))
}
