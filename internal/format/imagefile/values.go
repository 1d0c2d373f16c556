package imagefile

import (
	"iter"
	"math"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/raster"
)

// typeIn returns the type in which a file of that kind gives f's values back. It is empty if
// they are written like those of any picture.
func (f *File) typeIn(kind Output) entries.Type {
	switch t := f.layout.numbers; {
	case !kind.KeepsValues() || kind == ".npy" && (f.format.name != "NumPy" || f.keepsUnits):
		return ""
	case t == entries.Bool || t == entries.Float16:
		return entries.Float32
	default:
		return t
	}
}

// typeOf returns the type of p's values in a file of this kind, which keeps values.
func (o Output) typeOf(p *Picture) entries.Type {
	switch {
	case p.written != "":
		return p.written
	case o == ".npy" || o.isFITS() && !p.Whole:
		return entries.Float64
	case !p.Whole:
		return entries.Float32
	case p.Deep:
		return entries.Uint16
	}
	return entries.Uint8
}

// HasIntegers reports whether p is to be written as whole numbers.
func (p *Picture) HasIntegers() bool { return p.Whole || p.written.IsInteger() }

// WithFractions returns p as a picture whose samples need not be whole.
func (p *Picture) WithFractions() *Picture {
	fine := *p
	fine.Image = p.WithLevels(raster.Levels{Black: p.Black, White: p.White})
	fine.Deep, fine.written = true, ""
	return &fine
}

// RoundAsWritten rounds the samples to those that the output will hold.
func (p *Picture) RoundAsWritten() {
	switch {
	case !p.Deep:
		p.RoundTo8()
	case !p.Whole && p.written.IsInteger():
		for i, sample := range p.Pix {
			p.Pix[i] = float32(p.Units.sample(p.written.Nearest(p.Units.Value(sample))))
		}
	}
}

// pixelReader fills values with the channels of the pixel that has the given index.
type pixelReader func(values []float64, pixel int)

// pixelIn reads p in the given units. Where the file's very values were kept, it gives those.
func (p *Picture) pixelIn(units Units) pixelReader {
	return func(values []float64, pixel int) {
		for c := range values {
			at := pixel*p.Channels + c
			switch {
			case p.exact != nil && !math.IsNaN(p.exact[at]):
				values[c] = p.exact[at]
			case p.Whole:
				values[c] = math.Round(units.Value(p.Pix[at]))
			default:
				values[c] = units.Value(p.Pix[at])
			}
		}
	}
}

// pixelOnUnitRange reads an ordinary picture on 0..1.
func (p *Picture) pixelOnUnitRange(values []float64, pixel int) {
	for c := range values {
		values[c] = raster.Ordinary.Share(p.Pix[pixel*p.Channels+c])
	}
}

// rows yields the rows of p in one buffer: with all channels of each pixel, or one channel after another.
func (p *Picture) rows(planar bool, read pixelReader) iter.Seq[[]float64] {
	perPixel := p.Channels
	if planar {
		perPixel = 1
	}
	return func(yield func([]float64) bool) {
		row, pixel := make([]float64, p.Width*perPixel), make([]float64, p.Channels)
		for first := 0; first < p.Channels; first += perPixel {
			for y := range p.Height {
				for x := range p.Width {
					read(pixel, y*p.Width+x)
					copy(row[x*perPixel:], pixel[first:first+perPixel])
				}
				if !yield(row) {
					return
				}
			}
		}
	}
}
