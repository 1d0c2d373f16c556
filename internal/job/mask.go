package job

import (
	"fmt"
	"image"
	"math"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/input"
)

// readMask returns the mask with missing pixels white, or nil if there is none.
func readMask(mask input.Source, source *imagefile.File) (*image.Gray, error) {
	if mask.Name() == "" {
		return nil, nil
	}
	files, err := input.StatAll(imagefile.Options{Holes: true}, mask)
	if err != nil {
		return nil, err
	}
	file := files[0]
	if file.Size != source.Size {
		return nil, fmt.Errorf("%s: the mask is %dx%d, and the image %dx%d", file.Name, file.Size.X, file.Size.Y,
			source.Size.X, source.Size.Y)
	}
	if file.Frames > 1 {
		return nil, fmt.Errorf("%s: the mask has %d frames, and must be one image, which serves every frame", file.Name,
			file.Frames)
	}
	p, err := file.Read(1, 0)
	if err != nil {
		return nil, err
	}
	return maskOf(p), nil
}

// maskOf returns the pixels that a grey picture marks. Strokes on a transparent layer
// mark them whatever their colour. In a picture of labels all but zero do, and in any
// other the upper half of its values.
func maskOf(p *imagefile.Picture) *image.Gray {
	const labels = 0.1 // Below this share of white, nothing was painted by eye.
	_, brightest := p.Extremes()
	threshold := max(brightest/2, 0)
	if p.Share(brightest) < labels {
		threshold = 0
	}
	var dark, bright bool // These say what the opaque pixels hold.
	for i, v := range p.Pix {
		if p.Holes == nil || p.Holes.Pix[i] == 0 {
			dark = dark || v <= threshold
			bright = bright || v > threshold
		}
	}
	isLayer := p.Transparent && !(dark && bright)
	mask := image.NewGray(p.Bounds())
	for i, v := range p.Pix {
		missing := v > threshold
		if isLayer { // It has been laid over white, which a faint stroke darkens.
			missing = p.Holes.Pix[i] == 0 || v < float32(p.White)
		}
		if missing {
			mask.Pix[i] = math.MaxUint8
		}
	}
	return mask
}

// holesOf joins the holes of p itself with those of mask, which may be nil, and
// counts them.
func holesOf(p *imagefile.Picture, mask *image.Gray) (holes *image.Gray, count int) {
	holes = image.NewGray(p.Bounds())
	for i := range holes.Pix {
		if mask != nil && mask.Pix[i] > 0 || p.Holes != nil && p.Holes.Pix[i] > 0 {
			holes.Pix[i] = math.MaxUint8
			count++
		}
	}
	return holes, count
}
