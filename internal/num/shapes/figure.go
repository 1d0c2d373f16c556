package shapes

import (
	"image"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// figure is a shape, with where its contrast lies.
type figure struct {
	Shape
	side, channels int
	// energy is each sample's share of the trusted energy, and area the number of samples that share it in effect.
	energy []float32
	area   float32
	// nearness is the blurred energy, at most 1, and attention the trust as far as it is near.
	nearness, attention []float32
	// offsets lists those at which most of the figure lies within another shape.
	offsets []image.Point
}

func newFigure(s Shape, side int) figure {
	f := figure{Shape: s, side: side, channels: len(s.Mean) / (side * side), energy: s.core()}
	for i, mean := range s.Mean {
		f.energy[i] *= mean
	}
	kernel.Scale(f.energy, 1/kernel.Dot(s.core(), s.Mean))
	f.area = 1 / kernel.Dot(f.energy, f.energy)
	gaussian := []float32{0.054, 0.244, 0.403, 0.244, 0.054} // Its deviation is a pixel.
	f.nearness = f.filter(f.filter(f.energy, gaussian, image.Pt(1, 0)), gaussian, image.Pt(0, 1))
	kernel.Scale(f.nearness, 1/slices.Max(f.nearness))
	for i, trust := range s.Trust {
		f.attention = append(f.attention, trust*float32(math.Sqrt(float64(f.nearness[i]))))
	}
	f.offsets = f.offsetsInside()
	return f
}

func (f figure) offsetsInside() (offsets []image.Point) {
	const leastInside = 0.8
	ones := slices.Repeat([]float32{1}, f.side*f.channels)
	for down := -f.side / 2; down <= f.side/2; down++ {
		for right := -f.side / 2; right <= f.side/2; right++ {
			var inside float32
			f.overlap(image.Pt(right, down), func(_, own, length int) {
				inside += kernel.Dot(ones[:length], f.energy[own:])
			})
			if inside >= leastInside {
				offsets = append(offsets, image.Pt(right, down))
			}
		}
	}
	return offsets
}

// overlap calls visit with the runs of samples that two shapes share if the second stands at an offset from the
// first: where each begins in the first and in the second, and its length.
func (f figure) overlap(offset image.Point, visit func(first, second, length int)) {
	square := image.Rect(0, 0, f.side, f.side)
	shared := square.Intersect(square.Add(offset))
	for y := shared.Min.Y; y < shared.Max.Y; y++ {
		first := y*f.side + shared.Min.X
		visit(first*f.channels, (first-offset.Y*f.side-offset.X)*f.channels, shared.Dx()*f.channels)
	}
}

// filter returns the sum of copies of the samples, each times its tap, and moved by as many steps as that
// tap lies from the middle one.
func (f figure) filter(samples, taps []float32, step image.Point) []float32 {
	sum := make([]float32, len(samples))
	for i, tap := range taps {
		f.overlap(step.Mul(i-len(taps)/2), func(to, from, length int) {
			kernel.AddScaled(sum[to:][:length], tap, samples[from:][:length])
		})
	}
	return sum
}

// footprint returns for each sample how far it belongs to the figure, from 0 to 1.
func (f figure) footprint() (shares []float32) {
	const full = 0.25 // A sample that is this near belongs to it wholly.
	for _, nearness := range f.nearness {
		shares = append(shares, min(nearness/full, 1))
	}
	return shares
}
