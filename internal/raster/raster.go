// Package raster holds the one pixel format that patchdict computes on: opaque,
// grey or RGB, with a float32 for each sample. Every other kind of image is
// converted once.
package raster

import (
	"image"
	"image/color"
	"math"
	"slices"
)

// White is the largest sample of an ordinary picture, whatever the depth of its file.
const White = 0xffff

// step8 is the sample of the 8-bit level 1.
const step8 = White / 0xff

// Image is a picture whose channel c at (x, y) is Pix[(y*Width+x)*Channels+c].
type Image struct {
	Pix    []float32
	Width  int
	Height int
	// Channels is 1 for grey, or 3 for red, green and blue.
	Channels int
	Levels
	// Region is the part that counts. A block counts only if it lies wholly inside.
	Region *Region
}

// Levels says what the samples of an image mean.
type Levels struct {
	// Black and White are the samples that stand for those. Others may lie beyond them.
	Black, White float64
	// Whole says that the samples are whole numbers from 0 to 65535, as those of an
	// ordinary picture are, and that whatever is made of them is rounded and clipped
	// to such. Measured data keeps its full precision.
	Whole bool
}

// Ordinary are the levels of a picture of 8 or 16 bits.
var Ordinary = Levels{White: White, Whole: true}

// Share returns where a sample lies from black, 0, to white, 1.
func (l Levels) Share(sample float32) float64 {
	return (float64(sample) - l.Black) / (l.White - l.Black)
}

// Sample undoes Share.
func (l Levels) Sample(share float64) float32 { return l.round(l.Black + share*(l.White-l.Black)) }

// round returns the sample that is nearest to v.
func (l Levels) round(v float64) float32 {
	switch {
	case !l.Whole:
		return float32(v)
	case v >= White:
		return White
	case v > 0:
		return float32(int32(v + 0.5))
	}
	return 0
}

// Shown returns a sample as it is drawn: on 0..65535 from black to white.
func (l Levels) Shown(sample float32) uint16 {
	if l == Ordinary {
		return uint16(sample)
	}
	return uint16(Ordinary.Sample(l.Share(sample)))
}

// New returns an ordinary picture that is black.
func New(width, height, channels int) *Image { return Ordinary.New(width, height, channels) }

// New returns an image with these levels whose samples are 0.
func (l Levels) New(width, height, channels int) *Image {
	pix := make([]float32, width*height*channels)
	return &Image{Pix: pix, Width: width, Height: height, Channels: channels, Levels: l}
}

// Row returns the samples of row y, sharing m's memory.
func (m *Image) Row(y int) []float32 {
	return m.Pix[y*m.Width*m.Channels:][:m.Width*m.Channels]
}

// Band returns the rows from top up to bottom, sharing m's memory.
func (m *Image) Band(top, bottom int) *Image {
	band, line := *m, m.Width*m.Channels
	band.Pix = m.Pix[top*line : bottom*line]
	band.Height, band.Region = bottom-top, m.Region.Crop(image.Rect(0, top, m.Width, bottom))
	return &band
}

// Pick returns a copy of count channels of m, from first on.
func (m *Image) Pick(first, count int) *Image {
	out := m.Levels.New(m.Width, m.Height, count)
	for i := range m.Width * m.Height {
		copy(out.Pix[i*count:][:count], m.Pix[i*m.Channels+first:])
	}
	return out
}

// WithLevels returns the samples of m, without a copy, with another meaning.
func (m *Image) WithLevels(levels Levels) *Image {
	other := *m
	other.Levels = levels
	return &other
}

// Size returns the width and the height.
func (m *Image) Size() image.Point { return image.Pt(m.Width, m.Height) }

// Bounds begins at (0, 0).
func (m *Image) Bounds() image.Rectangle { return image.Rectangle{Max: m.Size()} }

// ColorModel is 16-bit grey or RGBA.
func (m *Image) ColorModel() color.Model {
	if m.Channels == 1 {
		return color.Gray16Model
	}
	return color.RGBA64Model
}

// Opaque is always true.
func (m *Image) Opaque() bool { return true }

