package restoring

import (
	"image"
	"math"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/warning"
)

// readMask returns the mask with missing pixels white, or nil if there is none.
func readMask(mask input.Source, source *imagefile.Header, said *warning.List) (*image.Gray, error) {
	if mask.Name() == "" {
		return nil, nil
	}
	marks, soft, err := input.Marks(mask, "mask", source)
	if soft {
		said.Add(warning.New(warning.SoftMask, "the mask seems to have soft edges, so what has under half of its "+
			"strength was not filled; a mask of two colours leaves no doubt"))
	}
	return marks, err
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
