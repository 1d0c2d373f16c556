// Package surround finds the picture inside an image: without a margin, a frame, a bar with a caption, the blank
// corners of a scan that lies askew, or the dark around a round field of view. One long edge of those would
// otherwise rule every figure that weighs blocks by their energy.
//
// A blank that the picture does not fill its outline against is no surround, but the background of a drawing, a page
// or a few objects, or a sky. Of that only the rows and columns go that hold nothing at all.
package surround

import (
	"image"
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
)

// blankShare is how far a blank may stray from its value, as a share of the picture's range.
const blankShare = 0.025

// search is the state of one call of Without.
type search struct {
	// grey is the image's brightness.
	grey *raster.Image
	// low and high bound its range, and tolerance is blankShare of that.
	low, high, tolerance float32
	// box and outlines bound what is left of the image.
	box      image.Rectangle
	outlines []outline
}

// Without returns img, without a copy, with its region narrowed to the picture.
// A region that the user drew stays as it is.
func Without(img *raster.Image) *raster.Image {
	const mostLayers = 4 // A margin may lie around a frame, that around a caption, and that beside a round field.
	if img.Region != nil && img.Region.Drawn {
		return img
	}
	whole := img.Extended()
	s := &search{grey: raster.From(whole, 1), box: img.Bounds()}
	s.low, s.high = bulk(s.grey)
	s.tolerance = blankShare * (s.high - s.low)
	for range mostLayers {
		if !s.cutBars() && !s.cutBlank() {
			break
		}
	}
	s.box = s.box.Intersect(withoutEmptyLines(whole))
	if s.box == img.Bounds() && s.outlines == nil {
		return img
	}
	return img.Within(img.Region.And(s.region()))
}

// bulk returns the extremes of about the middle 98% of the samples.
func bulk(img *raster.Image) (low, high float32) {
	looked := 1009 // This prime keeps the samples from lying in a few columns, unless it divides the height.
	for img.Height%looked == 0 && img.Height > 0 {
		looked++
	}
	samples := make([]float32, looked)
	for i := range samples {
		samples[i] = img.Pix[i*len(img.Pix)/looked]
	}
	slices.Sort(samples)
	return samples[looked/100], samples[looked-1-looked/100]
}

// span returns the pixels of row y that are left, from left up to right.
func (s *search) span(y int) (left, right int) {
	if y < s.box.Min.Y || y >= s.box.Max.Y {
		return 0, 0
	}
	left, right = s.box.Min.X, s.box.Max.X
	for _, o := range s.outlines {
		left, right = o.narrow(y, left, right)
	}
	return left, max(left, right)
}

func (s *search) region() *raster.Region {
	region := &raster.Region{Gray: *image.NewGray(s.grey.Bounds())}
	for y := range s.grey.Height {
		left, right := s.span(y)
		region.Add(y, left, right)
	}
	return region
}

// withoutEmptyLines returns what is left of img without the rows and columns at its edges that are of one colour.
func withoutEmptyLines(img *raster.Image) image.Rectangle {
	r := img.Bounds()
	for !r.Empty() {
		switch {
		case img.FlatIn(image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+1)):
			r.Min.Y++
		case img.FlatIn(image.Rect(r.Min.X, r.Max.Y-1, r.Max.X, r.Max.Y)):
			r.Max.Y--
		case img.FlatIn(image.Rect(r.Min.X, r.Min.Y, r.Min.X+1, r.Max.Y)):
			r.Min.X++
		case img.FlatIn(image.Rect(r.Max.X-1, r.Min.Y, r.Max.X, r.Max.Y)):
			r.Max.X--
		default:
			return r
		}
	}
	return r
}

func abs(v float32) float32 { return max(v, -v) }
