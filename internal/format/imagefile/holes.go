package imagefile

import (
	"image"
	"math"

	"github.com/patchdict/patchdict/internal/raster"
)

// markHole notes that the pixel with the given index is missing.
func (p *Picture) markHole(pixel int) {
	if p.Holes == nil {
		p.Holes = raster.New(p.Width, p.Height, 1)
	}
	p.Holes.Pix[pixel] = raster.White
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

// KeepOriginalsOutside makes a .npy of p hold the file's very values wherever holes
// is black, though float32 rounded them.
func (p *Picture) KeepOriginalsOutside(holes *image.Gray) {
	p.exact = p.originals
	for i := range p.exact {
		if holes.Pix[i/p.Channels] > 0 {
			p.exact[i] = math.NaN()
		}
	}
}
