package npyfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// header holds the three values of the Python dictionary that describes an array.
type header struct {
	// descr is what numpy.dtype makes the type from.
	descr   string
	fortran bool
	shape   []int
}

// token matches the pieces of a Python literal: a comment or a continued line, a
// string, a word or number, or any other single sign.
var token = regexp.MustCompile(`#.*|\\\r?\n|[uUrR]?(?:'[^']*'|"[^"]*")|\w+|\S`)

// tokens is the part of a header that has yet to be parsed.
type tokens []string

func tokenize(text string) (all tokens) {
	for _, t := range token.FindAllString(text, -1) {
		if t[0] != '#' && t[0] != '\\' {
			all = append(all, t)
		}
	}
	return all
}

// peek returns the next token, or "" at the end.
func (t *tokens) peek() string {
	if len(*t) == 0 {
		return ""
	}
	return (*t)[0]
}

// next removes the next token and returns it.
func (t *tokens) next() string {
	first := t.peek()
	*t = (*t)[min(1, len(*t)):]
	return first
}

func (t *tokens) expect(want string) error {
	got := t.next()
	if got != want {
		return fmt.Errorf("it has %.20q in place of %q", got, want)
	}
	return nil
}

// list parses items between two brackets, with commas between them and perhaps after the last.
func (t *tokens) list(opening, closing string, item func() error) error {
	if err := t.expect(opening); err != nil {
		return err
	}
	for t.peek() != closing {
		if err := item(); err != nil {
			return err
		}
		if t.peek() != "," {
			break
		}
		t.next()
	}
	return t.expect(closing)
}

func (t *tokens) text() (string, error) {
	got := t.next()
	quoted := strings.TrimLeft(got, "uUrR")
	if len(quoted) < 2 || quoted[0] != '\'' && quoted[0] != '"' {
		return "", fmt.Errorf("it has %.20q in place of a string", got)
	}
	return quoted[1 : len(quoted)-1], nil
}

func (t *tokens) truth() (bool, error) {
	got := t.next()
	if got != "True" && got != "False" {
		return false, fmt.Errorf("it has %.20q in place of True or False", got)
	}
	return got == "True", nil
}

func (t *tokens) shape() (shape []int, err error) {
	err = t.list("(", ")", func() error {
		if t.peek() == "+" {
			t.next()
		}
		got := t.next()
		digits := strings.TrimSuffix(got, "L") // Python 2 marked its long integers.
		length, err := strconv.ParseInt(digits, 0, strconv.IntSize)
		// Go would take 010 for octal, and Python refuses it.
		padded := length != 0 && digits[0] == '0' && !strings.ContainsAny(digits, "xXoObB")
		if err != nil || padded {
			return fmt.Errorf("it has %.20q in place of a length", got)
		}
		shape = append(shape, int(length))
		return nil
	})
	return shape, err
}

// errRecords says that the type is a list of fields.
var errRecords = errors.New("the array holds records with named fields, and only plain numbers are read")

func parseHeader(text string) (h header, err error) {
	t := tokenize(text)
	seen := map[string]bool{}
	err = t.list("{", "}", func() error {
		key, err := t.text()
		if err != nil {
			return err
		}
		if err := t.expect(":"); err != nil {
			return err
		}
		seen[key] = true
		switch key {
		case "descr":
			if t.peek() == "[" {
				return errRecords
			}
			h.descr, err = t.text()
		case "fortran_order":
			h.fortran, err = t.truth()
		case "shape":
			h.shape, err = t.shape()
		default:
			err = fmt.Errorf("it has the unknown key %.20q", key)
		}
		return err
	})
	if err != nil {
		return h, err
	}
	if len(seen) != 3 {
		return h, errors.New("it lacks one of descr, fortran_order and shape")
	}
	return h, t.expect("")
}

// aliases holds NumPy's other names for the types. C's long has 64 bits, as it
// has in NumPy everywhere but on Windows.
var aliases = map[string]entries.Type{
	"?": entries.Bool, "bool": entries.Bool, "bool_": entries.Bool,
	"B": entries.Uint8, "uint8": entries.Uint8, "ubyte": entries.Uint8,
	"H": entries.Uint16, "uint16": entries.Uint16, "ushort": entries.Uint16,
	"I": entries.Uint32, "uint32": entries.Uint32, "uintc": entries.Uint32,
	"Q": entries.Uint64, "uint64": entries.Uint64, "ulonglong": entries.Uint64,
	"L": entries.Uint64, "uint": entries.Uint64, "ulong": entries.Uint64,
	"b": entries.Int8, "int8": entries.Int8, "byte": entries.Int8,
	"h": entries.Int16, "int16": entries.Int16, "short": entries.Int16,
	"i": entries.Int32, "int32": entries.Int32, "intc": entries.Int32,
	"q": entries.Int64, "int64": entries.Int64, "longlong": entries.Int64,
	"l": entries.Int64, "int": entries.Int64, "long": entries.Int64,
	"e": entries.Float16, "float16": entries.Float16, "half": entries.Float16,
	"f": entries.Float32, "float32": entries.Float32, "single": entries.Float32,
	"d": entries.Float64, "float64": entries.Float64, "double": entries.Float64, "float": entries.Float64,
}

// typeOf splits descr. Without a sign for it, the byte order is that of every common machine.
func typeOf(descr string) (entries.Type, binary.ByteOrder) {
	var order binary.ByteOrder = binary.LittleEndian
	if strings.HasPrefix(descr, ">") {
		order = binary.BigEndian
	}
	if strings.IndexAny(descr, "<>|=") == 0 {
		descr = descr[1:]
	}
	if alias, ok := aliases[descr]; ok {
		return alias, order
	}
	return entries.Type(descr), order
}
