package surround

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// cutBlank takes off the blank that reaches in from the corners of the box, if the picture stands against it as it
// does against a surround. It reports whether it did.
func (s *search) cutBlank() bool {
	const smallest = 32 // A smaller box has no room for a surround and a picture.
	if min(s.box.Dx(), s.box.Dy()) < smallest || s.tolerance == 0 {
		return false
	}
	b := s.box
	cut := false
	var tried []float32
	for _, corner := range corners(b) {
		value := s.smoothed(corner)
		if slices.ContainsFunc(tried, func(v float32) bool { return abs(v-value) <= s.tolerance }) {
			continue
		}
		tried = append(tried, value)
		border := hullOf(s.flood(value).ends()).without(b)
		border = slices.DeleteFunc(border, func(e edge) bool { return s.spansGap(e, value) })
		if !s.isLong(border, value) {
			continue
		}
		if inset, isStep := s.depthOfStep(border, value); isStep && s.isFilled(border, value) {
			s.outlines, cut = append(s.outlines, border.inset(inset)), true
		}
	}
	if cut {
		s.box = image.Rectangle{}
		all := search{box: b, outlines: s.outlines}
		for y := b.Min.Y; y < b.Max.Y; y++ {
			left, right := all.span(y)
			s.box = s.box.Union(image.Rect(left, y, right, y+1))
		}
	}
	return cut
}

func corners(b image.Rectangle) []image.Point {
	return []image.Point{b.Min, {b.Max.X - 1, b.Min.Y}, {b.Min.X, b.Max.Y - 1}, b.Max.Sub(image.Pt(1, 1))}
}

// smoothed returns the mean of the 3×3 pixels of the box that lie nearest to p.
func (s *search) smoothed(p image.Point) (mean float32) {
	left, top := min(max(p.X-1, s.box.Min.X), s.box.Max.X-3), min(max(p.Y-1, s.box.Min.Y), s.box.Max.Y-3)
	for y := range 3 {
		row := s.grey.Pix[(top+y)*s.grey.Width+left:][:3]
		mean += (row[0] + row[1] + row[2]) / 9
	}
	return mean
}

// blank marks the pixels of a box that a flood has reached.
type blank struct {
	box     image.Rectangle
	reached []bool
}

func (b blank) at(x, y int) *bool { return &b.reached[(y-b.box.Min.Y)*b.box.Dx()+x-b.box.Min.X] }

// flood returns what has about that value and is joined to a corner of the box. It fills a run of a row at a time.
func (s *search) flood(value float32) blank {
	b := blank{s.box, make([]bool, s.box.Dx()*s.box.Dy())}
	open := func(x, y int) bool { return !*b.at(x, y) && abs(s.smoothed(image.Pt(x, y))-value) <= s.tolerance }
	for seeds := corners(s.box); len(seeds) > 0; {
		seed := seeds[len(seeds)-1]
		seeds = seeds[:len(seeds)-1]
		left, right := seed.X, seed.X
		for ; right < s.box.Max.X && open(right, seed.Y); right++ {
			*b.at(right, seed.Y) = true
		}
		for ; right > seed.X && left > s.box.Min.X && open(left-1, seed.Y); left-- {
			*b.at(left-1, seed.Y) = true
		}
		for _, y := range [...]int{seed.Y - 1, seed.Y + 1} {
			wasOpen := false
			for x := left; x < right && y >= s.box.Min.Y && y < s.box.Max.Y; x++ {
				isOpen := open(x, y)
				if isOpen && !wasOpen {
					seeds = append(seeds, image.Pt(x, y))
				}
				wasOpen = isOpen
			}
		}
	}
	return b
}

// ends returns the corners of the first and the last square in each row that the flood has spared. Dust is smaller.
func (b blank) ends() (points []image.Point) {
	const side = 7
	spared := func(x, y int) bool {
		for i := range side * side {
			if *b.at(x+i%side, y+i/side) {
				return false
			}
		}
		return true
	}
	for y := b.box.Min.Y; y+side <= b.box.Max.Y; y++ {
		left, right := b.box.Min.X, b.box.Max.X-side
		for left <= right && !spared(left, y) {
			left++
		}
		for left < right && !spared(right, y) {
			right--
		}
		if left <= right {
			points = append(points, image.Pt(left, y), image.Pt(left, y+side))
			points = append(points, image.Pt(right+side, y), image.Pt(right+side, y+side))
		}
	}
	return points
}

// spansGap reports whether an edge of the hull has hardly any picture behind it, as between two peaks of a skyline.
func (s *search) spansGap(e edge, value float32) bool {
	const shortest, behind, hardly = 30, 4, 0.25
	unlike, all := 0.0, 0.0
	for p := range (outline{e}).inset(behind).points() {
		if all++; p.In(s.box) && abs(s.smoothed(p)-value) > s.tolerance {
			unlike++
		}
	}
	return e.length() >= shortest && unlike < hardly*all
}

// isLong reports whether a border is too long for a flat corner of the scene. Such corners are seldom the darkest or
// the brightest part of an image, so a blank of that value may have a shorter border.
func (s *search) isLong(border outline, value float32) bool {
	const shortest = 120 // This many pixels are more than the gaps of a texture leave in all four corners.
	share := 0.75        // This is a share of the shorter side.
	if value <= s.low+s.tolerance || value >= s.high-s.tolerance {
		share = 0.33
	}
	return border.length() >= max(share*float64(min(s.box.Dx(), s.box.Dy())), shortest)
}

// depthOfStep returns how far inside the border the picture has begun. It reports false unless that is soon. A sky
// has a skyline instead, or fades away.
func (s *search) depthOfStep(border outline, value float32) (depth float64, isStep bool) {
	const (
		deepest, soon = 32, 12 // These are in pixels.
		begun         = 0.8    // This is a share of the contrast at the deepest.
		ringing       = 3
	)
	// contrasts holds, for each depth, the mean distance of the pixels there from the blank's value.
	contrasts := make([]float64, deepest)
	for d := range contrasts {
		sum, count := 0.0, 0.0
		for p := range border.inset(float64(d)).points() {
			if p.In(s.box) {
				sum, count = sum+float64(abs(s.grey.Row(p.Y)[p.X]-value)), count+1
			}
		}
		contrasts[d] = sum / max(count, 1)
	}
	full := stat.Mean(contrasts[deepest*3/4:], nil)
	d := slices.IndexFunc(contrasts, func(c float64) bool { return c >= begun*full })
	return math.Ceil(1.5*float64(d)) + ringing, d <= soon && full > 3*float64(s.tolerance)
}

// isFilled reports whether most of what the border encloses is picture. A short run of pixels is none if the blank
// shows in it, as paper does between letters. Nor is it if it is flat, as the shapes of a drawing are, unless
// the blank shows nearly nowhere and some runs have detail, as on a page that lies on a dark table.
func (s *search) isFilled(border outline, value float32) bool {
	const every, length = 3, 16
	filled, detailed, all := 0, 0, 0
	for y := s.box.Min.Y; y < s.box.Max.Y; y += every {
		left, right := border.narrow(y, s.box.Min.X, s.box.Max.X)
		for x := left; x+length <= right; x += length {
			run, blanks := s.grey.Row(y)[x:x+length], 0
			for _, v := range run {
				if abs(v-value) <= s.tolerance {
					blanks++
				}
			}
			if all++; blanks <= length/8 {
				filled++
			}
			if slices.Min(run) < slices.Max(run) {
				detailed++
			}
		}
	}
	return 2*min(filled, detailed) > all || 10*filled > 9*all && 6*detailed > all
}
