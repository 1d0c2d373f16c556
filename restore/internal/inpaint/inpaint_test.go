package inpaint

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/restore/internal/oriented"
)

func TestHalvingAveragesOnlyKnownPixels(t *testing.T) {
	img := testimage.Draw(5, 2, func(x, y int) uint16 { return uint16(10*x + y) })
	half := Holed{Image: img, Missing: []bool{
		false, true, true, true, false,
		true, false, true, true, false,
	}}.halved()
	if !slices.Equal(half.Pix, []float32{5.5, 0, 40.5}) || !slices.Equal(half.Missing, []bool{false, true, false}) {
		t.Errorf("got %v and %v", half.Pix, half.Missing)
	}
}

func TestAHotPixelDoesNotSetTheContrast(t *testing.T) {
	img := testimage.Draw(40, 40, func(x, _ int) uint16 { return uint16(100 + x) })
	img.Pix[7] = 1e6
	got := measureUnits(Holed{Image: img, Missing: make([]bool, len(img.Pix))})
	if got != (units{middle: 119.5, contrast: 39}) {
		t.Errorf("got %+v", got)
	}
}

func TestABlockCountsByTheInverseOfWhatItKeeps(t *testing.T) {
	f := newFilter(&tile{width: blockSide, height: blockSide})
	dct, plane := oriented.DCT(), f.newPlane()
	for atom, size := range map[int]float32{0: 0.1, 3: 2, 17: -1, 40: 0.4} {
		for pixel := range plane {
			plane[pixel] += size * dct.Row(pixel)[atom]
		}
	}
	limits := kernel.Block(slices.Repeat([]float32{0.5 * 0.5}, blockArea))
	limits[0] = -1
	f.addBatch(plane, []int{0}, oriented.Pack(dct), &limits)
	if f.weights[0] != 1.0/3 {
		t.Errorf("the flat atom and two others have the weight %v", f.weights[0])
	}
}

func TestTheCoderSolvesTheWeightedRidgeProblem(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	shape := patches.Shape{Side: 4, Color: true}
	atoms := mat.NewDense(shape.Len(), 70, nil)
	atoms.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, atoms)
	c := newCoder(Pursuit(atoms, shape).(*pursuit))
	for i := range c.block {
		c.block[i] = rng.Float32()
		c.trust[i] = []float32{1, guessWeight}[rng.IntN(2)]
	}
	block := slices.Clone(c.block)
	c.approximate()
	if len(c.chosen) != c.factor.Rows {
		t.Fatalf("noise got only the atoms %v", c.chosen)
	}
	// At the minimum, the gradient is zero for each atom chosen.
	for step, k := range c.chosen {
		var gradient float32
		for i, v := range c.atoms.Row(k) {
			gradient += v * c.trust[i] * (c.block[i] - block[i])
		}
		if k >= shape.Channels() {
			gradient += ridge * c.along[step]
		}
		if math.Abs(float64(gradient)) > 1e-5 { // That is float32's rounding over 48 terms.
			t.Errorf("atom %d has the gradient %v", k, gradient)
		}
	}
}
