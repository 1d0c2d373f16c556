package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// integers returns small whole numbers, whose sums of products are exact in
// any order: the assembly must then equal its twin bit for bit.
func integers[T Float](rng *rand.Rand, count int) []T {
	out := make([]T, count)
	for i := range out {
		out[i] = T(rng.IntN(17) - 8)
	}
	return out
}

func integerMatrix[T Float](rng *rand.Rand, rows, cols int) Matrix[T] {
	if rng.IntN(2) == 0 {
		return Matrix[T]{integers[T](rng, cols*(rows+3)), rows, cols, 1, rows + 3}
	}
	return Matrix[T]{integers[T](rng, rows*(cols+1)), rows, cols, cols + 1, 1}
}

func checkStrip[T Float](t *testing.T, modes ...store) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, mode := range modes {
		for rows := 1; rows <= 19; rows++ {
			for _, depth := range []int{1, 2, 3, 4, 7, 65} {
				a, b := integerMatrix[T](rng, rows, depth), integers[T](rng, depth*width[T]())
				got := integers[T](rng, (rows+1)*21) // the gaps must stay as they are
				want := slices.Clone(got)
				strip(mode, a, b, got, 21)
				stripGo(mode, a, b, want, 21)
				if !slices.Equal(got, want) {
					t.Fatalf("mode %d, %dx%d:\n got %v\nwant %v", mode, rows, depth, got, want)
				}
			}
		}
	}
}

func TestStripMatchesPortableTwin(t *testing.T) {
	t.Log("assembly in use:", vectorized)
	checkStrip[float32](t, storeSet, storeAdd, storeSign)
	checkStrip[float64](t, storeSet, storeAdd)
}

func TestLaneOperationsMatchPortableTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, n := range []int{1, 3, 67} {
		a, b := Group(integers[float32](rng, n*Lanes)), Group(integers[float32](rng, n*Lanes))
		if got, want := Dots(a, b), dotsGo(a, b); got != want {
			t.Errorf("Dots, n = %d: got %v, want %v", n, got, want)
		}
		alpha, beta := Scalars(integers[float32](rng, Lanes)), Scalars(integers[float32](rng, Lanes))
		want := NewGroup(n)
		combineGo(want, &alpha, a, &beta, b)
		if a.Combine(alpha, a, beta, b); !slices.Equal(a, want) {
			t.Errorf("Combine, n = %d: got %v, want %v", n, a, want)
		}
	}
}

func TestTanhIsWithinItsBound(t *testing.T) {
	const mu = 0.05
	z := NewGroup(101)
	for i := range z {
		z[i] = float32(i-len(z)/2) / 1000
	}
	got, twin, terms := slices.Clone(z), slices.Clone(z), padeTanh(1/mu)
	Tanh(mu).apply(got)
	tanhGo(twin, &terms)
	for i, x := range z {
		want := math.Tanh(float64(x) / mu)
		if !(math.Abs(float64(got[i])-want) < 1e-5 && math.Abs(float64(twin[i])-want) < 1e-5) {
			t.Fatalf("tanh(%v/%v): got %v and %v, want %v", x, mu, got[i], twin[i], want)
		}
	}
}

func TestCorrelateIsItsDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	responses := map[Response]func(z float64) float64{
		Sign():  func(z float64) float64 { return math.Copysign(1, z+0.5) },
		Soft(9): func(z float64) float64 { return math.Copysign(max(math.Abs(z)-9, 0), z) },
	}
	for response, phi := range responses {
		for _, size := range [][3]int{{1, 1, 1}, {5, 73, 17}, {31, 145, 16}, {67, 211, 35}} {
			n, m, count := size[0], size[1], size[2]
			y, q := integerMatrix[float32](rng, m, n), integerMatrix[float32](rng, n, count)
			got := New[float32](n, count)
			CorrelateAll(got, y, q, response)
			var z, want mat.Dense
			z.Mul(y.Dense(), q.Dense())
			z.Apply(func(_, _ int, v float64) float64 { return phi(v) }, &z)
			want.Mul(y.Dense().T(), &z)
			if !mat.Equal(got.Dense(), &want) {
				t.Errorf("%v, n = %d, m = %d: differs from gonum", response, n, m)
			}
		}
	}
}

func checkMul[T Float](t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for _, size := range [][3]int{{1, 1, 1}, {7, 5, 3}, {16, 16, 16}, {13, 301, 41}, {201, 151, 263}} {
		a, b := integerMatrix[T](rng, size[0], size[1]), integerMatrix[T](rng, size[1], size[2])
		got := New[T](size[0], size[2])
		Mul(got, a, b)
		var want mat.Dense
		want.Mul(a.Dense(), b.Dense())
		if !mat.Equal(got.Dense(), &want) {
			t.Errorf("%v: differs from gonum", size)
		}
	}
}

func TestMulMatchesGonum(t *testing.T) {
	checkMul[float32](t)
	checkMul[float64](t)
}

func TestPolarMatchesTheSVD(t *testing.T) {
	const n = 23
	rng := rand.New(rand.NewPCG(5, 5))
	x := New[float64](n, n)
	for i := range x.Data {
		x.Data[i] = rng.NormFloat64() * math.Pow(0.7, float64(i%n)) // condition number near 10⁵
	}
	var svd mat.SVD
	var u, v mat.Dense
	svd.Factorize(x.Dense(), mat.SVDFull)
	svd.UTo(&u)
	svd.VTo(&v)
	for _, guess := range []float64{1e-9, 1e-4, 100} {
		got := x.Clone()
		NewPolar[float64](n).Orthogonalize(got, guess, 1e-13)
		// Rounding errors grow with the condition number.
		if !mat.EqualApprox(got.Dense(), Product(&u, v.T()), 1e-9) {
			t.Errorf("guess %g: not UVᵀ", guess)
		}
	}
}
