package undecoded

import (
	"encoding/binary"
	"io"
	"iter"
	"math"
)

// pngChunks yields the name of each whole chunk and where its data begin. It
// yields the name "" if the file ends first, and stops at what cannot be a chunk.
func pngChunks(content *io.SectionReader) iter.Seq2[string, int64] {
	const signatureSize, headSize, checksumSize = 8, 8, 4
	return func(yield func(string, int64) bool) {
		for offset := int64(signatureSize); ; {
			head := bytesAt(content, offset, headSize)
			if head == nil {
				yield("", offset)
				return
			}
			name, data := string(head[4:]), offset+headSize
			for _, letter := range name {
				if (letter < 'A' || letter > 'Z') && (letter < 'a' || letter > 'z') {
					return
				}
			}
			offset = data + int64(binary.BigEndian.Uint32(head)) + checksumSize
			if offset > content.Size() {
				yield("", data)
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
	for name := range pngChunks(content) {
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
	for name, data := range pngChunks(content) {
		if name == "IDAT" {
			break
		}
		if name == "acTL" {
			var count uint32
			if err := binary.Read(io.NewSectionReader(content, data, 4), binary.BigEndian, &count); err == nil {
				return int(min(max(count, 1), math.MaxInt32))
			}
		}
	}
	return 1
}
