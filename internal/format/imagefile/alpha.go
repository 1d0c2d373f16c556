package imagefile

import (
	"image"
	"image/color"
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// withoutAlpha returns the colours of img as they are before alpha dims them, and that alpha.
func withoutAlpha(img image.Image) (colours, alpha *raster.Image) {
	bounds := img.Bounds()
	colours, alpha = raster.New(bounds.Dx(), bounds.Dy(), 3), raster.New(bounds.Dx(), bounds.Dy(), 1)
	parallel.Each(bounds.Dy(), func(y int) {
		for x := range bounds.Dx() {
			c := straight(img.At(bounds.Min.X+x, bounds.Min.Y+y))
			colours.SetRGBA64(x, y, color.RGBA64{R: c.R, G: c.G, B: c.B, A: raster.White})
			alpha.Row(y)[x] = float32(c.A)
		}
	})
	return colours, alpha
}

// straight keeps the colour of a faint pixel, which the standard conversion rounds away.
func straight(c color.Color) color.NRGBA64 {
	const step = raster.White / 0xff
	if c, ok := c.(color.NRGBA); ok {
		return color.NRGBA64{R: step * uint16(c.R), G: step * uint16(c.G), B: step * uint16(c.B), A: step * uint16(c.A)}
	}
	return color.NRGBA64Model.Convert(c).(color.NRGBA64)
}

// layOverWhite takes the fourth channel for opacity, and drops it. Opaque is white,
// or in measured data 1 if no value there is larger. A stated white is opaque too.
func (p *Picture) layOverWhite(stated bool) {
	opaque := 1.0
	if p.Whole {
		opaque = p.Units.Value(raster.White)
	}
	for pixel := range slices.Chunk(p.Pix, 4) {
		if p.Units.Value(pixel[3]) > opaque*(1+1e-6) {
			opaque = p.Units.Value(float32(p.White))
			break
		}
	}
	if white := p.Units.Value(float32(p.White)); stated && white > 0 {
		opaque = min(opaque, white)
	}
	out := p.Levels.New(p.Width, p.Height, 3).Within(p.Region)
	for i := range p.Width * p.Height {
		opacity := min(max(p.Units.Value(p.Pix[4*i+3])/opaque, 0), 1)
		if opacity < 1-1e-6 {
			p.Transparent = true
			p.markHole(i)
		}
		for c, v := range p.Pix[4*i:][:3] {
			out.Pix[3*i+c] = out.Sample(opacity*p.Share(v) + 1 - opacity)
		}
	}
	p.Image = out
}
