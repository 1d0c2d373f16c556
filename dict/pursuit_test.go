package dict

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/sparse"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/samples"
)

// Each step of the pursuit must be the best single addition by least squares.
func TestPursuitIsGreedyLeastSquares(t *testing.T) {
	y := mat.DenseCopyOf(samples.Planted(samples.Orthogonal(9, 3), 1, 1, 4))
	for _, d := range []*Dictionary{skewed(t), DCT(patches.Shape{Side: 3})} {
		pursuit := NewPursuit(d)
		residual := func(fit *mat.Dense) float64 {
			return math.Pow(floats.Distance(fit.RawMatrix().Data, y.RawMatrix().Data, 2), 2) / 9
		}
		chosen := map[int]bool{}
		var columns []float64
		for keep := 1; keep <= 9; keep++ {
			want, best := math.Inf(1), 0
			for k := range 9 {
				atoms := mat.NewDense(keep, 9, append(columns, mat.Col(nil, k, d.Atoms)...)).T()
				var x mat.Dense
				if !chosen[k] && x.Solve(atoms, y) == nil && residual(kernel.Product(atoms, &x)) < want {
					want, best = residual(kernel.Product(atoms, &x)), k
				}
			}
			chosen[best], columns = true, append(columns, mat.Col(nil, best, d.Atoms)...)
			x := pursuit.Encode(y, keep)
			used := floats.Count(func(v float64) bool { return v != 0 }, x.RawMatrix().Data)
			got, told := residual(d.Decode(x)), pursuit.ErrorsUpTo(y, keep)[keep]
			if used != keep || math.Abs(got-want) > 1e-10 || math.Abs(told-want) > 1e-10 {
				t.Errorf("%s, %d atoms: %d used, error %g, reported %g, want %g",
					d.Settings.Method, keep, used, got, told, want)
			}
		}
	}
}

// shiftedNoise returns a matrix of Gaussian entries with the given mean and spread.
func shiftedNoise(rows, cols int, mean, spread float64, seed uint64) *mat.Dense {
	rng := rand.New(rand.NewPCG(seed, 0))
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(_, _ int, _ float64) float64 { return mean + spread*rng.NormFloat64() }, m)
	return m
}

// plainPursuit returns the squared residuals of a block for 0 to keep atoms. It
// works on the samples themselves, by Gram–Schmidt.
func plainPursuit(atoms *mat.Dense, block []float64, keep int) []float64 {
	var rest [][]float64
	for k := range atoms.RawMatrix().Cols {
		if atom := mat.Col(nil, k, atoms); floats.Norm(atom, 2) > 0 {
			rest = append(rest, floats.ScaleTo(atom, 1/floats.Norm(atom, 2), atom))
		}
	}
	squares := []float64{floats.Dot(block, block)}
	for range keep {
		direction, highest := make([]float64, len(block)), 0.0
		for _, atom := range rest {
			length := floats.Norm(atom, 2)
			if along := math.Abs(floats.Dot(atom, block)) / length; length > 1e-6 && along > highest {
				highest = along
				floats.ScaleTo(direction, 1/length, atom)
			}
		}
		for _, v := range append(rest, block) {
			floats.AddScaled(v, -floats.Dot(v, direction), direction)
		}
		squares = append(squares, floats.Dot(block, block))
	}
	return squares
}

func plainErrors(atoms, y *mat.Dense, keep int) []float64 {
	n, m := y.Dims()
	errors := make([]float64, keep+1)
	for j := range m {
		floats.AddScaled(errors, 1/float64(n*m), plainPursuit(atoms, mat.Col(nil, j, y), keep))
	}
	return errors
}

func meanSquareLeft(d *Dictionary, x, y *mat.Dense) float64 {
	n, m := y.Dims()
	return math.Pow(floats.Distance(d.Decode(x).RawMatrix().Data, y.RawMatrix().Data, 2), 2) / float64(n*m)
}

