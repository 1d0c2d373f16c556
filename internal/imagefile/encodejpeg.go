package imagefile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"image/jpeg"
	"io"
	"slices"

	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
)

// jpegQuality is that of the pictures that are written.
const jpegQuality = 95

// The markers of a JPEG file, each of which follows a byte 0xff.
const (
	markerFrame           = 0xc0
	markerRestart         = 0xd0
	markerScan            = 0xda
	markerRestartInterval = 0xdd
)

// encodeJPEG writes m at 8 bits, on all cores. It encodes bands of rows as files of
// their own, and joins their scans with restart markers. Those reset a decoder to the
// state in which a scan begins, so the pixels are those of one encoding of the whole.
func encodeJPEG(w io.Writer, m *raster.Image) error {
	const (
		bandRows     = 32      // This is whole units, and few enough of them for an interval's 16 bits.
		tooLarge     = 1 << 16 // No side of a JPEG is this long.
		restartCycle = 8
	)
	options := &jpeg.Options{Quality: jpegQuality}
	if m.Height <= bandRows || m.Height >= tooLarge {
		return jpeg.Encode(w, m.Standard(false), options)
	}
	files := make([][]byte, (m.Height+bandRows-1)/bandRows)
	failures := make([]error, len(files))
	parallel.Each(len(files), func(i int) {
		var file bytes.Buffer
		band := m.Band(i*bandRows, min((i+1)*bandRows, m.Height))
		failures[i] = jpeg.Encode(&file, band.Standard(false), options)
		files[i] = file.Bytes()
	})
	if err := cmp.Or(failures...); err != nil {
		return err
	}

	_, err := w.Write(joinedHeader(files[0], m, bandRows))
	for i, file := range files {
		if i < len(files)-1 {
			file[len(file)-1] = markerRestart + byte(i%restartCycle) // It replaces the marker of the end.
		}
		if err == nil {
			_, scanData := findSegment(file, markerScan)
			_, err = w.Write(file[scanData:])
		}
	}
	return err
}

// joinedHeader returns what comes before the scan's data in the file of m, given the
// file of its first band.
func joinedHeader(first []byte, m *raster.Image, bandRows int) []byte {
	const heightOffset = 5 // The marker, the length and the precision come before it.
	unitSide := 8          // A unit is the square of pixels that is coded together.
	if m.Channels == 3 {
		unitSide = 16 // Package jpeg halves the chroma both ways.
	}
	units := (m.Width + unitSide - 1) / unitSide * (bandRows / unitSide)
	interval := binary.BigEndian.AppendUint16([]byte{0xff, markerRestartInterval, 0, 4}, uint16(units))
	frame, _ := findSegment(first, markerFrame)
	scan, scanData := findSegment(first, markerScan)
	header := slices.Concat(first[:scan], interval, first[scan:scanData])
	binary.BigEndian.PutUint16(header[frame+heightOffset:], uint16(m.Height))
	return header
}

// findSegment returns the bounds of the segment with that marker, in a file that package jpeg wrote.
func findSegment(file []byte, marker byte) (start, end int) {
	const markerBytes = 2
	for start = markerBytes; ; start = end {
		end = start + markerBytes + int(binary.BigEndian.Uint16(file[start+markerBytes:]))
		if file[start+1] == marker {
			return start, end
		}
	}
}
