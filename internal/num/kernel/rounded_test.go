package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func randomBytes(rng *rand.Rand, count, low, high int) []byte {
	out := make([]byte, count)
	for i := range out {
		out[i] = byte(low + rng.IntN(high-low+1))
	}
	return out
}

func TestByteStripMatchesItsPortableTwin(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for _, depth := range []int{1, 2, 3, 4, 5, 8, 19} {
			for _, rows := range []int{4, 8, 16, 20, 44} {
				byRow := quads{rows: rows, depth: depth, rowStep: quad*depth + 3, quadStep: quad}
				byColumn := quads{rows: rows, depth: depth, rowStep: quad, quadStep: quad*rows + 5}
				for _, a := range []quads{byRow, byColumn} {
					a.data = randomBytes(rng, (quad*rows+5)*(depth+1), 0, 255)
					largest := min(64, 127/depth) // The sums then stay within 16 bits.
					b := randomBytes(rng, depth*quad*Lanes, -largest, largest)
					checkByteStrip(t, a, b)
				}
			}
		}
	})
}

// checkByteStrip gives both results a spare row, which must stay as it is.
func checkByteStrip(t *testing.T, a quads, b []byte) {
	t.Helper()
	gotSigns := slices.Repeat([]byte{7}, (a.rows+1)*Lanes)
	gotSums := Group(slices.Repeat([]float32{0.5}, (a.rows+1)*Lanes))
	wantSigns, wantSums := slices.Clone(gotSigns), slices.Clone(gotSums)
	byteStrip(a, b, gotSigns, nil)
	byteStrip(a, b, nil, gotSums)
	byteStripPortable(a, b, wantSigns, nil)
	byteStripPortable(a, b, nil, wantSums)
	if !slices.Equal(gotSigns, wantSigns) || !slices.Equal(gotSums, wantSums) {
		t.Fatalf("%d rows of %d quads:\n got %v %v\nwant %v %v",
			a.rows, a.depth, gotSigns, gotSums, wantSigns, wantSums)
	}
}

func TestRoundToQuadsIsItsDefinition(t *testing.T) {
	// These are ties, and numbers that are clipped, at a scale of 2.
	x := []float32{0.25, 0.75, -0.25, -1.25, 63.7, -64.4, 40000, -40000, 3.1, -7.9, 0}
	rounded := []int{0, 2, 0, -2, 127, -128, 127, -128, 6, -16, 0}
	onEverySet(t, func(t *testing.T) {
		for _, count := range []int{1, 7, 8, 9, 16, 29} {
			for _, zero := range []byte{0, byteZero} {
				got := slices.Repeat([]byte{9}, quad*count+1)
				want := slices.Clone(got)
				in := slices.Repeat(x, count)[:quad*count]
				for i := range in {
					want[quad*(i%count)+i/count] = zero + byte(rounded[i%len(x)])
				}
				roundToQuads(got, in, 2, zero)
				if !slices.Equal(got, want) {
					t.Errorf("%d quads about %d:\n got %v\nwant %v", count, zero, got, want)
				}
			}
		}
	})
}

func roundedFrom(y Matrix[float32], largest float32) Rounded {
	r := NewRounded(y.Rows, y.Cols, largest)
	r.Fill(func(i int, block []float32) float32 {
		copy(block, y.Row(i))
		return float32(math.Sqrt(float64(Dot(block, block))))
	})
	return r
}

// plainRounded returns Σ y·sign(yᵀq) in float64, with the three roundings that a Correlator makes.
// The entries of y are whole multiples of the unit already.
func plainRounded(y Matrix[float32], q []float32) []float64 {
	g := make([]float64, y.Cols)
	for i := range y.Rows {
		scale := ratio(blockScale, float32(floats.Norm(mat.Row(nil, i, y), 2)))
		product := 0.0
		for j, v := range y.Row(i) {
			product += math.RoundToEven(float64(scale*v)) * math.RoundToEven(float64(vectorScale*q[j]))
		}
		floats.AddScaled(g, min(max(product, -1), 1), mat.Row(nil, i, y))
	}
	return g
}

// checkRounded compares the columns of g with plainRounded at those of q.
func checkRounded(t *testing.T, g, y, q Matrix[float32]) {
	t.Helper()
	for k := range q.Cols {
		unit := NewGroup(q.Rows)
		unit.SetColumns(q.ColRange(k, 1))
		unit.Normalize()
		if want := plainRounded(y, Single(unit.Vectors()).Row(0)); !slices.Equal(mat.Col(nil, k, g), want) {
			t.Fatalf("%d blocks of %d samples, vector %d:\n got %v\nwant %v",
				y.Rows, y.Cols, k, mat.Col(nil, k, g), want)
		}
	}
}

