package tifffile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// Writer writes an uncompressed little-endian TIFF, with a page for each frame.
// A page is its directory followed by one strip, so every offset is known beforehand.
type Writer struct {
	out           io.Writer
	width, height int
	channels      int
	frames        int
	sampleType    entries.Type
	// word is the bytes of an offset: 4, or 8 in BigTIFF.
	word int
	// written is the number of frames so far.
	written int
}

// NewWriter returns a writer of frames with 1 or 3 channels of Uint8, Uint16 or
// Float32. The file is complete once all of them are written.
func NewWriter(w io.Writer, width, height, channels, frames int, t entries.Type) (*Writer, error) {
	if t != entries.Uint8 && t != entries.Uint16 && t != entries.Float32 {
		return nil, fmt.Errorf("a TIFF is not written with samples of the type %s", t)
	}
	const mostBytes = 1 << 60 // It keeps every offset within an int64.
	bytes := float64(width) * float64(height) * float64(channels*t.Size()) * float64(frames)
	if min(width, height, frames) < 1 || max(width, height, frames) >= math.MaxInt32 || bytes > mostBytes ||
		(channels != 1 && channels != 3) {
		return nil, fmt.Errorf("a TIFF cannot hold %d×%d×%d×%d samples", frames, height, width, channels)
	}
	writer := &Writer{out: w, width: width, height: height, channels: channels, frames: frames, sampleType: t, word: 4}
	if writer.pageOffset(frames) > math.MaxUint32 {
		writer.word = 8
	}
	return writer, nil
}

// The directory of a page lies in a space of fixed size.
const (
	headerSpace    = 16
	directorySpace = 272
	// listSpace is the room for one of the two lists of three values that end that space.
	listSpace = 8
)

func (w *Writer) stripBytes() uint64 {
	return uint64(w.width) * uint64(w.height) * uint64(w.channels*w.sampleType.Size())
}

// padding returns the bytes after a strip, since a directory must begin at an even offset.
func (w *Writer) padding() uint64 { return w.stripBytes() % 2 }

func (w *Writer) pageOffset(frame int) uint64 {
	return headerSpace + uint64(frame)*(directorySpace+w.stripBytes()+w.padding())
}

// WriteFrame writes the next frame, laid out as (y*width+x)*channels+c. For a type
// of whole numbers the samples must be whole and within its range.
func (w *Writer) WriteFrame(samples []float32) error {
	size := w.sampleType.Size()
	if w.written == w.frames {
		return errors.New("the TIFF has all its frames already")
	}
	if uint64(len(samples)*size) != w.stripBytes() {
		return fmt.Errorf("a frame of %d×%d×%d samples was given %d", w.height, w.width, w.channels, len(samples))
	}
	start := w.directory()
	if w.written == 0 {
		start = append(w.header(), start...)
	}
	_, err := w.out.Write(start)
	if err != nil {
		return err
	}
	const atOnce = 1 << 14
	data := make([]byte, 0, atOnce*size)
	for part := range slices.Chunk(samples, atOnce) {
		_, err = w.out.Write(w.encode(data, part))
		if err != nil {
			return err
		}
	}
	w.written++
	_, err = w.out.Write(make([]byte, w.padding()))
	return err
}

// encode appends the samples to data.
func (w *Writer) encode(data []byte, samples []float32) []byte {
	switch w.sampleType {
	case entries.Uint8:
		for _, v := range samples {
			data = append(data, uint8(v))
		}
	case entries.Uint16:
		for _, v := range samples {
			data = binary.LittleEndian.AppendUint16(data, uint16(v))
		}
	default:
		for _, v := range samples {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
		}
	}
	return data
}

func (w *Writer) header() []byte {
	header := make([]byte, headerSpace)
	copy(header, []byte{'I', 'I', versionClassic})
	if w.word == 8 {
		copy(header[2:], []byte{versionBig, 0, byte(w.word)})
	}
	putUnsigned(header[w.word:2*w.word], binary.LittleEndian, w.pageOffset(0))
	return header
}

// directory returns that of the next frame.
func (w *Writer) directory() []byte {
	order := binary.LittleEndian
	offset := w.pageOffset(w.written)
	photometric, format, offsetType := blackIsZero, formatUnsigned, uint16(typeLong)
	if w.channels == 3 {
		photometric = rgb
	}
	if w.sampleType == entries.Float32 {
		format = formatFloat
	}
	if w.word == 8 {
		offsetType = typeLong8
	}
	data := make([]byte, directorySpace)
	fields := 0
	free := directorySpace - 2*listSpace
	// add appends a field that repeats one value count times.
	add := func(name tag, valueType uint16, count int, value uint64) {
		entry := data[countSize(w.word)+fields*fieldSize(w.word):]
		fields++
		order.PutUint16(entry, uint16(name))
		order.PutUint16(entry[2:], valueType)
		putUnsigned(entry[4:][:w.word], order, uint64(count))
		values := entry[4+w.word:][:w.word]
		size := valueSize(valueType)
		if count*size > w.word {
			putUnsigned(values, order, offset+uint64(free))
			values = data[free:]
			free += listSpace
		}
		for i := range count {
			putUnsigned(values[i*size:][:size], order, value)
		}
	}
	add(tagWidth, typeLong, 1, uint64(w.width))
	add(tagHeight, typeLong, 1, uint64(w.height))
	add(tagBitsPerSample, typeShort, w.channels, uint64(8*w.sampleType.Size()))
	add(tagCompression, typeShort, 1, uncompressed)
	add(tagPhotometric, typeShort, 1, uint64(photometric))
	add(tagStripOffsets, offsetType, 1, offset+directorySpace)
	add(tagSamplesPerPixel, typeShort, 1, uint64(w.channels))
	add(tagRowsPerStrip, typeLong, 1, uint64(w.height))
	add(tagStripByteCounts, offsetType, 1, w.stripBytes())
	add(tagSampleFormat, typeShort, w.channels, uint64(format))
	putUnsigned(data[:countSize(w.word)], order, uint64(fields))
	if w.written+1 < w.frames {
		next := data[countSize(w.word)+fields*fieldSize(w.word):]
		putUnsigned(next[:w.word], order, w.pageOffset(w.written+1))
	}
	return data
}
