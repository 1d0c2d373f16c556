package denoise

import (
	"image"
	"math"
	"sync"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// shrinker applies a filter to tiles, with the buffers of one goroutine. Each
// kernel.Stack in it holds one family.
type shrinker struct {
	*filter
	matcher *matcher      // matcher finds the families in filter.matchOn.
	heads   []image.Point // heads holds where a tile's heads begin.

	blocks       *kernel.Stack // blocks holds the blocks, or their Haar transform.
	coefficients *kernel.Stack // coefficients holds that transform in the class's basis.
	pilot, guide *kernel.Stack // pilot and guide hold those two for the pilot.
}

// shrinkers holds the idle shrinkers, which have no filter.
var shrinkers = sync.Pool{New: func() any {
	return &shrinker{
		matcher:      newMatcher(),
		blocks:       new(kernel.Stack),
		coefficients: new(kernel.Stack),
		pilot:        new(kernel.Stack),
		guide:        new(kernel.Stack),
	}
}}

// filterTile filters the families whose heads begin in tile.
func (s *shrinker) filterTile(tile image.Rectangle) {
	starts := s.noisy.starts()
	region := tile.Inset(-searchReach).Intersect(starts)
	families, known := s.families.at(tile)
	if !known {
		s.heads = s.lattice.appendPoints(s.heads[:0], tile.Intersect(starts))
		families = s.matcher.match(s.matchOn, s.heads, region, s.nearEnough)
		s.families.keep(tile, families)
	}
	for i := range families {
		places := families[i].places(s.noisy, region)
		s.blocks.LoadHaar(s.noisy.pix, s.noisy.width, &places)
		var noiseLeft float32
		if s.wiener == nil {
			noiseLeft = s.threshold()
		} else {
			noiseLeft = s.scale(&places)
		}
		s.scatter(&places, 1/noiseLeft)
	}
}

// threshold drops the weak DCT coefficients of s.blocks, but never the family's mean. It
// returns how many are kept, which for white noise is what is left of it, in units of σ².
func (s *shrinker) threshold() (noiseLeft float32) {
	s.blocks.Sandwich(&cosines, &cosinesTransposed)
	mean := s.blocks[0]
	s.blocks[0] = 0
	kept := s.blocks.Threshold(&s.variances[0])
	s.blocks[0] = mean
	s.blocks.Sandwich(&cosinesTransposed, &cosines)
	return 1 + kept
}

// scale applies the Wiener filter to s.blocks, all but the family's mean. It returns
// the sum of the squared gains, which for white noise is what is left of it, in units of σ².
func (s *shrinker) scale(places *[familySize]int) (noiseLeft float32) {
	class := s.wiener.classes[places[0]]
	basis := &s.wiener.bases[class]
	atoms := s.setGuide(places, class)
	basis.Analysis.Part(blockArea, 0, atoms).Mul(s.coefficients.Rows(), s.blocks.Rows())
	mean := s.coefficients[0]
	s.guide[0] = 0
	squaredGains := s.coefficients.Wiener(s.guide, &s.variances[class])
	s.coefficients[0] = mean
	basis.Synthesis.Part(atoms, 0, blockArea).Mul(s.blocks.Rows(), s.coefficients.Rows().ColRange(0, atoms))
	return 1 + squaredGains
}

// setGuide sets s.guide to the pilot's coefficients, and returns for how many atoms it has any.
// The atoms come strongest first, and it stops where the rest hold too little to pass the filter.
// That takes an eighth off denoising a large photo.
func (s *shrinker) setGuide(places *[familySize]int, class uint8) (atoms int) {
	s.pilot.LoadHaar(s.wiener.pilot.pix, s.wiener.pilot.width, places)
	// The mean needs no guide. It is taken off, or float32 would lose what is faint.
	kernel.AddScaled(s.pilot[:blockArea], -s.pilot[0], ones[:])
	energy := kernel.Dot(s.pilot[:], s.pilot[:])
	const (
		// faint is the energy that may be left out, in units of the noise that the filter assumes in one
		// atom. It is spread over hundreds of coefficients, and is mostly the pilot's own noise.
		faint = 7
		// rounding is the share of the energy that its sum may be off by.
		rounding = 1e-5
	)
	enough := energy*(1+rounding) - faint*s.variances[class][blockArea-1]
	clear(s.guide[:])
	for {
		next := s.wiener.bases[class].Analysis.Part(blockArea, atoms, kernel.Lanes)
		next.Mul(s.guide.Rows().ColRange(atoms, kernel.Lanes), s.pilot.Rows())
		atoms += kernel.Lanes
		if atoms == blockArea || kernel.Dot(s.guide[:], s.guide[:]) > enough {
			return atoms
		}
	}
}

// scatter undoes the Haar transform of s.blocks, and adds them to the sums at places with the given weight.
func (s *shrinker) scatter(places *[familySize]int, weight float32) {
	s.blocks.InverseHaar()
	for member, place := range places {
		s.blocks.Block(member).AddTo(s.out.pix[place:], s.out.width, weight, &blockTaper)
	}
	for _, place := range places { // In a loop of their own, these wait for the memory all at once.
		s.weights.pix[place] += weight
	}
}

// taper lets the middle of a block count more than its rim, along one side. It is
// the root of a sine window.
func taper(i int) float64 { return math.Sqrt(math.Sin(math.Pi * (float64(i) + 0.5) / BlockSide)) }

// cosine returns entry i of the one-dimensional DCT's atom of the given frequency.
func cosine(frequency, i int) float64 {
	if frequency == 0 {
		return math.Sqrt(1.0 / BlockSide)
	}
	return math.Sqrt(2.0/BlockSide) * math.Cos(math.Pi*float64(frequency)*(float64(i)+0.5)/BlockSide)
}

var (
	// ones is a flat block.
	ones = tabulate(func(_, _ int) float64 { return 1 })
	// blockTaper is the taper along both sides.
	blockTaper = tabulate(func(y, x int) float64 { return taper(y) * taper(x) })
	// cosines holds an atom in each row, so that cosines·X·cosinesTransposed is the DCT of a block X.
	cosines           = tabulate(cosine)
	cosinesTransposed = tabulate(func(y, x int) float64 { return cosine(x, y) })
)

// tabulate returns the block with the given entries.
func tabulate(entry func(y, x int) float64) (b kernel.Block) {
	for i := range b {
		b[i] = float32(entry(i/BlockSide, i%BlockSide))
	}
	return b
}
