// Package fitsfile reads the first image of a FITS file, a few rows at a time, and writes one.
//
// The library astrogo/fitsio is not used because it loads every array of a file
// at once, and takes the memory that a header claims before it reads the data.
package fitsfile

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// Magic is how a FITS file begins.
const Magic = "SIMPLE  ="

// Unsupported names a kind of valid file that is not read. It can precede " is not read".
type Unsupported string

func (kind Unsupported) Error() string { return string(kind) + " is not read" }

// Image is an array of two or more axes in a FITS file.
type Image struct {
	Width  int
	Height int
	// Frames is the product of the lengths of all further axes.
	Frames int
	// Type is that of the physical values. With BLANK, even an integer type may give NaN.
	Type entries.Type
	// Others counts the later images in the file, which are not read.
	Others int

	// file and unit hold the image.
	file *io.SectionReader
	unit *dataUnit
	// coding turns the unit's bytes into physical values.
	coding coding
}

// Open finds the first image, primary or extension, of a file that begins with [Magic], from the headers
// alone. It fails with [Unsupported] if there is none to read, and with an error that wraps
// io.ErrUnexpectedEOF if the file is too short for what a header claims.
func Open(r io.ReaderAt, size int64) (*Image, error) {
	file := io.NewSectionReader(r, 0, size)
	const noImage Unsupported = "a FITS file without an image"
	refusal := noImage
	for offset := int64(0); offset == 0 || begins(file, offset, "XTENSION="); {
		u, err := readUnit(file, offset)
		if err != nil {
			return nil, err
		}
		switch h := u.header; {
		case h["SIMPLE"] == "F":
			return nil, Unsupported("a FITS file that departs from the standard (SIMPLE = F)")
		case u.isCompressedImage():
			return nil, Unsupported("a tile-compressed FITS image")
		case u.isImage():
			return newImage(file, u)
		case h["GROUPS"] == "T":
			refusal = "a FITS file of random groups"
		case u.isArray && u.data.Size() > 0:
			refusal = "a FITS array of one dimension"
		case !u.isArray && refusal == noImage:
			refusal = "a FITS file of tables only"
		}
		offset = u.next
	}
	return nil, refusal
}

// dataUnit is a header with its data.
type dataUnit struct {
	header header
	axes   []int64
	data   *io.SectionReader
	// isArray tells that it is no table.
	isArray bool
	// offset is that of the header, and next that of the unit that may follow.
	offset, next int64
}

func readUnit(file *io.SectionReader, offset int64) (*dataUnit, error) {
	h, start, err := readHeader(file, offset)
	if err != nil {
		return nil, err
	}
	axes, err := h.axes()
	if err != nil {
		return nil, err
	}
	length, err := h.dataSize(axes)
	if err != nil {
		return nil, err
	}
	if left := file.Size() - start; length > left {
		return nil, fmt.Errorf("a FITS header claims more than the %d bytes that follow it: %w",
			left, io.ErrUnexpectedEOF)
	}
	return &dataUnit{
		header:  h,
		axes:    axes,
		data:    io.NewSectionReader(file, start, length),
		isArray: offset == 0 || h["XTENSION"] == "IMAGE" || h["XTENSION"] == "IUEIMAGE",
		offset:  offset,
		next:    start + (length+recordSize-1)/recordSize*recordSize,
	}, nil
}

func (u *dataUnit) isImage() bool {
	return u.isArray && len(u.axes) >= 2 && !slices.Contains(u.axes, 0)
}

func (u *dataUnit) isCompressedImage() bool { return !u.isArray && u.header["ZIMAGE"] == "T" }

// imagesFrom counts the images from offset to the end of the file, or to the first damage.
func imagesFrom(file *io.SectionReader, offset int64) (count int) {
	for begins(file, offset, "XTENSION=") {
		u, err := readUnit(file, offset)
		if err != nil {
			break
		}
		if u.isImage() || u.isCompressedImage() {
			count++
		}
		offset = u.next
	}
	return count
}

// begins reports whether the file has text at offset, or ends within it.
func begins(file io.ReaderAt, offset int64, text string) bool {
	found := make([]byte, len(text))
	count, _ := file.ReadAt(found, offset) // An error shows in the count.
	return count > 0 && string(found[:count]) == text[:count]
}

func newImage(file *io.SectionReader, u *dataUnit) (*Image, error) {
	h, axes, data := u.header, u.axes, u.data
	coding, err := newCoding(h)
	if err != nil {
		return nil, err
	}
	if product(axes...) > data.Size()/int64(coding.stored.Size()) {
		return nil, h.invalid("GCOUNT")
	}
	if product(axes...) > math.MaxInt {
		return nil, Unsupported("a FITS image of more values than this system can count")
	}
	return &Image{
		Width:  int(axes[0]),
		Height: int(axes[1]),
		Frames: int(product(axes[2:]...)),
		Type:   coding.physicalType(),
		Others: imagesFrom(file, u.next),
		file:   file,
		unit:   u,
		coding: coding,
	}, nil
}

// runLength is the most values that are held at a time.
const runLength = 1 << 13

// Samples hands put the values of a frame, counted from 0, in runs: values[i]
// belongs at the index first+i*step, with the rows in the order of the file. A run
// may end within a row, and its memory is used again. The values are scaled by
// BZERO and BSCALE, and BLANK is NaN.
func (m *Image) Samples(frame int, put func(first, step int, values []float64)) error {
	count, size := m.Width*m.Height, m.coding.stored.Size()
	values := make([]float64, min(count, runLength))
	raw := make([]byte, len(values)*size)
	for first := 0; first < count; first += runLength {
		length := min(runLength, count-first)
		if err := readAt(m.unit.data, raw[:length*size], int64(frame*count+first)*int64(size)); err != nil {
			return fmt.Errorf("reading the FITS image: %w", err)
		}
		m.coding.decode(values[:length], raw)
		put(first, 1, values[:length])
	}
	return nil
}
