package tifffile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// Stack describes the frames of a file to write.
type Stack struct {
	Frames, Height, Width int
	// Channels counts grey or RGB, and then perhaps alpha, unless the metadata calls them separate.
	Channels int
	// Type is one of integers, Float32 or Float64.
	Type entries.Type
	metadata.Metadata
}

// Writer writes an uncompressed TIFF, with a page for each frame. All directories come
// first, since ImageJ expects the pixels of a stack in one piece.
type Writer struct {
	out io.Writer
	Stack
	order binary.ByteOrder
	// word is the bytes of an offset: 4, or 8 in BigTIFF.
	word int
	// written is the number of frames so far.
	written int
}

// NewWriter returns a writer whose file is complete once all frames are written. The stack must be
// within the limits of reading, which are far below those of a TIFF.
func NewWriter(w io.Writer, s Stack) *Writer {
	writer := &Writer{out: w, Stack: s, order: binary.LittleEndian, word: 4}
	if s.BigEndian {
		writer.order = binary.BigEndian
	}
	bytes := float64(s.Width) * float64(s.Height) * float64(s.Channels*s.Type.Size()) * float64(s.Frames)
	if float64(len(writer.directories(0)))+bytes > math.MaxUint32 {
		writer.word = 8
	}
	return writer
}

// strips returns their number in a frame.
func (w *Writer) strips() int {
	if w.Planar {
		return w.Channels
	}
	return 1
}

// WriteFrame writes the next frame, which it takes row by row, laid out as x*channels+c. If the stack
// is planar, it takes all rows of one channel after another. Each value becomes the nearest of the type.
func (w *Writer) WriteFrame(rows iter.Seq[[]float64]) error {
	if w.written == w.Frames {
		return errors.New("the TIFF has all its frames already")
	}
	if w.written == 0 {
		if _, err := w.out.Write(w.directories(len(w.directories(0)))); err != nil {
			return err
		}
	}
	w.written++
	var data []byte
	count := 0
	for row := range rows {
		data = w.Type.Append(data[:0], w.order, row...)
		if _, err := w.out.Write(data); err != nil {
			return err
		}
		count += len(row)
	}
	if count != w.Height*w.Width*w.Channels {
		return fmt.Errorf("a frame of %d×%d×%d samples was given %d", w.Height, w.Width, w.Channels, count)
	}
	return nil
}

// directories returns the file up to its pixels, given where those begin. Its length does not depend on that.
func (w *Writer) directories(pixelsAt int) []byte {
	file := w.appendNumber([]byte("II"), 2, versionClassic)
	if w.word == 8 {
		file = w.appendNumber(w.appendNumber(file[:2], 2, versionBig), 2, uint64(w.word))
		file = append(file, 0, 0)
	}
	if w.BigEndian {
		copy(file, "MM")
	}
	link := len(file) // Here stands the offset of the next directory.
	file = w.appendNumber(file, w.word, 0)
	placed := map[uint16]int{} // Pages share the values that do not fit a field.
	for frame := range w.Frames {
		tags := w.tags(frame, pixelsAt)
		table := w.appendNumber(nil, countSize(w.word), uint64(len(tags)))
		for _, t := range tags {
			table = w.appendNumber(w.appendNumber(table, 2, uint64(t.Number)), 2, uint64(t.Type))
			table = w.appendNumber(table, w.word, t.Count)
			if len(t.Data) <= w.word {
				table = append(append(table, t.Data...), make([]byte, w.word-len(t.Data))...)
				continue
			}
			if placed[t.Number] == 0 || tag(t.Number) == tagStripOffsets {
				placed[t.Number] = len(file)
				file = append(append(file, t.Data...), make([]byte, len(t.Data)%2)...) // Offsets must be even.
			}
			table = w.appendNumber(table, w.word, uint64(placed[t.Number]))
		}
		putUnsigned(file[link:][:w.word], w.order, uint64(len(file)))
		link = len(file) + len(table)
		file = w.appendNumber(append(file, table...), w.word, 0)
	}
	const alignment = 16 // Programs that map the file want its floats aligned.
	return append(file, make([]byte, -len(file)&(alignment-1))...)
}

func (w *Writer) appendNumber(data []byte, size int, value uint64) []byte {
	data = append(data, make([]byte, size)...)
	putUnsigned(data[len(data)-size:], w.order, value)
	return data
}

