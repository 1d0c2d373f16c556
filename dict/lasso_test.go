package dict_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/samples"
)

// The third atom makes the block alone, so it is cheaper than the other two together.
func ExampleLasso() {
	d := &dict.Dictionary{Atoms: mat.NewDense(2, 3, []float64{
		1, 0, 0.6,
		0, 1, 0.8,
	})}
	block := mat.NewDense(2, 1, []float64{3, 4})
	x := dict.NewLasso(d).Encode(block, 0.5)
	fmt.Printf("%.2f\n", mat.Col(nil, 0, x))
	// Output: [0.00 0.00 4.50]
}

// normalEntries returns a matrix of independent standard normal numbers.
func normalEntries(rows, cols int, seed uint64) *mat.Dense {
	rng := rand.New(rand.NewPCG(seed, 1))
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, m)
	return m
}

// mapEntries returns the matrix of f(i, j, m[i, j]).
func mapEntries(m mat.Matrix, f func(i, j int, v float64) float64) *mat.Dense {
	var out mat.Dense
	out.Apply(f, m)
	return &out
}

// timesFactor returns factor·m.
func timesFactor(m mat.Matrix, factor float64) *mat.Dense {
	return mapEntries(m, func(_, _ int, v float64) float64 { return factor * v })
}

func lassoCodes(atoms *mat.Dense, y mat.Matrix, lambda float64) *mat.Dense {
	return dict.NewLasso(&dict.Dictionary{Atoms: atoms}).Encode(y, lambda)
}

// checkLassoMinimum checks the conditions that hold at the minimum and nowhere
// else: an atom's product with the residual is λ times the sign of its
// coefficient, or within ±λ where that is zero.
func checkLassoMinimum(t *testing.T, atoms, y, x *mat.Dense, lambda float64) {
	t.Helper()
	// The solver allows 1e-13 of the distance that the coefficients moved, which
	// in a long search is some hundred times their final size.
	checkLassoWithin(t, atoms, y, x, lambda, 1e-10)
}

// checkLassoWithin is checkLassoMinimum with a tolerance, as a share of the sizes of a block and of its parts.
func checkLassoWithin(t *testing.T, atoms, y, x *mat.Dense, lambda, tolerance float64) {
	t.Helper()
	n, r := atoms.Dims()
	var residual, correlations mat.Dense
	residual.Mul(atoms, x)
	residual.Sub(y, &residual)
	correlations.Mul(atoms.T(), &residual)
	lengths := make([]float64, r)
	for j := range lengths {
		lengths[j] = floats.Norm(mat.Col(nil, j, atoms), 2)
	}
	for block := range y.RawMatrix().Cols {
		code := mat.Col(nil, block, x)
		size := floats.Norm(mat.Col(nil, block, y), 2)
		used := 0
		for j, value := range code {
			size += math.Abs(value) * lengths[j]
		}
		for j, value := range code {
			c := correlations.At(j, block)
			off := math.Abs(c) - lambda
			if value != 0 {
				off = math.Abs(c - math.Copysign(lambda, value))
				used++
			}
			if !(off <= tolerance*size*lengths[j]) {
				t.Fatalf("λ = %g, block %d, atom %d: coefficient %g, correlation %g", lambda, block, j, value, c)
			}
		}
		if used > n {
			t.Fatalf("λ = %g, block %d: %d atoms in %d dimensions", lambda, block, used, n)
		}
	}
}

