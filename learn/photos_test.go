package learn

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/samples"
)

// references are figures of independent programs on the samples: the ℓ1/ℓ2 and
// mean objective of the same pipeline in NumPy, and the l1 of Picard-O, which
// is below FastICA's on all five.
var references = []struct {
	name                        string
	sparsity, objective, picard float64
}{
	{"camera", 5.22, 0.3745, 0.4971},
	{"astronaut", 5.57, 0.3458, 0.4495},
	{"brick", 5.67, 0.3657, 0.5724},
	{"grass", 5.91, 0.6403, 0.7011},
	{"gravel", 5.88, 0.6446, 0.6866},
}

func photoBlocks(t testing.TB, name string, grid patches.Grid, count int) *mat.Dense {
	photo, err := samples.Image(name)
	if err != nil {
		t.Fatal(err)
	}
	y, err := patches.Sample(photo, grid, count, 1)
	if err != nil {
		t.Fatal(err)
	}
	return y
}

func TestFiguresOnTheSamples(t *testing.T) {
	if testing.Short() {
		t.Skip("300 GFLOP")
	}
	dct := dict.DCT(patches.Shape{})
	var gain, shiftedGain float64
	for _, want := range references {
		y := photoBlocks(t, want.name, patches.Grid{}, math.MaxInt)
		result := mustFit(t, y, Settings{Seed: 1})
		d := result.Dictionary
		sparsity, objective := dict.Measure(d.Encode(y)).Mean, result.FirstRound.MeanObjective
		if sparsity > want.sparsity+0.05 || d.Condition() > 2.5 || objective > 1.01*want.objective {
			t.Errorf("%s: ℓ1/ℓ2 %.3f, condition %.2f, mean objective %.4f", want.name, sparsity, d.Condition(),
				objective)
		}

		x := mustFit(t, y, Settings{Method: Joint, Seed: 1}).Dictionary.Encode(y).RawMatrix().Data
		if l1 := floats.Norm(x, 1) / float64(len(x)); l1 >= want.picard {
			t.Errorf("%s: joint has l1 %.4f", want.name, l1)
		}

		orthonormal := dict.NewPursuit(mustFit(t, y, Settings{Method: Orthonormal}).Dictionary)
		decibels := func(y *mat.Dense) float64 {
			ratio := dict.NewPursuit(dct).ErrorsUpTo(y, 8)[8] / orthonormal.ErrorsUpTo(y, 8)[8]
			return 10 * math.Log10(ratio) / float64(len(references))
		}
		gain += decibels(y)
		shiftedGain += decibels(photoBlocks(t, want.name, patches.Grid{Offset: 4}, math.MaxInt))
	}
	if gain < 0.45 || shiftedGain < 0.25 {
		t.Errorf("at 8 terms orthonormal gains %.3f dB on the DCT, and %.3f dB on the shifted grid", gain, shiftedGain)
	}

	y := photoBlocks(t, "camera", patches.Grid{}, math.MaxInt)
	d := mustFit(t, y, Settings{Method: Deflate, Seed: 1}).Dictionary
	fixed := dict.Measure(dct.Encode(kernel.Product(d.Whitening, y))).Mean
	if got := dict.Measure(d.Encode(y)).Mean; got >= fixed {
		t.Errorf("deflate has ℓ1/ℓ2 %.3f on camera, and the DCT %.3f", got, fixed)
	}
}

// BenchmarkFit times each method on camera, with its own blocks and with ten times as many.
func BenchmarkFit(b *testing.B) {
	for _, method := range methods {
		for _, c := range []struct{ stride, blocks int }{{8, 4096}, {2, 40960}} {
			y := photoBlocks(b, "camera", patches.Grid{Stride: c.stride}, c.blocks)
			b.Run(fmt.Sprintf("%v/%d", method, c.blocks), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					mustFit(b, y, Settings{Method: method, Seed: 1})
				}
			})
		}
	}
}
