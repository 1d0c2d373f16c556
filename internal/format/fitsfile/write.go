package fitsfile

import (
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// Write writes one image of Uint8, Uint16, Float32 or Float64, whose shape ends with its rows
// and columns. The values come in parts of any size, and must fit the type. Each card has 80 characters.
func Write(w io.Writer, t entries.Type, shape []int, cards []string, parts iter.Seq[[]float64]) error {
	if _, err := io.WriteString(w, headerOf(t, shape, cards)); err != nil {
		return err
	}
	var data []byte
	written := 0
	for part := range parts {
		data = data[:0]
		for _, v := range part {
			data = appendValue(data, t, v)
		}
		if _, err := w.Write(data); err != nil {
			return err
		}
		written += len(data)
	}
	_, err := w.Write(make([]byte, padding(written)))
	return err
}

// padding returns the bytes that fill the last record.
func padding(length int) int { return (recordSize - length%recordSize) % recordSize }

func headerOf(t entries.Type, shape []int, cards []string) string {
	var text strings.Builder
	state := func(keyword, value string) { fmt.Fprintf(&text, "%-8s= %20s%50s", keyword, value, "") }
	bits := 8 * t.Size()
	if t == entries.Float32 || t == entries.Float64 {
		bits = -bits
	}
	state("SIMPLE", "T")
	state("BITPIX", strconv.Itoa(bits))
	state("NAXIS", strconv.Itoa(len(shape)))
	for i, length := range slices.Backward(shape) {
		state("NAXIS"+strconv.Itoa(len(shape)-i), strconv.Itoa(length))
	}
	if t == entries.Uint16 {
		state("BSCALE", "1")
		state("BZERO", strconv.Itoa(-math.MinInt16))
	}
	fmt.Fprintf(&text, "%s%-80s", strings.Join(cards, ""), "END")
	return text.String() + strings.Repeat(" ", padding(text.Len()))
}

func appendValue(data []byte, t entries.Type, v float64) []byte {
	switch t {
	case entries.Uint8:
		return append(data, uint8(v))
	case entries.Uint16:
		return binary.BigEndian.AppendUint16(data, uint16(int16(v+math.MinInt16)))
	case entries.Float32:
		return binary.BigEndian.AppendUint32(data, math.Float32bits(float32(v)))
	}
	return binary.BigEndian.AppendUint64(data, math.Float64bits(v))
}
