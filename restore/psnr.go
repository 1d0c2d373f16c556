package restore

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/patchdict/patchdict/internal/raster"
)

// PSNR returns the peak signal-to-noise ratio of img against reference in
// decibels, over all channels. It is +Inf if they are equal.
func PSNR(img, reference image.Image) (float64, error) {
	channels := max(raster.Channels(img), raster.Channels(reference))
	a, b := raster.From(img, channels), raster.From(reference, channels)
	if a.Size() != b.Size() {
		return 0, fmt.Errorf("restore: the image is %dx%d and its reference %dx%d",
			a.Width, a.Height, b.Width, b.Height)
	}
	if len(a.Pix) == 0 {
		return 0, errors.New("restore: the images have no pixels")
	}
	return decibels(a.MeanSquareError(b)), nil
}

// decibels returns the PSNR of a mean squared error, where white is 1.
func decibels(meanSquare float64) float64 {
	return -10 * math.Log10(meanSquare)
}
