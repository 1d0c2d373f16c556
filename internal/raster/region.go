package raster

import (
	"bytes"
	"cmp"
	"image"
	"math"
	"slices"
)

// Region is the part of a picture that counts. As an image it is white inside and black outside.
// A nil Region is the whole picture, and its methods say so. No region changes once it is in use.
type Region struct {
	image.Gray
	// Drawn says that the user drew it, and that it is not merely where the picture has data.
	Drawn bool
}

// inside is the sample of a pixel that counts.
const inside = math.MaxUint8

// NewRegion returns the region of the pixels for which has is true.
func NewRegion(size image.Point, has func(x, y int) bool) *Region {
	r := &Region{Gray: *image.NewGray(image.Rectangle{Max: size})}
	for y := range size.Y {
		for x := range size.X {
			if has(x, y) {
				r.Pix[y*r.Stride+x] = inside
			}
		}
	}
	return r
}

// Add puts the pixels of row y from left up to right into a region that is being made.
func (r *Region) Add(y, left, right int) {
	for x := left; x < right; x++ {
		r.Pix[y*r.Stride+x] = inside
	}
}

// Has reports whether a pixel of the picture counts.
func (r *Region) Has(x, y int) bool { return r == nil || r.Pix[y*r.Stride+x] != 0 }

// Holds reports whether all pixels of area count.
func (r *Region) Holds(area image.Rectangle) bool { return r.CountIn(area) == area.Dx()*area.Dy() }

// CountIn returns the number of pixels of area that count.
func (r *Region) CountIn(area image.Rectangle) (count int) {
	if r == nil {
		return area.Dx() * area.Dy()
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		count += bytes.Count(r.Pix[y*r.Stride:][area.Min.X:area.Max.X], []byte{inside})
	}
	return count
}

// Mask returns r as a plain image, or nil if it leaves nothing out.
func (r *Region) Mask() *image.Gray {
	if r == nil || r.Holds(r.Rect) {
		return nil
	}
	return &r.Gray
}

// Count returns the number of pixels of r, which is not nil.
func (r *Region) Count() int { return bytes.Count(r.Pix, []byte{inside}) }

// CountOn returns the number of pixels of r that lie at offset, and every stride from there, both across and down.
func (r *Region) CountOn(offset, stride int) (count int) {
	for y := offset; y < r.Rect.Dy(); y += stride {
		for x := offset; x < r.Rect.Dx(); x += stride {
			count += int(r.Pix[y*r.Stride+x] / inside)
		}
	}
	return count
}

// Cursor returns a function that gives pixel number i of r, counted row by row. Each call must ask for a later one.
func (r *Region) Cursor() func(i int) (x, y int) {
	at, passed := -1, 0
	return func(i int) (x, y int) {
		for ; passed <= i; passed++ {
			at += 1 + bytes.IndexByte(r.Pix[at+1:], inside)
		}
		return at % r.Stride, at / r.Stride
	}
}

// And returns the pixels that both regions have.
func (r *Region) And(other *Region) *Region {
	if r == nil || other == nil {
		return cmp.Or(r, other)
	}
	both := NewRegion(r.Rect.Size(), func(x, y int) bool { return r.Has(x, y) && other.Has(x, y) })
	both.Drawn = r.Drawn || other.Drawn
	return both
}

// Crop returns the region of that area of the picture.
func (r *Region) Crop(area image.Rectangle) *Region {
	if r.Holds(area) {
		return nil
	}
	return NewRegion(area.Size(), func(x, y int) bool { return r.Has(area.Min.X+x, area.Min.Y+y) })
}

// Corners returns the top left pixels of the squares of that side which lie wholly inside r.
func (r *Region) Corners(side int) *Region {
	if r == nil {
		return nil
	}
	width := r.Rect.Dx()
	corners := &Region{Gray: *image.NewGray(r.Rect)}
	below := make([]int, width) // This counts the rows in a row, from y down, that have side pixels from x on.
	for y := r.Rect.Dy() - 1; y >= 0; y-- {
		from, to, run := r.Pix[y*width:][:width], corners.Pix[y*width:][:width], 0
		for x := width - 1; x >= 0; x-- {
			run, below[x] = run+1, below[x]+1
			if from[x] == 0 {
				run = 0
			}
			if run < side {
				below[x] = 0
			}
			if below[x] >= side {
				to[x] = inside
			}
		}
	}
	return corners
}