// hardLassoAtoms returns dictionaries of many kinds, by name.
func hardLassoAtoms() map[string]*mat.Dense {
	const n = 16
	random := normalEntries(n, 48, 1)
	noise := normalEntries(n, 48, 2)
	nearCopies := func(distance float64) *mat.Dense {
		return mapEntries(noise, func(i, j int, v float64) float64 { return random.At(i, j%12) + distance*v })
	}
	// Like the pixel atoms of a whitened basis, these mix directions of very unequal strength.
	falling := mapEntries(samples.Orthogonal(64, 1), func(_, j int, v float64) float64 {
		return v * math.Pow(1e-4, float64(j)/63)
	})
	wholeNumbers := mapEntries(normalEntries(6, 200, 10), func(_, _ int, v float64) float64 { return math.Round(v) })
	return map[string]*mat.Dense{
		"overcomplete":  random,
		"complete":      normalEntries(n, n, 3),
		"undercomplete": normalEntries(n, 5, 4),
		"one atom":      normalEntries(n, 1, 5),
		"one dimension": normalEntries(1, 7, 6),
		"4096 atoms":    normalEntries(8, 4096, 7),
		"low rank":      kernel.Product(normalEntries(n, 5, 8), normalEntries(5, 48, 9)),
		"whitened":      kernel.Product(falling, samples.Orthogonal(64, 2)),
		"copies":        nearCopies(0),
		"1e-4 apart":    nearCopies(1e-4),
		"1e-7 apart":    nearCopies(1e-7),
		"1e-10 apart":   nearCopies(1e-10),
		"all zero":      mat.NewDense(n, 3, nil),
		"nearly flat":   mapEntries(random, func(_, _ int, v float64) float64 { return 1 + v/100 }),
		"ties":          wholeNumbers,
		"zero, opposite and longer copies": mapEntries(random, func(i, j int, _ float64) float64 {
			return random.At(i, j%12) * float64(j/12-1)
		}),
		"unequal lengths": mapEntries(random, func(_, j int, v float64) float64 {
			return v * math.Pow(10, float64(j%9-4))
		}),
	}
}

// hardLassoBlocks returns random, uncentred and whole-numbered blocks, atoms, and a zero block.
func hardLassoBlocks(atoms *mat.Dense) *mat.Dense {
	n, r := atoms.Dims()
	return mapEntries(normalEntries(n, 21, 11), func(i, j int, v float64) float64 {
		kinds := []float64{v, 100 + v, math.Round(v), atoms.At(i, j%r), 0}
		return kinds[j/5]
	})
}

func TestLassoReachesTheMinimum(t *testing.T) {
	for name, atoms := range hardLassoAtoms() {
		t.Run(name, func(t *testing.T) {
			y := hardLassoBlocks(atoms)
			l := dict.NewLasso(&dict.Dictionary{Atoms: atoms})
			for _, lambda := range []float64{0, 1e-300, 1e-12, 1e-6, 0.01, 1, 10, 1e300, math.Inf(1)} {
				checkLassoMinimum(t, atoms, y, l.Encode(y, lambda), lambda)
			}
		})
	}
}

func TestLassoOfOrthonormalAtomsIsTheSoftThreshold(t *testing.T) {
	const lambda = 0.7
	atoms := samples.Orthogonal(25, 1)
	y := normalEntries(25, 200, 1)
	var products mat.Dense
	products.Mul(atoms.T(), y)
	x := lassoCodes(atoms, y, lambda)
	for j := range 25 {
		for block, got := range x.RawRowView(j) {
			product := products.At(j, block)
			want := math.Copysign(max(math.Abs(product)-lambda, 0), product)
			// The two differ by the rounding of sums of 25 numbers near 1.
			if (got == 0) != (want == 0) || !(math.Abs(got-want) < 1e-13) {
				t.Fatalf("block %d, atom %d: got %g, want %g", block, j, got, want)
			}
		}
	}
}

// The products of a flat block with centred atoms are rounding error, and not worth an atom.
func TestLassoLeavesAloneWhatNoAtomReaches(t *testing.T) {
	random := normalEntries(9, 30, 1)
	centred := mapEntries(random, func(_, j int, v float64) float64 { return v - mat.Sum(random.ColView(j))/9 })
	flat := mapEntries(random, func(_, j int, _ float64) float64 { return random.At(0, j) })
	if sum := mat.Norm(lassoCodes(centred, flat, 0), 1); sum != 0 {
		t.Errorf("the coefficients of a flat block add up to %g", sum)
	}
}

// With atoms a times as long, blocks b times as large and ab·λ, the codes are b/a times as large.
func TestLassoAtAnyScale(t *testing.T) {
	atoms := normalEntries(16, 48, 1)
	y := normalEntries(16, 20, 2)
	want := lassoCodes(atoms, y, 0.5)
	for _, scale := range [][2]float64{{1, 1e-250}, {1, 1e250}, {1e-200, 1}, {1e200, 1}, {1e140, 1e140}} {
		a, b := scale[0], scale[1]
		got := lassoCodes(timesFactor(atoms, a), timesFactor(y, b), 0.5*a*b)
		// The scaling rounds the inputs, which the condition of the atoms in use magnifies.
		if !mat.EqualApprox(timesFactor(got, a/b), want, 1e-10) {
			t.Errorf("atoms times %g and blocks times %g have other codes", a, b)
		}
	}
}

