package fitsfile

import (
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// Write writes one image of integers, Float32 or Float64, whose shape ends with its rows
// and columns. The values come in parts of any size. Each card has 80 characters.
func Write(w io.Writer, t entries.Type, shape []int, cards []string, parts iter.Seq[[]float64]) error {
	if _, err := io.WriteString(w, headerOf(t, shape, cards)); err != nil {
		return err
	}
	var data []byte
	written := 0
	for part := range parts {
		data = t.Append(data[:0], binary.BigEndian, part...)
		if offsets[t] != "" {
			for i := 0; i < len(data); i += t.Size() {
				data[i] ^= 0x80 // Taking the offset off flips the highest bit.
			}
		}
		if _, err := w.Write(data); err != nil {
			return err
		}
		written += len(data)
	}
	_, err := w.Write(make([]byte, padding(written)))
	return err
}

// offsets holds the BZERO of the integers that FITS stores with the other signedness.
var offsets = map[entries.Type]string{
	entries.Int8: "-128", entries.Uint16: "32768", entries.Uint32: "2147483648", entries.Uint64: "9223372036854775808",
}

// padding returns the bytes that fill the last record.
func padding(length int) int { return (recordSize - length%recordSize) % recordSize }

func headerOf(t entries.Type, shape []int, cards []string) string {
	var text strings.Builder
	state := func(keyword, value string) { fmt.Fprintf(&text, "%-8s= %20s%50s", keyword, value, "") }
	bits := 8 * t.Size()
	if t.IsFloat() {
		bits = -bits
	}
	state("SIMPLE", "T")
	state("BITPIX", strconv.Itoa(bits))
	state("NAXIS", strconv.Itoa(len(shape)))
	for i, length := range slices.Backward(shape) {
		state("NAXIS"+strconv.Itoa(len(shape)-i), strconv.Itoa(length))
	}
	if offsets[t] != "" {
		state("BSCALE", "1")
		state("BZERO", offsets[t])
	}
	fmt.Fprintf(&text, "%s%-80s", strings.Join(cards, ""), "END")
	return text.String() + strings.Repeat(" ", padding(text.Len()))
}
