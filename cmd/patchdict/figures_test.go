package main

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

// The functions in this file recompute the figures by plain loops and gonum
// alone. They share no arithmetic with the product.

// plainBlocks cuts a grey image into blocks that do not overlap, one a column.
func plainBlocks(img *raster.Image, side, offset int, center bool) *mat.Dense {
	var samples []float64
	for top := offset; top+side <= img.Height; top += side {
		for left := offset; left+side <= img.Width; left += side {
			block := make([]float64, side*side)
			for i := range block {
				block[i] = float64(img.RGBA64At(left+i%side, top+i/side).R) / math.MaxUint16
			}
			mean := stat.Mean(block, nil)
			for _, v := range block {
				if center {
					v -= mean
				}
				samples = append(samples, v)
			}
		}
	}
	return mat.DenseCopyOf(mat.NewDense(len(samples)/(side*side), side*side, samples).T())
}

// plainDCT returns the DCT-II of square blocks, one atom a row.
func plainDCT(side int) *mat.Dense {
	wave := func(frequency, at int) float64 {
		if frequency == 0 {
			return math.Sqrt(1 / float64(side))
		}
		return math.Sqrt(2/float64(side)) * math.Cos(math.Pi*float64(frequency)*(float64(at)+0.5)/float64(side))
	}
	dct := mat.NewDense(side*side, side*side, nil)
	dct.Apply(func(k, i int, _ float64) float64 { return wave(k/side, i/side) * wave(k%side, i%side) }, dct)
	return dct
}

func product(factors ...mat.Matrix) *mat.Dense {
	var out mat.Dense
	out.Product(factors...)
	return &out
}

// plainRatios returns ‖x‖₁/‖x‖₂ for each column of x.
func plainRatios(x *mat.Dense) []float64 {
	ratios := make([]float64, x.RawMatrix().Cols)
	for j := range ratios {
		ratios[j] = mat.Norm(x.ColView(j), 1) / mat.Norm(x.ColView(j), 2)
	}
	return ratios
}

func plainSparsity(x *mat.Dense) float64 { return stat.Mean(plainRatios(x), nil) }

func standardError(values []float64) float64 {
	return stat.StdDev(values, nil) / math.Sqrt(float64(len(values)))
}

// plainFigures returns the figures of d on img, by their names in summary.json.
func plainFigures(img *raster.Image, d *dict.Dictionary, side int, center bool) map[string]float64 {
	white := product(d.Whitening, plainBlocks(img, side, 0, center))
	heldOut := product(d.Whitening, plainBlocks(img, side, side/2, center))
	var x, heldOutX mat.Dense
	x.Solve(d.Basis, white)
	heldOutX.Solve(d.Basis, heldOut)

	gaps := plainRatios(&heldOutX)
	for j, ratio := range plainRatios(product(plainDCT(side), heldOut)) {
		gaps[j] -= ratio
	}
	responses := product(d.Basis.T(), white).RawMatrix().Data
	l1 := 0.0
	for _, v := range responses {
		l1 += math.Abs(v) / float64(len(responses))
	}
	n := side * side
	gram := product(d.Basis.T(), d.Basis)
	coherence := 0.0
	for i := range n {
		for j := range i {
			coherence = max(coherence, math.Abs(gram.At(i, j)))
		}
	}
	var eigen mat.EigenSym
	eigen.Factorize(mat.NewSymDense(n, gram.RawMatrix().Data), false)
	squares := eigen.Values(nil)

	return map[string]float64{
		"sparsity":             plainSparsity(&x),
		"sparsity_se":          errorOfRuns(plainRatios(&x)),
		"sparsity_dct":         plainSparsity(product(plainDCT(side), white)),
		"sparsity_whitened":    plainSparsity(white),
		"sparsity_heldout":     plainSparsity(&heldOutX),
		"sparsity_heldout_dct": plainSparsity(product(plainDCT(side), heldOut)),
		"heldout_gap_se":       standardError(gaps),
		"l1":                   l1,
		"condition":            math.Sqrt(squares[n-1] / squares[0]),
		"coherence":            coherence,
		"dimension":            float64(n),
		"rank":                 float64(n),
		"patches":              float64(white.RawMatrix().Cols),
	}
}

// number returns a field of a JSON object, and fails if it is not a number.
func (d desk) number(document []byte, field string) float64 {
	d.t.Helper()
	value := decode[*float64](d, string(decode[jsonObject](d, string(document))[field]))
	if value == nil {
		d.t.Fatalf("%s is null", field)
	}
	return *value
}

