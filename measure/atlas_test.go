package measure

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/patches"
)

// planted returns the atom that e describes, under an envelope of the deviation spread across the stripes.
func planted(e AtlasEntry, spread, phase float64, shape patches.Shape) *mat.VecDense {
	sin, cos := math.Sincos(e.Orientation * math.Pi / 180)
	atom := mat.NewVecDense(shape.Len(), nil)
	for i := range shape.Len() {
		pixel := i / shape.Channels()
		right, up := float64(pixel%shape.Side)-e.X, e.Y-float64(pixel/shape.Side)
		offStripe := up*cos - right*sin
		onStripe := (right*cos + up*sin) / cmp.Or(e.Aspect, 1)
		envelope := math.Exp(-(offStripe*offStripe + onStripe*onStripe) / (2 * spread * spread))
		tint := []float64{1, -1, 0}[i%shape.Channels()]
		atom.SetVec(i, tint*envelope*math.Cos(2*math.Pi*e.Frequency*offStripe+phase))
	}
	return atom
}

func TestPlantedGaborAtomsAreRecognised(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	for _, shape := range []patches.Shape{{Side: 8}, {Side: 8, Color: true}, {Side: 16}} {
		side := float64(shape.Side)
		var worstAngle, worstFrequency float64
		for range 500 {
			want := AtlasEntry{
				Orientation: between(0, 180), Frequency: between(1.2/side, 0.4),
				X: (side-1)/2 + side*between(-0.125, 0.125), Y: (side-1)/2 + side*between(-0.125, 0.125),
			}
			atom := planted(want, side*between(0.2, 0.4), between(0, 2*math.Pi), shape)
			got := Atlas(atom, shape, false)[0]
			worstAngle = max(worstAngle, math.Abs(math.Remainder(got.Orientation-want.Orientation, 180)))
			worstFrequency = max(worstFrequency, math.Abs(got.Frequency/want.Frequency-1))
		}
		t.Logf("%+v: off by at most %.1f° and %.1f%%", shape, worstAngle, 100*worstFrequency)
		if !(worstAngle <= 5 && worstFrequency <= 0.1) {
			t.Fail()
		}
	}
}

// octaves measures the bandwidth of a wave under a Gaussian, by walking down its spectrum to half the peak.
func octaves(frequency, spread float64) float64 {
	height := func(away float64) (sum float64) {
		for u := -5 * spread; u < 5*spread; u += spread / 4 {
			sum += math.Exp(-u*u/(2*spread*spread)) * math.Cos(2*math.Pi*away*u)
		}
		return sum
	}
	away, half := 0.0, height(0)/2
	for step := 1 / (2 * spread); step > 1e-6; step /= 2 {
		if height(away+step) > half {
			away += step
		}
	}
	return math.Log2((frequency + away) / (frequency - away))
}

func TestPlantedGaborAtomsGiveTheirBandwidthAndAspect(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	for _, shape := range []patches.Shape{{Side: 8}, {Side: 8, Color: true}, {Side: 16}} {
		side := float64(shape.Side)
		worstBandwidth, worstAspect, worstFit := 0.0, 0.0, 1.0
		for range 500 {
			spread := side * between(0.12, 0.3)
			want := AtlasEntry{
				Orientation: between(0, 180), Frequency: between(0.27/spread, 0.4), Aspect: between(0.7, 2.5),
				X: (side-1)/2 + side*between(-0.2, 0.2), Y: (side-1)/2 + side*between(-0.2, 0.2),
			}
			got := Atlas(planted(want, spread, between(0, 2*math.Pi), shape), shape, false)[0]
			worstBandwidth = max(worstBandwidth, math.Abs(got.Bandwidth/octaves(want.Frequency, spread)-1))
			worstAspect = max(worstAspect, math.Abs(got.Aspect/want.Aspect-1))
			worstFit = min(worstFit, got.Fit)
		}
		t.Logf("%+v: off by at most %.2f%% and %.2f%%, with a fit from %.4f", shape, 100*worstBandwidth,
			100*worstAspect, worstFit)
		if !(worstBandwidth <= 0.15 && worstAspect <= 0.15 && worstFit > 0.99) {
			t.Fail()
		}
	}
}

func TestTheFitIsTheShareThatIsNoNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	noise := func(shape patches.Shape, count int) *mat.Dense {
		m := mat.NewDense(shape.Len(), count, nil)
		m.Apply(func(_, _ int, _ float64) float64 { return random.NormFloat64() }, m)
		return m
	}
	// Eight parameters and the choice of a wave take about twenty of noise's dimensions.
	for i, shape := range []patches.Shape{{Side: 8}, {Side: 8, Color: true}, {Side: 16}} {
		most := []float64{0.3, 0.15, 0.1}[i]
		var fits []float64
		for _, e := range Atlas(noise(shape, 200), shape, false) {
			fits = append(fits, e.Fit)
		}
		slices.Sort(fits)
		t.Logf("%+v: noise has a median fit of %.2f, and at most %.2f", shape, fits[100], fits[199])
		if !(fits[0] >= 0 && fits[100] < most && fits[199] < 2*most) {
			t.Fail()
		}
	}

	shape := patches.Shape{Side: 24, Color: true}
	want := AtlasEntry{Orientation: 70, Frequency: 0.2, X: 11, Y: 12, Aspect: 2}
	atom, added := planted(want, 2.5, 1, shape), noise(shape, 1).ColView(0)
	atom.AddScaledVec(atom, 0.5*mat.Norm(atom, 2)/mat.Norm(added, 2), added)
	got := Atlas(atom, shape, false)[0]
	// The noise has a quarter of the Gabor's energy, and is nearly at right angles to it.
	if math.Abs(got.Fit-0.8) > 0.02 || math.Abs(got.Aspect/2-1) > 0.15 ||
		math.Abs(got.Bandwidth/octaves(0.2, 2.5)-1) > 0.15 {
		t.Errorf("under noise, got %+v", got)
	}
}

func TestABlobHasNoBandwidth(t *testing.T) {
	shape := patches.Shape{Side: 8}
	got := Atlas(planted(AtlasEntry{X: 3, Y: 4}, 1, 0, shape), shape, false)[0]
	if got.Bandwidth != 0 || got.Fit < 0.99 {
		t.Errorf("got %+v", got)
	}
}

func TestPlaceAndExtentAreThoseOfTheEnvelope(t *testing.T) {
	shape := patches.Shape{Side: 24}
	want := AtlasEntry{Orientation: 30, Frequency: 0.25, X: 9, Y: 14.5, Extent: 2.5}
	got := Atlas(planted(want, want.Extent, 1, shape), shape, false)[0]
	if math.Hypot(got.X-want.X, got.Y-want.Y) > 0.01 || math.Abs(got.Extent-want.Extent) > 0.01 {
		t.Errorf("got %+v", got)
	}
}

// The square of the envelope has the tile's own covariance, tilt included, widened by that of
// a pixel, which is 1/12 along each axis.
func TestTheEnvelopeLeansAsTheEnergyDoes(t *testing.T) {
	const side = 41
	for _, want := range []moments{{x: 20, y: 19, xx: 5, xy: 3, yy: 4}, {x: 18.5, y: 21, xx: 2, xy: -2.5, yy: 6}} {
		var total, xx, xy, yy float64
		for i, height := range (tile{side: side}).envelope(want) {
			dx, dy := float64(i%side)-want.x, float64(i/side)-want.y
			energy := height * height
			total += energy
			xx += energy * dx * dx
			xy += energy * dx * dy
			yy += energy * dy * dy
		}
		xx, xy, yy = xx/total-1.0/12, xy/total, yy/total-1.0/12
		// The tile reaches seven deviations, and a sum over pixels is as good as the integral.
		if !(max(math.Abs(xx-want.xx), math.Abs(xy-want.xy), math.Abs(yy-want.yy)) < 1e-6) {
			t.Errorf("the envelope of %+v has xx %g, xy %g and yy %g", want, xx, xy, yy)
		}
	}
}

func TestAFlatTileHasNoStripes(t *testing.T) {
	atoms := mat.NewDense(4, 3, []float64{0, 1, 1, 0, 1, 1.1, 0, 1, 1, 0, 1, 1.1})
	for k, got := range Atlas(atoms, patches.Shape{Side: 2}, true) {
		if want := (AtlasEntry{Atom: k + 1, X: 0.5, Y: 0.5, Extent: math.Sqrt(0.5)}); got != want {
			t.Errorf("got %+v", got)
		}
	}
	if got := Atlas(atoms, patches.Shape{Side: 2}, false)[2]; got.Orientation != 90 {
		t.Errorf("upright stripes gave %+v", got)
	}
}

func BenchmarkAtlas(b *testing.B) {
	shape := patches.Shape{Side: 8}
	atom := planted(AtlasEntry{Orientation: 30, Frequency: 0.22, X: 3, Y: 4}, 2, 1, shape)
	for b.Loop() {
		Atlas(atom, shape, false)
	}
}

// The spectrum's peak lies at half a cycle a pixel, where a wave and its mirror image are one.
func TestAWaveNearHalfACycleIsNotMirrored(t *testing.T) {
	for _, want := range []wave{{0.48, 0.2}, {-0.48, 0.2}, {0.2, 0.48}, {0.2, -0.48}} {
		atom := make([]float64, 64)
		for i := range atom {
			x, y := float64(i%8)-3.5, float64(i/8)-3.5
			atom[i] = math.Exp(-(x*x+y*y)/8) * math.Cos(2*math.Pi*(want.across*x+want.down*y))
		}
		tile := newTile(atom, patches.Shape{Side: 8})
		got := tile.bestWave(tile.moments())
		sign := math.Copysign(1, got.across*want.across)
		if math.Hypot(sign*got.across-want.across, sign*got.down-want.down) > 0.01 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
