package learn

import (
	"image"
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
	"github.com/patchdict/patchdict/samples"
)

func drawBlocks(t *testing.T, img image.Image, side int) *photo.Blocks {
	t.Helper()
	grid := patches.Grid{Shape: patches.Shape{Side: side}}
	blocks, err := photo.Draw(t.Context(), photo.Settings{Grid: grid}, photo.Image("a", img))
	if err != nil {
		t.Fatal(err)
	}
	return blocks
}

// Sixty blocks cannot show 20 atoms, so whatever is found comes from the pool.
func TestRefinementFindsWhatOnlyThePoolShows(t *testing.T) {
	const n = 20
	truth := samples.Orthogonal(n, 1)
	white := samples.Orthogonal(60, 2).Slice(0, n, 0, 60) // Its P is a multiple of the identity.
	pool := samples.Planted(truth, 20000, 0.2, 3)
	for _, method := range methods[:3] {
		cosines := kernel.Product(truth.T(), mustFit(t, white, Settings{Method: method, Pool: pool}).Dictionary.Basis)
		for k := range n {
			if best := floats.Norm(cosines.RawRowView(k), math.Inf(1)); best < 0.99 {
				t.Errorf("%v: atom %d is found only to |cos| %.4f", method, k, best)
			}
		}
	}
}

// A block's length grows with the root of its dimension, and the steps must not shrink with it.
// Here the basis starts at random, so only steps of the full length arrive.
func TestRefinementCrossesTheSphereInManyDimensions(t *testing.T) {
	const n = 64
	truth := samples.Orthogonal(n, 1)
	f := fit{Settings: Settings{Pool: samples.Planted(truth, 20000, 0.2, 3)}}
	refined, err := f.refine(t.Context(), samples.Orthogonal(n, 2), mat.DenseCopyOf(kernel.Identity[float64](n)))
	if err != nil {
		t.Fatal(err)
	}
	cosines := kernel.Product(refined, truth)
	for k := range n {
		if best := floats.Norm(cosines.RawRowView(k), math.Inf(1)); best < 0.99 {
			t.Fatalf("atom %d is found only to |cos| %.4f", k, best)
		}
	}
}

func TestRefinedBasesBeatTheDCTOnTheSamples(t *testing.T) {
	if testing.Short() {
		t.Skip("five full-size photos")
	}
	for _, sample := range samples.Photos()[:5] {
		img, _ := samples.Image(sample.Name)
		blocks := drawBlocks(t, img, 8)
		d := mustFit(t, blocks.Y, Settings{Pool: blocks.Pool}).Dictionary
		dct := dict.DCT(patches.Shape{}).Encode(kernel.Product(d.Whitening, blocks.HeldOut))
		// Without refinement camera gains nothing and astronaut 0.02.
		if gain := dict.Measure(dct).Mean - dict.Measure(d.Encode(blocks.HeldOut)).Mean; gain < 0.15 {
			t.Errorf("%s gains %.3f", sample.Name, gain)
		}
	}
}

func TestRefinementGivesBlankPaperItsAtom(t *testing.T) {
	circles := testimage.Draw(200, 200, func(x, y int) uint16 {
		if math.Mod(math.Hypot(float64(x-70), float64(y-90)), 31) < 1.5 {
			return 0
		}
		return math.MaxUint16
	})
	blocks := drawBlocks(t, circles, 5)
	d := mustFit(t, blocks.Y, Settings{Pool: blocks.Pool}).Dictionary
	// One atom scores 1. Steps that end at 0.03 leave more than 1.3.
	if paper := dict.Measure(d.Encode(flatAtom(25))).Mean; paper > 1.1 {
		t.Errorf("a blank block scores %.3f", paper)
	}
}

func TestRefinedOrthonormalBasisApproximatesUnseenBlocksBetter(t *testing.T) {
	blocks := drawBlocks(t, testimage.Photo(150, 150, 1), 6)
	errorWith := func(pool mat.Matrix) float64 {
		d := mustFit(t, blocks.Y, Settings{Method: Orthonormal, Pool: pool}).Dictionary
		return dict.NewPursuit(d).ErrorsUpTo(blocks.HeldOut, 5)[5]
	}
	if before, after := errorWith(nil), errorWith(blocks.Pool); after > 0.99*before {
		t.Errorf("the error went from %g to %g", before, after)
	}
}

