package tifffile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// layout says how the pixels of a directory are stored, and what they mean.
type layout struct {
	file          *source
	width, height int

	// samples is the number of samples in a pixel, with alpha and spare ones.
	samples int
	// bits is the size of each.
	bits       int
	sampleType entries.Type

	photometric int
	// colours is the number of samples that make the colour. They come first.
	colours int
	// alpha is the sample that holds alpha, or 0 if none does.
	alpha         int
	premultiplied bool
	// separate tells that each of several samples is a grey image.
	separate bool
	// colourMap is the field of a palette, which is read with the pixels.
	colourMap field
	// noData is the value of a missing sample, or NaN if the file states none.
	noData float64

	compression int
	predictor   int
	// lowBitFirst tells that the bits of each stored byte are reversed.
	lowBitFirst bool
	// faxFilled tells that the rows of a fax may be padded to whole bytes.
	faxFilled bool

	// planar tells that each sample has chunks of its own. A chunk is a strip or a tile.
	planar                  bool
	tiled                   bool
	chunkWidth, chunkHeight int
	offsets, byteCounts     []uint64
}

func newLayout(d *directory) (*layout, error) {
	l := &layout{file: d.file}
	for _, step := range []func(*directory) error{l.readSamples, l.readCoding, l.readColours, l.readChunks} {
		err := step(d)
		err = cmp.Or(d.err, err) // A field that could not be read is the cause of whatever follows.
		if err != nil {
			return nil, err
		}
	}
	l.readNoData(d)
	return l, l.checkChunks()
}

func (l *layout) grey() bool { return l.colours == 1 && l.photometric != paletted }

func (l *layout) fax() bool { return l.compression == faxGroup3 || l.compression == faxGroup4 }

// isPicture reports whether the samples fit the types of package image.
func (l *layout) isPicture() bool {
	return l.sampleType == entries.Uint8 || l.sampleType == entries.Uint16
}

func (l *layout) readSamples(d *directory) error {
	bits := d.numbers(tagBitsPerSample, math.MaxUint16)
	l.samples = d.number(tagSamplesPerPixel, max(len(bits), 1))
	l.bits = d.number(tagBitsPerSample, 1)
	if l.samples == 0 || l.samples > math.MaxUint16 || l.bits == 0 {
		return fmt.Errorf("a pixel has %d samples of %d bits", l.samples, l.bits)
	}
	bits = bits[:min(len(bits), l.samples)]
	formats := d.numbers(tagSampleFormat, l.samples)
	if len(slices.Compact(bits)) > 1 || len(slices.Compact(formats)) > 1 {
		return Unsupported("TIFF with samples of mixed types")
	}
	format := d.number(tagSampleFormat, formatUnsigned)
	var letter, kind string
	switch format {
	case formatUnsigned, formatUndefined:
		letter, kind = "u", "unsigned"
	case formatSigned:
		letter, kind = "i", "signed"
	case formatFloat:
		letter, kind = "f", "floating-point"
	case formatComplexInt, formatComplexFloat:
		return Unsupported("TIFF with complex samples")
	default:
		return fmt.Errorf("the sample format is %d", format)
	}
	l.sampleType = entries.Type(fmt.Sprint(letter, (l.bits-1)/8+1))
	if l.sampleType.Size() == 0 || (l.bits%8 != 0 && !l.isPicture()) {
		return Unsupported(fmt.Sprintf("TIFF with %d-bit %s samples", l.bits, kind))
	}
	return nil
}

func (l *layout) readCoding(d *directory) error {
	l.compression = cmp.Or(d.number(tagCompression, 0), uncompressed)
	l.predictor = cmp.Or(d.number(tagPredictor, 0), noPredictor)
	l.lowBitFirst = d.number(tagFillOrder, 0) == lowBitFirst
	switch l.compression {
	case uncompressed, lzwCoded, deflated, packBits, faxGroup4:
	case oldDeflated:
		l.compression = deflated
	case faxGroup3:
		options := d.number(tagT4Options, 0)
		if options&faxTwoDimensional != 0 {
			return Unsupported("TIFF with 2-D Group 3 fax compression")
		}
		l.faxFilled = options&faxFillBits != 0
	default:
		name, known := otherCompressions[l.compression]
		if !known {
			return Unsupported(fmt.Sprintf("TIFF with compression number %d", l.compression))
		}
		return Unsupported("TIFF with " + name + " compression")
	}
	if l.fax() && (l.bits != 1 || l.samples != 1) {
		return errors.New("a fax has more than one bit in a pixel")
	}
	if l.compression == uncompressed || l.fax() { // As in libtiff, the tag means nothing there.
		l.predictor = noPredictor
	}
	if l.compression == packBits && l.predictor != noPredictor { // libtiff ignores the tag, and tifffile obeys it.
		return Unsupported("TIFF with a predictor beside PackBits, on which programs disagree,")
	}
	if l.predictor > floatPredictor || (l.predictor != noPredictor && l.bits%8 != 0) {
		return Unsupported(fmt.Sprintf("TIFF with predictor %d on %d-bit samples", l.predictor, l.bits))
	}
	return nil
}

func (l *layout) readColours(d *directory) error {
	unstated := whiteIsZero // as x/image/tiff and Pillow take it
	if l.samples >= 3 {
		unstated = rgb
	} else if !l.isPicture() {
		unstated = blackIsZero
	}
	l.photometric = d.number(tagPhotometric, unstated)
	l.planar = d.number(tagPlanar, 0) == separatePlanes && l.samples > 1
	l.colours = 1
	switch l.photometric {
	case whiteIsZero, blackIsZero, transparencyMask:
	case paletted:
		l.colourMap = d.fields[tagColourMap]
		if l.colourMap.valueType != typeShort || l.colourMap.count == 0 || l.colourMap.count%3 != 0 {
			return errors.New("the palette is missing or incomplete")
		}
	case rgb:
		l.colours = 3
	case inks:
		l.colours = 4
		if d.number(tagInkSet, inksCMYK) != inksCMYK || l.samples < l.colours {
			return Unsupported("TIFF with inks other than CMYK")
		}
	default:
		name, known := otherColours[l.photometric]
		if !known {
			return Unsupported(fmt.Sprintf("TIFF with colour space number %d", l.photometric))
		}
		return Unsupported("TIFF with " + name + " colour")
	}
	if l.samples < l.colours {
		return fmt.Errorf("an RGB pixel has %d samples", l.samples)
	}
	if !l.isPicture() && l.photometric != blackIsZero && l.photometric != rgb {
		return Unsupported("TIFF with floating-point, signed or wide samples as min-is-white, palette or CMYK")
	}
	l.readExtraSamples(d)
	return nil
}

func (l *layout) readExtraSamples(d *directory) {
	extras := d.numbers(tagExtraSamples, max(l.samples-l.colours, 1))
	for i, meaning := range extras[:min(len(extras), l.samples-l.colours)] {
		if meaning == premultipliedAlpha || meaning == straightAlpha {
			l.alpha = l.colours + i
			l.premultiplied = meaning == premultipliedAlpha
			break
		}
	}
	l.separate = l.grey() && l.alpha == 0 && l.samples > 1
	if l.separate && (l.samples == 3 || l.samples == 4) {
		l.colours = 3
	}
}
