package raster

import (
	"encoding/binary"
	"image"
	"image/color"

	"github.com/patchdict/patchdict/internal/parallel"
)

// From returns src with the given number of channels, laid over white. It is
// src itself if that is such an Image already.
func From(src image.Image, channels int) *Image {
	if m, ok := src.(*Image); ok {
		return m.withChannels(channels)
	}
	bounds := src.Bounds()
	m := New(bounds.Dx(), bounds.Dy(), channels)
	parallel.Each(m.Height, func(y int) {
		left, top := bounds.Min.X, bounds.Min.Y+y
		switch src := src.(type) {
		case *image.YCbCr:
			m.setRowFromYCbCr(y, src)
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
	out := m.Levels.New(m.Width, m.Height, channels)
	parallel.Each(m.Height, func(y int) {
		row := out.Row(y)
		for i := range row {
			row[i] = m.Luma(i/channels, y)
		}
	})
	return out
}

// setRowFromYCbCr converts row y at the 8 bits of a JPEG, where RGBA64At would invent 16.
func (m *Image) setRowFromYCbCr(y int, src *image.YCbCr) {
	left, top := src.Rect.Min.X, src.Rect.Min.Y+y
	row := m.Row(y)
	if m.Channels == 1 {
		luma := src.Y[src.YOffset(left, top):]
		for x := range row {
			row[x] = float32(luma[x]) * step8
		}
		return
	}
	for x := range m.Width {
		c := src.YCbCrAt(left+x, top)
		r, g, b := color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
		copy(row[3*x:], []float32{float32(r) * step8, float32(g) * step8, float32(b) * step8})
	}
}

// Channels returns 1 for an image whose type or palette holds only greys, else 3.
func Channels(src image.Image) int {
	if palette, ok := src.ColorModel().(color.Palette); ok {
		for _, c := range palette {
			if r, g, b, _ := c.RGBA(); r != g || g != b {
				return 3
			}
		}
		return 1
	}
	if model := src.ColorModel(); model == color.GrayModel || model == color.Gray16Model {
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

// Standard returns a copy of m in a type of package image, which the encoders
// know: with 16 bits a sample if deep, else rounded to 8.
func (m *Image) Standard(deep bool) image.Image {
	var out image.Image
	var pix []uint8
	switch bounds := m.Bounds(); {
	case m.Channels == 1 && deep:
		img := image.NewGray16(bounds)
		out, pix = img, img.Pix
	case m.Channels == 1:
		img := image.NewGray(bounds)
		out, pix = img, img.Pix
	case deep:
		img := image.NewRGBA64(bounds)
		out, pix = img, img.Pix
	default:
		img := image.NewRGBA(bounds)
		out, pix = img, img.Pix
	}
	pix = pix[:0]
	put := func(v uint16) {
		if deep {
			pix = binary.BigEndian.AppendUint16(pix, v)
		} else {
			pix = append(pix, To8(v))
		}
	}
	for i, v := range m.Pix {
		put(m.Shown(v))
		if m.Channels == 3 && i%3 == 2 {
			put(White) // alpha
		}
	}
	return out
}
