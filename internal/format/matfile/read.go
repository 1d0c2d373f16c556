package matfile

import (
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// Array is an array whose header has been read.
type Array struct {
	// Reader gives the entries, with the first index running fastest.
	*entries.Reader
	// Shape holds the lengths of the two or more axes. Their product fits an int.
	Shape []int
	// Type is the array's class in MATLAB, whatever type its entries are stored in.
	Type entries.Type
	// inflated is the stream that a compressed array is in, and otherwise nil.
	inflated io.Reader
}

// End checks the checksum of a compressed array, once all entries have been read.
func (a *Array) End() error {
	if a.inflated == nil {
		return nil
	}
	_, err := io.CopyN(io.Discard, a.inflated, tagSize) // Only padding may be left, which is shorter.
	switch err {
	case io.EOF:
		return nil
	case nil:
		err = errors.New("the array is longer than its header says")
	}
	return damaged(err)
}

// file is a level 5 file.
type file struct {
	source io.ReaderAt
	size   int64
	order  binary.ByteOrder
}

// content is the inside of a variable's element.
type content struct {
	// fields gives the variable's header, and then its data. It ends with the element.
	fields *io.LimitedReader
	// inflated is the stream that a compressed element holds, and otherwise nil.
	inflated io.Reader
	// next is the place in the file of the element that follows.
	next int64
}

// enter opens the element at offset.
func (f *file) enter(offset int64) (content, error) {
	outer, err := readTag(io.NewSectionReader(f.source, offset, f.size-offset), f.order)
	if err != nil {
		return content{}, err
	}
	c := content{next: offset + tagSize + outer.size}
	if c.next > f.size {
		return content{}, io.ErrUnexpectedEOF
	}
	matrix := outer
	if outer.kind == compressedData {
		c.inflated, err = zlib.NewReader(io.LimitReader(outer.data, outer.size))
		if err != nil {
			return content{}, err
		}
		matrix, err = readTag(c.inflated, f.order)
		if err != nil {
			return content{}, err
		}
	} else {
		c.next += outer.padding
	}
	if matrix.kind != matrixData {
		return content{}, fmt.Errorf("an element of the type %d is in place of a variable", matrix.kind)
	}
	c.fields = &io.LimitedReader{R: matrix.data, N: matrix.size}
	return c, nil
}

// variables reads the header of each variable, and skips its data.
func (f *file) variables() (all []variable, err error) {
	for offset := int64(HeaderSize); offset < f.size; {
		c, err := f.enter(offset)
		if err != nil {
			return nil, err
		}
		v, err := readVariable(c.fields, f.order)
		if err != nil {
			return nil, err
		}
		v.offset = offset
		if v.name != "" { // MATLAB keeps the contents of its objects in an array without a name.
			all = append(all, v)
		}
		offset = c.next
	}
	return all, nil
}

// openArray opens the full real array at offset.
func (f *file) openArray(offset int64) (*Array, error) {
	c, err := f.enter(offset)
	if err != nil {
		return nil, err
	}
	v, err := readVariable(c.fields, f.order)
	if err != nil {
		return nil, err
	}
	data, err := readTag(c.fields, f.order)
	if err != nil {
		return nil, err
	}
	stored := storedTypes[data.kind]
	if stored == "" {
		return nil, fmt.Errorf("the entries of %s have the unknown type %d", v.name, data.kind)
	}
	count := entries.Count(v.shape)
	if data.size != int64(count)*int64(stored.Size()) {
		return nil, fmt.Errorf("%v has %d bytes of entries, which does not fit its shape", v, data.size)
	}
	a := &Array{
		Reader:   entries.NewReader(data.data, stored, f.order, count),
		Shape:    v.shape,
		Type:     classTypes[v.class],
		inflated: c.inflated,
	}
	if v.logical {
		a.Type = entries.Bool
	}
	// Only plain entries are known to be there. Those of a small element have come with its tag.
	if c.inflated == nil && data.size > wordSize {
		return a, a.CheckBytes(c.fields.N)
	}
	return a, nil
}
