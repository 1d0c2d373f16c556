package mosaic

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/patches"
)

// spots returns a dictionary with a small spot at each pixel, in a random order and with random signs.
// It also returns the pixel of each atom, and all numbers of atoms.
func spots(shape patches.Shape) (d *dict.Dictionary, pixels, numbers []int) {
	rng, side, channels := rand.New(rand.NewPCG(1, 1)), shape.Side, shape.Channels()
	pixels = rng.Perm(side * side)
	atoms := mat.NewDense(side*side*channels, len(pixels), nil)
	for k, pixel := range pixels {
		sign := float64(2*rng.IntN(2) - 1)
		for i := range side * side * channels {
			atoms.Set(i, k, sign*math.Exp(-math.Pow(distance(i/channels, pixel, side), 2)/2))
		}
		numbers = append(numbers, k+1)
	}
	return &dict.Dictionary{Atoms: atoms}, pixels, numbers
}

func distance(a, b, side int) float64 {
	return math.Hypot(float64(a%side-b%side), float64(a/side-b/side))
}

func TestShuffledSpotsComeBackToTheirNeighbours(t *testing.T) {
	for _, shape := range []patches.Shape{{Side: 12}, {Side: 10, Color: true}} {
		d, pixels, numbers := spots(shape)
		for _, columns := range []int{shape.Side, 7, 1} {
			got, err := Topographic(d, numbers, columns)
			again, _ := Topographic(d, numbers, columns)
			if err != nil || !slices.Equal(got, again) || !slices.Equal(slices.Sorted(slices.Values(got)), numbers) {
				t.Fatalf("got %v, %v", got, err)
			}
			apart := 0.0 // That of each spot and the one below it. In the dictionary's order it is half the side.
			for place, number := range got[columns:] {
				apart += distance(pixels[number-1], pixels[got[place]-1], shape.Side) / float64(len(got)-columns)
			}
			if apart > 2 {
				t.Errorf("%+v in %d columns: neighbours are %.2f pixels apart", shape, columns, apart)
			}
		}
	}
}

func TestLikenessSumsOverAllShifts(t *testing.T) {
	const side = 5
	rng, atoms := rand.New(rand.NewPCG(2, 2)), mat.NewDense(side*side, 2, nil)
	for i := range side * side / 2 { // The atoms have a mean of 0.
		for k := range 2 {
			atoms.Set(i, k, rng.NormFloat64())
			atoms.Set(side*side-1-i, k, -atoms.At(i, k))
		}
	}
	squares := func(j, k int) (sum float64) {
		var products [2 * side][2 * side]float64
		for a := range side * side {
			for b := range side * side {
				products[side+a/side-b/side][side+a%side-b%side] += atoms.At(a, j) * atoms.At(b, k)
			}
		}
		for _, row := range products[side-3 : side+4] {
			for _, v := range row[side-3 : side+4] {
				sum += v * v
			}
		}
		return sum
	}
	want := math.Sqrt(squares(0, 1) / math.Sqrt(squares(0, 0)*squares(1, 1)))
	if got := float64(likeness(atoms, patches.Shape{Side: side}).Row(0)[1]); math.Abs(got-want) > 1e-5 {
		t.Errorf("got %g, want %g", got, want)
	}
}

func TestFewAndFlatAtomsHaveAnOrder(t *testing.T) {
	d := &dict.Dictionary{Atoms: mat.NewDense(4, 3, []float64{1, 0, 1, 1, 0, -1, 1, 0, 1, 1, 0, -1})}
	for _, numbers := range [][]int{{2}, {1, 3}, {1, 2, 3}} {
		got, err := Topographic(d, numbers, 50)
		if slices.Sort(got); err != nil || !slices.Equal(got, numbers) {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func BenchmarkTopographic(b *testing.B) {
	for _, side := range []int{8, 32} {
		d, _, numbers := spots(patches.Shape{Side: side})
		rng := rand.New(rand.NewPCG(1, 1))
		d.Atoms = mat.NewDense(64, len(numbers), nil)
		d.Atoms.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, d.Atoms)
		b.Run(fmt.Sprint(len(numbers), " atoms"), func(b *testing.B) {
			for b.Loop() {
				if _, err := Topographic(d, numbers, 0); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