// Box returns the smallest rectangle around the pixels of m that count.
func (m *Image) Box() (box image.Rectangle) {
	if m.Region == nil {
		return m.Bounds()
	}
	for y := range m.Height {
		row := m.Region.Pix[y*m.Width:][:m.Width]
		if first := bytes.IndexByte(row, inside); first >= 0 {
			box = box.Union(image.Rect(first, y, bytes.LastIndexByte(row, inside)+1, y+1))
		}
	}
	return box
}

// Area returns the number of pixels of m that count.
func (m *Image) Area() int { return m.Region.CountIn(m.Bounds()) }

// Within returns the samples of m, without a copy, with another region.
func (m *Image) Within(region *Region) *Image {
	other := *m
	other.Region = region
	return &other
}

// Extended returns m with each pixel outside its region set to a nearest one inside, so that
// a filter sees nothing of what lies there. It is m itself if that has no region.
func (m *Image) Extended() *Image {
	if m.Region == nil {
		return m
	}
	out := m.Within(m.Region)
	out.Pix = slices.Clone(m.Pix)
	known := slices.Clone(m.Region.Pix)
	var front, next []int32
	spread := func(from int) {
		x, y := from%m.Width, from/m.Width
		for _, to := range [...]image.Point{{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}} {
			if at := to.Y*m.Width + to.X; to.In(m.Bounds()) && known[at] == 0 {
				copy(out.Pix[at*m.Channels:][:m.Channels], out.Pix[from*m.Channels:])
				known[at], next = inside, append(next, int32(at))
			}
		}
	}
	for at, v := range m.Region.Pix {
		if v != 0 {
			spread(at)
		}
	}
	for len(next) > 0 {
		front, next = next, front[:0]
		for _, at := range front {
			spread(int(at))
		}
	}
	return out
}

// scaleWithin is [Image.Scale] for a picture with a region. Each new pixel is made only of old ones
// that count, and counts itself if those have three quarters of its weight.
func (m *Image) scaleWithin(size image.Point) *Image {
	const leastWeight = 0.75
	fine := Levels{Black: m.Black, White: m.White}
	counted, weights := fine.New(m.Width, m.Height, m.Channels), fine.New(m.Width, m.Height, 1)
	for at, v := range m.Region.Pix {
		if v != 0 {
			copy(counted.Pix[at*m.Channels:][:m.Channels], m.Pix[at*m.Channels:])
			weights.Pix[at] = 1
		}
	}
	counted, weights = counted.Scale(size), weights.Scale(size)
	out := m.Within(nil).Scale(size)
	out.Region = NewRegion(size, func(x, y int) bool { return weights.Row(y)[x] >= leastWeight })
	out.Region.Drawn = m.Region.Drawn
	for i, sum := range counted.Pix {
		if weight := weights.Pix[i/m.Channels]; weight >= leastWeight {
			out.Pix[i] = m.round(float64(sum) / float64(weight))
		}
	}
	return out
}

// Veiled returns m as it is shown: with what lies outside its region under a veil of blue stripes.
func (m *Image) Veiled() *Image {
	if m.Region == nil {
		return m
	}
	veil, period := [3]float64{0.35, 0.6, 1}, max(max(m.Width, m.Height)/60, 4)
	out := m.Levels.New(m.Width, m.Height, 3)
	for i := range out.Pix {
		x, y := i/3%m.Width, i/3/m.Width
		out.Pix[i] = m.Pix[i/3*m.Channels+i%3%m.Channels]
		if !m.Region.Has(x, y) {
			opacity := 0.45 + 0.3*float64((x+y)/period%2)
			out.Pix[i] = m.Sample((1-opacity)*min(max(m.Share(out.Pix[i]), 0), 1) + opacity*veil[i%3])
		}
	}
	return out
}
