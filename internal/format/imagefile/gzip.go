package imagefile

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"iter"
	"math"

	"github.com/patchdict/patchdict/internal/format/fitsfile"
)

// maxUnpacked is the most bytes that a gzip file may expand to.
const maxUnpacked = 1_000_000_000

// gzipHeader reads through a gzipped FITS file, which checks it and gives its size.
func gzipHeader(content *io.SectionReader, variable string) (layout, error) {
	start := make([]byte, len(fitsfile.Magic))
	_, _ = unpacked(content, math.MaxInt64).ReadAt(start, 0) // An error shows in what is missing.
	if string(start) != fitsfile.Magic {
		return layout{}, refusal{notImage("a gzip file without FITS inside; unpack it with gunzip")}
	}
	stream, err := gzip.NewReader(rewound(content))
	if err != nil {
		return layout{}, err
	}
	size, err := io.Copy(io.Discard, io.LimitReader(stream, maxUnpacked+1))
	if err != nil {
		return layout{}, err
	}
	if size > maxUnpacked {
		return layout{}, refusal{fmt.Errorf("the file expands past the limit of %d GB for gzip; unpack it with gunzip",
			maxUnpacked/1_000_000_000)}
	}
	h, err := fitsHeader(unpacked(content, size), variable)
	h.unpackedSize = size
	return h, err
}

func gzipFrames(content *io.SectionReader, f *File) iter.Seq[frame] {
	return fitsFrames(unpacked(content, f.layout.unpackedSize), f)
}

// unpacked returns the first size bytes that a gzip file expands to.
func unpacked(packed *io.SectionReader, size int64) *io.SectionReader {
	return io.NewSectionReader(&unpacker{packed: packed}, 0, size)
}

// unpacker reads within a gzip file, and holds only a window of it. A read that begins
// before the last one unpacks the file from its start again. It serves one goroutine.
type unpacker struct {
	packed *io.SectionReader
	// window begins at offset. It is nil before the first read.
	window *bufio.Reader
	offset int64
}

func (u *unpacker) ReadAt(data []byte, offset int64) (int, error) {
	if u.window == nil || offset < u.offset {
		stream, err := gzip.NewReader(rewound(u.packed))
		if err != nil {
			return 0, err
		}
		u.window, u.offset = bufio.NewReader(stream), 0
	}
	skipped, err := u.window.Discard(int(offset - u.offset))
	u.offset += int64(skipped)
	if err != nil {
		return 0, err
	}
	u.window = bufio.NewReaderSize(u.window, len(data)) // This keeps a window that is large enough.
	found, err := u.window.Peek(len(data))
	return copy(data, found), err
}
