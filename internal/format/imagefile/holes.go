package imagefile

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
)

// markHole notes that the pixel with the given index is missing.
func (p *Picture) markHole(pixel int) {
	if p.Holes == nil {
		p.Holes = raster.New(p.Width, p.Height, 1)
	}
	p.Holes.Pix[pixel] = raster.White
}

// markMissing takes the pixels that a picture's file gives no data for as holes, or leaves them
// out of its region. It refuses them unless one of the two was asked for.
func (f *File) markMissing(p *Picture, next frame) error {
	if next.missing == nil {
		return nil
	}
	missing, err := next.missing()
	if err != nil {
		return err
	}
	if f.regions && slices.Contains(missing, true) {
		p.leaveOut(func(pixel int) bool { return missing[pixel] })
		return nil
	}
	for pixel, isHole := range missing {
		switch {
		case isHole && f.holes:
			p.markHole(pixel)
		case isHole:
			return missingPixel(pixel, p.Width)
		}
	}
	return nil
}

// leaveOut gives p the region of the pixels that are not missing, and makes the others black.
func (p *Picture) leaveOut(isMissing func(pixel int) bool) {
	p.Image = p.Within(raster.NewRegion(p.Size(), func(x, y int) bool { return !isMissing(y*p.Width + x) }))
	for i := range p.Pix {
		if isMissing(i / p.Channels) {
			p.Pix[i] = p.Sample(0)
		}
	}
}

// missingPixel refuses the pixel with the given index.
func missingPixel(pixel, width int) error {
	return refusal{fmt.Errorf("there is NaN or a mark for no data at row %d, column %d; "+
		"patchdict inpaint fills such missing pixels", pixel/width, pixel%width)}
}

// markTransparent takes each pixel of img that is less than opaque for a hole.
func (p *Picture) markTransparent(img image.Image) {
	corner := img.Bounds().Min
	for pixel := range p.Width * p.Height {
		if _, _, _, alpha := img.At(corner.X+pixel%p.Width, corner.Y+pixel/p.Width).RGBA(); alpha < raster.White {
			p.markHole(pixel)
		}
	}
}

// KeepOriginalsOutside makes a file of p hold the file's very values wherever holes
// is black, though float32 rounded them.
func (p *Picture) KeepOriginalsOutside(holes *image.Gray) {
	p.exact = p.originals
	for i := range p.exact {
		if holes.Pix[i/p.Channels] > 0 {
			p.exact[i] = math.NaN()
		}
	}
}
