package undecoded

import (
	"encoding/binary"
	"io"
)

// examineWebP follows "WebP Container Specification".
func examineWebP(content *io.SectionReader) findings {
	const sizeAt, sizeEnd = 4, 8 // The size counts the bytes that follow it.
	head := bytesAt(content, 0, sizeEnd)
	return findings{cutShort: head == nil || sizeEnd+int64(binary.LittleEndian.Uint32(head[sizeAt:])) > content.Size()}
}
