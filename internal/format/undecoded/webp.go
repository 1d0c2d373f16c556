package undecoded

import (
	"encoding/binary"
	"io"
)

// examineWebP follows "WebP Container Specification".
func examineWebP(content *io.SectionReader) (found findings) {
	const (
		sizeAt, sizeEnd = 4, 8 // The size counts the bytes that follow it.
		firstChunkAt    = 12
		flagsAt         = 20
		animationFlag   = 1 << 1
	)
	head := bytesAt(content, 0, flagsAt+1)
	if head == nil {
		return findings{cutShort: true}
	}
	found.cutShort = sizeEnd+int64(binary.LittleEndian.Uint32(head[sizeAt:])) > content.Size()
	if string(head[firstChunkAt:firstChunkAt+4]) == "VP8X" && head[flagsAt]&animationFlag != 0 {
		found.cause = "it is animated"
	}
	return found
}