func TestPursuitTakesAnyAtoms(t *testing.T) {
	const n, keep = 7, 10
	awkward := shiftedNoise(n, 37, 0, 1, 1)
	awkward.Apply(func(_, k int, v float64) float64 { return v * math.Pow(10, float64(k%9-4)*30) }, awkward)
	lengths := mat.NewDiagDense(n, []float64{0, 1, 2, 3, 4, 5, 6})
	awkward.SetCol(0, make([]float64, n))
	awkward.SetCol(5, mat.Col(nil, 4, awkward))
	for name, atoms := range map[string]*mat.Dense{
		"of any length, zero and twice": awkward,
		"of rank 3":                     kernel.Product(shiftedNoise(n, 3, 0, 1, 2), shiftedNoise(3, 20, 0, 1, 3)),
		"one":                           shiftedNoise(n, 1, 0, 1, 4),
		"all zero":                      mat.NewDense(n, 3, nil),
		"orthogonal":                    kernel.Product(samples.Orthogonal(n, 1), lengths),
		"too many to tabulate":          shiftedNoise(n, sparse.MostTabulated+1, 0, 1, 5),
	} {
		d, y := &Dictionary{Atoms: atoms}, shiftedNoise(n, 30, 0, 1, 6)
		pursuit := NewPursuit(d)
		want, got := plainErrors(atoms, y, keep), pursuit.ErrorsUpTo(y, keep)
		// The errors begin near 1, and the pivots magnify rounding errors of 1e-16.
		if !floats.EqualApprox(got, want, 1e-10) {
			t.Errorf("%s: the errors are %v, want %v", name, got, want)
		}
		for k := range want {
			if left := meanSquareLeft(d, pursuit.Encode(y, k), y); !(math.Abs(left-want[k]) < 1e-10) {
				t.Errorf("%s: %d atoms leave %g, want %g", name, k, left, want[k])
			}
		}
	}
}

// Wide wavelets that stand close together are nearly equal. The plain greedy choice codes these steps with
// coefficients of hundreds of times their length.
func TestNearlyEqualAtomsKeepSmallCodes(t *testing.T) {
	const n, r, keep = 256, 171, 15
	atoms, y := mat.NewDense(n, r, nil), mat.NewDense(n, 7, nil)
	atoms.Apply(func(i, k int, _ float64) float64 {
		u := (float64(i) - 1.5*float64(k)) / 25
		return (1 - u*u) * math.Exp(-u*u/2)
	}, atoms)
	y.Apply(func(i, j int, _ float64) float64 { return 1 + math.Copysign(2, float64(32*(j+1)-i)-0.5) }, y)
	d := &Dictionary{Atoms: atoms}
	x, atomLengths := NewPursuit(d).Encode(y, keep), kernel.ColumnNorms(atoms)
	for j, length := range kernel.ColumnNorms(y) {
		parts := floats.MulTo(make([]float64, r), mat.Col(nil, j, x), atomLengths)
		// Atoms that are apart from the span may add to the limit of 5.
		if largest := floats.Norm(parts, math.Inf(1)); largest > 20*length {
			t.Errorf("step %d has a part of %.0f times its length", j, largest/length)
		}
	}
	// The steps have a mean square of 5, and no smooth atoms fit their edges.
	if left, plain := meanSquareLeft(d, x, y), plainErrors(atoms, y, keep)[keep]; left > 1.5*plain {
		t.Errorf("the error is %g, and that of the plain choice %g", left, plain)
	}
}

func TestNearlyEqualAtomsAreTakenWhereTheyAreNeeded(t *testing.T) {
	d := &Dictionary{Atoms: mat.NewDense(3, 3, []float64{1, 1, 0, 0, 1e-3, 0.1, 0, 0, 1})}
	for name, c := range map[string]struct {
		keep int
		want []float64
	}{"their coefficients are small": {2, []float64{2, 1, 0}}, "no other is left": {3, []float64{-999, 1000, 2}}} {
		want := mat.NewDense(3, 1, c.want)
		if got := NewPursuit(d).Encode(d.Decode(want), c.keep); !mat.EqualApprox(got, want, 1e-6) {
			t.Errorf("%s: the code is %v, want %v", name, got.RawMatrix().Data, c.want)
		}
	}
}

