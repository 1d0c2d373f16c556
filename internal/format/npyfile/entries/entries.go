// Package entries reads and writes the numbers of an array as they follow each
// other in a file. NumPy and MATLAB store them alike, behind different headers.
package entries

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Count returns the number of entries in an array of the given shape. For a
// negative length, or bytes beyond an int, it returns a number that no file holds.
func Count(shape []int) int {
	const most = math.MaxInt / widest
	if slices.Contains(shape, 0) && slices.Min(shape) == 0 {
		return 0
	}
	count := 1
	for _, length := range shape {
		if length <= 0 || count > most/length {
			return most
		}
		count *= length
	}
	return count
}

// ErrCutShort says that a file ends before its array does.
var ErrCutShort = errors.New("the array is cut short")

// bufferSize is the number of bytes that are converted at a time. They stay in the cache.
const bufferSize = 1 << 16

// Reader gives the entries of an array in the order of the file, in parts of any size.
type Reader struct {
	source    io.Reader
	stored    Type
	bigEndian bool
	// left is the number of entries that have not been read.
	left int
	// present tells that source is known to hold them all.
	present bool
	buffer  []byte
}

// NewReader returns a reader of the count entries that source begins with.
func NewReader(source io.Reader, stored Type, order binary.ByteOrder, count int) *Reader {
	return &Reader{source: source, stored: stored, bigEndian: order == binary.BigEndian, left: count}
}

// CheckBytes fails if a source with that many bytes left cannot hold the
// remaining entries. Once it has passed, a read takes its memory in one piece.
func (r *Reader) CheckBytes(bytes int64) error {
	needed := int64(r.left) * int64(r.stored.Size())
	if bytes < needed {
		return fmt.Errorf("%w: it has %d of its %d bytes", ErrCutShort, max(bytes, 0), needed)
	}
	r.present = true
	return nil
}

// Read returns the next count entries. Memory grows with the data that is
// there, not with what a header claims.
func (r *Reader) Read(count int) ([]float64, error) { return Next[float64](r, count, nil) }

// Next is [Reader.Read] in either precision. It uses the memory of spare, if that is enough.
func Next[T float](r *Reader, count int, spare []T) ([]T, error) {
	size := r.stored.Size()
	if size == 0 {
		return nil, fmt.Errorf("the array holds %s", r.stored.Refusal())
	}
	if count < 0 || count > r.left {
		return nil, fmt.Errorf("%d entries were asked for, and the array has %d left", count, r.left)
	}
	if r.buffer == nil {
		r.buffer = make([]byte, min(bufferSize, r.left*size))
	}
	out := spare[:0]
	if r.present && cap(out) < count {
		out = make([]T, 0, count)
	}
	for len(out) < count {
		part := min(len(r.buffer)/size, count-len(out))
		if len(out)+part > cap(out) {
			out = append(make([]T, 0, min(2*len(out)+part, count)), out...)
		}
		if err := readPart(r, out[len(out):len(out)+part]); err != nil {
			return nil, err
		}
		r.left -= part
		out = out[:len(out)+part]
	}
	return out, nil
}

// readPart reads as many entries as part has, which the buffer has room for.
func readPart[T float](r *Reader, part []T) error {
	size := r.stored.Size()
	// Floats that are stored as they are wanted go straight to their place.
	if (r.stored == Float32 || r.stored == Float64) && size == int(unsafe.Sizeof(part[0])) && !cpu.IsBigEndian {
		return r.fill(unsafe.Slice((*byte)(unsafe.Pointer(&part[0])), len(part)*size))
	}
	raw := r.buffer[:len(part)*size]
	if err := r.fill(raw); err != nil {
		return err
	}
	decode(part, raw, r.stored)
	return nil
}

// fill reads whole entries into raw, and leaves them little-endian.
func (r *Reader) fill(raw []byte) error {
	_, err := io.ReadFull(r.source, raw)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrCutShort
	}
	if err != nil {
		return fmt.Errorf("the array is damaged: %w", err)
	}
	if r.bigEndian {
		for entry := range slices.Chunk(raw, r.stored.Size()) {
			slices.Reverse(entry)
		}
	}
	return nil
}

// Write writes parts as little-endian float64. It fails unless they hold count entries in all.
func Write(w io.Writer, count int, parts iter.Seq[[]float64]) error {
	buffered := bufio.NewWriterSize(w, bufferSize)
	written := 0
	for part := range parts {
		for values := range slices.Chunk(part, bufferSize/widest) {
			if err := binary.Write(buffered, binary.LittleEndian, values); err != nil {
				return err
			}
		}
		written += len(part)
	}
	if written != count {
		return fmt.Errorf("an array of %d entries was given %d", count, written)
	}
	return buffered.Flush()
}
