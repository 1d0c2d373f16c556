package matfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// A file is a row of elements, each a tag and then data. The tag has the data's
// type and its size in bytes, in a word each, and the data is padded to a
// multiple of tagSize. A small element has both in one word, and its data in the other.
const (
	wordSize = 4
	tagSize  = 2 * wordSize
)

// dataType is the type of an element.
type dataType uint32

// The types that have a part in a variable's structure.
const (
	int8Data       dataType = 1
	int32Data      dataType = 5
	uint32Data     dataType = 6
	doubleData     dataType = 9
	matrixData     dataType = 14
	compressedData dataType = 15
)

// storedTypes holds the types in which entries may be stored.
var storedTypes = map[dataType]entries.Type{
	int8Data: entries.Int8, 2: entries.Uint8, 3: entries.Int16, 4: entries.Uint16,
	int32Data: entries.Int32, uint32Data: entries.Uint32, 7: entries.Float32, doubleData: entries.Float64,
	12: entries.Int64, 13: entries.Uint64,
}

// element is an element whose tag has been read.
type element struct {
	kind dataType
	// size is the number of bytes of data.
	size int64
	// padding is the number of bytes that follow them in data.
	padding int64
	// data stands at the first byte.
	data io.Reader
}

func readTag(r io.Reader, order binary.ByteOrder) (element, error) {
	tag := make([]byte, tagSize)
	if _, err := io.ReadFull(r, tag); err != nil {
		return element{}, err
	}
	first := order.Uint32(tag)
	if small := int64(first >> 16); small > 0 {
		if small > wordSize {
			return element{}, fmt.Errorf("a small element claims %d bytes", small)
		}
		return element{kind: dataType(first & 0xffff), size: small, data: bytes.NewReader(tag[wordSize:])}, nil
	}
	size := int64(order.Uint32(tag[wordSize:]))
	return element{kind: dataType(first), size: size, padding: padding(size), data: r}, nil
}

func padding(size int64) int64 { return (tagSize - size%tagSize) % tagSize }

// readField returns the data of the next element, which is a short part of a variable's header.
func readField(r io.Reader, order binary.ByteOrder) ([]byte, error) {
	const longest = 1 << 11 // This is the longest name that MATLAB allows, and room for 512 axes.
	e, err := readTag(r, order)
	if err != nil {
		return nil, err
	}
	if e.size > longest {
		return nil, fmt.Errorf("a field of a variable's header claims %d bytes", e.size)
	}
	data := make([]byte, e.size+e.padding)
	_, err = io.ReadFull(e.data, data)
	return data[:e.size], err
}

// appendTag appends the tag of a little-endian element.
func appendTag(to []byte, kind dataType, size int) []byte {
	to = binary.LittleEndian.AppendUint32(to, uint32(kind))
	return binary.LittleEndian.AppendUint32(to, uint32(size))
}

// appendElement appends a whole little-endian element.
func appendElement(to []byte, kind dataType, data []byte) []byte {
	to = append(appendTag(to, kind, len(data)), data...)
	return append(to, make([]byte, padding(int64(len(data))))...)
}
