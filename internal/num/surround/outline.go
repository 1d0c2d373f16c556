package surround

import (
	"cmp"
	"image"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// outline holds some edges of a convex polygon, which runs clockwise on the screen. It encloses what lies on the
// inner side of them all. Pixel (x, y) covers the square from (x, y) to (x+1, y+1).
type outline []edge

type edge struct{ from, to r2.Vec }

// inwards returns the unit vector across e.
func (e edge) inwards() r2.Vec {
	along := r2.Unit(r2.Sub(e.to, e.from))
	return r2.Vec{X: -along.Y, Y: along.X}
}

func (e edge) length() float64 { return r2.Norm(r2.Sub(e.to, e.from)) }

// hullOf returns the convex hull of the points, by Andrew's monotone chain.
func hullOf(points []image.Point) (hull outline) {
	slices.SortFunc(points, func(a, b image.Point) int { return cmp.Or(a.X-b.X, a.Y-b.Y) })
	points = slices.Compact(points)
	for range 2 {
		var chain []r2.Vec
		for _, point := range points {
			p := r2.Vec{X: float64(point.X), Y: float64(point.Y)}
			for n := len(chain); n >= 2 && r2.Cross(r2.Sub(chain[n-1], chain[n-2]), r2.Sub(p, chain[n-2])) <= 0; n-- {
				chain = chain[:n-1]
			}
			chain = append(chain, p)
		}
		for i := 1; i < len(chain); i++ {
			hull = append(hull, edge{chain[i-1], chain[i]})
		}
		slices.Reverse(points)
	}
	return hull
}

// without returns o less the edges that lie on a side of the box.
func (o outline) without(box image.Rectangle) outline {
	onSide := func(a, b float64, low, high int) bool { return a == b && (a == float64(low) || a == float64(high)) }
	return slices.DeleteFunc(o, func(e edge) bool {
		return onSide(e.from.X, e.to.X, box.Min.X, box.Max.X) || onSide(e.from.Y, e.to.Y, box.Min.Y, box.Max.Y)
	})
}

func (o outline) length() (sum float64) {
	for _, e := range o {
		sum += e.length()
	}
	return sum
}

// inset returns o with each edge moved that far inwards.
func (o outline) inset(depth float64) outline {
	moved := make(outline, len(o))
	for i, e := range o {
		move := r2.Scale(depth, e.inwards())
		moved[i] = edge{r2.Add(e.from, move), r2.Add(e.to, move)}
	}
	return moved
}

// points yields a pixel for every few along the edges.
func (o outline) points() iter.Seq[image.Point] {
	const every = 3
	return func(yield func(image.Point) bool) {
		reach := 0.0
		for _, e := range o {
			length := e.length()
			for ; reach < length; reach += every {
				p := r2.Add(e.from, r2.Scale(reach/length, r2.Sub(e.to, e.from)))
				if !yield(image.Pt(int(p.X), int(p.Y))) {
					return
				}
			}
			reach -= length
		}
	}
}

// narrow returns those pixels of row y, from left up to right, whose centres o encloses.
func (o outline) narrow(y, left, right int) (int, int) {
	for _, e := range o {
		run, rise, down := e.to.X-e.from.X, e.to.Y-e.from.Y, float64(y)+0.5-e.from.Y
		switch {
		case rise == 0 && run*down < 0:
			return left, left
		case rise < 0:
			left = max(left, int(math.Round(e.from.X+down*run/rise)))
		case rise > 0:
			right = min(right, int(math.Round(e.from.X+down*run/rise)))
		}
	}
	return left, right
}
