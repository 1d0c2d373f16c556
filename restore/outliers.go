package restore

import (
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
)

// tamed is an image that float32 can filter. The rounding error of a sample far beyond
// all others would swamp the noise around it, and so would a black or white that was
// guessed from such a sample.
type tamed struct {
	// Image has the nearer end of the bulk in place of each outlier, and levels of its own.
	*raster.Image
	original *raster.Image
	// outliers holds their indices in Pix.
	outliers []int
}

// tame takes the outliers out of img, which it does not change.
func tame(img *raster.Image) tamed {
	// An outlier lies this many widths of the bulk outside it. That leaves all but the cores of the brightest stars.
	const reach = 1e4
	t := tamed{Image: img, original: img}
	if img.Whole { // Sixteen bits fit into a float32 with room to spare.
		return t
	}
	low, high := img.Bulk()
	if low == high {
		return t
	}
	least, most := low-reach*(high-low), high+reach*(high-low)
	t.Image = img.WithLevels(raster.Levels{Black: img.Black, White: min(img.White, float64(most))})
	if img.Black < float64(least) {
		t.Black, t.White = float64(low), float64(most)
	}
	if t.White <= t.Black { // The whole image lies far below a stated black.
		t.Levels = img.Levels
	}
	for i, v := range img.Pix {
		if v < least || v > most {
			t.outliers = append(t.outliers, i)
		}
	}
	if t.outliers != nil {
		t.Pix = slices.Clone(img.Pix)
	}
	for _, i := range t.outliers {
		t.Pix[i] = min(max(t.Pix[i], low), high)
	}
	return t
}

// unit returns the σ in the original that a σ of 1 in t stands for.
func (t tamed) unit() float64 { return (t.White - t.Black) / (t.original.White - t.original.Black) }

// untame gives the original's outliers and levels to clean, which was made of t, and returns it.
func (t tamed) untame(clean *raster.Image) *raster.Image {
	for _, i := range t.outliers {
		clean.Pix[i] = t.original.Pix[i]
	}
	return clean.WithLevels(t.original.Levels)
}