// At returns the colour at (x, y), clipped at black and white.
func (m *Image) At(x, y int) color.Color { return m.ColorModel().Convert(m.RGBA64At(x, y)) }

// RGBA64At is At without an allocation.
func (m *Image) RGBA64At(x, y int) color.RGBA64 {
	if uint(x) >= uint(m.Width) || uint(y) >= uint(m.Height) {
		return color.RGBA64{}
	}
	p := m.Pix[(y*m.Width+x)*m.Channels:]
	if m.Channels == 1 {
		grey := m.Shown(p[0])
		return color.RGBA64{R: grey, G: grey, B: grey, A: White}
	}
	return color.RGBA64{R: m.Shown(p[0]), G: m.Shown(p[1]), B: m.Shown(p[2]), A: White}
}

// Set is SetRGBA64 for any colour.
func (m *Image) Set(x, y int, c color.Color) {
	m.SetRGBA64(x, y, color.RGBA64Model.Convert(c).(color.RGBA64))
}

// SetRGBA64 stores c laid over white. A grey image gets its Rec. 601 luma.
func (m *Image) SetRGBA64(x, y int, c color.RGBA64) {
	background := White - uint32(c.A)
	r := min(uint32(c.R)+background, White)
	g := min(uint32(c.G)+background, White)
	b := min(uint32(c.B)+background, White)
	p := m.Pix[(y*m.Width+x)*m.Channels:][:m.Channels]
	if m.Channels == 1 {
		p[0] = lumaOf(r, g, b)
	} else {
		p[0], p[1], p[2] = float32(r), float32(g), float32(b)
	}
	if m.Levels != Ordinary {
		for i, v := range p {
			p[i] = m.Sample(Ordinary.Share(v))
		}
	}
}

// lumaOf returns the Rec. 601 brightness of a colour of 16 bits.
func lumaOf(r, g, b uint32) float32 { return float32((299*r + 587*g + 114*b + 500) / 1000) }

// Luma returns the Rec. 601 brightness at (x, y), as a sample.
func (m *Image) Luma(x, y int) float32 {
	p := m.Pix[(y*m.Width+x)*m.Channels:]
	if m.Channels == 1 {
		return p[0]
	}
	return m.round((299*float64(p[0]) + 587*float64(p[1]) + 114*float64(p[2])) / 1000)
}

// Flat reports whether all pixels that count have one colour.
func (m *Image) Flat() bool {
	pix := m.Extended().Pix
	return slices.Equal(pix[m.Channels:], pix[:len(pix)-m.Channels])
}

// FlatIn reports whether all pixels of area have one colour.
func (m *Image) FlatIn(area image.Rectangle) bool {
	pixel := func(x, y int) []float32 { return m.Row(y)[x*m.Channels:][:m.Channels] }
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if !slices.Equal(pixel(x, y), pixel(area.Min.X, area.Min.Y)) {
				return false
			}
		}
	}
	return true
}

// Grey reports whether no pixel has any colour.
func (m *Image) Grey() bool {
	for i := 0; m.Channels == 3 && i < len(m.Pix); i += 3 {
		if m.Pix[i] != m.Pix[i+1] || m.Pix[i] != m.Pix[i+2] {
			return false
		}
	}
	return true
}

// Extremes returns the least and the largest sample.
func (m *Image) Extremes() (low, high float32) {
	low, high = math.MaxFloat32, -math.MaxFloat32
	for _, v := range m.Pix {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
	}
	return low, high
}

// Bulk returns about the extremes of m without the hundredth of its samples at each end,
// where a star or a hot pixel may lie.
func (m *Image) Bulk() (low, high float32) {
	const looked = 10007 // This prime keeps the samples from lying in a few columns.
	samples := make([]float32, looked)
	for i := range samples {
		samples[i] = m.Pix[i*len(m.Pix)/looked]
	}
	slices.Sort(samples)
	return samples[looked/100], samples[looked-1-looked/100]
}

// Overshoots reports whether any sample lies beyond black or white.
func (m *Image) Overshoots() bool {
	if m.Levels == Ordinary {
		return false
	}
	low, high := m.Extremes()
	return low < float32(m.Black) || high > float32(m.White)
}
