package photo

import (
	"image"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
)

const (
	// cellSide is the side of the cells in which outliers are sought. Cells are smaller than
	// blocks, so that a bad column still lies in under 2% of them.
	cellSide = 4
	// outlyingContrast is the multiple of a picture's strong contrast from which a cell has an
	// outlier. None of 50 ordinary pictures has one.
	outlyingContrast = 10
)

// withoutOutliers returns img with its outliers smoothed away, and their number. These are the
// few pixels, such as hot ones or bright stars, that would outweigh all others in a whitening or
// a score. It returns img itself if there are none.
//
// The strong contrast is the 98th percentile among the cells that are not flat. It leaves each
// cell's most extreme pixel out, so that it holds until one pixel in a hundred is hot.
func withoutOutliers(img *raster.Image) (*raster.Image, int) {
	cells := cellsOf(img)
	contrasts := make([]float32, len(cells))
	var trimmed []float32
	for i, corner := range cells {
		var rest float32
		contrasts[i], rest = contrast(img, corner)
		if rest > 0 {
			trimmed = append(trimmed, rest)
		}
	}
	if len(trimmed) == 0 {
		return img, 0
	}
	_, strong := bulk(trimmed)
	var outlying []image.Point
	for i, corner := range cells {
		if contrasts[i] > outlyingContrast*strong {
			outlying = append(outlying, corner)
		}
	}
	if len(outlying) == 0 {
		return img, 0
	}

	out := img.Levels.New(img.Width, img.Height, img.Channels).Within(img.Region)
	copy(out.Pix, img.Pix)
	clipSpots(out, outlying, strong)
	for _, corner := range outlying {
		removeSpikes(out, corner, strong)
	}
	changed := 0
	for i := 0; i < len(img.Pix); i += img.Channels {
		if !slices.Equal(img.Pix[i:][:img.Channels], out.Pix[i:][:img.Channels]) {
			changed++
		}
	}
	return out, changed
}

// cellsOf returns the corners of cells that cover img. The last of a row or column may overlap its neighbour.
func cellsOf(img *raster.Image) (corners []image.Point) {
	if min(img.Width, img.Height) < cellSide {
		return nil
	}
	for top := 0; top < img.Height; top += cellSide {
		for left := 0; left < img.Width; left += cellSide {
			corner := image.Pt(min(left, img.Width-cellSide), min(top, img.Height-cellSide))
			if img.Region.Holds(square(corner, cellSide)) {
				corners = append(corners, corner)
			}
		}
	}
	return corners
}

// contrast returns the length of a cell's samples less their means, and the same without the
// most extreme sample of each channel.
func contrast(img *raster.Image, corner image.Point) (whole, trimmed float32) {
	const count, rounding = cellSide * cellSide, 1e-12
	var energy, ofExtremes float64
	for c := range img.Channels {
		first := img.Row(corner.Y)[corner.X*img.Channels+c]
		var sum, squares, low, high float64
		for y := range cellSide {
			row := img.Row(corner.Y + y)[corner.X*img.Channels+c:]
			for x := range cellSide {
				v := float64(row[x*img.Channels] - first)
				sum += v
				squares += v * v
				low, high = min(low, v), max(high, v)
			}
		}
		mean := sum / count
		extreme := max(high-mean, mean-low)
		energy += squares - sum*mean
		ofExtremes += extreme * extreme * count / (count - 1)
	}
	return float32(math.Sqrt(energy)), float32(math.Sqrt(max(energy*(1-rounding)-ofExtremes, 0)))
}

// bulk returns the 2nd and the 98th percentile of a sample of the values, which are not empty.
func bulk(values []float32) (low, high float32) {
	const (
		most, fewest = 1 << 14, 32   // Among fewer than the fewest, no value stands out.
		step         = 1_000_000_007 // A prime falls in with no row and no channel.
	)
	sample := make([]float32, min(len(values), most))
	for i := range sample {
		sample[i] = values[int64(i)*step%int64(len(values))]
	}
	slices.Sort(sample)
	tail := max(len(sample)/50, min(len(sample)/fewest, 1))
	return sample[tail], sample[len(sample)-1-tail]
}

// clipSpots clips the samples that lie further than margin outside the bulk of all samples. It
// begins in the given cells and spreads from there, so that it reaches the middle of a wide spot.
func clipSpots(img *raster.Image, cells []image.Point, margin float32) {
	low, high := bulk(img.Pix)
	low, high = img.Sample(img.Share(low-margin)), img.Sample(img.Share(high+margin))
	var waiting []image.Point
	wait := func(area image.Rectangle) {
		area = area.Intersect(img.Bounds())
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				pixel := img.Row(y)[x*img.Channels:][:img.Channels]
				if slices.Min(pixel) >= low && slices.Max(pixel) <= high {
					continue
				}
				for c, v := range pixel {
					pixel[c] = min(max(v, low), high)
				}
				waiting = append(waiting, image.Pt(x, y))
			}
		}
	}
	for _, corner := range cells {
		wait(square(corner, cellSide))
	}
	for len(waiting) > 0 {
		next := waiting[0]
		waiting = waiting[1:]
		wait(square(next, 1).Inset(-1))
	}
}

func square(corner image.Point, side int) image.Rectangle {
	return image.Rect(corner.X, corner.Y, corner.X+side, corner.Y+side)
}

// removeSpikes gives each sample of a cell the median of those around it, if it lies further
// than margin from that.
func removeSpikes(img *raster.Image, corner image.Point, margin float32) {
	const reach = 2
	var around []float32
	for i := range cellSide * cellSide * img.Channels {
		c, pixel := i%img.Channels, corner.Add(image.Pt(i/img.Channels%cellSide, i/img.Channels/cellSide))
		window := square(pixel, 1).Inset(-reach).Intersect(img.Bounds())
		around = around[:0]
		for y := window.Min.Y; y < window.Max.Y; y++ {
			for x := window.Min.X; x < window.Max.X; x++ {
				around = append(around, img.Row(y)[x*img.Channels+c])
			}
		}
		slices.Sort(around)
		sample, median := &img.Row(pixel.Y)[pixel.X*img.Channels+c], around[len(around)/2]
		if max(*sample-median, median-*sample) > margin {
			*sample = median
		}
	}
}
