package photo

import (
	"image"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

const (
	// cellSide is the side of the cells in which contrast is measured. Cells are smaller than
	// blocks, so that a bad column still lies in under 2% of them.
	cellSide = 4
	// outlyingContrast is the multiple of a picture's strong contrast from which a spot is extreme.
	outlyingContrast = 10
)

// withoutHotPixels returns img with the faults of its sensor mended, and the number of their
// pixels. It returns img itself if there are none.
//
// A pixel's height is its distance from the median around it. A spot is a connected set of
// pixels that are higher than the picture's strong contrast. It is a fault if it is both extreme
// and sharper than optics can draw. A bead or a star is only extreme.
func withoutHotPixels(img *raster.Image) (mended *raster.Image, count int) {
	strong := strongContrast(img)
	if strong == 0 {
		return img, 0
	}
	// A line with steps of this size gives the cells that it crosses an extreme contrast.
	step := outlyingContrast * strong / math.Sqrt(float64(cellSide*img.Channels))
	mended = img
	seen := map[image.Point]bool{}
	for _, start := range besideSteps(img, float32(step)) {
		s := spotAt(img, start, strong, seen)
		if !s.isFault(img, strong) {
			continue
		}
		if mended == img {
			mended = img.Within(img.Region)
			mended.Pix = slices.Clone(img.Pix)
		}
		for at, p := range s {
			copy(samplesAt(mended, at), p.median[:])
		}
		count += len(s)
	}
	return mended, count
}

// strongContrast returns the 98th percentile of the contrast in a sample of the cells that are
// not flat, or 0 if all are flat.
func strongContrast(img *raster.Image) float64 {
	const (
		most, fewest = 2048, 32      // Among fewer than the fewest, no cell stands out.
		step         = 1_000_000_007 // A prime falls in with no row, and comes to every cell.
	)
	across := img.Width / cellSide
	cells := across * (img.Height / cellSide)
	sample := make([]float64, 0, most)
	for i, cell := 0, 0; i < cells && len(sample) < most; i, cell = i+1, (cell+step)%cells {
		corner := image.Pt(cell%across, cell/across).Mul(cellSide)
		if !img.Region.Holds(square(corner, cellSide)) {
			continue
		}
		if c := contrast(img, corner); c > 0 {
			sample = append(sample, c)
		}
	}
	if len(sample) == 0 {
		return 0
	}
	slices.Sort(sample)
	tail := max(len(sample)/50, min(len(sample)/fewest, 1))
	return sample[len(sample)-1-tail]
}

// contrast returns the length of a cell's samples less their means. It leaves the most extreme
// sample of each channel out, so that the strong contrast holds until one pixel in a hundred is hot.
func contrast(img *raster.Image, corner image.Point) float64 {
	const count, rounding = cellSide * cellSide, 1e-12
	var energy, ofExtremes float64
	for c := range img.Channels {
		first := samplesAt(img, corner)[c]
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
	return math.Sqrt(max(energy*(1-rounding)-ofExtremes, 0))
}

// besideSteps returns the pairs of neighbours in the region that differ by more than step in a channel.
func besideSteps(img *raster.Image, step float32) []image.Point {
	if img.Whole && step >= raster.White { // Most photos end here.
		return nil
	}
	byRow := make([][]image.Point, img.Height)
	parallel.Each(img.Height, func(y int) {
		look := func(others []float32, toOther image.Point) {
			for i, v := range img.Row(y)[:len(others)] {
				if difference := v - others[i]; difference > step || difference < -step {
					one := image.Pt(i/img.Channels, y)
					if other := one.Add(toOther); counts(img, one) && counts(img, other) {
						byRow[y] = append(byRow[y], one, other)
					}
				}
			}
		}
		look(img.Row(y)[img.Channels:], image.Pt(1, 0))
		if y+1 < img.Height {
			look(img.Row(y+1), image.Pt(0, 1))
		}
	})
	return slices.Concat(byRow...)
}

// spotPixel is a pixel as it stands among those around it.
type spotPixel struct {
	// median is that of each channel in the 5×5 pixels around it.
	median [3]float32
	height float64
}

// spot holds connected pixels by their places.
type spot map[image.Point]spotPixel

// spotAt returns the pixels higher than least that are connected with start, and not yet seen.
func spotAt(img *raster.Image, start image.Point, least float64, seen map[image.Point]bool) spot {
	s := spot{}
	for waiting := []image.Point{start}; len(waiting) > 0; waiting = waiting[1:] {
		at := waiting[0]
		if seen[at] {
			continue
		}
		seen[at] = true
		if p := measurePixel(img, at); p.height > least {
			s[at], waiting = p, append(waiting, around(img, at, 1)...)
		}
	}
	return s
}

func measurePixel(img *raster.Image, at image.Point) (p spotPixel) {
	window := around(img, at, 2)
	values := make([]float32, len(window))
	for c, v := range samplesAt(img, at) {
		for i, other := range window {
			values[i] = samplesAt(img, other)[c]
		}
		slices.Sort(values)
		p.median[c] = values[len(values)/2]
		p.height = math.Hypot(p.height, float64(v-p.median[c]))
	}
	return p
}

// isFault reports whether s is extreme, and has most of its energy in sharp pixels. No single
// pixel can decide that, since some on the flank of a star are sharp.
func (s spot) isFault(img *raster.Image, strong float64) bool {
	var energy, ofSharp float64
	for at, p := range s {
		energy += p.height * p.height
		if s.isSharp(img, at, strong) {
			ofSharp += p.height * p.height
		}
	}
	return math.Sqrt(energy) > outlyingContrast*strong && ofSharp > energy/2
}

// isSharp reports whether optics cannot have drawn a pixel of s. Either at most three of its
// neighbours are a tenth of its height from the median, as along a track one pixel wide. Or it stands on a
// cliff, as in two bad columns: each neighbour has half its height, or lies on the ground.
// Neither holds in the core of a Gaussian with a σ of 0.7 pixels or more.
func (s spot) isSharp(img *raster.Image, at image.Point, strong float64) bool {
	const lit, high, mostOfTrack = 0.1, 0.5, 3
	p := s[at]
	litNeighbours, hasGround, hasSlope := 0, false, false
	for _, other := range around(img, at, 1) {
		// Taken along the pixel's own difference from the median, this serves dark and coloured faults too.
		share := 0.0
		for c, v := range samplesAt(img, other) {
			share += float64(v-p.median[c]) * float64(samplesAt(img, at)[c]-p.median[c]) / (p.height * p.height)
		}
		if _, inSpot := s[other]; share >= high && !inSpot { // This is the rim of something wide.
			return false
		}
		if math.Abs(share) >= lit && other != at {
			litNeighbours++
		}
		onGround := math.Abs(share) < min(lit, strong/p.height)
		hasGround, hasSlope = hasGround || onGround, hasSlope || !onGround && share < high
	}
	return litNeighbours <= mostOfTrack || hasGround && !hasSlope
}

// around returns the pixels of the region that lie within reach of centre, both across and down.
func around(img *raster.Image, centre image.Point, reach int) []image.Point {
	window := square(centre, 1).Inset(-reach)
	pixels := make([]image.Point, 0, window.Dx()*window.Dy())
	for y := window.Min.Y; y < window.Max.Y; y++ {
		for x := window.Min.X; x < window.Max.X; x++ {
			if at := image.Pt(x, y); counts(img, at) {
				pixels = append(pixels, at)
			}
		}
	}
	return pixels
}

// counts reports whether a pixel lies in the picture and in its region.
func counts(img *raster.Image, at image.Point) bool {
	return at.In(img.Bounds()) && img.Region.Has(at.X, at.Y)
}

func samplesAt(img *raster.Image, at image.Point) []float32 {
	return img.Row(at.Y)[at.X*img.Channels:][:img.Channels]
}

func square(corner image.Point, side int) image.Rectangle {
	return image.Rect(corner.X, corner.Y, corner.X+side, corner.Y+side)
}
