package undecoded

import (
	"encoding/binary"
	"io"
	"iter"
	"math"
)

// PNGChunks yields the name and the data of each whole chunk. It yields the name "" and
// no data if the file ends first, and stops at what cannot be a chunk.
func PNGChunks(content *io.SectionReader) iter.Seq2[string, *io.SectionReader] {
	const signatureSize, headSize, checksumSize = 8, 8, 4
	return func(yield func(string, *io.SectionReader) bool) {
		for offset := int64(signatureSize); ; {
			head := bytesAt(content, offset, headSize)
			if head == nil {
				yield("", nil)
				return
			}
			name, length := string(head[4:]), int64(binary.BigEndian.Uint32(head))
			for _, letter := range name {
				if (letter < 'A' || letter > 'Z') && (letter < 'a' || letter > 'z') {
					return
				}
			}
			data := io.NewSectionReader(content, offset+headSize, length)
			offset += headSize + length + checksumSize
			if offset > content.Size() {
				yield("", nil)
				return
			}
			more := yield(name, data)
			if !more || name == "IEND" {
				return
			}
		}
	}
}

func examinePNG(content *io.SectionReader) (found findings) {
	for name := range PNGChunks(content) {
		switch name {
		case "":
			found.cutShort = true
		case "CgBI":
			found.cause = "it is in Apple's variant of PNG for iOS apps"
		}
	}
	return found
}

// pngFrames reads the count from the animation's control chunk, which precedes the pixels.
func pngFrames(content *io.SectionReader) int {
	for name, data := range PNGChunks(content) {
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