// float32 would get most of these cases wrong.
func TestErrorsOfManyBlocksStayExact(t *testing.T) {
	const n, r, m, keep = 16, 40, 700, 5
	withFlat := shiftedNoise(n, r, 0, 1, 1)
	withFlat.SetCol(0, slices.Repeat([]float64{0.3}, n))
	centred := patches.Center(withFlat)
	centred.SetCol(r-1, slices.Repeat([]float64{0.3}, n))
	centred.SetCol(0, make([]float64, n))
	for name, c := range map[string]struct{ atoms, y *mat.Dense }{
		"plain":             {withFlat, shiftedNoise(n, m, 0, 1, 4)},
		"at 66 dB":          {withFlat, shiftedNoise(n, m, 0.7, 1e-3, 4)},
		"at 106 dB":         {withFlat, shiftedNoise(n, m, 0.7, 1e-5, 4)},
		"a flat atom apart": {centred, shiftedNoise(n, m, 1, 1, 4)},
		"apart, at 106 dB":  {centred, shiftedNoise(n, m, 0.7, 1e-5, 4)},
		"huge":              {withFlat, shiftedNoise(n, m, 0, 1e100, 4)},
		"tiny":              {withFlat, shiftedNoise(n, m, 0, 1e-100, 4)},
		"correlated atoms":  {shiftedNoise(n, r, 1, 1e-3, 5), shiftedNoise(n, m, 1, 1e-3, 4)},
	} {
		want := plainErrors(c.atoms, c.y, keep)
		for k, got := range NewPursuit(&Dictionary{Atoms: c.atoms}).ErrorsUpTo(c.y, keep) {
			if !(math.Abs(got/want[k]-1) < 1e-3) { // This is 0.004 dB.
				t.Errorf("%s, %d atoms: got %g, want %g", name, k, got, want[k])
			}
		}
	}
}

// float32 cannot tell twins apart. An atom's twin would need a coefficient of about a thousand,
// so the twins add next to nothing.
func TestTwinsOfChosenAtomsArePassedOver(t *testing.T) {
	const n, r, m, keep = 16, 40, 700, 5
	originals, twins, y := shiftedNoise(n, r/2, 0, 1, 1), shiftedNoise(n, r, 0, 1e-3, 3), shiftedNoise(n, m, 0, 1, 4)
	twins.Apply(func(i, k int, nudge float64) float64 { return originals.At(i, k/2) + nudge }, twins)
	d := &Dictionary{Atoms: twins}
	pursuit, without := NewPursuit(d), plainErrors(originals, y, keep)
	for k, got := range pursuit.ErrorsUpTo(y, keep) {
		left := meanSquareLeft(d, pursuit.Encode(y, k), y)
		// The first is 0.004 dB. The second is a few nudges, since the better of two twins is chosen.
		if !(math.Abs(got/left-1) < 1e-3 && math.Abs(got/without[k]-1) < 5e-3) {
			t.Errorf("%d atoms: got %g, the codes leave %g, and the originals %g", k, got, left, without[k])
		}
	}
}

func TestErrorsOfManyBlocksAreThoseOfDampedCodes(t *testing.T) {
	d, y := &Dictionary{Atoms: shiftedNoise(16, 40, 1, 1e-3, 5)}, shiftedNoise(16, 700, 0, 1, 4)
	pursuit := NewPursuit(d)
	for k, got := range pursuit.ErrorsUpTo(y, 5) {
		if left := meanSquareLeft(d, pursuit.Encode(y, k), y); !(math.Abs(got/left-1) < 1e-3) { // This is 0.004 dB.
			t.Errorf("%d atoms: got %g, and the codes leave %g", k, got, left)
		}
	}
}

