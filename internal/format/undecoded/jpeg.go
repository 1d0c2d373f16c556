package undecoded

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
)

// These markers are from table B.1 of ITU-T T.81, and the last from T.87.
const (
	markerPrefix     = 0xFF
	temporary        = 0x01
	baselineFrame    = 0xC0
	progressiveFrame = 0xC2
	losslessFrame    = 0xC3
	huffmanTables    = 0xC4
	reservedFrame    = 0xC8
	arithmeticTables = 0xCC
	lastFrame        = 0xCF
	firstRestart     = 0xD0
	startOfImage     = 0xD8
	endOfImage       = 0xD9
	startOfScan      = 0xDA
	numberOfLines    = 0xDC
	restartInterval  = 0xDD
	hierarchy        = 0xDE
	adobeSegment     = 0xEE
	jpegLSFrame      = 0xF7
)

// jpegFile is what the segments of a JPEG say.
type jpegFile struct {
	// process is the marker of the first frame, which tells how it is coded.
	process byte
	// precision is the number of bits in a sample.
	precision byte
	// sampling holds each channel's horizontal and vertical factor as two hexadecimal digits.
	sampling []byte
	// seen tells which markers occur.
	seen [256]bool
	// restarts tells that some restart interval is not zero.
	restarts bool
}

func examineJPEG(content *io.SectionReader) findings {
	var file jpegFile
	err := file.read(bufio.NewReader(content), func(marker byte, segment []byte) bool {
		file.note(marker, segment)
		return true
	})
	return findings{cause: file.cause(), cutShort: errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)}
}

// JPEGSegments gives the marker and the data of each segment before the first scan, as
// far as they can be read. It skips fill bytes. The data is valid until the next is given.
func JPEGSegments(r io.Reader) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		_ = new(jpegFile).read(bufio.NewReader(r), func(marker byte, segment []byte) bool {
			return marker != startOfScan && yield(marker, segment)
		})
	}
}

// read calls use with the segments up to the end of the image, as long as it wants more.
func (f *jpegFile) read(r *bufio.Reader, use func(marker byte, segment []byte) (more bool)) error {
	const lengthSize = 2 // A segment's length counts itself.
	buffer := make([]byte, 1<<16)
	for {
		marker, err := f.nextMarker(r)
		if err != nil || marker == endOfImage {
			return err
		}
		if _, err := io.ReadFull(r, buffer[:lengthSize]); err != nil {
			return err
		}
		length := int(binary.BigEndian.Uint16(buffer)) - lengthSize
		if length < 0 {
			return errors.New("a segment is shorter than its own length")
		}
		if _, err := io.ReadFull(r, buffer[:length]); err != nil {
			return err
		}
		if !use(marker, buffer[:length]) {
			return nil
		}
	}
}

// nextMarker skips coded data and the markers that have no segment, except the last.
func (f *jpegFile) nextMarker(r *bufio.Reader) (byte, error) {
	var previous byte
	for {
		current, err := r.ReadByte()
		if err != nil {
			return 0, err
		}
		alone := current <= temporary || firstRestart <= current && current <= startOfImage
		// JPEG-LS keeps its data from looking like a marker by a zero bit, not a zero byte.
		stuffed := f.process == jpegLSFrame && current < 0x80
		if previous == markerPrefix && current != markerPrefix && !alone && !stuffed {
			return current, nil
		}
		previous = current
	}
}

func (f *jpegFile) note(marker byte, segment []byte) {
	const channelsAt, channelSize = 6, 3 // In a frame, each channel has a name, its factors and a table.
	if marker == adobeSegment && !bytes.HasPrefix(segment, []byte("Adobe")) {
		return
	}
	f.seen[marker] = true
	if marker == restartInterval && len(segment) == 2 && binary.BigEndian.Uint16(segment) > 0 {
		f.restarts = true
	}
	if !isFrame(marker) || f.process != 0 || len(segment) <= channelsAt {
		return
	}
	if len(segment) != channelsAt+channelSize*int(segment[channelsAt-1]) {
		return
	}
	f.process = marker
	f.precision = segment[0]
	for channel := range slices.Chunk(segment[channelsAt:], channelSize) {
		f.sampling = append(f.sampling, channel[1])
	}
}

func isFrame(marker byte) bool {
	if marker == huffmanTables || marker == reservedFrame || marker == arithmeticTables {
		return false
	}
	return baselineFrame <= marker && marker <= lastFrame || marker == jpegLSFrame
}

func (f *jpegFile) cause() string {
	channels := len(f.sampling)
	switch {
	case f.process == 0 || slices.ContainsFunc(f.sampling, impossibleFactors):
		return ""
	case f.process == jpegLSFrame:
		return "it is JPEG-LS"
	case f.seen[hierarchy]:
		return "it is hierarchical"
	case f.process > reservedFrame:
		return "it uses arithmetic coding"
	case f.process == losslessFrame:
		return "it is lossless"
	case f.precision == 12:
		return "it has 12 bits a sample"
	case channels == 2 || channels > 4:
		return fmt.Sprintf("it has %d channels", channels)
	case !decodableSampling(f.sampling):
		return "it has an unusual subsampling"
	case f.seen[numberOfLines]:
		return "it gives its height only after its pixels"
	case f.seen[startOfScan] && !f.seen[huffmanTables]:
		return "it has no Huffman tables, like a frame of Motion JPEG"
	case channels == 4 && !f.seen[adobeSegment]:
		return "it has four channels without Adobe's marker for their colours"
	case f.process == progressiveFrame && f.restarts:
		return "it is progressive with restart markers"
	}
	return ""
}

// factors splits a channel's sampling into its horizontal and its vertical factor.
func factors(sampling byte) (across, down byte) { return sampling >> 4, sampling & 0x0F }

func impossibleFactors(sampling byte) bool {
	across, down := factors(sampling)
	return min(across, down) < 1 || max(across, down) > 4
}

// decodableSampling reports whether image/jpeg takes the factors of 1, 3 or 4 channels.
func decodableSampling(sampling []byte) bool {
	across, down := factors(sampling[0])
	if across == 3 || down == 3 {
		return false
	}
	switch len(sampling) {
	case 3:
		chromaAcross, chromaDown := factors(sampling[1])
		return down != 4 && across%chromaAcross == 0 && down%chromaDown == 0 && sampling[1] == sampling[2]
	case 4:
		return string(sampling) == "\x11\x11\x11\x11" || string(sampling) == "\x22\x11\x11\x22"
	}
	return true
}
