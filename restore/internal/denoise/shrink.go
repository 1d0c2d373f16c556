package denoise

import (
	"image"
	"math"

	"github.com/patchdict/patchdict/internal/kernel"
)

// shrinker applies a filter to tiles, with the buffers of one goroutine. Each
// kernel.Group in it holds one family.
type shrinker struct {
	filter
	noisy   plane    // noisy is the filter's input.
	sums    plane    // sums gathers the filtered blocks, each times its weight.
	weights plane    // weights gathers those weights.
	matcher *matcher // matcher finds the families in filter.matchOn.
	heads   []int    // heads holds the places of a tile's heads.

	pixels       kernel.Group // pixels holds the blocks themselves.
	inBasis      kernel.Group // inBasis holds each block's coefficients in the class's basis.
	coefficients kernel.Group // coefficients holds those after the Haar transform across the blocks.
	gains        kernel.Group // gains holds the pilot's coefficients, until the gains replace them.
}

func newShrinker(f filter, sums, weights, noisy plane) *shrinker {
	return &shrinker{
		filter:       f,
		noisy:        noisy,
		sums:         sums,
		weights:      weights,
		matcher:      newMatcher(f.matchOn),
		pixels:       kernel.NewGroup(blockArea),
		inBasis:      kernel.NewGroup(blockArea),
		coefficients: kernel.NewGroup(blockArea),
		gains:        kernel.NewGroup(blockArea),
	}
}

// filterTile filters the families whose heads begin in tile. The last row and
// column of blocks have heads too, so that every pixel is covered.
func (s *shrinker) filterTile(tile image.Rectangle) {
	starts := s.noisy.starts()
	inside := tile.Intersect(starts)
	s.heads = s.heads[:0]
	for y := inside.Min.Y; y < inside.Max.Y; y++ {
		rowHasHeads := y%headStride == 0 || y == starts.Max.Y-1
		for x := inside.Min.X; x < inside.Max.X; x++ {
			columnHasHeads := x%headStride == 0 || x == starts.Max.X-1
			if rowHasHeads && columnHasHeads {
				s.heads = append(s.heads, y*s.noisy.width+x)
			}
		}
	}
	if len(s.heads) == 0 {
		return
	}
	families := s.matcher.match(s.heads, tile.Inset(-searchReach).Intersect(starts))
	for i := range families {
		s.filterFamily(&families[i])
	}
}

// filterFamily transforms f, shrinks its coefficients, and adds its blocks to the sums.
func (s *shrinker) filterFamily(f *family) {
	var class uint8
	if s.classes != nil {
		class = s.classes[f.places[0]]
	}
	basis := s.bases[class]
	s.analyse(s.coefficients, s.noisy, f, basis)
	if s.pilot != nil {
		s.analyse(s.gains, *s.pilot, f, basis)
	}
	noiseLeft := s.shrink(&s.levels[class])
	s.inBasis.Transform(s.coefficients.Vectors().Transposed(), haarInverse)
	s.pixels.Transform(basis, s.inBasis)
	s.accumulate(f, 1/noiseLeft)
}

// analyse sets coefficients to both transforms of f's blocks in p.
func (s *shrinker) analyse(coefficients kernel.Group, p plane, f *family, basis kernel.Matrix[float32]) {
	for member, place := range f.places {
		p.copyBlock(s.pixels[member:], familySize, place, BlockSide)
	}
	s.inBasis.Transform(basis.Transposed(), s.pixels)
	coefficients.Transform(s.inBasis.Vectors().Transposed(), haar)
}

// shrink scales each coefficient but the family's mean by its gain. It returns
// the sum of the squared gains, which for white noise is what is left of it, in units of σ².
func (s *shrinker) shrink(levels *[blockArea]float32) (noiseLeft float32) {
	coefficients := s.coefficients
	gains := s.gains[:len(coefficients)]
	mean := coefficients[0]
	for atom, level := range levels {
		squaredLevel := level * level
		atomGains := (*kernel.Scalars)(gains[atom*familySize:])
		atomCoefficients := (*kernel.Scalars)(coefficients[atom*familySize:])
		if s.pilot != nil {
			for i, p := range atomGains {
				atomGains[i] = p * p / (p*p + squaredLevel)
				atomCoefficients[i] *= atomGains[i]
			}
		} else {
			for i, c := range atomCoefficients {
				// The sign bit is 1 above the level and 0 below it, and costs no branch.
				atomGains[i] = float32(math.Float32bits(squaredLevel-c*c) >> 31)
				atomCoefficients[i] *= atomGains[i]
			}
		}
	}
	coefficients[0] = mean
	gains[0] = 1
	for _, sum := range kernel.Dots(gains, gains) {
		noiseLeft += sum
	}
	return noiseLeft
}

// accumulate adds s.pixels to the sums at f's places, with the given weight.
func (s *shrinker) accumulate(f *family, weight float32) {
	for member, place := range f.places {
		i := member
		for y := range BlockSide {
			rowStart := place + y*s.sums.width
			sums := s.sums.pix[rowStart:][:BlockSide]
			weights := s.weights.pix[rowStart:][:BlockSide]
			for x, share := range &taper[y] {
				sums[x] += weight * share * s.pixels[i]
				weights[x] += weight * share
				i += familySize
			}
		}
	}
}

// taper lets the middle of a block count more than its rim. It is the root of a
// sine window.
var taper = func() (weights [BlockSide][BlockSide]float32) {
	window := func(i int) float64 { return math.Sin(math.Pi * (float64(i) + 0.5) / BlockSide) }
	for y := range BlockSide {
		for x := range BlockSide {
			weights[y][x] = float32(math.Sqrt(window(y) * window(x)))
		}
	}
	return weights
}()
