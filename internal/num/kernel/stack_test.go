package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func integerStack(rng *rand.Rand) *Stack { return (*Stack)(integers[float32](rng, len(Stack{}))) }
func integerBlock(rng *rand.Rand) *Block { return (*Block)(integers[float32](rng, BlockArea)) }

// square returns a copy of b as a matrix.
func square(b *Block) *mat.Dense {
	return dense(Matrix[float32]{Data: b[:], Rows: BlockSide, Cols: BlockSide, RowStep: BlockSide, ColStep: 1})
}

func TestHaarIsItsBasisAndIsUndone(t *testing.T) {
	atoms := mat.NewDense(StackDepth, StackDepth, nil)
	for i := range StackDepth {
		atoms.Set(0, i, 1/math.Sqrt(StackDepth))
		width := i & -i
		for j := range width {
			atoms.Set(i, i-1-j, 1/math.Sqrt(float64(2*width)))
			atoms.Set(i, i+j, -1/math.Sqrt(float64(2*width)))
		}
	}
	onEverySet(t, func(t *testing.T) {
		const tolerance = 1e-5 // Numbers up to 32 are rounded to float32 a few times.
		const width = 11
		rng := rand.New(rand.NewPCG(1, 1))
		pix := integers[float32](rng, (BlockSide-1)*width+BlockSide+StackDepth-1)
		places := (*[StackDepth]int)(rng.Perm(StackDepth))
		before := mat.NewDense(StackDepth, BlockArea, nil)
		before.Apply(func(i, j int, _ float64) float64 {
			return float64(pix[places[i]+j/BlockSide*width+j%BlockSide])
		}, before)
		var want mat.Dense
		want.Mul(atoms, before)
		var s Stack
		if !panics(func() { s.LoadHaar(pix[1:], width, places) }) {
			t.Error("too few pixels were accepted")
		}
		s.LoadHaar(pix, width, places)
		if !mat.EqualApprox(s.Rows(), &want, tolerance) {
			t.Error("the coefficients are wrong")
		}
		s.InverseHaar()
		if !mat.EqualApprox(s.Rows(), before, tolerance) {
			t.Error("the blocks did not come back")
		}
	})
}

func TestSandwichIsTwoProducts(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		before, left, right := integerStack(rng), integerBlock(rng), integerBlock(rng)
		clear(before[:3*BlockArea-1]) // Blocks of zeros are passed over, but none that has an entry.
		before[0], before[3*BlockArea-1] = 2, -2
		s := *before
		s.Sandwich(left, right)
		for i := range StackDepth {
			var want mat.Dense
			want.Product(square(left), square(before.Block(i)), square(right))
			if !mat.Equal(square(s.Block(i)), &want) {
				t.Errorf("block %d is wrong", i)
			}
		}
	})
}

func TestShrinkingMatchesAPlainLoop(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		before, pilot, variances := integerStack(rng), integerStack(rng), integerBlock(rng)
		for j, v := range variances {
			variances[j] = max(v*v, 1) // Many a square equals its variance, and must go.
		}
		cut, scaled := *before, *before
		kept, squaredGains := cut.Threshold(variances), scaled.Wiener(pilot, variances, StackDepth)
		partly := *before
		partly.Wiener(pilot, variances, 3)
		if cut := 3 * BlockArea; !slices.Equal(partly[:], slices.Concat(scaled[:cut], before[cut:])) {
			t.Error("scaling three blocks must scale those, and no others")
		}
		alone := *before
		var keptAlone float32
		for i := range StackDepth {
			keptAlone += alone.Block(i).Threshold(variances)
		}
		if alone != cut || keptAlone != kept {
			t.Error("the blocks are cut differently one by one")
		}
		var wantKept, wantSquares float32
		for i, c := range before {
			variance := variances[i%BlockArea]
			var wantCut float32
			if c*c > variance {
				wantCut = c
				wantKept++
			}
			gain := pilot[i] * pilot[i] / (pilot[i]*pilot[i] + variance)
			wantSquares += gain * gain
			if cut[i] != wantCut || scaled[i] != c*gain {
				t.Fatalf("entry %d: got %v and %v, want %v and %v", i, cut[i], scaled[i], wantCut, c*gain)
			}
		}
		if kept != wantKept || math.Abs(float64(squaredGains/wantSquares-1)) > 1e-5 { // The sums differ in their order.
			t.Errorf("got %v and %v, want %v and %v", kept, squaredGains, wantKept, wantSquares)
		}
	})
}

func TestBlocksMoveToAndFromTheirPixelsOnly(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		const width, weight = 11, 3
		rng := rand.New(rand.NewPCG(1, 1))
		pix, window := integers[float32](rng, (BlockSide-1)*width+BlockSide), integerBlock(rng)
		want := slices.Clone(pix)
		var b Block
		for i, share := range window {
			want[i/BlockSide*width+i%BlockSide] *= 1 + weight*share
		}
		b.Load(pix, width)
		b.AddTo(pix, width, weight, window)
		if !slices.Equal(pix, want) {
			t.Errorf("got %v, want %v", pix, want)
		}
		for name, call := range map[string]func(){
			"Load of too few pixels":   func() { b.Load(pix[1:], width) },
			"AddTo too few pixels":     func() { b.AddTo(pix[1:], width, weight, window) },
			"Load of a negative width": func() { b.Load(pix, -1) },
			"AddTo a negative width":   func() { b.AddTo(pix, -1, weight, window) },
		} {
			if !panics(call) {
				t.Errorf("%s did not panic", name)
			}
		}
	})
}
