package restore

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/restore/internal/inpaint"
)

// InpaintSettings control [Inpaint]. Every field has a default.
type InpaintSettings struct {
	// Dictionary, if not nil, has the atoms of which the holes are made. A grey one
	// treats the channels of a colour image one by one. If it is nil, bases are
	// learned from the image.
	Dictionary *dict.Dictionary
	// Seed chooses the blocks from which the bases are learned.
	Seed uint64
	// Progress, if not nil, is told the fraction done, by one goroutine at a time.
	Progress func(done float64)
}

// Inpaint returns a copy of img with its holes filled. A pixel is missing where
// mask, which has the size of img, is brighter than half. What img holds there is
// never used, and may be NaN. All other pixels must be finite, and come back unchanged.
func Inpaint(ctx context.Context, img, mask image.Image, settings InpaintSettings) (image.Image, error) {
	if mask == nil {
		return nil, errors.New("restore: there is no mask")
	}
	size, maskSize := raster.Bounds(img).Size(), mask.Bounds().Size()
	if maskSize != size {
		return nil, fmt.Errorf("restore: the mask has another size, %d×%d, than the image, %d×%d",
			maskSize.X, maskSize.Y, size.X, size.Y)
	}
	if raster.Bounds(img).Empty() {
		return nil, errors.New("restore: the image has no pixels")
	}
	holed := inpaint.Holed{Image: raster.Of(img), Missing: brightPixels(mask)}
	if err := checkKnownPixels(holed); err != nil {
		return nil, err
	}
	method, err := settings.method(holed.Channels)
	if err != nil {
		return nil, err
	}
	filled, err := inpaint.Fill(ctx, holed, method, settings.Progress)
	if err == nil && settings.Dictionary == nil {
		err = inpaint.SmoothHoles(ctx, holed, filled, method)
	}
	if err != nil {
		return nil, err
	}
	return filled, nil
}

// method returns the way to fill an image with the given number of channels.
func (s InpaintSettings) method(channels int) (inpaint.Method, error) {
	if s.Dictionary == nil {
		return inpaint.Learned(s.Seed), nil
	}
	if kernel.IsEmpty(s.Dictionary.Atoms) {
		return nil, errors.New("restore: the dictionary has no atoms")
	}
	if err := checkAtoms(s.Dictionary, channels); err != nil {
		return nil, err
	}
	sum := mat.Sum(s.Dictionary.Atoms)
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return nil, errors.New("restore: the dictionary's atoms are not finite")
	}
	shape, _ := s.Dictionary.Shape()
	return inpaint.Pursuit(s.Dictionary.Atoms, shape), nil
}

// brightPixels reports for each pixel of mask, row by row, whether it is brighter than half.
func brightPixels(mask image.Image) []bool {
	bounds := mask.Bounds()
	bright := make([]bool, 0, bounds.Dx()*bounds.Dy())
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			bright = append(bright, color.Gray16Model.Convert(mask.At(x, y)).(color.Gray16).Y > math.MaxUint16/2)
		}
	}
	return bright
}

// checkKnownPixels returns an error unless some pixels are known and all of those are finite.
func checkKnownPixels(holed inpaint.Holed) error {
	if !slices.Contains(holed.Missing, false) {
		return errors.New("restore: the mask covers everything, so there is no pixel to fill the holes from")
	}
	for i, sample := range holed.Pix {
		finite := math.Abs(float64(sample)) <= math.MaxFloat32
		if !finite && !holed.Missing[i/holed.Channels] {
			pixel := i / holed.Channels
			return fmt.Errorf("restore: the pixel at (%d, %d) is %v, and the mask does not cover it",
				pixel%holed.Width, pixel/holed.Width, sample)
		}
	}
	return nil
}
