package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// integers returns small whole numbers, whose sums of products are exact in
// any order: every instruction set must then give the same bits.
func integers[T Float](rng *rand.Rand, count int) []T {
	out := make([]T, count)
	for i := range out {
		out[i] = T(rng.IntN(17) - 8)
	}
	return out
}

// integerMatrix returns a matrix of integers that is stored with gaps, by rows
// or by columns at random.
func integerMatrix[T Float](rng *rand.Rand, rows, cols int) Matrix[T] {
	if rng.IntN(2) == 0 {
		return Matrix[T]{Data: integers[T](rng, cols*(rows+3)), Rows: rows, Cols: cols, RowStep: 1, ColStep: rows + 3}
	}
	return Matrix[T]{Data: integers[T](rng, rows*(cols+1)), Rows: rows, Cols: cols, RowStep: cols + 1, ColStep: 1}
}

// dense copies m entry by entry, so that no expected value depends on Copy.
func dense[T Float](m Matrix[T]) *mat.Dense { return mat.DenseCopyOf(m) }

func TestTanhIsWithinItsBound(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		const mu = 0.05
		z := NewGroup(101)
		for i := range z {
			z[i] = float32(i-len(z)/2) / 1000
		}
		got := slices.Clone(z)
		Tanh(mu).apply(got)
		for i, x := range z {
			want := math.Tanh(float64(x) / mu)
			if !(math.Abs(float64(got[i])-want) < 1e-5) { // Tanh promises this bound.
				t.Fatalf("tanh(%v/%v): got %v, want %v", x, mu, got[i], want)
			}
		}
	})
}

func TestCorrelateIsItsDefinition(t *testing.T) {
	responses := []struct {
		response Response
		phi      func(z float64) float64
	}{
		{Sign(), func(z float64) float64 { return math.Copysign(1, z+0.5) }}, // The integer 0 counts as positive.
		{Soft(9), func(z float64) float64 { return math.Copysign(max(math.Abs(z)-9, 0), z) }},
	}
	sizes := []struct{ n, m, count int }{{1, 1, 1}, {5, 73, 17}, {31, 145, 16}, {67, 211, 35}}
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 3))
		for _, c := range responses {
			for _, size := range sizes {
				y := integerMatrix[float32](rng, size.m, size.n)
				q := integerMatrix[float32](rng, size.n, size.count)
				got := New[float32](size.n, size.count)
				CorrelateAll(got, y, q, c.response)
				var z, want mat.Dense
				z.Mul(dense(y), dense(q))
				z.Apply(func(_, _ int, v float64) float64 { return c.phi(v) }, &z)
				want.Mul(dense(y).T(), &z)
				if !mat.Equal(got, &want) {
					t.Errorf("%+v, %+v: differs from gonum", c.response, size)
				}
			}
		}
	})
}

func TestMagnitudesAreTheOneNorms(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(9, 9))
		y, q := integerMatrix[float32](rng, 2*panelRows+5, 7), Group(integers[float32](rng, 7*Lanes))
		var z mat.Dense
		z.Mul(dense(y), dense(q.Vectors()).T())
		for lane, got := range Magnitudes(y, q) {
			if want := mat.Norm(z.ColView(lane), 1); got != want {
				t.Errorf("lane %d: got %v, want %v", lane, got, want)
			}
		}
	})
}

func TestCorrelateForgetsWhatItsResultHeld(t *testing.T) {
	q := Group(integers[float32](rand.New(rand.NewPCG(6, 6)), 3*Lanes))
	g := slices.Clone(q)
	g.Correlate(Identity[float32](3), q, Soft(0))
	if !slices.Equal(g, q) {
		t.Errorf("got %v, want %v", g, q)
	}
}

func TestMulMatchesGonum(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		checkMul[float32](t)
		checkMul[float64](t)
	})
}

func checkMul[T Float](t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	sizes := []struct{ rows, depth, cols int }{{1, 1, 1}, {7, 5, 3}, {16, 16, 16}, {13, 301, 41}, {201, 151, 263}}
	for _, size := range sizes {
		a := integerMatrix[T](rng, size.rows, size.depth)
		b := integerMatrix[T](rng, size.depth, size.cols)
		got := New[T](size.rows, size.cols)
		copy(got.Data, integers[T](rng, len(got.Data))) // Mul must overwrite these.
		Mul(got, a, b)
		var want mat.Dense
		want.Mul(dense(a), dense(b))
		if !mat.Equal(got, &want) {
			t.Errorf("%+v: differs from gonum", size)
		}
	}
}

// The columns of a are so far apart that Mul copies them, and b has more strips than it packs at once.
func TestMulOfLargeFactorsInEveryLayout(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	const rows, depth, cols = 2*nearStep + 5, packedDepth + 3, (packedStrips+1)*Lanes + 3
	a := Matrix[float32]{Data: integers[float32](rng, rows*depth), Rows: rows, Cols: depth, RowStep: 1, ColStep: rows}
	b := Matrix[float32]{Data: integers[float32](rng, depth*cols), Rows: depth, Cols: cols, RowStep: cols, ColStep: 1}
	var want mat.Dense
	want.Mul(dense(a), dense(b))
	for _, b := range []Matrix[float32]{b, Single(b.T()).Transposed()} {
		got := New[float32](rows, cols)
		Mul(got, a, b)
		if !mat.Equal(got, &want) || !mat.Equal(Product(dense(a.Transposed()).T(), b), &want) {
			t.Errorf("with the steps %d and %d in b, the product differs from gonum's", b.RowStep, b.ColStep)
		}
	}
}

