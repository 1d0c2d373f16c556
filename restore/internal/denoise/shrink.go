package denoise

import (
	"image"
	"math"
	"slices"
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
	strong       []int         // strong lists the blocks of the Haar transform that the Wiener filter works on.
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
//
// It leaves out the blocks and the atoms in which the pilot is faint. That takes a quarter off
// denoising a large photo, and lets less noise through.
func (s *shrinker) scale(places *[familySize]int) (noiseLeft float32) {
	const (
		// faintAtoms is the pilot's energy that may lie in the atoms that are left out, in the units of
		// faintBlock. It is spread over many coefficients, and is mostly the pilot's own noise.
		faintAtoms = 5
		// rounding is the share of the energy that its sum may be off by.
		rounding = 1e-5
	)
	class := s.wiener.classes[places[0]]
	basis, variances := &s.wiener.bases[class], &s.variances[class]
	s.pilot.LoadHaar(s.wiener.pilot.pix, s.wiener.pilot.width, places)
	// The mean needs no guide. It is taken off, or float32 would lose what is faint.
	kernel.AddScaled(s.pilot[:blockArea], -s.pilot[0], ones)
	leastVariance := variances[blockArea-1]
	energy := s.gatherStrong(s.wiener.faintBlock * leastVariance)
	count := len(s.strong)
	atoms := s.setGuide(basis.Analysis, energy*(1+rounding)-faintAtoms*leastVariance)
	blocks, coefficients := s.blocks.Rows().RowRange(0, count), s.coefficients.Rows()
	basis.Analysis.Part(blockArea, 0, atoms).Mul(coefficients, blocks)
	mean := s.coefficients[0]
	s.guide[0] = 0
	squaredGains := s.coefficients.Wiener(s.guide, variances, count)
	s.coefficients[0] = mean
	basis.Synthesis.Part(atoms, 0, blockArea).Mul(blocks, coefficients.RowRange(0, count).ColRange(0, atoms))
	s.spreadStrong()
	return 1 + squaredGains
}

// gatherStrong lists in s.strong the first block, and those in which the pilot has more than the given energy.
// It moves them to the front of s.pilot and s.blocks, and returns the pilot's energy in them.
func (s *shrinker) gatherStrong(least float32) (energy float32) {
	s.strong = s.strong[:0]
	for i := range familySize {
		block := s.pilot.Block(i)
		own := kernel.Dot(block[:], block[:])
		if i > 0 && own <= least {
			continue
		}
		if front := len(s.strong); front < i {
			*s.pilot.Block(front), *s.blocks.Block(front) = *block, *s.blocks.Block(i)
		}
		s.strong = append(s.strong, i)
		energy += own
	}
	return energy
}

// spreadStrong moves the blocks of s.blocks back to where gatherStrong found them, and clears the others.
func (s *shrinker) spreadStrong() {
	end := familySize
	for front, i := range slices.Backward(s.strong) {
		clear(s.blocks[(i+1)*blockArea : end*blockArea])
		if front < i {
			*s.blocks.Block(i) = *s.blocks.Block(front)
		}
		end = i
	}
}

// setGuide sets s.guide to the coefficients of the pilot's strong blocks, and returns for how many
// atoms it has any. The atoms come strongest first, and it stops once they hold enough energy.
func (s *shrinker) setGuide(analysis kernel.Packed[float32], enough float32) (atoms int) {
	pilot, guide := s.pilot.Rows().RowRange(0, len(s.strong)), s.guide[:len(s.strong)*blockArea]
	clear(guide)
	for {
		analysis.Part(blockArea, atoms, kernel.Lanes).Mul(s.guide.Rows().ColRange(atoms, kernel.Lanes), pilot)
		atoms += kernel.Lanes
		if atoms == blockArea || kernel.Dot(guide, guide) > enough {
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
	// ones is long enough to take a constant off a block, or off the pixels of a band.
	ones = slices.Repeat([]float32{1}, mostRows*(kernel.Lanes+BlockSide))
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
