package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// onEverySet runs test once for each instruction set, with that set active. A
// set that this build or processor lacks shows as a skipped subtest.
func onEverySet(t *testing.T, test func(t *testing.T)) {
	for _, candidate := range instructionSets {
		t.Run(candidate.name, func(t *testing.T) {
			if !candidate.available {
				t.Skipf("this build or processor has no %s", candidate.name)
			}
			before := active
			defer func() { active = before }()
			active = candidate.set
			test(t)
		})
	}
}

func TestAssemblyIsPreferred(t *testing.T) {
	if hasAssembly := hasAVX2 || hasNEON; hasAssembly != (active != portable) {
		t.Errorf("set %d is active, with AVX2 %v and NEON %v", active, hasAVX2, hasNEON)
	}
	if hasAVX512 != (active == avx512) {
		t.Errorf("set %d is active, with AVX-512 %v", active, hasAVX512)
	}
}

func TestStripMatchesItsPortableTwin(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		checkStrip[float32](t, storeSet, storeAdd, storeSign)
		checkStrip[float64](t, storeSet, storeAdd)
	})
}

func checkStrip[T Float](t *testing.T, modes ...storeMode) {
	const cRowStep = 21 // This leaves gaps between the rows of C, which must stay as they are.
	rng := rand.New(rand.NewPCG(1, 1))
	for _, mode := range modes {
		for rows := 1; rows <= 27; rows++ {
			for _, depth := range []int{1, 2, 3, 4, 7, 65} {
				a := integerMatrix[T](rng, rows, depth)
				b := integers[T](rng, depth*stripWidth[T]())
				got := integers[T](rng, (rows+1)*cRowStep)
				want := slices.Clone(got)
				strip(mode, a, b, got, cRowStep)
				stripPortable(mode, a, b, want, cRowStep)
				if !slices.Equal(got, want) {
					t.Fatalf("mode %d, %dx%d:\n got %v\nwant %v", mode, rows, depth, got, want)
				}
			}
		}
	}
}

// A product of integers is exact in any order, and one of fractions is not.
func TestAVX512RoundsAsAVX2Does(t *testing.T) {
	if !hasAVX512 {
		t.Skip("this build or processor has no AVX-512 with VNNI")
	}
	for _, rows := range []int{16, 23} { // These need a tile of every height.
		checkSameRounding[float32](t, rows)
		checkSameRounding[float64](t, rows)
	}
}

func checkSameRounding[T Float](t *testing.T, rows int) {
	defer func(before instructionSet) { active = before }(active)
	const depth = 67
	rng := rand.New(rand.NewPCG(3, 3))
	a, b := New[T](rows, depth), New[T](depth, stripWidth[T]())
	start := New[T](rows, stripWidth[T]())
	for _, m := range []Matrix[T]{a, b, start} {
		for i := range m.Data {
			m.Data[i] = T(rng.NormFloat64())
		}
	}
	sumOn := func(set instructionSet) []T {
		active = set
		c := slices.Clone(start.Data)
		strip(storeAdd, a, b.Data, c, stripWidth[T]())
		return c
	}
	if got, want := sumOn(avx512), sumOn(avx2); !slices.Equal(got, want) {
		t.Errorf("AVX-512 gives %v\nand AVX2 %v", got, want)
	}
}

func TestLaneOperationsMatchTheirPortableTwins(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(2, 2))
		for _, n := range []int{1, 3, 67} {
			a := Group(integers[float32](rng, n*Lanes))
			b := Group(integers[float32](rng, n*Lanes))
			if got, want := Dots(a, b), dotsPortable(a, b); got != want {
				t.Errorf("Dots, n = %d: got %v, want %v", n, got, want)
			}
			alpha := Scalars(integers[float32](rng, Lanes))
			beta := Scalars(integers[float32](rng, Lanes))
			want := NewGroup(n)
			combinePortable(want, &alpha, a, &beta, b)
			a.Combine(alpha, a, beta, b)
			if !slices.Equal(a, want) {
				t.Errorf("Combine, n = %d: got %v, want %v", n, a, want)
			}
		}
	})
}

func TestBuffersStayOnTheStack(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		const n = 20
		single, singleOut := Identity[float32](n), New[float32](n, n)
		double, doubleOut := Identity[float64](n), New[float64](n, n)
		g, q := NewGroup(n), NewGroup(n)
		correlator, rounded := NewCorrelator(n), roundedFrom(single, 1)
		for name, call := range map[string]func(){
			"Correlate with Sign":    func() { g.Correlate(single, q, Sign()) },
			"Correlate with Tanh":    func() { g.Correlate(single, q, Tanh(1)) },
			"Correlate with Soft":    func() { g.Correlate(single, q, Soft(1)) },
			"mulBlock in float32":    func() { mulBlock(singleOut, single, single) },
			"mulBlock in float64":    func() { mulBlock(doubleOut, double, double.Transposed()) },
			"Correlate when rounded": func() { correlator.Correlate(g, rounded, q) },
			"Dots and Combine":       func() { g.Combine(Dots(q, q), q, All(1), q) },
		} {
			if allocations := testing.AllocsPerRun(10, call); allocations > 0 {
				t.Errorf("%s allocates %v times", name, allocations)
			}
		}
	})
}

// The assembly would read or write past the end of a slice that is too short.
func TestShortSlicesPanic(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		a, shortA := New[float32](2, 2), New[float32](2, 2)
		shortA.Data = shortA.Data[:3]
		bytes := make([]byte, quad*Lanes)
		whole, other, short := NewGroup(2), NewGroup(2), NewGroup(2)[:2*Lanes-1]
		for name, call := range map[string]func(){
			"strip's A":         func() { strip(storeSet, shortA, whole, other, Lanes) },
			"strip's B":         func() { strip(storeSet, a, short, other, Lanes) },
			"strip's C":         func() { strip(storeSet, a, whole, short, Lanes) },
			"byteStrip's A":     func() { byteStrip(quads{bytes[:15], 4, 1, 4, 4}, bytes, nil, NewGroup(4)) },
			"byteStrip's B":     func() { byteStrip(quads{bytes, 4, 1, 4, 4}, bytes[:63], nil, NewGroup(4)) },
			"byteStrip's signs": func() { byteStrip(quads{bytes, 4, 1, 4, 4}, bytes, make([]byte, 63), nil) },
			"byteStrip's sums":  func() { byteStrip(quads{bytes, 4, 1, 4, 4}, bytes, nil, NewGroup(3)) },
			"roundToQuads":      func() { roundToQuads(make([]byte, 31), whole, 1, 0) },
			"Dots's b":          func() { Dots(whole, short) },
			"Combine's a":       func() { whole.Combine(All(1), short, All(1), other) },
			"Combine's b":       func() { whole.Combine(All(1), other, All(1), short) },
		} {
			if !panics(call) {
				t.Errorf("%s was too short, and was accepted", name)
			}
		}
	})
}

func panics(call func()) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	call()
	return false
}
