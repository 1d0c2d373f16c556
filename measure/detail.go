package measure

import (
	"cmp"
	"image"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/raster"
)

// trim returns what is left of img without the rows and columns at its edges
// that are of one colour, such as margins, frames and letterbox bars.
func trim(img *raster.Image) image.Rectangle {
	oneColour := func(left, top, right, bottom int) bool {
		pixel := func(x, y int) []float32 { return img.Row(y)[x*img.Channels:][:img.Channels] }
		for y := top; y < bottom; y++ {
			for x := left; x < right; x++ {
				if !slices.Equal(pixel(x, y), pixel(left, top)) {
					return false
				}
			}
		}
		return true
	}
	r := img.Bounds()
	for !r.Empty() {
		switch {
		case oneColour(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+1):
			r.Min.Y++
		case oneColour(r.Min.X, r.Max.Y-1, r.Max.X, r.Max.Y):
			r.Max.Y--
		case oneColour(r.Min.X, r.Min.Y, r.Min.X+1, r.Max.Y):
			r.Min.X++
		case oneColour(r.Max.X-1, r.Min.Y, r.Max.X, r.Max.Y):
			r.Max.X--
		default:
			return r
		}
	}
	return r
}

// drawDetail adds the survey's quota of the blocks that lie in area.
//
// The robust score weighs a block by its energy, which a few edges hold most of.
// So blocks are drawn in proportion to their roughness, a cheap stand-in for that
// energy, and weighted by its inverse. The sums stay unbiased, and scatter far
// less than those of a uniform sample.
func (s *Survey) drawDetail(img *raster.Image, area image.Rectangle, rng *rand.Rand) {
	areas, coverage := bandsOf(area, s.shape.Side, rng)
	eachRow := func(use func(top int, row []float64)) {
		for _, band := range areas {
			eachRoughness(img, band, s.shape.Side, use)
		}
	}
	total := 0.0
	eachRow(func(_ int, row []float64) {
		for _, roughness := range row {
			total += roughness
			if roughness > 0 {
				s.detailed++
			}
		}
	})
	if total == 0 {
		return
	}
	s.span = cmp.Or(s.span, img.White-img.Black)
	s.samples = slices.Grow(s.samples, s.quota*s.shape.Len())
	// The total is cut into equal parts, and one block is drawn from each.
	part := total / float64(s.quota)
	// The weights also bring pictures of unlike levels to one scale.
	span := (img.White - img.Black) / s.span
	drawn, reach := 0, 0.0
	target := rng.Float64() * part
	eachRow(func(top int, row []float64) {
		for x, roughness := range row {
			reach += roughness
			for drawn < s.quota && target < reach {
				s.addBlock(img, area.Min.X+x, top)
				s.weights = append(s.weights, part/roughness/(span*span*coverage))
				drawn++
				target = (float64(drawn) + rng.Float64()) * part
			}
		}
	})
}

// bandsOf returns the parts of area whose blocks may be drawn, and their share of
// all. That is the whole of a small area, and every so many bands of a large one.
func bandsOf(area image.Rectangle, side int, rng *rand.Rand) (bands []image.Rectangle, coverage float64) {
	const mostPixels, bandRows = 1 << 21, 16
	every := min(area.Dx()*area.Dy()/mostPixels, area.Dy()/(4*bandRows))
	if every < 2 {
		return []image.Rectangle{area}, 1
	}
	for top := area.Min.Y; top < area.Max.Y; top += every * bandRows {
		first := top + bandRows*rng.IntN(every)
		bands = append(bands, area.Intersect(image.Rect(area.Min.X, first, area.Max.X, first+bandRows+side-1)))
	}
	return bands, 1 / float64(every)
}

// addBlock appends the block with the given corner, each channel less its mean.
func (s *Survey) addBlock(img *raster.Image, left, top int) {
	side, channels := s.shape.Side, img.Channels
	start := len(s.samples)
	s.samples = s.samples[:start+s.shape.Len()]
	block := s.samples[start:]
	for y := range side {
		copy(block[y*side*channels:][:side*channels], img.Row(top + y)[left*channels:])
	}
	for c := range channels {
		sum := 0.0
		for i := c; i < len(block); i += channels {
			sum += float64(block[i])
		}
		mean := float32(sum / float64(side*side))
		for i := c; i < len(block); i += channels {
			block[i] -= mean
		}
	}
}

// eachRoughness calls use for each row of the blocks that lie in area, with the
// roughness of each from left to right. That is the sum of the squared steps
// along the sides of its 2×2 cells, and so 0 for a flat block alone.
func eachRoughness(img *raster.Image, area image.Rectangle, side int, use func(top int, row []float64)) {
	span := side - 1 // A block has this many cells across and down.
	if span < 1 || min(area.Dx(), area.Dy()) < side {
		return
	}
	cells := area.Dx() - 1
	recent := make([]float64, span*cells) // This holds the last span rows of cells, in turn.
	columns := make([]float64, cells)     // This holds their sums.
	row := make([]float64, cells-span+1)
	for y := range area.Dy() - 1 {
		oldest := recent[y%span*cells:][:cells]
		floats.Sub(columns, oldest)
		cellRoughness(oldest, img, area.Min.X, area.Min.Y+y)
		floats.Add(columns, oldest)
		if y < span-1 {
			continue
		}
		sum := floats.Sum(columns[:span-1])
		for x := range row {
			sum += columns[x+span-1]
			row[x] = max(sum, 0)
			sum -= columns[x]
		}
		use(area.Min.Y+y-span+1, row)
	}
}

// cellRoughness fills cells with the roughness of the 2×2 cells from (left, top) on.
func cellRoughness(cells []float64, img *raster.Image, left, top int) {
	channels := img.Channels
	upper, lower := img.Row(top)[left*channels:], img.Row(top + 1)[left*channels:]
	clear(cells)
	for c := range channels {
		a, b := float64(upper[c]), float64(lower[c])
		for x := range cells {
			i := (x+1)*channels + c
			nextA, nextB := float64(upper[i]), float64(lower[i])
			cells[x] += (nextA-a)*(nextA-a) + (nextB-b)*(nextB-b) + (a-b)*(a-b) + (nextA-nextB)*(nextA-nextB)
			a, b = nextA, nextB
		}
	}
}