func TestRoundedCorrelationIsItsDefinition(t *testing.T) {
	sizes := []struct{ n, m, count int }{{1, 4, 1}, {5, 76, 17}, {64, 260, 16}, {131, 524, 19}, {6, 8, 270}}
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 3))
		for _, size := range sizes {
			y := Single(integerMatrix[float32](rng, size.m+quad, size.n)).Clone()
			clear(y.Row(quad))
			blocks := roundedFrom(y, blockScale/4.0).RowRange(quad, size.m)
			y = y.RowRange(quad, size.m)
			q, g := integerMatrix[float32](rng, size.n, size.count), New[float32](size.n, size.count)
			all := NewCorrelators(size.n, size.count)
			for range 2 { // The second call must not see what the first left.
				all.Correlate(g, blocks, q)
			}
			checkRounded(t, g, y, q)

			first, group := q.ColRange(0, Lanes), NewGroup(size.n)
			group.SetColumns(first)
			group.Normalize()
			all[0].Correlate(group, blocks, group)
			checkRounded(t, group.Vectors().Transposed(), y, first)
		}
	})
}

// Blocks that all lie along q make every sum as large as it can be.
func TestRoundedSumsNeverOverflow(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		// Samples 0 and n/4 share half a quad, as do all of the first n/2.
		for name, support := range map[string]func(j, n int) bool{
			"one entry": func(j, n int) bool { return j == 0 },
			"a pair":    func(j, n int) bool { return j == 0 || j == n/4 },
			"half":      func(j, n int) bool { return j < n/2 },
			"all":       func(j, n int) bool { return true },
		} {
			for _, size := range []struct{ n, m int }{{MaxRounded, quad}, {8, roundedPanel}} {
				n, m := size.n, size.m
				for _, sign := range []float32{1, -1} {
					y, q, g := New[float32](1, n), New[float32](n, 1), New[float32](n, 1)
					for j := range n {
						if support(j, n) {
							q.Data[j] = sign
							y.Data[j] = blockScale
						}
					}
					y.Rows, y.RowStep = m, 0
					NewCorrelators(n, 1).Correlate(g, roundedFrom(y, blockScale), q)
					if want := sign * float32(m) * blockScale; g.Data[0] != want {
						t.Errorf("%s: got %v, want %v", name, g.Data[0], want)
					}
				}
			}
		}
	})
}

// AVX2 multiplies two unsigned bytes by two signed ones and adds the products in 16 bits, where
// they saturate. The worst unit vectors have all their length in such a pair.
func TestNoPairOfARoundedVectorCanSaturate(t *testing.T) {
	c := NewCorrelator(quad)
	for degrees := range 360 {
		sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
		c.padded[0], c.padded[Lanes] = float32(cos), float32(sin)
		c.begin(Rounded{Cols: quad})
		first, second := float64(int8(c.vectors[0])), float64(int8(c.vectors[1]))
		if largest := math.MaxUint8 * (math.Abs(first) + math.Abs(second)); largest > math.MaxInt16 || largest == 0 {
			t.Fatalf("at %d° the pair is %v and %v, whose products can add up to %v", degrees, first, second, largest)
		}
	}
}

func TestRoundedBlocksComeOnlyInWholeQuads(t *testing.T) {
	for name, call := range map[string]func(){
		"five blocks":           func() { NewRounded(5, 3, 1) },
		"a range from block 2":  func() { NewRounded(8, 3, 1).RowRange(2, 4) },
		"a range of two blocks": func() { NewRounded(8, 3, 1).RowRange(4, 2) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("it did not panic")
				}
			}()
			call()
		})
	}
}

func TestScaleAndDotAtAnyLength(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		for _, n := range []int{0, 3, 16, 37} {
			x := integers[float32](rand.New(rand.NewPCG(9, 9)), n)
			scaled := slices.Clone(x)
			Scale(scaled, -3)
			var want float32
			for _, v := range x {
				want -= 3 * v * v
			}
			if got := Dot(x, scaled); got != want {
				t.Errorf("n = %d: got %v, want %v", n, got, want)
			}
		}
	})
}
