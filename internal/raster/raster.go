// Package raster holds the one pixel format that patchdict computes on: opaque,
// 16 bits a sample, grey or RGB. Every other kind of image is converted once.
package raster

import (
	"image"
	"image/color"
	"slices"
)

// White is the largest sample.
const White = 0xffff

// step8 is the 16-bit sample of the 8-bit level 1.
const step8 = White / 0xff

// Image is a picture whose channel c at (x, y) is Pix[(y*Width+x)*Channels+c].
type Image struct {
	Pix      []uint16
	Width    int
	Height   int
	Channels int // Channels is 1 for grey, or 3 for red, green and blue.
}

// New returns a black image.
func New(width, height, channels int) *Image {
	return &Image{Pix: make([]uint16, width*height*channels), Width: width, Height: height, Channels: channels}
}

// Sample returns the sample nearest to v on 0..1.
func Sample(v float64) uint16 {
	return uint16(min(max(v, 0), 1)*White + 0.5)
}

// Row returns the samples of row y, sharing m's memory.
func (m *Image) Row(y int) []uint16 {
	return m.Pix[y*m.Width*m.Channels:][:m.Width*m.Channels]
}

// Band returns the rows from top up to bottom, sharing m's memory.
func (m *Image) Band(top, bottom int) *Image {
	line := m.Width * m.Channels
	return &Image{Pix: m.Pix[top*line : bottom*line], Width: m.Width, Height: bottom - top, Channels: m.Channels}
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

// At returns the colour at (x, y).
func (m *Image) At(x, y int) color.Color { return m.ColorModel().Convert(m.RGBA64At(x, y)) }

// RGBA64At is At without an allocation.
func (m *Image) RGBA64At(x, y int) color.RGBA64 {
	if uint(x) >= uint(m.Width) || uint(y) >= uint(m.Height) {
		return color.RGBA64{}
	}
	p := m.Pix[(y*m.Width+x)*m.Channels:]
	if m.Channels == 1 {
		return color.RGBA64{R: p[0], G: p[0], B: p[0], A: White}
	}
	return color.RGBA64{R: p[0], G: p[1], B: p[2], A: White}
}

// Set is SetRGBA64 for any colour.
func (m *Image) Set(x, y int, c color.Color) {
	m.SetRGBA64(x, y, color.RGBA64Model.Convert(c).(color.RGBA64))
}

// SetRGBA64 stores c laid over white; in a grey image, its Rec. 601 luma.
func (m *Image) SetRGBA64(x, y int, c color.RGBA64) {
	background := White - uint32(c.A)
	r := min(uint32(c.R)+background, White)
	g := min(uint32(c.G)+background, White)
	b := min(uint32(c.B)+background, White)
	p := m.Pix[(y*m.Width+x)*m.Channels:]
	if m.Channels == 1 {
		p[0] = uint16((299*r + 587*g + 114*b + 500) / 1000)
	} else {
		p[0], p[1], p[2] = uint16(r), uint16(g), uint16(b)
	}
}

// Luma returns the Rec. 601 brightness at (x, y).
func (m *Image) Luma(x, y int) float32 {
	p := m.Pix[(y*m.Width+x)*m.Channels:]
	if m.Channels == 1 {
		return float32(p[0])
	}
	return 0.299*float32(p[0]) + 0.587*float32(p[1]) + 0.114*float32(p[2])
}

// Flat reports whether all pixels have one colour.
func (m *Image) Flat() bool {
	return slices.Equal(m.Pix[m.Channels:], m.Pix[:len(m.Pix)-m.Channels])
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

// Needs16 reports whether 8 bits a sample would lose anything.
func (m *Image) Needs16() bool {
	return slices.ContainsFunc(m.Pix, func(v uint16) bool { return v>>8 != v&0xff })
}

// RoundTo8 rounds every sample to the nearest that 8 bits hold.
func (m *Image) RoundTo8() {
	for i, v := range m.Pix {
		m.Pix[i] = uint16(To8(v)) * step8
	}
}

// To8 returns the 8-bit sample nearest to v.
func To8(v uint16) uint8 { return uint8((uint32(v) + step8/2) / step8) }
