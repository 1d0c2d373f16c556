package imagefile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"image"
	"io"
	"strings"

	"golang.org/x/image/bmp"
)

// These are the sizes of a BMP's first header, of the oldest second one that Go reads, and of
// the oldest that has a mask for alpha.
const bmpFileHeader, bmpInfo, bmpInfoV3 = 14, 40, 56

// These are two values of bmpHeader.Compression.
const bmpPlain, bmpMasks = 0, 3

// bmpHeader is Windows's BITMAPFILEHEADER and BITMAPINFOHEADER.
type bmpHeader struct {
	Magic [2]byte
	_     [2]uint32
	// PixelsAt is the offset of the pixels in the file.
	PixelsAt uint32
	// InfoSize is the size of the second header, which tells its version.
	InfoSize      uint32
	Width, Height int32
	Planes        uint16
	// Depth is the number of bits in a pixel.
	Depth       uint16
	Compression uint32
	_           [5]uint32
}

func bmpConfig(r io.Reader) (image.Config, error) { return bmp.DecodeConfig(withoutSpareByte(r)) }

func decodeBMP(r io.Reader) (image.Image, error) { return bmp.Decode(withoutSpareByte(r)) }

// withoutSpareByte returns a BMP as Go decodes it rightly. If its pixels have a fourth
// byte that no mask claims for alpha, it gets the oldest header, in which Go ignores that byte.
func withoutSpareByte(r io.Reader) io.Reader {
	const (
		shortest = bmpFileHeader + bmpInfo
		// colourMasks put blue, green and red into the first three bytes of a pixel.
		colourMasks = "\x00\x00\xff\x00" + "\x00\xff\x00\x00" + "\xff\x00\x00\x00"
		emptyMask   = "\x00\x00\x00\x00"
	)
	file := bufio.NewReader(r)
	// A file that is cut short is left to the decoder.
	start, _ := file.Peek(shortest + len(colourMasks) + len(emptyMask))
	var h bmpHeader
	if _, err := binary.Decode(start, binary.LittleEndian, &h); err != nil || h.Depth != 32 {
		return file
	}
	alphaMask, usualColours := strings.CutPrefix(string(start[shortest:]), colourMasks)
	noAlpha := h.InfoSize < bmpInfoV3 || alphaMask == emptyMask
	spare := h.Compression == bmpPlain || h.Compression == bmpMasks && usualColours && noAlpha
	if !spare || h.InfoSize < bmpInfo || int64(h.PixelsAt) < bmpFileHeader+int64(h.InfoSize) {
		return file
	}
	_, _ = file.Discard(int(h.PixelsAt))
	h.PixelsAt, h.InfoSize, h.Compression = shortest, bmpInfo, bmpPlain
	header, _ := binary.Append(nil, binary.LittleEndian, h)
	return io.MultiReader(bytes.NewReader(header), file)
}