func TestSolvedPairsEachAtomWithItsRefinedSelf(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	blocks := drawBlocks(t, testimage.Photo(125, 125, 1), 5)
	for _, method := range methods {
		plain := mustFit(t, blocks.Y, Settings{Method: method, Center: true})
		var reports []float64
		settings := Settings{Method: method, Center: true, Pool: blocks.Pool}
		runtime.GOMAXPROCS(1)
		onOneCore := mustFit(t, blocks.Y, settings)
		runtime.GOMAXPROCS(5)
		settings.Progress = func(done float64) { reports = append(reports, done) }
		refined := mustFit(t, blocks.Y, settings)

		d := refined.Dictionary
		if !mat.Equal(d.Filters, onOneCore.Dictionary.Filters) {
			t.Errorf("%v: 1 and 5 cores differ", method)
		}
		if plain.Solved != nil || !d.Settings.Refined || !mat.Equal(d.Whitening, plain.Dictionary.Whitening) {
			t.Errorf("%v: the record or the whitening is wrong", method)
		}
		if d.Coherence() > 1e-12 || slices.Max(reports) != 1 || reports[len(reports)/2] > 0.9 {
			t.Errorf("%v: coherence %g, or progress that does not rise to 1", method, d.Coherence())
		}
		sameAtoms := kernel.Product(refined.Solved.T(), plain.Dictionary.Basis)
		for k := range d.Len() {
			if math.Abs(floats.Norm(sameAtoms.RawRowView(k), math.Inf(1))-1) > 1e-12 {
				t.Errorf("%v: column %d of Solved is no atom of the unrefined basis", method, k)
			}
		}
		// Unrelated unit vectors in 24 dimensions have a mean |cos| of 0.16.
		if likeness := mat.Trace(kernel.Product(refined.Solved.T(), d.Basis)) / float64(d.Len()); likeness < 0.4 {
			t.Errorf("%v: the pairs have a mean cosine of %.2f", method, likeness)
		}
	}
}

func TestAPoolOfZerosLeavesTheBasisAsSolved(t *testing.T) {
	got := mustFit(t, smallBlocks(), Settings{Pool: mat.NewDense(25, 4, nil)})
	if !mat.Equal(got.Dictionary.Basis, mustFit(t, smallBlocks(), Settings{}).Dictionary.Basis) {
		t.Error("the basis moved")
	}
}

func TestFewerAtomsSpanTheStrongestDirections(t *testing.T) {
	y := smallBlocks()
	for _, center := range []bool{false, true} {
		data, directions := y, 9
		if center {
			data, directions = patches.Center(y), 8
		}
		var svd mat.SVD
		svd.Factorize(data, mat.SVDNone)
		lost := floats.Norm(svd.Values(nil)[directions:], 2) // By Eckart and Young, no other span loses less.
		for _, method := range methods[:3] {
			result := mustFit(t, y, Settings{Method: method, Center: center, Atoms: 9})
			d := result.Dictionary
			var residual mat.Dense
			residual.Sub(y, d.Decode(d.Encode(y)))
			if d.Len() != 9 || math.Abs(residual.Norm(2)/lost-1) > 1e-6 || len(result.Warnings) > 0 {
				t.Errorf("%v, centred %t: %d atoms lose %g, want %g", method, center, d.Len(), residual.Norm(2), lost)
			}
		}
	}
}

func TestFitRefusesAPoolOrACountThatDoesNotFit(t *testing.T) {
	y := smallBlocks()
	notFinite := mat.DenseCopyOf(y)
	notFinite.Set(3, 3, math.NaN())
	for i, settings := range []Settings{
		{Pool: mat.NewDense(4, 4, nil)},
		{Pool: notFinite},
		{Pool: notFinite, Method: Orthonormal},
		{Pool: y, Prune: PrunePaper},
		{Atoms: 26},
		{Atoms: 1, Center: true},
		{Atoms: 9, Method: Orthonormal},
	} {
		if _, err := Fit(t.Context(), y, settings); err == nil {
			t.Errorf("accepted case %d", i)
		}
	}
}
