package tifffile

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"

	"golang.org/x/image/ccitt"
	"golang.org/x/image/tiff/lzw"
)

// eachRow decodes the chunks that hold any sample from first to last, and calls
// use with each of their rows. The data is valid only during the call.
func (p Page) eachRow(first, last int, use func(c chunk, y int, data []byte) error) error {
	l := p.layout
	row := make([]byte, l.rowBytes())
	var scratch []byte
	if l.predictor == floatPredictor {
		scratch = make([]byte, len(row))
	}
	buffered := bufio.NewReader(nil)
	for i := range l.offsets {
		c := l.chunk(i)
		if c.plane > last || c.plane+l.interleaved() <= first {
			continue
		}
		offset := int64(l.offsets[i]) + p.shift
		length := min(l.byteCounts[i], uint64(l.file.size-offset))
		cut := length < l.byteCounts[i]
		var stored io.Reader = io.NewSectionReader(l.file, offset, int64(length))
		if l.lowBitFirst {
			stored = reversedBits{stored}
		}
		buffered.Reset(stored)
		decoded, err := l.decompress(buffered, c)
		if err != nil {
			return l.explain(err, cut)
		}
		for y := c.y; y < c.y+c.rows; y++ {
			_, err = io.ReadFull(decoded, row)
			if err != nil {
				return l.explain(err, cut)
			}
			l.undoPredictor(row, scratch)
			err = use(c, y, row)
			if err != nil {
				return err
			}
		}
		if l.compression == deflated { // Its checksum follows the rows that pad the chunk.
			_, err = io.CopyN(io.Discard, decoded, int64(l.chunkHeight-c.rows)*l.rowBytes()+1)
			if err != nil && err != io.EOF {
				return l.explain(err, cut)
			}
		}
	}
	return nil
}

// explain words a failure to decode a chunk. If cut is true, the file ends within the chunk.
func (l *layout) explain(err error, cut bool) error {
	switch {
	case errors.As(err, new(Unsupported)):
		return err
	case cut:
		return cutShort("an image")
	case l.faxFilled:
		return Unsupported("TIFF with Group 3 fax compression and fill bits")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("a strip or tile has too little data")
	}
	return fmt.Errorf("a strip or tile cannot be decoded: %w", err)
}

func (l *layout) decompress(stored *bufio.Reader, c chunk) (io.Reader, error) {
	switch l.compression {
	case lzwCoded:
		start, _ := stored.Peek(2) // If this fails, so does the decoder.
		// The first code, 256, shows in which order its bits were written.
		if len(start) == 2 && start[0] == 0 && start[1]&1 == 1 {
			return nil, Unsupported("TIFF with the LZW compression of before revision 6")
		}
		return lzw.NewReader(stored, lzw.MSB, 8), nil
	case deflated:
		return zlib.NewReader(stored)
	case packBits:
		return &packBitsReader{stored: stored}, nil
	case faxGroup3, faxGroup4:
		group := ccitt.Group3
		if l.compression == faxGroup4 {
			group = ccitt.Group4
		}
		// In TIFF a fax's "white" runs are zeros, whichever colour zero stands for.
		return ccitt.NewReader(stored, ccitt.MSB, group, l.chunkWidth, c.rows, &ccitt.Options{Invert: true}), nil
	}
	return stored, nil
}

// undoPredictor turns a row of differences into samples, in the file's byte order.
func (l *layout) undoPredictor(row, scratch []byte) {
	size := l.bits / 8
	order := l.file.order
	switch l.predictor {
	case integerPredictor:
		stride := l.interleaved() * size
		if size == 1 {
			addUp(row, stride)
			return
		}
		for i := stride; i < len(row); i += size {
			sample := row[i : i+size]
			putUnsigned(sample, order, unsigned(sample, order)+unsigned(row[i-stride:][:size], order))
		}
	case floatPredictor: // The row holds the highest bytes of all its samples, then the next, and so on.
		copy(scratch, row)
		addUp(scratch, l.interleaved())
		count := len(row) / size
		for rank := range size {
			place := rank
			if order == binary.LittleEndian {
				place = size - 1 - rank
			}
			for i, b := range scratch[rank*count:][:count] {
				row[i*size+place] = b
			}
		}
	}
}

// addUp adds to each byte the one that lies stride before it.
func addUp(row []byte, stride int) {
	for i := stride; i < len(row); i++ {
		row[i] += row[i-stride]
	}
}

// reversedBits reverses the bits of each byte.
type reversedBits struct{ stored io.Reader }

func (r reversedBits) Read(data []byte) (int, error) {
	n, err := r.stored.Read(data)
	for i, b := range data[:n] {
		data[i] = bits.Reverse8(b)
	}
	return n, err
}

// packBitsReader decodes the run-length code of section 9 of TIFF 6.
type packBitsReader struct {
	stored *bufio.Reader
	// run is what is left of the last run.
	run bytes.Buffer
}

func (r *packBitsReader) Read(data []byte) (int, error) {
	const noOperation = 128
	for r.run.Len() == 0 {
		code, err := r.stored.ReadByte()
		if err != nil {
			return 0, err
		}
		switch {
		case code < noOperation:
			_, err = io.CopyN(&r.run, r.stored, int64(code)+1)
		case code > noOperation:
			var value byte
			value, err = r.stored.ReadByte()
			for range 1 - int(int8(code)) {
				r.run.WriteByte(value)
			}
		}
		if err != nil {
			return 0, io.ErrUnexpectedEOF
		}
	}
	return r.run.Read(data)
}
