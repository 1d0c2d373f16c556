package fit_test

import (
	"bytes"
	"flag"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
	"github.com/patchdict/patchdict/samples"
)

var noiseSamples = flag.Int("samples", 1, "the samples of each noise that a verdict is tried on")

// A maker draws one input.
type maker func(rng *rand.Rand) photo.Source

const pictureSide = 96

func picture(shade func(x, y int) float64) photo.Source {
	img := testimage.Draw(pictureSide, pictureSide, func(x, y int) uint16 { return testimage.Shade(shade(x, y)) })
	return photo.Image("noise", img)
}

// blurredNoise is white noise, averaged over squares of that width.
func blurredNoise(width int) maker {
	return func(rng *rand.Rand) photo.Source {
		white := gaussian(rng, pictureSide+width, pictureSide+width)
		return picture(func(x, y int) float64 {
			return 0.5 + 0.08*mat.Sum(white.Slice(y, y+width, x, x+width))/float64(width)
		})
	}
}

func photonsUnderABeam(rng *rand.Rand) photo.Source {
	return picture(func(x, y int) float64 {
		distance := math.Hypot(float64(x)/pictureSide-0.5, float64(y)/pictureSide-0.5)
		return distuv.Poisson{Lambda: 2 + 200*math.Exp(-distance*distance/0.06), Src: rng}.Rand() / 300
	})
}

func gaussian(rng *rand.Rand, rows, columns int) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	m.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, m)
	return m
}

// mixture mixes six sources, each of which makes its next value from its last.
func mixture(next func(rng *rand.Rand, last float64, moment int) float64) maker {
	const channels, moments = 6, 3000
	return func(rng *rand.Rand) photo.Source {
		sources := mat.NewDense(channels, moments, nil)
		for k := range channels {
			last := rng.NormFloat64()
			for moment := range moments {
				last = next(rng, last, moment)
				sources.Set(k, moment, last)
			}
		}
		var mixed mat.Dense
		mixed.Mul(gaussian(rng, channels, channels), sources)
		var file bytes.Buffer
		npy.Write(&file, &mixed)
		return photo.Reader("x.npy", &file)
	}
}

func slowNoise(correlation float64) maker {
	return mixture(func(rng *rand.Rand, last float64, _ int) float64 {
		return correlation*last + math.Sqrt(1-correlation*correlation)*rng.NormFloat64()
	})
}

var (
	swellingNoise = mixture(func(rng *rand.Rand, _ float64, moment int) float64 {
		return rng.NormFloat64() * math.Exp(math.Sin(float64(moment)/100))
	})
	spikes = mixture(func(rng *rand.Rand, _ float64, _ int) float64 {
		return rng.NormFloat64() * (0.01 + float64(rng.IntN(6)/5))
	})
)

// docs/results.md has the rates of -samples 100.
func TestNoiseEarnsNoClaimAndStructureDoes(t *testing.T) {
	type options = patchdict.Options
	const columns = patchdict.Columns
	for name, o := range map[string]options{
		"basis":                    {Patch: 5},
		"overcomplete":             {Patch: 5, Atoms: 40, Keep: 3, Iterations: 60},
		"convolutional":            {Method: learn.Convolutional, Patch: 5, Atoms: 8, Iterations: 40},
		"basis of a recording":     {Matrix: columns},
		"ica of a recording":       {Matrix: columns, Method: learn.ICA},
		"overcomplete of a matrix": {Matrix: columns, Atoms: 12, Keep: 2, Iterations: 60},
	} {
		t.Run(name, func(t *testing.T) {
			claims := func(input photo.Source) bool {
				r, err := patchdict.Learn(t.Context(), o, input)
				if err != nil {
					t.Fatal(err)
				}
				denies := strings.Contains(r.Finding, "found no s") || strings.HasPrefix(r.Finding, "None")
				if denies == *r.Summary.BeatsNoise {
					t.Errorf("beats_noise is %t beside: %s", *r.Summary.BeatsNoise, r.Finding)
				}
				return *r.Summary.BeatsNoise
			}
			noises := map[string]maker{"white": blurredNoise(1), "blurred": blurredNoise(5), "photon": photonsUnderABeam}
			structure := photo.Image("photo", testimage.Photo(256, 256, 1))
			if o.Method == learn.Convolutional { // So few atoms and steps need shapes that plainly recur.
				page, _ := samples.Image("page")
				structure = photo.Image("page", page)
			}
			if o.Matrix != "" {
				noises = map[string]maker{"white": slowNoise(0), "slow": slowNoise(0.99), "swelling": swellingNoise}
				structure = spikes(rand.New(rand.NewPCG(1, 2)))
			}
			if !claims(structure) {
				t.Error("structure is taken for noise")
			}
			for kind, noise := range noises {
				count := 0
				for seed := range *noiseSamples {
					if claims(noise(rand.New(rand.NewPCG(uint64(seed), 7)))) {
						count++
					}
				}
				t.Logf("%s noise: %d of %d", kind, count, *noiseSamples)
				if 20*count > *noiseSamples {
					t.Errorf("%s noise earns too many claims", kind)
				}
			}
		})
	}
}

func TestKeepLeavesTheAtomsSomethingToChoose(t *testing.T) {
	o := patchdict.Options{Matrix: patchdict.Columns, Atoms: 12, Iterations: 20}
	r, err := patchdict.Learn(t.Context(), o, slowNoise(0)(rand.New(rand.NewPCG(1, 2))))
	if err != nil {
		t.Fatal(err)
	}
	// White moments of noise are their own model.
	if s := r.Summary; *s.Keep != 3 || math.Abs(*s.ExplainedHeldOut-*s.ExplainedHeldOutNoise) > 0.005 {
		t.Error(r.Verdict)
	}
	for _, sizes := range [][2]int{{12, 6}, {4, 4}} {
		o.Method, o.Atoms, o.Keep = learn.Overcomplete, sizes[0], sizes[1]
		_, err := patchdict.Learn(t.Context(), o, spikes(rand.New(rand.NewPCG(1, 2))))
		if err == nil || !strings.Contains(err.Error(), "smaller --keep") {
			t.Errorf("%d of %d atoms in 6 channels give the error %v", o.Keep, o.Atoms, err)
		}
	}
}
