package measure

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
)

// pixelBasis is the identity on 2×2 blocks. A single pixel scores 1 in it and a
// flat block 2, while their DCTs score 2 and 1 and that of a pair of pixels √2.
func pixelBasis() *dict.Dictionary {
	return dict.Orthonormal(mat.DenseCopyOf(mat.NewDiagDense(4, []float64{1, 1, 1, 1})))
}

func columns(blocks ...float64) *mat.Dense {
	return mat.DenseCopyOf(mat.NewDense(len(blocks)/4, 4, blocks).T())
}

func TestFiguresOfBlocksThatCanBeScoredByHand(t *testing.T) {
	y := columns(3, 0, 0, 0, 0, 0, 0, -5)
	heldOut := columns(1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0)
	f, err := Basis(pixelBasis(), y, heldOut)
	if err != nil {
		t.Fatal(err)
	}
	for name, pair := range map[string][2]float64{
		"sparsity":     {f.Sparsity.Mean, 1},
		"DCT":          {f.DCT, 2},
		"l1":           {f.L1, 1},
		"held out":     {f.HeldOut.Sparsity, (2 + math.Sqrt2) / 2},
		"held-out DCT": {f.HeldOut.DCT, (1 + math.Sqrt2) / 2},
		"gap's error":  {f.HeldOut.GapError, 0.5}, // The gaps are 1 and 0.
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-12 {
			t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestACentredBasisIsBlindToTheMeansOfAllBlocks(t *testing.T) {
	d := pixelBasis()
	d.Centered = true
	y := columns(6, 4, 5, 5, -3, -3, -1, -5) // Without its mean, each block is a pair of pixels.
	f, err := Basis(d, y, y)
	if err != nil || math.Abs(f.Sparsity.Mean-math.Sqrt2) > 1e-12 || math.Abs(f.HeldOut.Sparsity-math.Sqrt2) > 1e-12 {
		t.Errorf("got %+v and %+v, %v", f, f.HeldOut, err)
	}
}

func TestASlantedBasisIsMeasuredWithoutItsFilters(t *testing.T) {
	d := pixelBasis()
	d.Basis = columns(1, 0, 0, 0, 0.6, 0.8, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
	d.Atoms, d.Filters = d.Basis, nil
	f, err := Basis(d, columns(3, 4, 0, 0), nil) // The block is a multiple of the second atom.
	// The squares of the singular values are 1 ± 0.6.
	if err != nil || math.Abs(f.Sparsity.Mean-1) > 1e-12 || math.Abs(f.Condition-2) > 1e-12 {
		t.Errorf("got %+v, %v", f, err)
	}
}

func TestPSNRIsThatOfWhatTheLargestCoefficientsLeave(t *testing.T) {
	got, err := PSNR(pixelBasis(), columns(0.2, 0, -0.02, 0), 5)
	want := []float64{-10 * math.Log10(0.0404/4), 40, math.Inf(1), math.Inf(1), math.Inf(1), math.Inf(1)}
	if err != nil || !floats.EqualApprox(got, want, 1e-4) { // The pursuit may run in float32.
		t.Errorf("got %v, %v", got, err)
	}
	for _, y := range []*mat.Dense{{}, mat.NewDense(3, 1, nil), columns(1, 2, 3, math.NaN())} {
		if _, err := PSNR(pixelBasis(), y, 1); err == nil {
			t.Errorf("accepted %v", y)
		}
	}
}

func TestSignalsAreHeldAgainstNoDCT(t *testing.T) {
	d, y := pixelBasis(), columns(3, 0, 0, 0, 0, 0, 0, -5)
	d.Form = dict.SignalForm()
	if f, err := Basis(d, y, y); err != nil || f.DCT != 0 || f.HeldOut.DCT != 0 || f.HeldOut.Sparsity != 1 {
		t.Errorf("got %+v, %v", f, err)
	}
}

func TestBasisRefusesWhatDoesNotFit(t *testing.T) {
	good, notFinite := columns(1, 2, 3, 4), columns(1, 2, 3, math.NaN())
	if _, err := Basis(pixelBasis(), good, notFinite); err == nil {
		t.Error("accepted a NaN among the held-out blocks")
	}
	for _, y := range []*mat.Dense{nil, {}, mat.NewDense(3, 1, nil), columns(0, 0, 0, 0), notFinite} {
		if _, err := Basis(pixelBasis(), y, nil); err == nil {
			t.Errorf("accepted %v", y)
		}
	}
	if _, err := Basis(&dict.Dictionary{Atoms: good, Basis: good}, good, nil); err == nil {
		t.Error("accepted a basis without its whitening")
	}
}

func TestAnOvercompleteDictionaryIsJudgedByWhatItsCodesLose(t *testing.T) {
	// The atoms are the four pixels and the flat one, and a block takes one of them.
	d := &dict.Dictionary{Coding: dict.Coding{Keep: 1}, Atoms: mat.NewDense(4, 5, []float64{
		1, 0, 0, 0, 0.5,
		0, 1, 0, 0, 0.5,
		0, 0, 1, 0, 0.5,
		0, 0, 0, 1, 0.5,
	})}
	f, err := Basis(d, columns(1, 0.2, 0, 0), columns(0, 0, 0.02, 1))
	if err != nil {
		t.Fatal(err)
	}
	alone, _ := Basis(d, columns(1, 0.2, 0, 0), nil)
	// The largest pixel is kept and the other lost. The DCT's best atom holds (1.02/2)² of the energy.
	for name, pair := range map[string][2]float64{
		"own":      {alone.PSNR, 20},
		"held-out": {f.HeldOut.PSNR, 40},
		"DCT":      {f.HeldOut.PSNRDCT, -10 * math.Log10((1.0004-0.51*0.51)/4)},
	} {
		if !(math.Abs(pair[0]-pair[1]) < 1e-9) { // This leaves room for rounding alone.
			t.Errorf("the %s PSNR is %v, want %v", name, pair[0], pair[1])
		}
	}
	const want = "With 1 atom each, held-out blocks have a PSNR of 40.00 dB, against 7.33 dB with the DCT. " +
		"Noise of the same spectrum could be rebuilt as closely."
	if f.Verdict() != want || f.Keep != 1 || f.Dimension != 4 || f.Atoms != 5 || math.Abs(f.Coherence-0.5) > 1e-9 {
		t.Errorf("the figures are %+v, with the verdict %q", f, f.Verdict())
	}
}
