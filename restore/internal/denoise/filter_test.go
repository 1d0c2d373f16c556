package denoise

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/restore/internal/oriented"
)

// thresholdOf returns the filter that thresholds p, and takes it to have no noise.
func thresholdOf(p plane, heads lattice) *filter {
	size := image.Pt(p.width-2*margin, p.height-2*margin)
	return &filter{
		noisy:     p,
		out:       newPlane(size),
		weights:   newPlane(size),
		lattice:   heads,
		matchOn:   p,
		variances: make([]kernel.Block, 1),
	}
}

// checkThatItKeepsThePlane applies f, and wants every pixel to come through.
func checkThatItKeepsThePlane(t *testing.T, f *filter) {
	t.Helper()
	if err := f.apply(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	for place, want := range f.noisy.pix {
		if got := f.out.pix[place]; !(math.Abs(float64(got-want)) < 1e-5) { // a few transforms in float32
			t.Fatalf("the pixel at %d went from %v to %v", place, want, got)
		}
	}
}

// The pilot's margins are matched and classified, so they must come through as the image does.
func TestAFilterWithoutNoiseKeepsTheWholePlane(t *testing.T) {
	const side = 24 // The last tiles are one block wide, and some have no head.
	checkThatItKeepsThePlane(t, thresholdOf(noisePlane(side, 0.1), sparseLattice))
}

func TestJobsOfOnePhaseWriteToDifferentPixels(t *testing.T) {
	written := func(corner image.Point) image.Rectangle {
		const beyond = jobSide + searchReach + BlockSide - 1
		return image.Rect(-searchReach, -searchReach, beyond, beyond).Add(corner)
	}
	for _, corners := range jobsByPhase(image.Rect(0, 0, 5*jobSide, 4*jobSide+1)) {
		for i, corner := range corners {
			for _, other := range corners[:i] {
				if written(corner).Overlaps(written(other)) {
					t.Fatalf("the jobs at %v and %v overlap", corner, other)
				}
			}
		}
	}
}

func TestBothFiltersKeepAMeanThatIsBelowTheNoise(t *testing.T) {
	p := drawPlane(8, func(x, y float64) float64 { return 0.01 })
	dct := []kernel.Matrix[float32]{oriented.DCT()}
	f := thresholdOf(p, denseLattice)
	f.variances = whiteSpectrum(1).variances(dct, 1)
	checkThatItKeepsThePlane(t, f)
	f.wiener = &wienerGuide{pilot: p, classes: make([]uint8, len(p.pix)), bases: packBases(dct)}
	checkThatItKeepsThePlane(t, f)
}

func TestTheBrightnessLeavesItsFamiliesAndClassesToTheColours(t *testing.T) {
	img := testimage.Noise(32, 19, 3, 1<<16, 1)
	smeared := whiteSpectrum(0.1)
	smeared[0] *= 2
	for heads, noise := range map[lattice]spectrum{sparseLattice: whiteSpectrum(0.1), denseLattice: smeared} {
		d := newDenoiser(img, 1)
		denoisePlane := func(k int) {
			d.noisy.load(img, k, Growth{}, opponent)
			if err := d.denoisePlane(t.Context(), newPlane(img.Size()), k == 0, noise, nil); err != nil {
				t.Fatal(err)
			}
		}
		denoisePlane(0)
		got, want := len(slices.Concat(d.families.tiles...)), len(heads.appendPoints(nil, d.noisy.starts()))
		if got != want {
			t.Errorf("%d families were kept, want the %d of %+v", got, want, heads)
		}

		classes := slices.Clone(d.classes)
		denoisePlane(1)
		if !slices.Equal(d.classes, classes) {
			t.Error("a colour changed the classes")
		}
		// If no families are kept for the colour, nothing filters it.
		for tile := range d.families.tiles {
			d.families.tiles[tile] = []family{}
		}
		denoisePlane(2)
		if !slices.Equal(d.pilot.pix, d.noisy.pix) {
			t.Error("a colour found families of its own")
		}
	}
}

func TestEachTileHasItsOwnPlaceInTheStore(t *testing.T) {
	p := newPlane(image.Pt(47, 40))
	store := newFamilyStore(p)
	for y := 0; y < p.starts().Dy(); y += tileSide {
		for x := 0; x < p.starts().Dx(); x += tileSide {
			tile := image.Rect(x, y, x+tileSide, y+tileSide)
			_, before := store.at(tile)
			store.keep(tile, []family{})
			if _, after := store.at(tile); before || !after {
				t.Errorf("the tile %v is known: %v before it is kept, and %v after", tile, before, after)
			}
		}
	}
}

func TestTheWienerFilterTakesTheNoiseOfTheHeadsClass(t *testing.T) {
	p := noisePlane(8, 0.1)
	bases := []kernel.Matrix[float32]{oriented.DCT(), oriented.DCT()}
	f := thresholdOf(p, denseLattice)
	f.wiener = &wienerGuide{pilot: p, classes: slices.Repeat([]uint8{1}, len(p.pix)), bases: packBases(bases)}
	f.variances = slices.Concat(whiteSpectrum(1).variances(bases[:1], 1), whiteSpectrum(0).variances(bases[1:], 1))
	checkThatItKeepsThePlane(t, f)
}

func TestTheGuideEndsWhereThePilotHoldsNoMoreThanNoise(t *testing.T) {
	const sigma, atom = 1e-4, 40
	dct := []kernel.Matrix[float32]{oriented.DCT()}
	// A family of equal blocks has √16 times their coefficient, which is then 1 and 4 times σ.
	for height, want := range map[float32]bool{sigma / 4: false, sigma: true} {
		p := drawPlane(8, func(x, y float64) float64 {
			return 1 + float64(height)*dct[0].At(int(y)%BlockSide*BlockSide+int(x)%BlockSide, atom)
		})
		s := shrinkers.New().(*shrinker)
		s.filter = &filter{
			variances: whiteSpectrum(sigma).variances(dct, 1),
			wiener:    &wienerGuide{pilot: p, classes: []uint8{0}, bases: packBases(dct)},
		}
		s.scale(new([familySize]int))
		if guided := s.guide[atom] != 0; guided != want {
			t.Errorf("a pattern of height %v is in the guide: %v", height, guided)
		}
	}
}

func TestStrongBlocksReturnToTheirPlacesAndFaintOnesAreCleared(t *testing.T) {
	s := shrinkers.New().(*shrinker)
	for i := range s.blocks {
		s.blocks[i] = float32(i + 1)
	}
	var want kernel.Stack
	*want.Block(0) = *s.blocks.Block(0) // It holds the family's mean, however faint.
	for _, i := range []int{1, 6, 7, 14} {
		s.pilot.Block(i)[i] = 2
		*want.Block(i) = *s.blocks.Block(i)
	}
	s.pilot.Block(3)[5] = 1
	if energy := s.gatherStrong(1); energy != 16 || s.pilot.Block(2)[6] != 2 || *s.blocks.Block(2) != *want.Block(6) {
		t.Errorf("the blocks %v were gathered, with the energy %v", s.strong, energy)
	}
	if s.spreadStrong(); *s.blocks != want {
		t.Error("the blocks did not return")
	}
}
