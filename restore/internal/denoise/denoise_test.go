package denoise

import (
	"cmp"
	"image"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/restore/internal/oriented"
)

// drawPlane returns the plane of a square image, whose pixel (x, y) is shade(x, y).
func drawPlane(side int, shade func(x, y float64) float64) plane {
	p := newPlane(image.Pt(side, side))
	for i := range p.pix {
		p.pix[i] = float32(shade(float64(i%p.width), float64(i/p.width)))
	}
	return p
}

// noisePlane returns mid-grey with white noise.
func noisePlane(side int, sigma float64) plane {
	rng := random.New(1, random.Blocks)
	return drawPlane(side, func(x, y float64) float64 { return 0.5 + sigma*rng.NormFloat64() })
}

// placesIn returns the places of the blocks of p that begin in region.
func placesIn(p plane, region image.Rectangle) (places []int) {
	for y := region.Min.Y; y < region.Max.Y; y++ {
		for x := region.Min.X; x < region.Max.X; x++ {
			places = append(places, y*p.width+x)
		}
	}
	return places
}

func TestMatchFindsTheNearestBlocks(t *testing.T) {
	p := noisePlane(40, 1e-4) // so faint that float32 needs the offset
	distance := func(a, b int) (sum float64) {
		for _, i := range placesIn(p, image.Rect(0, 0, BlockSide, BlockSide)) {
			sum += math.Pow(float64(p.pix[a+i]-p.pix[b+i]), 2)
		}
		return sum
	}
	region := image.Rect(3, 5, 40, 30) // its width is no multiple of the lanes
	heads := []image.Point{{20, 10}, {22, 11}, {3, 5}, {39, 29}, {30, 20}}
	for i, f := range newMatcher().match(p, heads, region, 0) {
		head, want := p.place(heads[i]), placesIn(p, region)
		distances := make([]float64, len(p.pix))
		for _, place := range want {
			distances[place] = distance(head, place)
		}
		slices.SortFunc(want, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
		if got := f.places(p, region); !slices.Equal(got[:], want[:familySize]) {
			t.Errorf("got the family %v, want %v", got, want[:familySize])
		}
	}
}

func TestMatchEndsEarlyOnlyForAFamilyThatIsNearEnough(t *testing.T) {
	const sigma = 0.01
	p := noisePlane(40, sigma)
	for y := range p.height {
		kernel.Scale(p.row(y)[p.width/2:], 3)
	}
	region, heads := image.Rect(0, 0, 48, 48), []image.Point{{5, 20}, {40, 21}, {8, 22}, {36, 23}}
	all := newMatcher().match(p, heads, region, 0)
	for _, f := range newMatcher().match(p, heads, region, 2*blockArea*sigma*sigma*2) {
		inFirstRound := !slices.ContainsFunc(f[1:], func(label uint16) bool { return label/regionSide%4 != 0 })
		if quiet := f[0]%regionSide < 16; inFirstRound != quiet || slices.Contains(all, f) == quiet {
			t.Errorf("got the family %v, where the whole search gives one of %v", f, all)
		}
	}
}

func TestLatticesCoverEveryPixel(t *testing.T) {
	for _, l := range []lattice{denseLattice, sparseLattice} {
		for i := range l.area * l.area {
			square := image.Rect(0, 0, BlockSide, BlockSide).Add(image.Pt(i%l.area, i/l.area))
			points := l.appendPoints(nil, square)
			stray := func(p image.Point) bool { return !p.In(square) || (p.X+l.slant*p.Y)%l.area != 0 }
			if len(points) == 0 || slices.ContainsFunc(points, stray) {
				t.Fatalf("%+v has the points %v in %v", l, points, square)
			}
		}
	}
}

// The noise is measured in oriented.DCT, and removed with cosines, so the two must agree atom by atom.
func TestTheSeparableDCTIsTheBasis(t *testing.T) {
	var blocks, want kernel.Stack
	copy(blocks[:], noisePlane(16, 0.1).pix)
	kernel.Mul(want.Rows(), blocks.Rows(), oriented.DCT())
	blocks.Sandwich(&cosines, &cosinesTransposed)
	if !mat.EqualApprox(blocks.Rows(), want.Rows(), 1e-5) { // sums of 64 terms in float32
		t.Error("the coefficients differ")
	}
}

func TestStripesFallInTheClassOfTheirAngle(t *testing.T) {
	for class := range uint8(oriented.Classes) {
		sin, cos := math.Sincos(math.Pi * float64(class) / oriented.Classes)
		p := drawPlane(70, func(x, y float64) float64 { return math.Sin((x*cos + y*sin) / 2) }) // taller than one job
		classes := make([]uint8, len(p.pix))
		classify(classes, p)
		for _, place := range placesIn(p, p.starts()) {
			if classes[place] != class {
				t.Fatalf("the block at %d has class %d, want %d", place, classes[place], class)
			}
		}
	}
}

// Whatever their phase, stripes are a sum of one sine and one cosine.
func TestTwoLearnedAtomsHoldStripes(t *testing.T) {
	p := drawPlane(40, func(x, y float64) float64 { return math.Sin(0.9*x + 0.6*y) })
	bases := learnBases(p, drawPlaces(p, make([]uint8, len(p.pix)), random.New(1, random.Denoiser)))
	const tolerance = 1e-5 // sums of 64 terms in float32
	var gram mat.Dense
	gram.Mul(bases[0].T(), bases[0])
	if !mat.EqualApprox(&gram, kernel.Identity[float64](blockArea), tolerance) {
		t.Error("the basis is not orthonormal")
	}
	block := kernel.New[float32](1, blockArea)
	(*kernel.Block)(block.Data).Load(p.pix, p.width)
	var weak mat.Dense
	weak.Mul(block, bases[0].ColRange(3, oriented.DetailAtoms-2))
	if share := mat.Norm(&weak, 2) / mat.Norm(block, 2); share > tolerance {
		t.Errorf("the other atoms hold %g of a block", share)
	}
	if !mat.Equal(bases[1], oriented.DCT()) {
		t.Error("a class without blocks did not keep the DCT")
	}
}

func TestBothEstimatesFindTheSigmaOfPureNoise(t *testing.T) {
	const sigma = 0.03
	grey := testimage.Draw(200, 200, func(x, y int) uint16 { return testimage.Shade(0.5) })
	s := drawSample(testimage.Noisy(grey, sigma), random.New(1, random.Survey))
	blocks := s.blocks(0, Growth{}, unmixed)
	for name, got := range map[string]float64{
		"eigenvalues": estimateWhite(blocks, inDCT(blocks), s.area),
		"median":      medianEstimate(crops{whole: blocks, chosen: withoutOutliers(inDCT(blocks)), side: BlockSide}),
	} {
		if math.Abs(got/sigma-1) > 0.03 { // three standard errors of the median, which is the less exact
			t.Errorf("%s: got σ = %v", name, got)
		}
	}
}

func TestUnclipperInvertsTheMeanOfClippedNoise(t *testing.T) {
	const sigma, step = 0.08, 1e-3
	unclip := unclipper(sigma)
	for _, level := range []float64{0, 0.01, 0.1, 0.45, 0.7, 0.97, 1} {
		mean := 0.0
		for z := -8.0; z < 8; z += step {
			mean += min(max(level+sigma*z, 0), 1) * math.Exp(-z*z/2) / math.Sqrt(2*math.Pi) * step
		}
		if got := unclip(mean); math.Abs(got-level) > 1e-6 { // the table is linear between its steps
			t.Errorf("level %v has the mean %v, which gives %v", level, mean, got)
		}
	}
}

func TestUnevenInvertsTheMeanOfEvenedCounts(t *testing.T) {
	const gain, offset = 0.01, 0.2
	g := Growth{Gain: gain, Floor: -gain * offset}
	for _, rate := range []float64{0, 0.1, 1, 4, 30} {
		mean, chance := 0.0, math.Exp(-rate)
		for count := 0.0; count < 100; count++ {
			mean += chance * g.even(offset+gain*count)
			chance *= rate / (count + 1)
		}
		if got := (g.uneven(mean) - offset) / gain; math.Abs(got-rate) > 0.02 { // the formula is an approximation
			t.Errorf("the rate %v comes back as %v", rate, got)
		}
	}
	if got := g.uneven(g.even(0.1)); math.Abs(got-0.1) > 1e-12 { // rounding in float64
		t.Errorf("0.1, which is below the offset, comes back as %v", got)
	}
}
