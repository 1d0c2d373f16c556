package matfile

import (
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// Write writes an uncompressed file with one array of doubles, which has two or
// more axes. Its entries come in parts of any size, with the first index running
// fastest. No part is kept, so all may share one buffer. Equal arrays give equal bytes.
func Write(w io.Writer, name string, shape []int, parts iter.Seq[[]float64]) error {
	little := binary.LittleEndian
	var lengths []byte
	for _, length := range shape {
		lengths = little.AppendUint32(lengths, uint32(length))
	}
	fields := appendElement(nil, uint32Data, little.AppendUint64(nil, uint64(doubleClass)))
	fields = appendElement(fields, int32Data, lengths)
	fields = appendElement(fields, int8Data, []byte(name))
	count := entries.Count(shape)
	size := count * entries.Float64.Size()
	if size > math.MaxInt32-len(fields)-tagSize || slices.Max(shape) > math.MaxInt32 {
		return fmt.Errorf("an array of the shape %v is beyond the 2 GB that a .mat holds", shape)
	}
	fields = appendTag(fields, doubleData, size)

	const textSize = HeaderSize - 12 // An offset of 8 bytes follows, which is 0 in a file without objects.
	start := fmt.Appendf(nil, "%-*s", textSize, "MATLAB 5.0 MAT-file, written by patchdict")
	start = little.AppendUint64(start, 0)
	start = little.AppendUint16(start, level5Version)
	start = little.AppendUint16(start, orderMark)
	start = appendTag(start, matrixData, len(fields)+size)
	if _, err := w.Write(append(start, fields...)); err != nil {
		return err
	}
	return entries.Write(w, count, parts)
}
