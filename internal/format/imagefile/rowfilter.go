package imagefile

import (
	"bytes"
	"encoding/binary"
)

// wordBytes is the number of bytes that a rowFilter works on at once.
const wordBytes = 8

// rowFilter turns the rows of a PNG into what their neighbours fail to predict.
type rowFilter struct {
	rowBytes, pixelBytes int
	// row and above hold the last two rows, each between two words of zeros.
	row, above []byte
	// line holds the number of the filter, and then the filtered row.
	line []byte
}

func newRowFilter(rowBytes, pixelBytes int) *rowFilter {
	padded := func() []byte { return make([]byte, rowBytes+2*wordBytes) }
	return &rowFilter{rowBytes: rowBytes, pixelBytes: pixelBytes, row: padded(), above: padded(), line: padded()}
}

// next moves on a row, and returns the room for its bytes.
func (f *rowFilter) next() []byte {
	f.row, f.above = f.above, f.row
	return f.row[wordBytes:][:f.rowBytes]
}

// The filters of PNG that are used, by what predicts a byte.
const (
	filterLeft    = 1
	filterAbove   = 2
	filterAverage = 3
)

// apply returns the row as it is to be compressed. Weighing all five filters would
// take longer than compressing. In a drawing one neighbour predicts most bytes exactly,
// and in a photo the mean of two is nearly the best.
func (f *rowFilter) apply() []byte {
	above, left := f.above[wordBytes:], f.row[wordBytes-f.pixelBytes:]
	switch {
	case bytes.Equal(f.row, f.above):
		clear(f.line)
		f.line[0] = filterAbove
		return f.line[:1+f.rowBytes]
	case f.oftenEquals(above):
		return f.lessMean(filterAbove, above, above)
	case f.oftenEquals(left):
		return f.lessMean(filterLeft, left, left)
	}
	return f.lessMean(filterAverage, left, above)
}

// oftenEquals reports whether a quarter of the row's words or more are those of other.
func (f *rowFilter) oftenEquals(other []byte) bool {
	row, equal := f.row[wordBytes:], 0
	for i := 0; i < f.rowBytes; i += wordBytes {
		if word(row, i) == word(other, i) {
			equal += wordBytes
		}
	}
	return equal >= f.rowBytes/4
}

// lessMean returns the number of a filter, and then the row less the mean of a and b.
func (f *rowFilter) lessMean(filter byte, a, b []byte) []byte {
	f.line[0] = filter
	row, out := f.row[wordBytes:], f.line[1:]
	for i := 0; i < f.rowBytes; i += wordBytes {
		mean := averageBytes(word(a, i), word(b, i))
		binary.LittleEndian.PutUint64(out[i:i+wordBytes:i+wordBytes], subtractBytes(word(row, i), mean))
	}
	return f.line[:1+f.rowBytes]
}

// word returns the bytes from i on. Giving all three bounds spares the compiler most of its checks.
func word(row []byte, i int) uint64 {
	return binary.LittleEndian.Uint64(row[i : i+wordBytes : i+wordBytes])
}

// highBits has the highest bit of each byte.
const highBits = 0x8080808080808080

// subtractBytes returns a − b in each byte, modulo 256. The high bits stop the borrows.
func subtractBytes(a, b uint64) uint64 {
	difference := (a | highBits) - (b &^ highBits)
	return difference ^ (highBits &^ (a ^ b))
}

// averageBytes returns the mean of a and b in each byte, rounded down.
func averageBytes(a, b uint64) uint64 {
	halfOfUnshared := ((a ^ b) >> 1) &^ highBits
	return (a & b) + halfOfUnshared
}
