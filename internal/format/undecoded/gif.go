package undecoded

import (
	"errors"
	"io"

	"github.com/patchdict/patchdict/internal/format/gifframes"
)

func examineGIF(content *io.SectionReader) findings {
	err := gifframes.Check(content)
	if errors.Is(err, gifframes.ErrOverhang) {
		return findings{cause: err.Error()}
	}
	return findings{cutShort: errors.Is(err, io.ErrUnexpectedEOF)}
}