func TestEveryFigureOfTheSummaryIsItsDefinition(t *testing.T) {
	d := newDesk(t)
	img := testimage.Noisy(testimage.Photo(122, 100, 1), 0.002) // The noise leaves no block flat.
	d.save("a.png", img)
	// Gaussian noise in r dimensions scores r·Γ(r/2)/(√π·Γ((r+1)/2)), and centring leaves 15 of the 16.
	for flags, noise := range map[string]float64{"": 3.24176, "--center": 3.14209, "--refine=false": 3.24176,
		"--prune paper": 3.24176} {
		d.learn("a.png --patch 4 " + flags)
		want := plainFigures(img, d.load("result").Dictionary, 4, flags == "--center")
		want["sparsity_noise"] = noise
		for field, value := range want {
			// The two ways differ by rounding alone, and the figures for noise have six digits.
			if got := d.number(d.read("result/summary.json"), field); math.Abs(got-value) > 1e-5*value+1e-12 {
				t.Errorf("%q: %s is %v, want %v", flags, field, got, value)
			}
		}
	}
}

func TestTheFirstRoundsObjectivesAreThoseOfItsAtoms(t *testing.T) {
	d := newDesk(t)
	img := testimage.Photo(120, 100, 1)
	d.save("a.png", img)
	s := d.learn("a.png --patch 4 --refine=false")
	stored := d.load("result").Dictionary
	responses := product(stored.Basis.T(), stored.Whitening, plainBlocks(img, 4, 0, false))
	first := mat.Norm(responses.RowView(0), 1) / float64(s.Patches)
	// The solves run in float32, and a later round may find a slightly sparser atom.
	if math.Abs(*s.BestObjective/first-1) > 0.01 || *s.MeanObjective < *s.BestObjective || *s.MeanObjective > 0.8 {
		t.Errorf("the sparsest atom has %v, the best solve %v and the mean one %v", first, *s.BestObjective,
			*s.MeanObjective)
	}
	if want := int(math.Round(5 * 16 * math.Log(16))); *s.Starts != want || *s.Distinct < 1 || *s.Distinct >= want {
		t.Errorf("%d starts reached %d minima", *s.Starts, *s.Distinct)
	}
}

func plainPSNR(a, b *raster.Image) float64 {
	squares := 0.0
	for y := range a.Height {
		for x := range a.Width {
			squares += math.Pow((float64(a.RGBA64At(x, y).R)-float64(b.RGBA64At(x, y).R))/math.MaxUint16, 2)
		}
	}
	return -10 * math.Log10(squares/float64(a.Width*a.Height))
}

func TestPrintedPSNRsAreThoseOfTheFiles(t *testing.T) {
	d := newDesk(t)
	clean := testimage.Photo(64, 56, 1)
	d.save("clean.png", clean)
	d.save("noisy.png", testimage.Noisy(clean, 0.05))
	d.run(exitDone, "approx", "clean.png", "--keep", "5", "--dict", "dct", "-o", "dct.png")
	approx, _ := d.run(exitDone, "approx", "clean.png", "--keep", "5", "--json", "-o", "learned.png")
	denoise, _ := d.run(exitDone, "denoise", "noisy.png", "--reference", "clean.png", "--json", "-o", "denoised.png")
	for file, got := range map[string]float64{
		"learned.png":  d.number([]byte(approx), "psnr"),
		"dct.png":      d.number([]byte(approx), "psnr_dct"),
		"denoised.png": d.number([]byte(denoise), "psnr"),
		"noisy.png":    d.number([]byte(denoise), "psnr_noisy"),
	} {
		if want := plainPSNR(d.picture(file).Image, clean); math.Abs(got-want) > 1e-6 { // rounding alone
			t.Errorf("%s has %v dB, and the command says %v", file, want, got)
		}
	}
}

// errorOfRuns leaves out each ninth of the values in turn.
func errorOfRuns(values []float64) float64 {
	var means []float64
	for run := range 9 {
		var rest []float64
		for i, v := range values {
			if i*9/len(values) != run {
				rest = append(rest, v)
			}
		}
		means = append(means, stat.Mean(rest, nil))
	}
	return max(1.25*math.Sqrt(8*stat.PopVariance(means, nil)), standardError(values))
}
