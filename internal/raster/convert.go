package raster

import (
	"encoding/binary"
	"image"
	"image/color"

	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Bounds returns those of src, where a nil image has no pixels.
func Bounds(src image.Image) image.Rectangle {
	if src == nil {
		return image.Rectangle{}
	}
	return src.Bounds()
}

// From returns src with the given number of channels, laid over white. It is
// src itself if that is such an Image already.
func From(src image.Image, channels int) *Image {
	if m, ok := src.(*Image); ok && m != nil {
		return m.withChannels(channels)
	}
	bounds := Bounds(src)
	m := New(bounds.Dx(), bounds.Dy(), channels)
	parallel.Each(m.Height, func(y int) {
		left, top := bounds.Min.X, bounds.Min.Y+y
		switch src := src.(type) {
		case *image.YCbCr:
			m.setRowFromYCbCr(y, src)
		case *image.Gray:
			m.setRowFromGrey(y, src.Pix[src.PixOffset(left, top):])
		case *image.RGBA:
			m.setRowFromRGBA(y, src.Pix[src.PixOffset(left, top):])
		case image.RGBA64Image:
			for x := range m.Width {
				m.SetRGBA64(x, y, src.RGBA64At(left+x, top))
			}
		default:
			for x := range m.Width {
				m.Set(x, y, src.At(left+x, top))
			}
		}
	})
	return m
}

// withChannels returns m in grey or in colour, with the same levels.
func (m *Image) withChannels(channels int) *Image {
	if m.Channels == channels {
		return m
	}
	out := m.Levels.New(m.Width, m.Height, channels).Within(m.Region)
	parallel.Each(m.Height, func(y int) {
		row := out.Row(y)
		for i := range row {
			row[i] = m.Luma(i/channels, y)
		}
	})
	return out
}

// setRowFromGrey sets every channel of row y to the 8-bit levels in grey.
func (m *Image) setRowFromGrey(y int, grey []uint8) {
	row, channels := m.Row(y), m.Channels
	for c := range channels {
		for x, level := range grey[:m.Width] {
			row[x*channels+c] = from8(level)
		}
	}
}

// setRowFromRGBA is SetRGBA64 for a row of 8-bit pixels, as most PNGs have them.
func (m *Image) setRowFromRGBA(y int, rgba []uint8) {
	row := m.Row(y)
	for x := range m.Width {
		p := rgba[4*x:][:4]
		background := 0xff - uint32(p[3])
		over := func(c int) uint32 { return step8 * min(uint32(p[c])+background, 0xff) }
		if m.Channels == 1 {
			row[x] = lumaOf(over(0), over(1), over(2))
		} else {
			row[3*x], row[3*x+1], row[3*x+2] = float32(over(0)), float32(over(1)), float32(over(2))
		}
	}
}

// setRowFromYCbCr converts row y at the 8 bits of a JPEG, where RGBA64At would invent 16.
func (m *Image) setRowFromYCbCr(y int, src *image.YCbCr) {
	left, top := src.Rect.Min.X, src.Rect.Min.Y+y
	luma := src.Y[src.YOffset(left, top):][:m.Width]
	if m.Channels == 1 {
		m.setRowFromGrey(y, luma)
		return
	}
	row := m.Row(y)
	for x, level := range luma {
		chroma := src.COffset(left+x, top)
		r, g, b := color.YCbCrToRGB(level, src.Cb[chroma], src.Cr[chroma])
		pixel := row[3*x:][:3]
		pixel[0], pixel[1], pixel[2] = from8(r), from8(g), from8(b)
	}
}

// Channels returns 1 for an image whose type or palette holds only greys, else 3.
func Channels(src image.Image) int {
	if src == nil {
		return 1
	}
	return ChannelsOf(src.ColorModel())
}

// ChannelsOf is Channels for an image of the given model.
func ChannelsOf(model color.Model) int {
	if palette, ok := model.(color.Palette); ok {
		for _, c := range palette {
			if r, g, b, _ := c.RGBA(); r != g || g != b {
				return 3
			}
		}
		return 1
	}
	if model == color.GrayModel || model == color.Gray16Model {
		return 1
	}
	return 3
}

// Deep reports whether the type of src has 16 bits a sample.
func Deep(src image.Image) bool {
	model := src.ColorModel()
	return model == color.Gray16Model || model == color.RGBA64Model || model == color.NRGBA64Model
}

// Transparent reports whether any pixel of src is less than opaque.
func Transparent(src image.Image) bool {
	img, ok := src.(interface{ Opaque() bool })
	return ok && !img.Opaque()
}

// Standard returns a copy of m with 8 bits a sample, in a type of package image, which the encoders know.
func (m *Image) Standard() image.Image {
	if m.Channels == 1 {
		grey := image.NewGray(m.Bounds())
		for i, v := range m.Pix {
			grey.Pix[i] = To8(m.Shown(v))
		}
		return grey
	}
	colour := image.NewRGBA(m.Bounds())
	for i := range m.Width * m.Height {
		rgb, rgba := m.Pix[3*i:], colour.Pix[4*i:]
		for c := range 3 {
			rgba[c] = To8(m.Shown(rgb[c]))
		}
		rgba[3] = 0xff
	}
	return colour
}

// PackRow fills to with the samples of row y as they are drawn: in two bytes each,
// the high one first, if deep, and else rounded to one.
func (m *Image) PackRow(to []byte, y int, deep bool) {
	for i, v := range m.Row(y) {
		if deep {
			binary.BigEndian.PutUint16(to[2*i:], m.Shown(v))
		} else {
			to[i] = To8(m.Shown(v))
		}
	}
}

// Of is [From] with the channels that img has.
func Of(img image.Image) *Image { return From(img, Channels(img)) }
