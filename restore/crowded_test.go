package restore_test

import (
	"bytes"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/restore"
)

// spots returns a sky of 30 counts with spots at random places. Their profile gives the counts
// at a distance, which a spot's brightness multiplies. One in ten is over seven times the faintest.
func spots(count int, profile func(distance float64) float64) *raster.Image {
	const side, reach = 128, 10
	img, rng := raster.Levels{White: 1e6}.New(side, side, 1), rand.New(rand.NewPCG(1, 2))
	for i := range img.Pix {
		img.Pix[i] = 30
	}
	for range count {
		cx, cy, brightness := side*rng.Float64(), side*rng.Float64(), math.Pow(1-rng.Float64(), -1/1.2)
		for y := max(int(cy)-reach, 0); y < min(int(cy)+reach, side); y++ {
			for x := max(int(cx)-reach, 0); x < min(int(cx)+reach, side); x++ {
				img.Row(y)[x] += float32(brightness * profile(math.Hypot(float64(x)-cx, float64(y)-cy)))
			}
		}
	}
	return img
}

func star(width float64) func(float64) float64 {
	return func(distance float64) float64 { return 40 * math.Exp(-distance*distance/(2*width*width)) }
}

// bead is a disc with a radius of three pixels, whose rim a lens has blurred.
func bead(distance float64) float64 {
	return 50 * (math.Erf((distance+3)/1.5) - math.Erf((distance-3)/1.5))
}

// changed returns img with change applied to each sample, which is told its channel.
func changed(img *raster.Image, change func(v float64, channel int) float64) *raster.Image {
	out := img.Levels.New(img.Width, img.Height, img.Channels)
	for i, v := range img.Pix {
		out.Pix[i] = float32(change(float64(v), i%img.Channels))
	}
	return out
}

func TestCrowdedSpotsAreNotTakenForNoise(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	rng := rand.New(rand.NewPCG(3, 4))
	negative := func(v float64, _ int) float64 { return 1e5 - v }
	noises := map[restore.NoiseKind]func(v float64, _ int) float64{
		restore.WhiteNoise:  func(v float64, _ int) float64 { return v + 3*rng.NormFloat64() },
		restore.PhotonNoise: func(v float64, _ int) float64 { return distuv.Poisson{Lambda: v, Src: rng}.Rand() },
	}
	for _, c := range []struct {
		name  string
		clean *raster.Image
		kind  restore.NoiseKind
	}{
		{"stars", spots(1200, star(1.3)), restore.WhiteNoise},
		{"counted stars", spots(1200, star(1.3)), restore.PhotonNoise},
		{"wide stars", spots(3000, star(2)), restore.WhiteNoise},
		{"dark spots", changed(spots(1200, star(1.3)), negative), restore.WhiteNoise},
		{"beads", spots(150, bead), restore.WhiteNoise},
		{"counted beads", spots(150, bead), restore.PhotonNoise},
	} {
		noisy := changed(c.clean, noises[c.kind])
		found := estimate(t, noisy, restore.AutoNoise)
		got, _ := denoise(t, noisy, restore.DenoiseSettings{})
		sigma := errorIn(noisy.Bounds(), 0, noisy, c.clean)
		left := errorIn(got.Bounds(), 0, got, c.clean) / sigma
		// The floor's σ rests on one pattern in a quarter of the blocks, and so is less exact.
		if found.Kind != c.kind || !near(1e6*found.Sigma, sigma, 2.5*sigmaTolerance) || left > 0.85 {
			t.Errorf("%s: found %+v for σ = %.3g counts, and left %.2f of it", c.name, found, sigma, left)
		}
	}
}

// Both kinds of noise here lack some of the finest frequency, but pass for white.
func TestNoiseThatIsNearlyWhiteKeepsItsSigma(t *testing.T) {
	const sigma = 0.04
	noise := field(1, 1)
	mild := scene(1, func(v float64, x, y, _ int) float64 {
		return v + sigma*(noise(x, y)+0.17*(noise(x+1, y)+noise(x, y+1)))
	})
	var file bytes.Buffer
	photo := testimage.Noisy(testimage.Photo(160, 160, 1), sigma)
	if err := jpeg.Encode(&file, photo, &jpeg.Options{Quality: 85}); err != nil {
		t.Fatal(err)
	}
	decoded, err := jpeg.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	for name, img := range map[string]*raster.Image{"mildly smeared": mild, "JPEG": raster.From(decoded, 1)} {
		got, want := estimate(t, img, restore.AutoNoise), estimate(t, img, restore.WhiteNoise)
		if got.Kind != restore.WhiteNoise || got.Ambiguous || got.Sigma != want.Sigma {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestSmearedNoiseIsDoubtedWhereLittleIsFlat(t *testing.T) {
	noise := field(2, 1)
	texture := scene(1, func(v float64, x, y, _ int) float64 {
		return v + 0.02*noise(x, y) + 0.1*float64(y)/sceneSide*noise(y, x)
	})
	for _, c := range []struct {
		name      string
		img       *raster.Image
		ambiguous bool
	}{{"a ramp", noisyScene(2, 0, 0.002), false}, {"a texture", texture, true}, {"stars", spots(3000, star(2)), true}} {
		got := estimate(t, c.img, restore.SmearedNoise)
		if got.Kind != restore.SmearedNoise || got.Ambiguous != c.ambiguous {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}

func TestEveryChannelGainsUnderUnequalNoise(t *testing.T) {
	photo := testimage.Photo(80, 80, 3).WithLevels(raster.Levels{White: raster.White})
	noBlue := changed(photo, func(v float64, c int) float64 { return v * []float64{1, 1, 0}[c] })
	for _, c := range []struct {
		clean  *raster.Image
		sigmas [3]float64
	}{
		{photo, [3]float64{0.015, 0.05, 0.2}},
		{photo, [3]float64{0.15, 0.015, 0.15}},
		{noBlue, [3]float64{0.05, 0.05, 0}},
	} {
		rng := rand.New(rand.NewPCG(1, 2))
		noisy := changed(c.clean, func(v float64, k int) float64 {
			return v + raster.White*c.sigmas[k]*rng.NormFloat64()
		})
		sigma := math.Pow(10, -psnr(t, noisy, c.clean)/20)
		estimated, used := denoise(t, noisy, restore.DenoiseSettings{})
		if !near(used, sigma, sigmaTolerance) {
			t.Errorf("%v: σ is %.3g, want %.3g", c.sigmas, used, sigma)
		}
		given, _ := denoise(t, noisy, restore.DenoiseSettings{Sigma: sigma})
		for i, got := range []*raster.Image{estimated, given, pursue(t, noisy, dict.DCT(patches.Shape{}), sigma)} {
			for k, own := range c.sigmas {
				const rounding = 1e-6
				if left := errorIn(got.Bounds(), k, got, c.clean) / raster.White; left > 0.9*own+rounding {
					t.Errorf("%v: way %d leaves %.3g in channel %d", c.sigmas, i, left, k)
				}
			}
		}
	}
}
