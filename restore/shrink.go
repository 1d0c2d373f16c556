package restore

import (
	"image"
	"math"
	"math/bits"

	"github.com/patchdict/patchdict/internal/kernel"
)

// shrinker is the workspace of one goroutine.
type shrinker struct {
	filter
	out, weights, noisy                plane
	matcher                            *matcher
	firsts                             []int
	pixels, plain, coefficients, gains kernel.Group
}

func newShrinker(f filter, out, weights, noisy plane) *shrinker {
	return &shrinker{f, out, weights, noisy, newMatcher(f.likeness), nil,
		kernel.NewGroup(area), kernel.NewGroup(area), kernel.NewGroup(area), kernel.NewGroup(area)}
}

// taper lets the middle of a patch count more than its rim.
var taper = func() (weights [side][side]float32) {
	bell := func(i int) float64 { return math.Sin(math.Pi * (float64(i) + 0.5) / side) }
	for i := range area {
		weights[i/side][i%side] = float32(math.Sqrt(bell(i/side) * bell(i%side)))
	}
	return weights
}()

// filterTile treats the families that begin in region. starts is where patches can.
func (s *shrinker) filterTile(region, starts image.Rectangle) {
	s.firsts = s.firsts[:0]
	inside := region.Intersect(starts)
	for y := inside.Min.Y; y < inside.Max.Y; y++ {
		for x := inside.Min.X; x < inside.Max.X; x++ {
			if (x%stride == 0 || x == starts.Max.X-1) && (y%stride == 0 || y == starts.Max.Y-1) {
				s.firsts = append(s.firsts, y*s.noisy.width+x)
			}
		}
	}
	if len(s.firsts) == 0 {
		return
	}
	families := s.matcher.match(s.firsts, region.Inset(-reach).Intersect(starts))
	for i := range families {
		s.filterFamily(&families[i])
	}
}

func (s *shrinker) filterFamily(f *family) {
	basis := s.bases[0]
	if s.classes != nil {
		basis = s.bases[s.classes[f.places[0]]]
	}
	analyse := func(to kernel.Group, from plane) {
		for lane, at := range f.places {
			from.patch(s.pixels[lane:], kernel.Lanes, at, side)
		}
		s.plain.Transform(basis.Transposed(), s.pixels)
		to.Transform(s.plain.Vectors().Transposed(), haar)
	}
	analyse(s.coefficients, s.noisy)
	if s.guide != nil {
		analyse(s.gains, *s.guide)
	}
	trust := 1 / s.shrink() // a family counts by the inverse of the noise that is left in it
	s.plain.Transform(s.coefficients.Vectors().Transposed(), haarInverse)
	s.pixels.Transform(basis, s.plain)
	for lane, at := range f.places {
		i := lane
		for y := range side {
			sums, weights := s.out.pix[at+y*s.out.width:][:side], s.weights.pix[at+y*s.out.width:][:side]
			for x, share := range &taper[y] {
				sums[x] += trust * share * s.pixels[i]
				weights[x] += trust * share
				i += kernel.Lanes
			}
		}
	}
}

// shrink scales all coefficients but the family's mean, and returns the sum of
// the squared gains.
func (s *shrinker) shrink() (energy float32) {
	mean, coefficients := s.coefficients[0], s.coefficients
	gains := s.gains[:len(coefficients)]
	if square := s.level * s.level; s.guide != nil {
		for i, g := range gains {
			gains[i] = g * g / (g*g + square)
			coefficients[i] *= gains[i]
		}
	} else {
		for i, c := range coefficients {
			gains[i] = float32(math.Float32bits(square-c*c) >> 31) // 1 above the level, without a branch
			coefficients[i] *= gains[i]
		}
	}
	coefficients[0], gains[0] = mean, 1
	for _, lane := range kernel.Dots(gains, gains) {
		energy += lane
	}
	return energy
}

// haar multiplies a row of 16 lanes from the right, into its Haar coefficients
// with the mean first. haarInverse undoes that.
var haar, haarInverse = func() (forward, back kernel.Group) {
	forward, back = kernel.NewGroup(kernel.Lanes), kernel.NewGroup(kernel.Lanes)
	for k := range kernel.Lanes {
		level := max(bits.Len(uint(k))-1, 0)
		width := kernel.Lanes >> level
		for i := range width {
			v := float32(1 / math.Sqrt(float64(width)))
			if k > 0 && 2*i >= width {
				v = -v
			}
			lane := k&(1<<level-1)*width + i
			forward[lane*kernel.Lanes+k], back[k*kernel.Lanes+lane] = v, v
		}
	}
	return forward, back
}()
