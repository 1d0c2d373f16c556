package shapes

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
)

// Occurrence is a motif at one place.
type Occurrence struct {
	Motif int
	// X and Y are the centre of the motif's contrast, in pixels right of and below the picture's first.
	X, Y float32
	// Weight is the multiple of the motif's mean that fits the picture there best.
	Weight float32
}

// claim is a match that may prove to be an occurrence.
type claim struct {
	match
	motif int
	// merit decides between claims to one thing.
	merit float64
}

// Find returns the occurrences that have more than the least weight, in the order of motif, row and column.
func Find(ctx context.Context, motifs []Motif, side int, picture *raster.Image,
	leastWeight float64) ([]Occurrence, error) {
	c, stamps := newCanvas(picture, side), stampsOf(motifs, side)
	granted := grant(matches(ctx, motifs, c, float32(leastWeight)), stamps, c)
	slices.SortFunc(granted, func(a, b claim) int {
		return cmp.Or(a.motif-b.motif, a.place.Y-b.place.Y, a.place.X-b.place.X)
	})
	var occurrences []Occurrence
	for _, cl := range granted {
		x, y := float32(cl.place.X)+cl.right+stamps[cl.motif].x, float32(cl.place.Y)+cl.down+stamps[cl.motif].y
		occurrences = append(occurrences, Occurrence{cl.motif, x, y, cl.weight})
	}
	return occurrences, ctx.Err()
}

// grant takes each stamp's matches off the canvas, the best first, and returns those still there in their turn.
func grant(found [][]match, stamps []stamp, c *canvas) (granted []claim) {
	// Of two claims that fit alike the larger wins, so a piece yields to the whole. But a tenth less fit
	// outweighs twice the size, so an "o" does not take a "c".
	const fitPower = 8
	// A claim needs this share of its weight after the better ones are gone. Close neighbours take a little.
	const leastLeft = 0.4
	var claims []claim
	for k, s := range stamps {
		for _, m := range found[k] {
			claims = append(claims, claim{m, k, s.size * float64(m.weight) * math.Pow(float64(m.fit), fitPower)})
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(b.merit, a.merit) })
	for _, cl := range claims {
		if left := c.dot(cl.place, stamps[cl.motif].gauge); left >= leastLeft*cl.weight {
			c.add(cl.place, -left, stamps[cl.motif].ink)
			granted = append(granted, cl)
		}
	}
	return granted
}

// stamp is a shape, prepared for being taken off a canvas.
type stamp struct {
	// The product of gauge with a patch is the shape's weight there. ink has the weight 1. It is what
	// stands out from the shape's ground, as far as that is trusted, so to take it off leaves level ground.
	gauge, ink []float32
	// size is the length of the core that has the weight 1.
	size float64
	// x and y lead from a place to the shape's centre on the picture.
	x, y float32
}

func stampsOf(motifs []Motif, side int) (stamps []stamp) {
	for _, m := range motifs {
		stamps = append(stamps, newStamp(m.Shape, side))
	}
	return stamps
}

func newStamp(s Shape, side int) stamp {
	core, gauge, ink := s.core(), s.core(), make([]float32, len(s.Mean))
	kernel.Scale(gauge, 1/kernel.Dot(gauge, s.Mean))
	size := math.Sqrt(float64(kernel.Dot(core, core))) / float64(kernel.Dot(gauge, core))
	ground := groundOf(s, side)
	for i, mean := range s.Mean {
		ink[i] = s.Trust[i] * (mean - ground[i%len(ground)])
	}
	kernel.Scale(ink, 1/kernel.Dot(gauge, ink))
	x, y := centreOf(s, side)
	return stamp{gauge, ink, size, x - float32(side-1), y - float32(side-1)}
}

// groundOf returns for each channel the median of a shape's rim.
func groundOf(s Shape, side int) []float32 {
	ground := make([]float32, len(s.Mean)/(side*side))
	for channel := range ground {
		var rim []float32
		for pixel := range side * side {
			if x, y := pixel%side, pixel/side; min(x, y) == 0 || max(x, y) == side-1 {
				rim = append(rim, s.Mean[pixel*len(ground)+channel])
			}
		}
		slices.Sort(rim)
		ground[channel] = rim[len(rim)/2]
	}
	return ground
}

// centreOf returns the middle of what stands out from a shape's median, in pixels right of and below its first.
func centreOf(s Shape, side int) (x, y float32) {
	const enough = 0.25 // A thing's own edges vary a little, and with this much trust they count fully.
	channels, total := len(s.Mean)/(side*side), float32(0)
	for channel := range channels {
		plane := make([]float32, side*side)
		for pixel := range plane {
			plane[pixel] = s.Mean[pixel*channels+channel]
		}
		median := slices.Sorted(slices.Values(plane))[len(plane)/2]
		for pixel, v := range plane {
			contrast := (v - median) * min(s.Trust[pixel*channels+channel], enough)
			energy := contrast * contrast
			x, y, total = x+energy*float32(pixel%side), y+energy*float32(pixel/side), total+energy
		}
	}
	return x / total, y / total
}
