package imagefile

import (
	"encoding/binary"
	"io"
	"iter"
	"math"
)

// pngChunks yields the name and the data of each whole chunk of a PNG file.
func pngChunks(content *io.SectionReader) iter.Seq2[string, *io.SectionReader] {
	const signatureSize, headSize, checksumSize = 8, 8, 4
	return func(yield func(string, *io.SectionReader) bool) {
		var head [headSize]byte
		for offset := int64(signatureSize); ; {
			if _, err := content.ReadAt(head[:], offset); err != nil {
				return
			}
			name, length := string(head[4:]), int64(binary.BigEndian.Uint32(head[:]))
			for _, letter := range name {
				if (letter < 'A' || letter > 'Z') && (letter < 'a' || letter > 'z') {
					return
				}
			}
			data := io.NewSectionReader(content, offset+headSize, length)
			offset += headSize + length + checksumSize
			if offset > content.Size() || !yield(name, data) || name == "IEND" {
				return
			}
		}
	}
}

// pngFrames returns the number of frames of an animated PNG, of which Go decodes one, and else 1.
// The animation's control chunk precedes the pixels.
func pngFrames(content *io.SectionReader) int {
	for name, data := range pngChunks(content) {
		if name == "IDAT" {
			break
		}
		if name == "acTL" {
			var count uint32
			if err := binary.Read(data, binary.BigEndian, &count); err == nil {
				return int(min(max(count, 1), math.MaxInt32))
			}
		}
	}
	return 1
}

// greyPNG reports whether content is a PNG without colour. The decoded image
// cannot tell, since grey with alpha is decoded as colour.
func greyPNG(content *io.SectionReader) bool {
	const (
		colourTypeOffset = 25 // in the IHDR chunk, which is always the first
		hasColour        = 2  // a bit of the colour type
	)
	var colourType [1]byte
	_, err := content.ReadAt(colourType[:], colourTypeOffset)
	return err == nil && colourType[0]&hasColour == 0
}
