package undecoded

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
)

// These are the sizes of a BMP's first header, and of each version of its second.
const (
	bmpFileHeader                 = 14
	bmpCore, bmpShortOS2, bmpOS2  = 12, 16, 64
	bmpInfo, bmpInfoV2, bmpInfoV3 = 40, 52, 56
	bmpInfoV4, bmpInfoV5          = 108, 124
)

// These are the values of bmpHeader.Compression.
const (
	bmpPlain = iota
	bmpRuns8
	bmpRuns4
	bmpMasks
	bmpJPEG
	bmpPNG
	bmpAlphaMasks
)

// These masks put blue, green, red and then alpha into the bytes of a pixel.
const (
	colourMasks = "\x00\x00\xff\x00" + "\x00\xff\x00\x00" + "\xff\x00\x00\x00"
	usualMasks  = colourMasks + "\x00\x00\x00\xff"
)

// bmpHeader is Windows's BITMAPFILEHEADER and BITMAPINFOHEADER.
type bmpHeader struct {
	Magic    [2]byte
	FileSize uint32
	_        uint32
	// PixelsAt is the offset of the pixels in the file.
	PixelsAt uint32
	// InfoSize is the size of the second header, which tells its version.
	InfoSize uint32
	Width    int32
	// Height is negative if the top row comes first.
	Height int32
	Planes uint16
	// Depth is the number of bits in a pixel.
	Depth       uint16
	Compression uint32
	// PixelBytes is the size of the pixels, if they are compressed.
	PixelBytes uint32
	_          [2]int32
	// Colours is the length of the palette, or 0 for all that Depth allows.
	Colours uint32
	_       uint32
}

func examineBMP(content *io.SectionReader) findings {
	const infoSizeEnd = bmpFileHeader + 4
	raw := make([]byte, bmpFileHeader+bmpInfo)
	count, _ := content.ReadAt(raw, 0) // A small OS/2 file may be shorter, and leaves zeros.
	var h bmpHeader
	if _, err := binary.Decode(raw, binary.LittleEndian, &h); err != nil || count < infoSizeEnd {
		return findings{cutShort: true}
	}
	switch h.InfoSize {
	case bmpCore, bmpShortOS2, bmpOS2:
		return findings{cause: "it is an OS/2 bitmap", cutShort: int64(h.FileSize) > content.Size()}
	case bmpInfo, bmpInfoV2, bmpInfoV3, bmpInfoV4, bmpInfoV5:
		if content.Size() < bmpFileHeader+int64(h.InfoSize) {
			return findings{cutShort: true}
		}
		return findings{cause: h.cause(content), cutShort: h.end() > float64(content.Size())}
	}
	return findings{}
}

// WithoutSpareByte returns a BMP as Go decodes it rightly. If its pixels have a fourth
// byte that no mask claims for alpha, it gets the oldest header, in which Go ignores that byte.
func WithoutSpareByte(r io.Reader) io.Reader {
	const shortest = bmpFileHeader + bmpInfo
	file := bufio.NewReader(r)
	start, _ := file.Peek(shortest + len(usualMasks)) // A file that is cut short is left to the decoder.
	var h bmpHeader
	if _, err := binary.Decode(start, binary.LittleEndian, &h); err != nil || h.Depth != 32 {
		return file
	}
	alphaMask, usualColours := strings.CutPrefix(string(start[shortest:]), colourMasks)
	noAlpha := h.InfoSize < bmpInfoV3 || alphaMask == "\x00\x00\x00\x00"
	spare := h.Compression == bmpPlain || h.Compression == bmpMasks && usualColours && noAlpha
	if !spare || h.InfoSize < bmpInfo || int64(h.PixelsAt) < bmpFileHeader+int64(h.InfoSize) {
		return file
	}
	_, _ = file.Discard(int(h.PixelsAt))
	h.PixelsAt, h.InfoSize, h.Compression = shortest, bmpInfo, bmpPlain
	header, _ := binary.Append(nil, binary.LittleEndian, h)
	return io.MultiReader(bytes.NewReader(header), file)
}

// end returns where the pixels end. It is a float so that no claim overflows.
func (h bmpHeader) end() float64 {
	const wordBits, wordBytes = 32, 4 // Rows are padded to whole words.
	if h.Compression != bmpPlain && h.Compression != bmpMasks && h.Compression != bmpAlphaMasks {
		return float64(h.PixelsAt) + float64(h.PixelBytes)
	}
	words := (int64(h.Width)*int64(h.Depth) + wordBits - 1) / wordBits
	rows := max(float64(h.Height), -float64(h.Height))
	return float64(h.PixelsAt) + float64(words*wordBytes)*rows
}

func (h bmpHeader) cause(content *io.SectionReader) string {
	const deepestPalette, colourSize = 8, 4
	colours := int64(0)
	if h.Depth <= deepestPalette {
		colours = int64(h.Colours)
		if colours == 0 {
			colours = 1 << h.Depth
		}
	}
	masked := h.Compression == bmpMasks || h.Compression == bmpAlphaMasks
	switch {
	case h.Planes != 1 || h.Width <= 0 || h.Height == 0 || h.Compression > bmpAlphaMasks:
		return ""
	case h.Compression == bmpRuns8 || h.Compression == bmpRuns4:
		return "it is run-length encoded"
	case h.Compression == bmpJPEG:
		return "it wraps a JPEG"
	case h.Compression == bmpPNG:
		return "it wraps a PNG"
	case h.Depth == 16 || h.Depth == 64:
		return fmt.Sprintf("it has %d bits a pixel", h.Depth)
	case !slices.Contains([]uint16{1, 2, 4, 8, 24, 32}, h.Depth):
		return ""
	case masked && !h.hasUsualMasks(content):
		return fmt.Sprintf("it has %d bits a pixel with colour masks", h.Depth)
	case h.InfoSize == bmpInfoV2 || h.InfoSize == bmpInfoV3:
		return fmt.Sprintf("it has Adobe's header of %d bytes", h.InfoSize)
	case int64(h.PixelsAt) > bmpFileHeader+int64(h.InfoSize)+colours*colourSize:
		return "it has a gap or a spare palette before its pixels"
	}
	return ""
}

// hasUsualMasks reports whether the masks are the only ones that Go takes: blue, green, red and alpha.
func (h bmpHeader) hasUsualMasks(content *io.SectionReader) bool {
	masks := bytesAt(content, bmpFileHeader+bmpInfo, len(usualMasks))
	return h.Compression == bmpMasks && h.InfoSize > bmpInfo && string(masks) == usualMasks
}
