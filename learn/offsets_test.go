package learn

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
)

// losesMeans reports whether a fit takes the means of y for offsets.
func losesMeans(t *testing.T, y mat.Matrix, method BlockMethod, atoms int) bool {
	t.Helper()
	fit, err := Fit(t.Context(), y, Settings{Method: method, Atoms: atoms, Iterations: 1, Form: dict.SignalForm()})
	if err != nil {
		t.Fatal(err)
	}
	return fit.Dictionary.Means != nil
}

func TestOffsetsAreToldFromTheMeansOfSparseSums(t *testing.T) {
	for _, size := range []struct {
		method                 BlockMethod
		atoms, channels, count int
	}{
		{Joint, 6, 6, 3000}, {Joint, 40, 40, 3000}, {Joint, 8, 200, 2000}, {Joint, 8, 500, 300},
		{Overcomplete, 32, 16, 3000}, {Overcomplete, 8, 500, 300},
	} {
		_, mixing := mixed(1, size.channels, size.channels, size.atoms, (*rand.Rand).NormFloat64)
		rng := rand.New(rand.NewPCG(3, 4))
		// sums returns signals of two atoms each, moved by so many times a channel's spread.
		sums := func(weigh func(weights []float64), offset float64) *mat.Dense {
			x := mat.NewDense(size.atoms, size.count, nil)
			for j := range size.count {
				weights := []float64{0.2 + rng.Float64(), 0.2 + rng.Float64()}
				weigh(weights)
				for i, k := range rng.Perm(size.atoms)[:2] {
					x.Set(k, j, weights[i])
				}
			}
			y := kernel.Product(mixing, x)
			for i := range size.channels {
				row := y.RawRowView(i)
				floats.AddConst(offset*rng.NormFloat64()*stat.StdDev(row, nil), row)
			}
			return y
		}
		positive := func([]float64) {}
		shares := func(w []float64) { floats.Scale(1/floats.Sum(w), w) }
		signed := func(w []float64) { floats.Mul(w, []float64{laplace(rng), laplace(rng)}) }
		for name, c := range map[string]struct {
			y    *mat.Dense
			want bool
		}{
			"positive weights":       {sums(positive, 0), false},
			"weights that sum to 1":  {sums(shares, 0), false},
			"signed weights":         {sums(signed, 0), false},
			"signed, a small offset": {sums(signed, 1), true},
			"signed, a huge offset":  {sums(signed, 1e4), true},
		} {
			if got := losesMeans(t, c.y, size.method, size.atoms); got != c.want {
				t.Errorf("%+v, %s: the means are offsets: %v", size, name, got)
			}
		}
	}
}

func TestTheMeansOfRaisedNoiseAreOffsets(t *testing.T) {
	for _, channels := range []int{1, 2, 5, 20, 100} {
		for seed := range uint64(3) {
			_, y := mixed(seed, channels, channels, 3000, func(rng *rand.Rand) float64 { return 3 + rng.NormFloat64() })
			if !losesMeans(t, y, Joint, 0) {
				t.Errorf("%d channels keep their means", channels)
			}
		}
	}
}

func TestTheBrightnessOfPatchesIsNoOffset(t *testing.T) {
	for _, name := range []string{"camera", "astronaut", "brick", "gravel"} {
		if losesMeans(t, photoBlocks(t, name, patches.Grid{}, 4096), Overcomplete, 100) {
			t.Errorf("the patches of %s lose their means", name)
		}
	}
}

// Most of the energy of these signals is in their own means, as it is in patches, whose dictionary gets a flat atom.
func TestSumsOfAlikeAtomsGetNoFlatAtom(t *testing.T) {
	rng, atoms := rand.New(rand.NewPCG(1, 2)), mat.NewDense(30, 6, nil)
	atoms.Apply(func(int, int, float64) float64 { return 0.2 + rng.Float64() }, atoms)
	x := mat.NewDense(6, 2000, nil)
	for j := range 2000 {
		x.Set(rng.IntN(6), j, rng.ExpFloat64())
		x.Set(rng.IntN(6), j, rng.ExpFloat64())
	}
	settings := Settings{Method: Overcomplete, Atoms: 6, Keep: 2, Iterations: 100, Form: dict.SignalForm()}
	found := mustFit(t, kernel.Product(atoms, x), settings).Dictionary.Atoms
	lengths := kernel.ColumnNorms(atoms)
	atoms.Apply(func(_, k int, v float64) float64 { return v / lengths[k] }, atoms)
	if cosine := worstCosine(atoms, found); cosine < 0.99 {
		t.Errorf("an atom is found at %.3f", cosine)
	}
}
