package tifffile

import (
	"errors"
	"fmt"
	"math"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// chunk is the part of an image that a strip or tile covers, without its padding.
type chunk struct {
	x, y          int
	columns, rows int
	// plane is the first sample of a pixel that the chunk holds.
	plane int
}

func (l *layout) across() int { return (l.width-1)/l.chunkWidth + 1 }

func (l *layout) down() int { return (l.height-1)/l.chunkHeight + 1 }

// interleaved returns the number of samples that a chunk holds of each pixel.
func (l *layout) interleaved() int {
	if l.planar {
		return 1
	}
	return l.samples
}

// rowBytes returns the size of a chunk's row, with its padding.
func (l *layout) rowBytes() int64 {
	return (int64(l.chunkWidth)*int64(l.interleaved())*int64(l.bits) + 7) / 8
}

func (l *layout) chunk(i int) chunk {
	x := i % l.across() * l.chunkWidth
	y := i / l.across() % l.down() * l.chunkHeight
	return chunk{
		x:       x,
		y:       y,
		columns: min(l.chunkWidth, l.width-x),
		rows:    min(l.chunkHeight, l.height-y),
		plane:   i / l.across() / l.down(),
	}
}

func (l *layout) readChunks(d *directory) error {
	l.width = d.number(tagWidth, 0)
	l.height = d.number(tagHeight, 0)
	if d.number(tagDepth, 1) > 1 {
		return Unsupported("TIFF with a volume in one page")
	}
	offsets, byteCounts := tagStripOffsets, tagStripByteCounts
	l.chunkWidth = d.number(tagTileWidth, 0)
	l.tiled = l.chunkWidth > 0
	if l.tiled {
		l.chunkHeight = d.number(tagTileHeight, 0)
		if d.has(tagTileOffsets) {
			offsets, byteCounts = tagTileOffsets, tagTileByteCounts
		}
	} else {
		l.chunkWidth = l.width
		l.chunkHeight = d.number(tagRowsPerStrip, 0)
		if l.chunkHeight == 0 || l.chunkHeight > l.height {
			l.chunkHeight = l.height
		}
	}
	if l.width == 0 || l.height == 0 || l.chunkHeight == 0 {
		return errors.New("an image or its tiles have no pixels")
	}
	count := entries.Count([]int{l.across(), l.down(), l.samples / l.interleaved()})
	l.offsets = d.numbers(offsets, count)
	l.byteCounts = d.numbers(byteCounts, count)
	sizesImplied := l.compression == uncompressed && len(l.byteCounts) == 0
	if len(l.offsets) < count || (len(l.byteCounts) < count && !sizesImplied) {
		return fmt.Errorf("an image of %d×%d pixels lacks some of its strips or tiles", l.width, l.height)
	}
	if sizesImplied {
		for i := range l.offsets {
			l.byteCounts = append(l.byteCounts, uint64(l.chunk(i).rows)*uint64(l.rowBytes()))
		}
	}
	return nil
}

// widestFax bounds the width of a fax, which its data cannot: a blank row of any width takes one bit.
// It is 2.7 metres at 1200 dots an inch.
const widestFax = 1 << 17

// expansion returns the most bytes that one stored byte can decode to.
func (l *layout) expansion() float64 {
	switch l.compression {
	case packBits:
		return 128 / 2 // Two bytes make a run of 128.
	case deflated:
		return 258 * 8 / 2 // Two bits make a match of 258.
	case lzwCoded:
		return 4096 * 8 / 12.0 // Twelve bits name a string that is no longer than the table.
	case faxGroup3, faxGroup4:
		return 8 * float64(l.rowBytes())
	}
	return 1
}

// checkChunks fails if the file cannot hold what the directory claims. It counts in floats, which do not overflow.
func (l *layout) checkChunks() error {
	if l.fax() && l.chunkWidth > widestFax {
		return Unsupported(fmt.Sprintf("TIFF with a fax of more than %d columns", widestFax))
	}
	size := float64(l.file.size)
	tooLarge := fmt.Errorf("an image of %d×%d pixels has too little data", l.width, l.height)
	var total float64
	for i, offset := range l.offsets {
		if offset == 0 && l.byteCounts[i] == 0 {
			return Unsupported("TIFF with strips or tiles left out")
		}
		needed := float64(l.chunk(i).rows) * float64(l.rowBytes()) / l.expansion()
		stored := float64(l.byteCounts[i])
		present := size - float64(offset)
		if needed > stored {
			return tooLarge
		}
		if needed > present {
			return cutShort("an image")
		}
		total += needed
	}
	if total > size || max(l.width, l.height) == math.MaxInt32 {
		return tooLarge
	}
	return nil
}
