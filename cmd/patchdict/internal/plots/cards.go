package plots

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/patchdict/patchdict/internal/plot"
)

// card is an image's thumbnail above its name, beside its dot in a Plane. It may lack either.
type card struct {
	point int
	photo image.Image
	name  string
	area  vg.Rectangle
}

// pixel is the size of one in a Plane.
const pixel = vg.Inch / planeDPI

func nameStyle() draw.TextStyle {
	style := plot.TextStyle(7)
	style.XAlign = draw.XCenter
	return style
}

// placeCards gives cards to the outliers, and then to points from all over the plane, as far as there is room near
// their dots.
// A card hides no other, no line to another, nothing of reserved, and of few points no bar.
// Of a crowd it may hide a few dots. An outlier that finds no such room gets its name alone, which may cover more.
func (p Plane) placeCards(area vg.Rectangle, dots []vg.Point, bars []vg.Rectangle,
	reserved vg.Rectangle) (cards []card) {
	const mostCards, hiddenOneIn = 40, 400
	side := 44 * vg.Points(min(1, max(0.6, math.Pow(8/float64(len(dots)), 0.25))))
	taken := []vg.Rectangle{reserved}
	if len(dots) <= mostBars {
		taken = append(taken, bars...)
	}
	for _, i := range p.Outliers {
		taken = append(taken, vg.Rectangle{Min: dots[i], Max: dots[i]})
	}
	isInside := func(room vg.Rectangle) bool {
		return nearestIn(area, room.Min) == room.Min && nearestIn(area, room.Max) == room.Max
	}
	isFree := func(room vg.Rectangle) bool {
		if !isInside(room) || nearAny(room, taken) {
			return false
		}
		hidden := 0
		for _, dot := range dots {
			if near(room, vg.Rectangle{Min: dot, Max: dot}) {
				hidden++
			}
		}
		return hidden <= len(dots)/hiddenOneIn
	}
	isOutlier := func(i int) bool { return slices.Contains(p.Outliers, i) }
	for _, i := range slices.Concat(p.Outliers, slices.DeleteFunc(farApart(dots, mostCards), isOutlier)) {
		c, size := p.newCard(i, side)
		rooms := roomsAround(dots[i], size)
		k := slices.IndexFunc(rooms, func(room vg.Rectangle) bool {
			crosses := func(other card) bool { return nearAny(other.area, leader(dots[i], room)) }
			return !near(room, bars[i]) && isFree(room) && !slices.ContainsFunc(cards, crosses)
		})
		if k < 0 && isOutlier(i) {
			c.photo, size = nil, c.nameSize()
			rooms = roomsAround(dots[i], size)
			k = slices.IndexFunc(rooms, func(room vg.Rectangle) bool {
				covers := func(other card) bool { return near(room, other.area) }
				coversRing := func(j int) bool { return near(room, vg.Rectangle{Min: dots[j], Max: dots[j]}) }
				return isInside(room) && !slices.ContainsFunc(cards, covers) &&
					!slices.ContainsFunc(p.Outliers, coversRing)
			})
		}
		if k >= 0 && size.Y > 0 {
			c.area = rooms[k]
			cards = append(cards, c)
			taken = append(append(taken, c.area, bars[i]), leader(dots[i], c.area)...)
		}
	}
	return cards
}

// newCard returns that of point i, whose thumbnail fits a square of the given side, and its size.
func (p Plane) newCard(i int, side vg.Length) (c card, size vg.Point) {
	c.point = i
	if photo := p.Points[i].Photo(); photo != nil {
		c.photo = fit(photo, int(side/pixel))
		size = c.photoSize()
	}
	if len(p.Points) <= mostNamed || slices.Contains(p.Outliers, i) {
		c.name = p.Points[i].Name
		size = vg.Point{X: max(size.X, c.nameSize().X), Y: size.Y + c.nameSize().Y}
	}
	return c, size
}

func (c card) nameSize() vg.Point { return vg.Point{X: nameStyle().Width(c.name), Y: 10} }

func (c card) photoSize() vg.Point {
	return vg.Point{X: vg.Length(c.photo.Bounds().Dx()), Y: vg.Length(c.photo.Bounds().Dy())}.Scale(pixel)
}

func (c card) paint(sheet plot.Sheet, frame draw.LineStyle) {
	middle := (c.area.Min.X + c.area.Max.X) / 2
	if c.name != "" {
		sheet.FillText(nameStyle(), vg.Point{X: middle, Y: c.area.Min.Y}, c.name)
	}
	if c.photo == nil {
		return
	}
	half := c.photoSize().Scale(0.5)
	centre := vg.Point{X: middle, Y: c.area.Max.Y - half.Y}
	sheet.SetLineStyle(frame)
	sheet.Stroke(vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}.Path())
	sheet.Paste(c.photo, image.Pt(int(centre.X/pixel+0.5), int((sheet.Max.Y-centre.Y)/pixel+0.5)), false)
}

// farApart returns the indices of up to count dots. Each is the farthest from all before it.
func farApart(dots []vg.Point, count int) (chosen []int) {
	distances := slices.Repeat([]vg.Length{math.MaxFloat32}, len(dots))
	for range min(count, len(dots)) {
		next := slices.Index(distances, slices.Max(distances))
		chosen = append(chosen, next)
		for i, dot := range dots {
			step := dot.Sub(dots[next])
			distances[i] = min(distances[i], step.Dot(step))
		}
		distances[next] = -1
	}
	return chosen
}

// roomsAround returns places for a card of the given size, in rings about a dot, the nearest first.
func roomsAround(dot, size vg.Point) (rooms []vg.Rectangle) {
	const rings, directions, ringStep = 10, 16, 7
	half := size.Scale(0.5)
	for ring := range rings {
		gap := vg.Length(ringStep * (ring + 1))
		for k := range directions {
			// The directions begin above and below the dot, where its bar is not in the way.
			sin, cos := math.Sincos(math.Pi * (float64(k%2) + 2*float64(k/2)/directions))
			reach := max(math.Abs(sin), math.Abs(cos))
			across, up := (half.X+gap)*vg.Length(sin/reach), (half.Y+gap)*vg.Length(cos/reach)
			centre := dot.Add(vg.Point{X: across, Y: up})
			rooms = append(rooms, vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)})
		}
	}
	return rooms
}

// leader returns points along the line from a dot to its card.
func leader(dot vg.Point, card vg.Rectangle) (points []vg.Rectangle) {
	const steps = 8
	way := nearestIn(card, dot).Sub(dot)
	for k := range steps {
		at := dot.Add(way.Scale(vg.Length(k) / steps))
		points = append(points, vg.Rectangle{Min: at, Max: at})
	}
	return points
}

func nearAny(a vg.Rectangle, others []vg.Rectangle) bool {
	return slices.ContainsFunc(others, func(b vg.Rectangle) bool { return near(a, b) })
}

// near reports whether two rectangles overlap, or all but touch.
func near(a, b vg.Rectangle) bool {
	const gap = 4
	return a.Min.X < b.Max.X+gap && b.Min.X < a.Max.X+gap && a.Min.Y < b.Max.Y+gap && b.Min.Y < a.Max.Y+gap
}

// nearestIn returns the point of area that is nearest to p.
func nearestIn(area vg.Rectangle, p vg.Point) vg.Point {
	return vg.Point{X: min(max(p.X, area.Min.X), area.Max.X), Y: min(max(p.Y, area.Min.Y), area.Max.Y)}
}
