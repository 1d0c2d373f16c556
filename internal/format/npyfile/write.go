package npyfile

import (
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// alignment is the multiple of bytes at which NumPy begins the entries, so that they can be mapped.
const alignment = 64

// Write writes an array of float64 with a few axes. Its entries come in
// parts of any size, with the last index running fastest. No part is kept, so
// all may share one buffer.
func Write(w io.Writer, shape []int, parts iter.Seq[[]float64]) error {
	if err := WriteHeader(w, "<f8", shape); err != nil {
		return err
	}
	return entries.Write(w, entries.Count(shape), parts)
}

// WriteAs is [Write] for any type that [entries.Type.Append] takes.
func WriteAs(w io.Writer, t entries.Type, shape []int, parts iter.Seq[[]float64]) error {
	if t == entries.Float64 {
		return Write(w, shape, parts)
	}
	if err := WriteHeader(w, "<"+string(t), shape); err != nil {
		return err
	}
	var data []byte
	for part := range parts {
		data = t.Append(data[:0], binary.LittleEndian, part...)
		if _, err := w.Write(data); err != nil {
			return err
		}
	}
	return nil
}

// WriteHeader writes all that comes before the entries, whose type is given as NumPy describes it.
func WriteHeader(w io.Writer, descr string, shape []int) error {
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s, }", descr, tuple(shape))
	const before = len(Magic) + 4 // The version and the length have two bytes each.
	text += strings.Repeat(" ", alignment-1-(before+len(text))%alignment) + "\n"
	start := binary.LittleEndian.AppendUint16([]byte(Magic+"\x01\x00"), uint16(len(text)))
	_, err := w.Write(append(start, text...))
	return err
}

// tuple spells shape as Python does.
func tuple(shape []int) string {
	if len(shape) == 1 {
		return fmt.Sprintf("(%d,)", shape[0])
	}
	var lengths []string
	for _, length := range shape {
		lengths = append(lengths, strconv.Itoa(length))
	}
	return "(" + strings.Join(lengths, ", ") + ")"
}