// tags returns the fields of a frame's directory, in order.
func (w *Writer) tags(frame, pixelsAt int) (tags []metadata.Tag) {
	add := func(name tag, valueType uint16, values ...uint64) {
		t := metadata.Tag{Number: uint16(name), Type: valueType, Count: uint64(len(values))}
		for _, v := range values {
			t.Data = w.appendNumber(t.Data, valueSize(valueType), v)
		}
		tags = append(tags, t)
	}
	var photometric, format, extra uint64 = blackIsZero, formatUnsigned, 0
	colours, offsetType := 1, uint16(typeLong)
	switch {
	case w.Channels >= 3 && !w.Separate:
		photometric, colours = rgb, 3
	case w.Black > 0:
		photometric = whiteIsZero
	}
	if !w.Separate {
		extra = straightAlpha
	}
	switch {
	case w.Type.IsFloat():
		format = formatFloat
	case w.Type.IsSigned():
		format = formatSigned
	}
	if w.word == 8 {
		offsetType = typeLong8
	}
	stripBytes := uint64(w.Width) * uint64(w.Height) * uint64(w.Channels/w.strips()*w.Type.Size())
	offsets := make([]uint64, w.strips())
	for i := range offsets {
		offsets[i] = uint64(pixelsAt) + uint64(frame*w.strips()+i)*stripBytes
	}
	add(tagWidth, typeLong, uint64(w.Width))
	add(tagHeight, typeLong, uint64(w.Height))
	add(tagBitsPerSample, typeShort, slices.Repeat([]uint64{uint64(8 * w.Type.Size())}, w.Channels)...)
	add(tagCompression, typeShort, uncompressed)
	add(tagPhotometric, typeShort, photometric)
	add(tagStripOffsets, offsetType, offsets...)
	add(tagSamplesPerPixel, typeShort, uint64(w.Channels))
	add(tagRowsPerStrip, typeLong, uint64(w.Height))
	add(tagStripByteCounts, offsetType, slices.Repeat([]uint64{stripBytes}, w.strips())...)
	add(tagSampleFormat, typeShort, slices.Repeat([]uint64{format}, w.Channels)...)
	if w.strips() > 1 {
		add(tagPlanar, typeShort, separatePlanes)
	}
	if w.Channels > colours {
		add(tagExtraSamples, typeShort, slices.Repeat([]uint64{extra}, w.Channels-colours)...)
	}
	r := cmp.Or(w.Resolution, metadata.Resolution{X: 1, Y: 1, Unit: metadata.OtherUnit})
	add(tagResolutionUnit, typeShort, uint64(r.Unit))
	tags = append(tags, w.fraction(tagXResolution, r.X), w.fraction(tagYResolution, r.Y))
	if len(w.Profile) > 0 {
		tags = append(tags, bytesTag(tagProfile, typeUndefined, w.Profile))
	}
	if w.ColourTable.Count > 0 {
		tags = append(tags, w.ColourTable)
	}
	if w.NoData != nil {
		tags = append(tags, bytesTag(tagNoData, typeText, fmt.Appendf(nil, "%.17g\x00", *w.NoData)))
	}
	if frame == 0 {
		tags = append(tags, w.Tags...)
	}
	if frame == 0 && w.isDescribed() {
		tags = append(tags, bytesTag(tagDescription, typeText, []byte(w.Description+"\x00")))
	}
	slices.SortFunc(tags, func(a, b metadata.Tag) int { return cmp.Compare(a.Number, b.Number) })
	return tags
}

// isDescribed reports whether there is a description, and tifffile would not stumble on its shape.
func (w *Writer) isDescribed() bool {
	shape := description(w.Description).array().Shape
	return w.Description != "" && (shape == nil || entries.Count(shape) == w.Frames*w.Height*w.Width*w.Channels)
}

func bytesTag(name tag, valueType uint16, data []byte) metadata.Tag {
	return metadata.Tag{Number: uint16(name), Type: valueType, Count: uint64(len(data)), Data: data}
}

// fraction returns a rational field, with the largest power of ten below the line that leaves room above it.
func (w *Writer) fraction(name tag, value float64) metadata.Tag {
	below := 1e9
	for below > 1 && value*below > math.MaxInt32 {
		below /= 10
	}
	data := w.appendNumber(w.appendNumber(nil, 4, uint64(math.Round(value*below))), 4, uint64(below))
	return metadata.Tag{Number: uint16(name), Type: typeRational, Count: 1, Data: data}
}