func TestACoderStopsAtTheFirstAtomThatIsEnough(t *testing.T) {
	const n, keep, tolerance = 9, 4, 1.5
	y := shiftedNoise(n, 200, 0, 0.9, 1)
	for _, d := range []*Dictionary{{Atoms: shiftedNoise(n, 12, 0, 1, 2)}, DCT(patches.Shape{Side: 3})} {
		x, counts := encodeWithin(NewPursuit(d), y, tolerance, keep), map[int]bool{}
		fit := d.Decode(x)
		for j := range 200 {
			squares := plainPursuit(d.Atoms, mat.Col(nil, j, y), keep)
			want := 0
			for want < keep && squares[want] > tolerance*tolerance {
				want++
			}
			counts[want] = true
			used := floats.Count(func(v float64) bool { return v != 0 }, mat.Col(nil, j, x))
			left := floats.Distance(mat.Col(nil, j, fit), mat.Col(nil, j, y), 2)
			if used != want || math.Abs(left*left-squares[want]) > 1e-10 {
				t.Errorf("block %d: %d atoms leave %g, want %d and %g", j, used, left*left, want, squares[want])
			}
		}
		if len(counts) != keep+1 {
			t.Errorf("only the counts %v occur", counts)
		}
	}
}

func TestCodesScaleWithTheBlocks(t *testing.T) {
	pursuit, y := NewPursuit(&Dictionary{Atoms: shiftedNoise(9, 20, 0, 1, 1)}), shiftedNoise(9, 30, 0, 1, 2)
	want := encodeWithin(pursuit, y, 1, 6)
	for _, scale := range []float64{1e-250, 1e250} {
		x := encodeWithin(pursuit, shiftedNoise(9, 30, 0, scale, 2), scale, 6)
		x.Scale(1/scale, x)
		if !mat.EqualApprox(x, want, 1e-10) {
			t.Errorf("blocks times %g have other codes", scale)
		}
	}
}

func TestPursuitOfUnusableBlocks(t *testing.T) {
	pursuit := NewPursuit(&Dictionary{Atoms: shiftedNoise(2, 3, 0, 1, 1)})
	for _, v := range []float64{0, math.NaN(), math.Inf(1)} {
		y := mat.NewDense(2, 1, []float64{v, 0})
		left := pursuit.ErrorsUpTo(y, 2)[2]
		if mat.Norm(pursuit.Encode(y, 2), 1) != 0 || left != v && !(math.IsNaN(left) && math.IsNaN(v)) {
			t.Errorf("a block of %v gets atoms, or has the error %v", v, left)
		}
	}
}

func TestErrorsDependOnNeitherLayoutNorCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	pursuit := NewPursuit(&Dictionary{Atoms: shiftedNoise(8, 20, 0, 1, 1)})
	rows := kernel.Single(shiftedNoise(3001, 8, 0, 1, 2))
	want := pursuit.ErrorsUpTo(rows.Transposed().Dense(), 3)
	runtime.GOMAXPROCS(5)
	scaled := kernel.Scaled{Raw: rows.Transposed(), Unit: 1}
	for _, y := range []mat.Matrix{rows.Transposed(), rows.Dense().T(), scaled, mat.Transpose{Matrix: rows}} {
		if got := pursuit.ErrorsUpTo(y, 3); !slices.Equal(got, want) {
			t.Errorf("%T: got %v, want %v", y, got, want)
		}
	}
}

func BenchmarkPursuit(b *testing.B) {
	const blocks = 16384
	y := kernel.Single(shiftedNoise(blocks, 64, 0, 1, 1)).Transposed()
	for name, d := range map[string]*Dictionary{
		"DCT":        DCT(patches.Shape{}),
		"256 atoms":  {Atoms: shiftedNoise(64, 256, 0, 1, 2)},
		"1024 atoms": {Atoms: shiftedNoise(64, 1024, 0, 1, 2)},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				NewPursuit(d).ErrorsUpTo(y, 8)
			}
			b.ReportMetric(blocks*float64(b.N)/b.Elapsed().Seconds(), "blocks/s")
		})
	}
}

// encodeWithin codes y with the atoms of p, and with the tolerance that learning and denoising give a coder.
func encodeWithin(p *Pursuit, y *mat.Dense, tolerance float64, keep int) *mat.Dense {
	blocks := kernel.View(mat.DenseCopyOf(y.T()))
	x := mat.NewDense(p.dictionary.Len(), blocks.Rows, nil)
	p.double().NewCoder(keep).Each(blocks, tolerance, func(i int, code *sparse.Code[float64]) {
		for k, atom := range code.Atoms {
			x.Set(int(atom), i, code.Values[k])
		}
	})
	return x
}
