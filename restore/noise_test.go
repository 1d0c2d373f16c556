package restore_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/restore"
)

const (
	sceneSide = 160
	// sigmaTolerance is the relative error allowed in a σ. The spectrum rests on a tenth
	// of the scene, some 40 separate blocks, which leaves it an error of about 4%.
	sigmaTolerance = 0.1
)

// scene returns measured data from 0 to 1, with the value noisy(v, x, y, c) where the clean one
// is v. The clean scene is a ramp from 0.1 to 0.7 with a brighter disc.
func scene(channels int, noisy func(v float64, x, y, c int) float64) *raster.Image {
	img := raster.Levels{White: 1}.New(sceneSide, sceneSide, channels)
	for i := range img.Pix {
		x, y := i/channels%sceneSide, i/channels/sceneSide
		v := 0.1 + 0.6*float64(x)/sceneSide
		if math.Hypot(float64(x-60), float64(y-80)) < 30 {
			v += 0.2
		}
		img.Pix[i] = float32(noisy(v, x, y, i%channels))
	}
	return img
}

func cleanScene(channels int) *raster.Image {
	return scene(channels, func(v float64, _, _, _ int) float64 { return v })
}

// field returns noise with σ = 1, in which each pixel sums a square of independent draws with the given side.
func field(side int, seed uint64) func(x, y int) float64 {
	rng := rand.New(rand.NewPCG(seed, 0))
	width := sceneSide + side
	draws := make([]float64, width*width)
	for i := range draws {
		draws[i] = rng.NormFloat64()
	}
	return func(x, y int) (sum float64) {
		for i := range side * side {
			sum += draws[(y+i/side)*width+x+i%side]
		}
		return sum / float64(side)
	}
}

// noisyScene returns the grey scene with noise of the variance gain·value + floor, smeared over side pixels.
func noisyScene(side int, gain, floor float64) *raster.Image {
	noise := field(side, 1)
	return scene(1, func(v float64, x, y, _ int) float64 { return v + math.Sqrt(gain*v+floor)*noise(x, y) })
}

func estimate(t *testing.T, img *raster.Image, kind restore.NoiseKind) restore.Noise {
	t.Helper()
	noise, err := restore.EstimateNoise(img, kind, 0)
	if err != nil {
		t.Fatal(err)
	}
	return noise
}

// near reports whether got is within the given share of want.
func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance*want }

func TestPlantedNoiseIsFoundAndRemoved(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	for _, c := range []struct {
		name        string
		side        int
		gain, floor float64
		kind        restore.NoiseKind
	}{
		{"white", 1, 0, 0.002, restore.WhiteNoise},
		{"smeared", 2, 0, 0.002, restore.SmearedNoise},
		{"growing", 1, 0.004, 0.0002, restore.PhotonNoise},
		{"smeared and growing", 2, 0.004, 0.0002, restore.PhotonNoise},
	} {
		t.Run(c.name, func(t *testing.T) {
			clean, noisy := cleanScene(1), noisyScene(c.side, c.gain, c.floor)
			got := estimate(t, noisy, restore.AutoNoise)
			sigma := math.Pow(10, -psnr(t, noisy, clean)/20)
			if got.Kind != c.kind || !near(got.Sigma, sigma, sigmaTolerance) {
				t.Fatalf("got %+v, want %v with σ = %v", got, c.kind, sigma)
			}
			for _, v := range []float64{0.2, 0.6} {
				if c.gain > 0 && !near(math.Sqrt(got.Gain*v+got.Floor), math.Sqrt(c.gain*v+c.floor), sigmaTolerance) {
					t.Errorf("%+v has the wrong σ at %v", got, v)
				}
			}
			result, used := denoise(t, noisy, restore.DenoiseSettings{})
			if used != got.Sigma {
				t.Errorf("σ = %v was estimated, and %v used", got.Sigma, used)
			}
			// The smeared kinds gain 9 dB or more, and far less if they are taken for white.
			if gain := improvement(t, noisy, result, clean); gain < 8 {
				t.Errorf("gained %.2f dB", gain)
			}
		})
	}
}

