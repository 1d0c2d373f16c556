package imagefile

import (
	"bufio"
	"encoding/binary"
	"image"
	"image/jpeg"
	"io"
	"iter"
)

// These markers are from table B.1 of ITU-T T.81.
const (
	markerPrefix = 0xFF
	temporary    = 0x01
	firstRestart = 0xD0
	startOfImage = 0xD8
	endOfImage   = 0xD9
	startOfScan  = 0xDA
)

// jpegSegments gives the marker and the data of each segment before the first scan, as
// far as they can be read. The data is valid until the next is given.
func jpegSegments(file io.Reader) iter.Seq2[byte, []byte] {
	const lengthSize = 2 // A segment's length counts itself.
	return func(yield func(byte, []byte) bool) {
		r, buffer := bufio.NewReader(file), make([]byte, 1<<16)
		for {
			marker, err := nextMarker(r)
			if err != nil || marker == startOfScan || marker == endOfImage {
				return
			}
			var length uint16
			if err := binary.Read(r, binary.BigEndian, &length); err != nil || length < lengthSize {
				return
			}
			segment := buffer[:length-lengthSize]
			if _, err := io.ReadFull(r, segment); err != nil || !yield(marker, segment) {
				return
			}
		}
	}
}

// nextMarker skips fill bytes and the markers that have no segment, except that which ends the image.
func nextMarker(r io.ByteReader) (byte, error) {
	var previous byte
	for {
		current, err := r.ReadByte()
		if err != nil {
			return 0, err
		}
		alone := current <= temporary || firstRestart <= current && current <= startOfImage
		if previous == markerPrefix && current != markerPrefix && !alone {
			return current, nil
		}
		previous = current
	}
}

// decodeJPEG interpolates the subsampled channels of a JPEG that is stored as
// RGB, as libjpeg does. Go repeats their samples instead, which is harmless for
// chroma but, in green, makes the whole picture blocky.
func decodeJPEG(r io.Reader) (image.Image, error) {
	decoded, err := jpeg.Decode(r)
	rgb, isRGB := decoded.(*image.RGBA)
	if err != nil || !isRGB {
		return decoded, err
	}
	const red, green, blue, pixelBytes = 0, 1, 2, 4
	size := rgb.Rect.Size()
	rows := axis{pix: rgb.Pix, length: size.X, step: pixelBytes, lines: size.Y, lineStep: rgb.Stride}
	columns := axis{pix: rgb.Pix, length: size.Y, step: rgb.Stride, lines: size.X, lineStep: pixelBytes}
	for _, a := range []axis{rows, columns} {
		for _, channel := range []int{green, blue} {
			// Red is never subsampled. If it repeats too, the picture itself has doubled pixels.
			if a.repeats(channel) && !a.repeats(red) {
				a.interpolate(channel)
			}
		}
	}
	return rgb, nil
}

// axis is a view of an image as parallel lines: its rows, or its columns.
type axis struct {
	pix      []uint8 // pix holds channel c of pixel i of a line at line*lineStep + i*step + c.
	length   int     // length is the number of pixels in a line.
	step     int     // step is the distance between neighbours in a line.
	lines    int     // lines is the number of lines.
	lineStep int     // lineStep is the distance between neighbouring lines.
}

// repeats reports whether the channel's samples come in equal pairs along every line.
func (a axis) repeats(channel int) bool {
	for line := range a.lines {
		pix := a.pix[line*a.lineStep+channel:]
		for i := 1; i < a.length; i += 2 {
			if pix[i*a.step] != pix[(i-1)*a.step] {
				return false
			}
		}
	}
	return true
}

// interpolate filters by 1, 2, 1, which turns repeated samples into linear ramps.
func (a axis) interpolate(channel int) {
	for line := range a.lines {
		pix := a.pix[line*a.lineStep+channel:]
		before := int(pix[0])
		for i := range a.length {
			here := int(pix[i*a.step])
			after := int(pix[min(i+1, a.length-1)*a.step])
			rounding := 1 + i%2 // halves go down and up in turn, which leaves no bias
			pix[i*a.step] = uint8((before + 2*here + after + rounding) / 4)
			before = here
		}
	}
}