func TestCopyConvertsRowsOfAnyLength(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		for _, n := range []int{1, Lanes, 2*Lanes + 5} {
			from, single, back := New[float64](2, n), New[float32](2, n+1), New[float64](2, n)
			for i := range from.Data {
				from.Data[i] = float64(i) + 0.1
			}
			Copy(single, from)
			Copy(back, single.ColRange(0, n))
			for i, v := range from.Data {
				if back.Data[i] != float64(float32(v)) || single.At(i/n, n) != 0 {
					t.Fatalf("in rows of %d, %v became %v, or the row's end was passed", n, v, back.Data[i])
				}
			}
		}
	})
}

func TestCopyTakesEveryLayout(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	for range 300 {
		rows, cols := 1+rng.IntN(20), 1+rng.IntN(20)
		from, to := integerMatrix[float32](rng, rows, cols), integerMatrix[float64](rng, rows+2, cols+1)
		want := dense(to)
		want.Copy(dense(from))
		if Copy(to, from); !mat.Equal(dense(to), want) {
			t.Fatalf("%+v became %+v", from, to)
		}
	}
}

func TestFirstNotFinitePassesOverHugeNumbers(t *testing.T) {
	x := slices.Repeat([]float32{math.MaxFloat32}, 40)
	before := FirstNotFinite(x)
	x[21], x[38] = float32(math.NaN()), float32(math.Inf(-1))
	got := []int{before, FirstNotFinite(x), FirstNotFinite(x[22:]), FirstNotFinite([]float64{1, math.Inf(1)})}
	if want := []int{-1, 21, 16, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMulRefusesShapesThatDoNotFit(t *testing.T) {
	square, wide, tall := New[float32](2, 2), New[float32](2, 3), New[float32](3, 2)
	for i, call := range []func(){
		func() { Mul(New[float32](2, 2), square, tall) },
		func() { Mul(tall, square, square) },
		func() { Mul(New[float32](2, 2), square, wide) },
	} {
		if !panics(call) {
			t.Errorf("product %d was accepted", i)
		}
	}
}

func TestTransformIsAProduct(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(7, 7))
		a := integerMatrix[float32](rng, 7, 5)
		x := Group(integers[float32](rng, 5*Lanes))
		got := Group(integers[float32](rng, 7*Lanes))
		got.Transform(a, x)
		var want mat.Dense
		want.Mul(dense(x.Vectors()), dense(a).T())
		if !mat.Equal(got.Vectors(), &want) {
			t.Errorf("got\n%v", mat.Formatted(got.Vectors()))
		}
	})
}

func TestNormalizeLeavesZeroVectorsAlone(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		got, want := NewGroup(4), NewGroup(4)
		for i := range 4 {
			got[i*Lanes+5] = -4
			want[i*Lanes+5] = -0.5
		}
		got.Normalize()
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestConversionsKeepEveryEntry(t *testing.T) {
	// The slice has gaps between its rows, and its transpose is copied in bands.
	whole := mat.NewDense(21, 70, integers[float64](rand.New(rand.NewPCG(8, 8)), 21*70))
	slice := whole.Slice(1, 20, 2, 69)
	for name, m := range map[string]mat.Matrix{
		"a slice":                slice,
		"its transpose":          slice.T(),
		"a diagonal matrix":      mat.NewDiagDense(2, []float64{1, 2}),
		"a transpose in float32": Single(slice).Transposed(),
	} {
		single := Single(m)
		if !mat.Equal(View(m), m) || !mat.Equal(single, m) || !mat.Equal(single.Dense(), m) {
			t.Errorf("%s has changed", name)
		}
		if single.ColStep != 1 {
			t.Errorf("%s: the rows that Single returns are not contiguous", name)
		}
	}
}

func TestSingleSharesMemoryAndCloneDoesNot(t *testing.T) {
	m := New[float32](2, 3)
	shared, clone := Single(m), m.Clone()
	m.Data[0] = 1
	if shared.At(0, 0) != 1 || clone.At(0, 0) != 0 {
		t.Errorf("Single's entry is %v and Clone's is %v, want 1 and 0", shared.At(0, 0), clone.At(0, 0))
	}
}

func TestPolarMatchesTheSVD(t *testing.T) {
	const n = 23
	rng := rand.New(rand.NewPCG(5, 5))
	x := New[float64](n, n)
	for i := range x.Data {
		x.Data[i] = rng.NormFloat64() * math.Pow(0.7, float64(i%n)) // The condition number is near 10⁵.
	}
	var svd mat.SVD
	var u, v, want mat.Dense
	svd.Factorize(dense(x), mat.SVDFull)
	svd.UTo(&u)
	svd.VTo(&v)
	want.Mul(&u, v.T())
	for _, guess := range []float64{1e-9, 1e-4, 100} {
		got := x.Clone()
		NewPolar[float64](n).Orthogonalize(got, guess, 1e-13)
		// Rounding errors grow with the condition number.
		if !mat.EqualApprox(got, &want, 1e-9) {
			t.Errorf("guess %g: not UVᵀ", guess)
		}
	}
}
