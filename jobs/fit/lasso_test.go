package fit_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/photo"
)

func matrixFile(y *mat.Dense) photo.Source {
	var file bytes.Buffer
	npy.Write(&file, y)
	return photo.Reader("x.npy", &file)
}

// raisedNoise mixes six Gaussian sources, and adds an offset. swell is the largest logarithm of their common strength.
func raisedNoise(offset, correlation, swell float64) maker {
	return func(rng *rand.Rand) photo.Source {
		sources := gaussian(rng, 6, 3000)
		for k := range 6 {
			row := sources.RawRowView(k)
			for moment := 1; moment < len(row); moment++ {
				row[moment] = correlation*row[moment-1] + math.Sqrt(1-correlation*correlation)*row[moment]
			}
		}
		var y mat.Dense
		y.Mul(gaussian(rng, 6, 6), sources)
		y.Apply(func(_, moment int, v float64) float64 {
			return offset + v*math.Exp(swell*math.Sin(float64(moment)/100))
		}, &y)
		return matrixFile(&y)
	}
}

// sumsOfParts returns signals of 6 channels, each a positive sum of a few of 4 non-negative parts.
func sumsOfParts(count int) *mat.Dense {
	rng := rand.New(rand.NewPCG(1, 2))
	parts, weights := gaussian(rng, 6, 4), gaussian(rng, 4, count)
	parts.MulElem(parts, parts)
	weights.Apply(func(_, _ int, v float64) float64 { return 4 * max(v-0.5, 0) }, weights)
	var y mat.Dense
	y.Mul(parts, weights)
	return &y
}

// docs/results.md has the rates of -samples 100.
func TestNoiseEarnsNoClaimByTheLasso(t *testing.T) {
	pictures := patchdict.Options{Patch: 5, Atoms: 16, Lambda: 0.1, Iterations: 40}
	recordings := patchdict.Options{Matrix: patchdict.Columns, Atoms: 12, Lambda: 0.5, Iterations: 40}
	for _, positive := range []dict.Positive{"", dict.PositiveBoth} {
		try := func(name string, o patchdict.Options, structure photo.Source, noises ...maker) {
			o.Positive = positive
			claims := func(input photo.Source) bool {
				r, err := patchdict.Learn(t.Context(), o, input)
				if err != nil {
					t.Fatal(err)
				}
				return *r.Summary.BeatsNoise
			}
			if !claims(structure) {
				t.Errorf("%s, positive %q: structure is taken for noise", name, positive)
			}
			counts := make([]int, len(noises))
			for kind, noise := range noises {
				for seed := range *noiseSamples {
					if claims(noise(rand.New(rand.NewPCG(uint64(seed), 7)))) {
						counts[kind]++
					}
				}
			}
			t.Logf("%s, positive %q: %v of %d", name, positive, counts, *noiseSamples)
			if 20*slices.Max(counts) > *noiseSamples {
				t.Errorf("%s, positive %q: noise earns too many claims", name, positive)
			}
		}
		try("pictures", pictures, photo.Image("photo", testimage.Photo(256, 256, 1)),
			blurredNoise(1), blurredNoise(5), photonsUnderABeam)
		for _, offset := range []float64{0, 3} {
			try(fmt.Sprint("recordings at ", offset), recordings, matrixFile(sumsOfParts(3000)),
				raisedNoise(offset, 0, 0), raisedNoise(offset, 0.99, 0), raisedNoise(offset, 0, 1))
		}
	}
}
