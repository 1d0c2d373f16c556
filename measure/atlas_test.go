package measure

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/patches"
)

// gabor plants the atom that e describes, under an envelope of the deviation spread.
func gabor(e AtlasEntry, spread, phase float64, shape patches.Shape) *mat.VecDense {
	sin, cos := math.Sincos(e.Orientation * math.Pi / 180)
	atom := mat.NewVecDense(shape.Len(), nil)
	for i := range shape.Len() {
		pixel := i / shape.Channels()
		right, up := float64(pixel%shape.Side)-e.X, e.Y-float64(pixel/shape.Side)
		offStripe := up*cos - right*sin
		envelope := math.Exp(-(right*right + up*up) / (2 * spread * spread))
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
			atom := gabor(want, side*between(0.2, 0.4), between(0, 2*math.Pi), shape)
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

func TestPlaceAndExtentAreThoseOfTheEnvelope(t *testing.T) {
	shape := patches.Shape{Side: 24}
	want := AtlasEntry{Orientation: 30, Frequency: 0.25, X: 9, Y: 14.5, Extent: 2.5}
	got := Atlas(gabor(want, want.Extent, 1, shape), shape, false)[0]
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

func BenchmarkOf(b *testing.B) {
	shape := patches.Shape{Side: 8}
	atom := gabor(AtlasEntry{Orientation: 30, Frequency: 0.22, X: 3, Y: 4}, 2, 1, shape)
	for b.Loop() {
		Atlas(atom, shape, false)
	}
}
