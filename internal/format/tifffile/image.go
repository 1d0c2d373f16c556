package tifffile

import (
	"errors"
	"image"
	"image/color"
	"math"
)

// canvas is the memory of an image: for each pixel, slots big-endian numbers of size bytes.
type canvas struct {
	pix   []byte
	slots int
	size  int
}

func (c canvas) at(pixel, slot int) uint32 {
	i := (pixel*c.slots + slot) * c.size
	if c.size == 1 {
		return uint32(c.pix[i])
	}
	return uint32(c.pix[i])<<8 | uint32(c.pix[i+1])
}

func (c canvas) set(pixel, slot int, value uint32) {
	i := (pixel*c.slots + slot) * c.size
	c.pix[i] = byte(value >> 8)
	c.pix[i+c.size-1] = byte(value)
}

// full returns the largest value of a slot.
func (c canvas) full() uint32 { return 1<<(8*c.size) - 1 }

// alphaSlot is the place of alpha in a pixel of four slots.
const alphaSlot = 3

func (p Page) newImage(palette color.Palette) (image.Image, canvas) {
	l := p.layout
	bounds := image.Rect(0, 0, p.Width, p.Height)
	wide := l.bits > 8
	straight := l.alpha != 0 && !l.premultiplied
	switch {
	case l.grey() && l.alpha == 0 && wide:
		m := image.NewGray16(bounds)
		return m, canvas{m.Pix, 1, 2}
	case l.grey() && l.alpha == 0:
		m := image.NewGray(bounds)
		return m, canvas{m.Pix, 1, 1}
	case palette != nil && l.alpha == 0 && !wide:
		m := image.NewPaletted(bounds, palette)
		return m, canvas{m.Pix, 1, 1}
	case straight && wide:
		m := image.NewNRGBA64(bounds)
		return m, canvas{m.Pix, 4, 2}
	case straight:
		m := image.NewNRGBA(bounds)
		return m, canvas{m.Pix, 4, 1}
	case wide:
		m := image.NewRGBA64(bounds)
		return m, canvas{m.Pix, 4, 2}
	}
	m := image.NewRGBA(bounds)
	return m, canvas{m.Pix, 4, 1}
}

// Image reads a page whose Type is Uint8 or Uint16. Samples of fewer than 8 bits
// are stretched to 0..255, and those of 9 to 15 bits keep their values.
func (p Page) Image() (image.Image, error) {
	l := p.layout
	switch {
	case p.err != nil:
		return nil, p.err
	case l.photometric == inks && (l.alpha != 0 || l.bits%8 != 0):
		return nil, Unsupported("TIFF in CMYK with alpha, or with other than 8 or 16 bits,")
	}
	palette, err := l.readPalette()
	if err != nil {
		return nil, err
	}
	m, out := p.newImage(palette)
	largest := uint32(1)<<l.bits - 1
	stride := l.interleaved()
	err = p.eachRow(p.band, max(p.band+l.colours-1, l.alpha), func(c chunk, y int, data []byte) error {
		for s := range stride {
			slot := c.plane + s - p.band
			isAlpha := l.alpha != 0 && slot == l.alpha
			if isAlpha {
				slot = alphaSlot
			} else if slot < 0 || slot >= l.colours {
				continue
			}
			if l.bits == 8 && l.photometric != whiteIsZero { // This takes a quarter off learn on a large photo.
				to := out.pix[(y*p.Width+c.x)*out.slots+slot:]
				for x := range c.columns {
					to[x*out.slots] = data[x*stride+s]
				}
				continue
			}
			stretch := l.bits%8 != 0 && (isAlpha || (l.bits < 8 && palette == nil))
			for x := range c.columns {
				value := l.sample(data, x*stride+s)
				if l.photometric == whiteIsZero && !isAlpha {
					value = largest - value
				}
				if stretch {
					value = (value*out.full() + largest/2) / largest
				}
				out.set(y*p.Width+c.x+x, slot, value)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	err = l.resolveColours(out, palette)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// sample returns the sample at index i of a row. Those that do not fill whole bytes are packed from the highest bit.
func (l *layout) sample(row []byte, i int) uint32 {
	switch l.bits {
	case 8:
		return uint32(row[i])
	case 16:
		return uint32(l.file.order.Uint16(row[2*i:]))
	}
	start, end := i*l.bits, (i+1)*l.bits
	var window uint32
	for _, b := range row[start/8 : (end+7)/8] {
		window = window<<8 | uint32(b)
	}
	return window >> (-end & 7) & (1<<l.bits - 1)
}

// resolveColours turns the samples in out into the colours that its image expects.
func (l *layout) resolveColours(out canvas, palette color.Palette) error {
	if out.slots == 1 && palette == nil {
		return nil
	}
	full := out.full()
	for pixel := range l.width * l.height {
		first := out.at(pixel, 0)
		switch {
		case l.grey():
			out.set(pixel, 1, first)
			out.set(pixel, 2, first)
		case l.photometric == inks:
			light := full - out.at(pixel, 3)
			for slot := range 3 {
				out.set(pixel, slot, ((full-out.at(pixel, slot))*light+full/2)/full)
			}
		case palette != nil && int(first) >= len(palette):
			return errors.New("a pixel's colour is not in the palette")
		case palette != nil && out.slots > 1:
			r, g, b, _ := palette[first].RGBA()
			for slot, value := range [...]uint32{r, g, b} {
				out.set(pixel, slot, value>>(16-8*out.size))
			}
		}
		if out.slots > 1 && l.alpha == 0 {
			out.set(pixel, alphaSlot, full)
		}
	}
	return nil
}

// readPalette returns nil for an image that has none.
func (l *layout) readPalette() (color.Palette, error) {
	if l.photometric != paletted {
		return nil, nil
	}
	order := l.file.order
	data, err := l.file.values(l.colourMap, 2)
	if err != nil {
		return nil, err
	}
	count := int(l.colourMap.count / 3)
	palette := make(color.Palette, min(count, 1<<l.bits))
	for i := range palette {
		palette[i] = color.RGBA64{
			R: order.Uint16(data[2*i:]),
			G: order.Uint16(data[2*(count+i):]),
			B: order.Uint16(data[2*(2*count+i):]),
			A: math.MaxUint16,
		}
	}
	return palette, nil
}