func TestAFewCountsInSixteenBitsArePhotonNoise(t *testing.T) {
	const peak, offset = 30, 100
	source := rand.NewPCG(1, 0)
	counts := scene(1, func(v float64, _, _, _ int) float64 {
		return offset + distuv.Poisson{Lambda: peak * v, Src: source}.Rand()
	}).WithLevels(raster.Ordinary)
	got := estimate(t, counts, restore.AutoNoise)
	gain, zero := got.Gain*raster.White, -got.Floor/got.Gain*raster.White
	// The line is drawn on from 3 counts to none, where it may be off by one.
	if got.Kind != restore.PhotonNoise || !near(gain, 1, 2*sigmaTolerance) || math.Abs(zero-offset) > 1 {
		t.Errorf("got %v with the gain %v and the offset %v", got.Kind, gain, zero)
	}
}

func TestEachColourPlaneHasItsOwnSigma(t *testing.T) {
	const shared, own = 0.03, 0.02
	fields := []func(x, y int) float64{field(1, 1), field(1, 2), field(1, 3), field(1, 4)}
	noisy := scene(3, func(v float64, x, y, c int) float64 { return v + shared*fields[3](x, y) + own*fields[c](x, y) })
	got := estimate(t, noisy, restore.AutoNoise).Planes
	want := []float64{math.Sqrt(3*shared*shared + own*own), own, own}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return near(a, b, sigmaTolerance) }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhatHoldsNoNoiseIsLeftOut(t *testing.T) {
	const sigma = 0.04
	noise := field(1, 1)
	for name, spoil := range map[string]func(v float64, x, y int) float64{
		"flat bar": func(v float64, _, y int) float64 {
			if y < 100 {
				return 0.06
			}
			return v
		},
		"clipped sky": func(v float64, x, y int) float64 {
			if y < 100 {
				return min(1.01+sigma*noise(x, y), 1)
			}
			return v
		},
		"hot pixels": func(v float64, x, y int) float64 {
			if x%40 == 20 && y%40 == 20 {
				return 1000
			}
			return v
		},
	} {
		noisy := scene(1, func(v float64, x, y, _ int) float64 { return spoil(v+sigma*noise(x, y), x, y) })
		got := estimate(t, noisy, restore.AutoNoise)
		if got.Kind != restore.WhiteNoise || !near(got.Sigma, sigma, sigmaTolerance) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAGivenSigmaScalesTheKindThatIsAskedFor(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	clean := cleanScene(1)
	for kind, noisy := range map[restore.NoiseKind]*raster.Image{
		restore.SmearedNoise: noisyScene(2, 0, 0.002),
		restore.PhotonNoise:  noisyScene(2, 0.004, 0.0002),
	} {
		sigma := estimate(t, noisy, kind).Sigma
		gain := func(sigma float64) float64 {
			result, _ := denoise(t, noisy, restore.DenoiseSettings{Noise: kind, Sigma: sigma})
			return improvement(t, noisy, result, clean)
		}
		// The same σ differs by rounding alone, and a tenth of it leaves nearly all the noise.
		if own, same, tenth := gain(0), gain(sigma), gain(sigma/10); math.Abs(same-own) > 0.01 || tenth > 1 {
			t.Errorf("%v: gained %.2f dB, %.2f with the same σ and %.2f with a tenth", kind, own, same, tenth)
		}
	}
}

func TestEveryKindCopesWithTinyAndFlatImages(t *testing.T) {
	flat := testimage.Draw(70, 70, func(x, y int) uint16 { return 9000 })
	for _, img := range []*raster.Image{flat, testimage.Noisy(testimage.Photo(8, 8, 3), 0.05)} {
		for kind := restore.AutoNoise; kind <= restore.PhotonNoise; kind++ {
			got, sigma := denoise(t, img, restore.DenoiseSettings{Noise: kind})
			if !(sigma >= 0) || !(psnr(t, got, img) > 15) { // the noise itself is at 26 dB
				t.Errorf("%v at %v: σ = %v, and %.1f dB", kind, img.Size(), sigma, psnr(t, got, img))
			}
		}
	}
	if _, err := restore.EstimateNoise(flat, restore.PhotonNoise+1, 0); err == nil {
		t.Error("an unknown kind was accepted")
	}
}

func TestSmearedPhotonNoiseIsTheSameOnAnyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	noisy := noisyScene(2, 0.004, 0.0002).Band(0, unlessShort(sceneSide, 32))
	want, _ := denoise(t, noisy, restore.DenoiseSettings{})
	runtime.GOMAXPROCS(5)
	if got, _ := denoise(t, noisy, restore.DenoiseSettings{}); !slices.Equal(got.Pix, want.Pix) {
		t.Error("1 and 5 cores differ")
	}
}
