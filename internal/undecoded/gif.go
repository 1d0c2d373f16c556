package undecoded

import (
	"errors"
	"io"

	"github.com/patchdict/patchdict/internal/gifframes"
)

// examineGIF names no cause, since Go decodes the frames of every valid GIF.
func examineGIF(content *io.SectionReader) findings {
	return findings{cutShort: errors.Is(gifframes.Check(content), io.ErrUnexpectedEOF)}
}
