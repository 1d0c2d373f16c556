package imagefile

import (
	"image"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
)

// Marks returns the pixels that a picture marks. Strokes on a transparent layer mark
// them whatever their colour. Labels mark all but the background, and strokes with soft
// edges mark where they have over half their strength. soft says that some were left out as too weak.
// The picture was read with Options.Holes.
func (p *Picture) Marks() (mask *image.Gray, soft bool) {
	strength := strengthOf(p.Image)
	_, strongest := strength.Extremes()
	threshold := strongest / 2
	var distinct int
	for _, v := range strength.Pix {
		if v > strongest/8 && v <= threshold {
			distinct++
		}
	}
	const unseen = 0.1 // Below this share of white, nothing was painted by eye.
	if p.Share(strongest) < unseen || hasLabels(strength, strongest, distinct) {
		threshold = 0
	}
	onLayer := p.Transparent && isLayer(p, strength, threshold)
	mask = image.NewGray(p.Bounds())
	for i, v := range strength.Pix {
		missing := v > threshold
		if onLayer {
			missing = !isClear(p, i)
		}
		if missing {
			mask.Pix[i] = math.MaxUint8
		}
	}
	return mask, !onLayer && threshold > 0 && distinct > 0
}

// strengthOf returns how far each pixel lies from the background, in the channel where
// that is furthest. The background is the darkest colour, or black if there is only one.
// Values below zero count as zero.
func strengthOf(m *raster.Image) *raster.Image {
	background := make([]float32, m.Channels)
	if !m.Flat() {
		luma := raster.From(m, 1).Pix
		background = m.Pix[slices.Index(luma, slices.Min(luma))*m.Channels:]
	}
	strength := m.Levels.New(m.Width, m.Height, 1)
	for i, v := range m.Pix {
		distance := max(v, 0) - max(background[i%m.Channels], 0)
		strength.Pix[i/m.Channels] = max(strength.Pix[i/m.Channels], distance, -distance)
	}
	return strength
}

// hasLabels reports whether the weaker half of the marks were meant. Those of labels
// lie in flat patches. Those of a soft edge lie on slopes, and those of lossy compression
// are faint, and come with ripples in the strong marks. distinct counts those that are not faint.
func hasLabels(strength *raster.Image, strongest float32, distinct int) bool {
	var flat, sloped int
	var rippled bool
	compare := func(a, b float32) {
		weaker, step := min(a, b), max(a, b)-min(a, b)
		switch {
		case weaker == 0:
		case weaker > strongest/2:
			rippled = rippled || step > 0 && step < strongest/16
		case step > 0:
			sloped++
		default:
			flat++
		}
	}
	for i, v := range strength.Pix {
		if i%strength.Width > 0 {
			compare(v, strength.Pix[i-1])
		}
		if i >= strength.Width {
			compare(v, strength.Pix[i-strength.Width])
		}
	}
	// Labels that touch give up to one slope for two flat pairs, if they are 5 pixels wide.
	return 2*sloped <= max(flat, distinct) && (distinct > 0 || flat > 0 && !rippled)
}

// isLayer tells strokes on a transparent layer from a dark mask with some stray transparency.
func isLayer(p *Picture, strength *raster.Image, threshold float32) bool {
	var clear, dark, bright int
	for i, v := range strength.Pix {
		switch {
		case isClear(p, i):
			clear++
		case p.Holes.Pix[i] > 0: // A faint stroke says nothing of the background.
		case v > threshold:
			bright++
		default:
			dark++
		}
	}
	return bright == 0 || clear >= dark
}

// isClear reports whether a pixel is transparent, and has left the white that it was laid over.
func isClear(p *Picture, pixel int) bool {
	return p.Holes.Pix[pixel] > 0 && slices.Min(p.Pix[pixel*p.Channels:][:p.Channels]) >= float32(p.White)
}
