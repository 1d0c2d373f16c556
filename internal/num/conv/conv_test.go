package conv

import (
	"image"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

func randomAtoms(count, side, channels int, seed uint64) *Atoms {
	rng, rows := rand.New(rand.NewPCG(seed, 0)), kernel.New[float32](count, side*side*channels)
	for k := range count {
		for i := range rows.Row(k) {
			rows.Row(k)[i] = float32(rng.NormFloat64())
		}
		normalize(rows.Row(k))
	}
	return NewAtoms(rows, side, channels)
}

// sample names one of a picture, or of the zeros around it.
type sample struct{ x, y, channel int }

// eachSample calls use with the samples that a term covers, and the atom's values there.
func eachSample(a *Atoms, t Term, use func(at sample, value float64)) {
	for i, v := range a.rows.Row(int(t.Atom)) {
		pixel := i / a.channels
		use(sample{int(t.X) + 1 - a.side + pixel%a.side, int(t.Y) + 1 - a.side + pixel/a.side, i % a.channels}, float64(v))
	}
}

func TestACodeMeetsTheConditionsOfTheLasso(t *testing.T) {
	for _, c := range []struct{ count, side, channels int }{{5, 4, 1}, {35, 3, 3}, {3, 13, 1}} {
		a, picture := randomAtoms(c.count, c.side, c.channels, 1), Detail(testimage.Photo(29, 51, c.channels))
		code, lambda := NewCode(a, picture), typicalLength([]*raster.Image{picture}, 1)/2
		if solved, err := code.Solve(t.Context(), lambda, Precise); !solved || err != nil || code.Count() < 50 {
			t.Fatalf("%v: %d terms, %v, %v", c, code.Count(), solved, err)
		}
		residual, weights, cost := map[sample]float64{}, map[Term]float64{}, 0.0
		for i, v := range picture.Pix {
			residual[sample{i / c.channels % picture.Width, i / c.channels / picture.Width, i % c.channels}] = float64(v)
		}
		for term := range code.Terms() {
			eachSample(a, term, func(at sample, v float64) { residual[at] -= float64(term.Weight) * v })
			weights[Term{Atom: term.Atom, X: term.X, Y: term.Y}] = float64(term.Weight)
			cost += lambda * math.Abs(float64(term.Weight))
		}
		for _, v := range residual {
			cost += v * v / 2
		}
		if math.Abs(code.Cost()/cost-1) > 1e-5 || math.Abs(float64(code.Residual(7)[2*c.channels])-residual[sample{2, 7, 0}]) > 1e-6 {
			t.Errorf("%v: the cost is %v for %v, or the residual is wrong", c, code.Cost(), cost)
		}
		across := picture.Width + c.side - 1
		for i := range c.count * across * (picture.Height + c.side - 1) {
			place := Term{Atom: int32(i % c.count), X: int32(i / c.count % across), Y: int32(i / c.count / across)}
			correlation := 0.0
			eachSample(a, place, func(at sample, v float64) { correlation += residual[at] * v })
			violation := math.Abs(correlation) - lambda
			if weight := weights[place]; weight != 0 {
				violation = math.Abs(correlation - math.Copysign(lambda, weight))
			}
			if violation > 0.03*lambda {
				t.Fatalf("%v: %v has the correlation %v and the weight %v", c, place, correlation, weights[place])
			}
		}
	}
}

func TestDetailSolvesItsEquation(t *testing.T) {
	for _, photo := range []*raster.Image{testimage.Photo(37, 20, 1), testimage.Photo(9, 30, 3), testimage.Photo(1, 5, 1)} {
		detail := Detail(photo)
		smooth := func(x, y, c int) float64 {
			i := (min(max(y, 0), photo.Height-1)*photo.Width+min(max(x, 0), photo.Width-1))*photo.Channels + c
			return float64(photo.Pix[i])/65535 - float64(detail.Pix[i])
		}
		for i, got := range detail.Pix {
			x, y, c := i/photo.Channels%photo.Width, i/photo.Channels/photo.Width, i%photo.Channels
			want := 5 * (4*smooth(x, y, c) - smooth(x-1, y, c) - smooth(x+1, y, c) - smooth(x, y-1, c) - smooth(x, y+1, c))
			// The equation magnifies an error up to 41 times.
			if math.Abs(float64(got)-want) > 0.01 {
				t.Fatalf("at (%d, %d) of %v the detail is %v for %v", x, y, photo.Size(), got, want)
			}
		}
	}
}

func TestLambdaForGivesTheCountAndUnshrinkingLowersTheError(t *testing.T) {
	a, picture := randomAtoms(8, 4, 1, 1), Detail(testimage.Photo(96, 96, 1))
	for _, keep := range []float64{0.5, 3} {
		_, lambda, _ := LambdaFor(t.Context(), a, []*raster.Image{picture}, keep, 0)
		code := NewCode(a, picture)
		code.Solve(t.Context(), lambda, Precise)
		// A code that starts from nothing leaves out a few tiny terms.
		if got := float64(code.Count()) * 16 / (96 * 96); math.Abs(got/keep-1) > 0.1 {
			t.Errorf("%.2f terms for %v", got, keep)
		}
		before := kernel.Dot(code.residual, code.residual)
		code.Unshrink(t.Context())
		if after := kernel.Dot(code.residual, code.residual); after > 0.9*before {
			t.Errorf("the error falls from %v only to %v", before, after)
		}
	}
}

// plant adds each atom to picture at random places within area.
func plant(picture *raster.Image, a *Atoms, area image.Rectangle, count int, rng *rand.Rand) {
	for i := range count * a.rows.Rows {
		x, y := area.Min.X+a.side-1+rng.IntN(area.Dx()-a.side), area.Min.Y+a.side-1+rng.IntN(area.Dy()-a.side)
		weight := 1 + rng.Float64()
		eachSample(a, Term{Atom: int32(i % a.rows.Rows), X: int32(x), Y: int32(y)}, func(at sample, v float64) {
			picture.Row(at.y)[at.x] += float32(weight * v)
		})
	}
}

// bestMatch returns the largest correlation of motif k with any of the atoms, at any shift.
func bestMatch(motifs *Atoms, k int, atoms *Atoms) (best float64) {
	values := map[sample]float64{}
	eachSample(motifs, Term{Atom: int32(k)}, func(at sample, v float64) { values[at] = v })
	for i := range atoms.rows.Rows * 81 {
		sum := 0.0
		eachSample(atoms, Term{Atom: int32(i / 81), X: int32(i%9 - 4), Y: int32(i/9%9 - 4)},
			func(at sample, v float64) { sum += v * values[at] })
		best = max(best, math.Abs(sum))
	}
	return best
}

func TestPlantedMotifsComeBackButNotFromWhatIsHeldOut(t *testing.T) {
	const side = 8
	rng, motifs, secret := rand.New(rand.NewPCG(1, 1)), randomAtoms(3, 6, 1, 2), randomAtoms(1, 6, 1, 3)
	picture := raster.Levels{White: 1}.New(160, 160, 1)
	for i := range picture.Pix {
		picture.Pix[i] = float32(0.05 * rng.NormFloat64())
	}
	plant(picture, motifs, picture.Bounds(), 70, rng)
	for _, area := range HeldOut(0, picture.Size(), side) {
		plant(picture, secret, area, 14, rng)
	}
	run := func() (kernel.Matrix[float32], float64) {
		learning := Learning{Count: 8, Side: side, Keep: 1, Steps: 100, Rand: rand.New(rand.NewPCG(2, 2)),
			Watch: func(int, kernel.Matrix[float32]) {}}
		atoms, lambda, err := learning.Run(t.Context(), []*raster.Image{picture})
		if err != nil {
			t.Fatal(err)
		}
		return atoms, lambda
	}
	rows, lambda := run()
	atoms := NewAtoms(rows, side, 1)
	for k := range 3 {
		if match := bestMatch(motifs, k, atoms); match < 0.98 {
			t.Errorf("motif %d is found at %.3f", k, match)
		}
	}
	if match := bestMatch(secret, 0, atoms); match > 0.7 {
		t.Errorf("the held-out motif is found at %.3f", match)
	}
	code := NewCode(atoms, picture)
	code.Solve(t.Context(), lambda, Rough)
	if density := float64(code.Count()) * side * side / (160 * 160); math.Abs(density-1) > 0.15 {
		t.Errorf("λ was steered to %.2f terms a patch", density)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if again, _ := run(); !slices.Equal(again.Data, rows.Data) {
		t.Error("one core gives other atoms")
	}
}
