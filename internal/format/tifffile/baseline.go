package tifffile

import (
	"image"
	"io"

	"golang.org/x/image/tiff"
)

// isBaseline reports whether x/image/tiff reads the page rightly. That decoder
// ignores SamplesPerPixel, PlanarConfiguration and the predictor for floats,
// heeds FillOrder only in a fax, and gives the negative of a fax whose zero is black.
func (p Page) isBaseline() bool {
	const smallestTile, largestTile = 8, 1024 // It refuses tiles beyond these.
	l := p.layout
	switch {
	case !l.regular, l.file.word != 4, p.shift != 0, l.planar, l.predictor == floatPredictor:
		return false
	case l.tiled && (min(l.chunkWidth, l.chunkHeight) < smallestTile || max(l.chunkWidth, l.chunkHeight) > largestTile):
		return false
	case l.fax():
		return l.photometric == whiteIsZero
	case l.lowBitFirst:
		return false
	case l.grey():
		return l.samples == 1 && (l.bits == 1 || l.bits == 8 || l.bits == 16)
	case l.photometric == paletted:
		return l.samples == 1 && l.bits == 8
	}
	return l.photometric == rgb && (l.bits == 8 || l.bits == 16) && (l.samples == 3 || (l.samples == 4 && l.alpha != 0))
}

// decodeBaseline has x/image/tiff read the page.
func (p Page) decodeBaseline() (image.Image, error) {
	l := p.layout
	m, err := tiff.Decode(io.NewSectionReader(pageFirst{l}, 0, l.file.size))
	if err != nil {
		// Its errors do not tell damage from what it lacks, such as a stray palette in a grey image.
		return p.decode()
	}
	return m, nil
}

// pageFirst is a classic TIFF whose header points to the directory of the layout.
type pageFirst struct{ layout *layout }

func (f pageFirst) ReadAt(data []byte, offset int64) (int, error) {
	const pointerAt = 4
	var pointer [4]byte
	f.layout.file.order.PutUint32(pointer[:], uint32(f.layout.directory))
	n, err := f.layout.file.ReadAt(data, offset)
	for i, b := range pointer {
		at := pointerAt + int64(i) - offset
		if at >= 0 && at < int64(n) {
			data[at] = b
		}
	}
	return n, err
}