func TestLassoGivesNaNToBlocksThatAreNotFinite(t *testing.T) {
	atoms := normalEntries(8, 20, 1)
	y := normalEntries(8, 7, 2)
	want := lassoCodes(atoms, y, 0.1)
	y.Set(0, 1, math.NaN())
	y.Set(7, 3, math.Inf(1))
	y.Set(4, 5, math.Inf(-1))
	x := lassoCodes(atoms, y, 0.1)
	for j := range 20 {
		for block, got := range x.RawRowView(j) {
			spoilt := block%2 == 1
			if spoilt && !math.IsNaN(got) || !spoilt && got != want.At(j, block) {
				t.Fatalf("block %d, atom %d: got %g", block, j, got)
			}
		}
	}
}

func TestLassoIsTheSameForEveryLayoutAndNumberOfCores(t *testing.T) {
	atoms := normalEntries(9, 30, 1)
	rows := kernel.Single(normalEntries(500, 9, 2))
	y := rows.Transposed().Dense()
	l := dict.NewLasso(&dict.Dictionary{Atoms: atoms})
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := l.Encode(y, 0.3)
	checkLassoMinimum(t, atoms, y, want, 0.3)
	runtime.GOMAXPROCS(4)
	var callers sync.WaitGroup
	for _, layout := range []mat.Matrix{y, rows.Transposed(), rows.Dense().T(), kernel.Single(y)} {
		callers.Go(func() {
			if !mat.Equal(l.Encode(layout, 0.3), want) {
				t.Errorf("a %T has other codes", layout)
			}
		})
	}
	callers.Wait()
}

func TestLassoRefusesBadArguments(t *testing.T) {
	atoms := normalEntries(4, 6, 1)
	for want, call := range map[string]func(){
		"dict: the lasso's lambda is -1, and must be 0 or more":  func() { lassoCodes(atoms, atoms, -1) },
		"dict: the lasso's lambda is NaN, and must be 0 or more": func() { lassoCodes(atoms, atoms, math.NaN()) },
		"dict: blocks of 6 values do not fit atoms of 4":         func() { lassoCodes(atoms, atoms.T(), 1) },
	} {
		func() {
			defer func() {
				if got := recover(); got != want {
					t.Errorf("got the panic %v, want %q", got, want)
				}
			}()
			call()
		}()
	}
}

// BenchmarkLasso codes blocks of 64 values with 256 atoms. A smaller λ takes more atoms a block.
func BenchmarkLasso(b *testing.B) {
	const blocks = 2048
	l := dict.NewLasso(&dict.Dictionary{Atoms: timesFactor(normalEntries(64, 256, 1), 1.0/8)})
	y := kernel.Single(normalEntries(blocks, 64, 2)).Transposed()
	for _, lambda := range []float64{2, 1, 0.1} {
		b.Run(fmt.Sprint("lambda=", lambda), func(b *testing.B) {
			for b.Loop() {
				l.Encode(y, lambda)
			}
			b.ReportMetric(float64(b.N*blocks)/b.Elapsed().Seconds(), "blocks/s")
		})
	}
}

// A code is the minimum exactly if each atom in use has the correlation λ with the residual, and no other has more.
func TestThePositiveLassoMeetsItsConditionsOfOptimality(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for trial := range 60 {
		n, r, lambda := 2+trial%9, 1+trial, math.Pow(10, -float64(trial%4))
		atoms, y := mat.NewDense(n, r, nil), mat.NewDense(n, 20, nil)
		atoms.Apply(func(int, int, float64) float64 { return rng.NormFloat64() + float64(trial%3) }, atoms)
		y.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, y)
		d := &dict.Dictionary{Atoms: atoms, Coding: dict.Coding{Lambda: lambda, Positive: dict.PositiveBoth}}
		x := d.Coder(dict.Coding{}).Encode(y)
		var residual, correlations mat.Dense
		residual.Sub(y, d.Decode(x))
		correlations.Mul(atoms.T(), &residual)
		for i, value := range x.RawMatrix().Data {
			const rounding = 1e-8 // Nearly dependent atoms magnify that of float64.
			excess := correlations.RawMatrix().Data[i] - lambda
			if value < 0 || excess > rounding || value > 0 && excess < -rounding {
				t.Fatalf("trial %d: a coefficient of %g has a correlation of λ%+g", trial, value, excess)
			}
		}
	}
}
