package recording_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
)

// recording is a mixture of known sources. Both have one moment a column.
type recording struct{ sources, channels *mat.Dense }

// A wave gives a source's value at one moment.
type wave func(rng *rand.Rand, moment int) float64

func spiky(rng *rand.Rand, _ int) float64    { return rng.ExpFloat64() - rng.ExpFloat64() }
func gaussian(rng *rand.Rand, _ int) float64 { return rng.NormFloat64() }
func uniform(rng *rand.Rand, _ int) float64  { return 4*rng.Float64() - 2 }
func hum(_ *rand.Rand, moment int) float64   { return math.Sin(0.31 * float64(moment)) }

func rarelyPositive(rng *rand.Rand, _ int) float64 {
	return float64(rng.IntN(12)/11) * (0.5 + rng.Float64())
}

func mix(channels, moments int, waves ...wave) recording {
	rng := rand.New(rand.NewPCG(5, 6))
	sources, mixing := mat.NewDense(len(waves), moments, nil), mat.NewDense(channels, len(waves), nil)
	sources.Apply(func(k, moment int, _ float64) float64 { return waves[k](rng, moment) }, sources)
	mixing.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, mixing)
	r := recording{sources: sources, channels: new(mat.Dense)}
	r.channels.Mul(mixing, sources)
	return r
}

// changed returns r with each value of its channels replaced.
func (r recording) changed(change func(channel, moment int, v float64) float64) recording {
	out := recording{sources: r.sources, channels: new(mat.Dense)}
	out.channels.Apply(change, r.channels)
	return out
}

func withOffsets(channel, _ int, v float64) float64 { return v + 30*float64(channel-2) }

func (r recording) learn(t *testing.T, options patchdict.Options) *patchdict.Result {
	t.Helper()
	var file bytes.Buffer
	npy.Write(&file, r.channels)
	options.Matrix = patchdict.Columns
	result, err := patchdict.Learn(t.Context(), options, photo.Reader("x.npy", &file))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// worstMatch returns the correlation of the source that d finds worst.
func (r recording) worstMatch(d *dict.Dictionary) float64 {
	found, worst := d.Encode(r.channels), 1.0
	for k := range r.sources.RawMatrix().Rows {
		best := 0.0
		for l := range d.Len() {
			best = max(best, math.Abs(stat.Correlation(r.sources.RawRowView(k), found.RawRowView(l), nil)))
		}
		worst = min(worst, best)
	}
	return worst
}

func codesOf(r *patchdict.Result) (codes string) {
	for _, w := range r.Summary.Warnings {
		codes += " " + string(w.Code)
	}
	return strings.TrimSpace(codes)
}

var fiveSpiky = slices.Repeat([]wave{spiky}, 5)

func TestOffsetsAndUnitsHideNoSource(t *testing.T) {
	r := mix(5, 6000, fiveSpiky...).changed(withOffsets)
	units := r.changed(func(channel, _ int, v float64) float64 { return v * []float64{1e-5, 1e-13}[channel%2] })
	for _, method := range []learn.Method{learn.Sphere, learn.Deflate, learn.Joint, learn.ICA} {
		for _, r := range []recording{r, units} {
			result := r.learn(t, patchdict.Options{Method: method})
			d := result.Dictionary
			if match := r.worstMatch(d); match < 0.99 || codesOf(result) != "" {
				t.Errorf("%v: a source is found at %.3f, with the warnings %q", method, match, codesOf(result))
			}
			again := d.Decode(d.Encode(r.channels))
			for c := range 5 {
				channel := r.channels.RawRowView(c)
				mean, spread := stat.MeanStdDev(channel, nil)
				if math.Abs(d.Means.AtVec(c)-mean) > 0.05*spread || !floats.EqualApprox(again.RawRowView(c), channel, 1e-9*spread) {
					t.Errorf("%v: channel %d has the mean %g for %g, or is not decoded", method, c, d.Means.AtVec(c), mean)
				}
			}
			if *result.Summary.Sparsity > *result.Summary.SparsityNoise-0.05 {
				t.Errorf("%v: the figures count the offsets: %v", method, *result.Summary.Sparsity)
			}
		}
	}
}

func TestMeansThatAreNoOffsetsAreKept(t *testing.T) {
	positive := mix(8, 6000, slices.Repeat([]wave{rarelyPositive}, 8)...)
	many := mix(10, 6000, slices.Repeat([]wave{rarelyPositive}, 20)...)
	joint, overcomplete := patchdict.Options{Method: learn.Joint}, patchdict.Options{Atoms: 20, Keep: 3, Iterations: 5}
	for i, result := range []*patchdict.Result{
		mix(5, 6000, fiveSpiky...).learn(t, joint), positive.learn(t, joint), many.learn(t, overcomplete),
	} {
		if result.Dictionary.Means != nil {
			t.Errorf("case %d lost its means", i)
		}
	}
	if many.changed(withOffsets).learn(t, overcomplete).Dictionary.Means == nil {
		t.Error("an overcomplete dictionary kept the offsets")
	}
}

// The rule sees only a part of these signals.
func TestASampleOfManySignalsTellsOffsetsToo(t *testing.T) {
	many := mix(10, 20000, slices.Repeat([]wave{rarelyPositive}, 20)...)
	options := patchdict.Options{Atoms: 20, Keep: 3, Iterations: 2, MaxPatches: 20000}
	if many.learn(t, options).Dictionary.Means != nil {
		t.Error("the means were taken for offsets")
	}
	if many.changed(withOffsets).learn(t, options).Dictionary.Means == nil {
		t.Error("the offsets were kept")
	}
}

func TestOnlyICAFindsFlatSources(t *testing.T) {
	r := mix(5, 8000, spiky, hum, uniform, spiky, uniform)
	if got := r.learn(t, patchdict.Options{Method: learn.Joint}); codesOf(got) != "not_sparse" ||
		!strings.HasPrefix(got.Summary.Warnings[0].Text, "3 of the 5 ") {
		t.Errorf("joint warns %v", got.Summary.Warnings)
	}
	got := r.learn(t, patchdict.Options{Method: learn.ICA})
	if match := r.worstMatch(got.Dictionary); match < 0.995 || codesOf(got) != "" ||
		got.Verdict != "Of the 5 components, 2 are sparser than Gaussian noise and 3 flatter." {
		t.Errorf("a source is found at %.3f, with %q and %q", match, codesOf(got), got.Verdict)
	}
	if got := r.learn(t, patchdict.Options{Method: learn.ICA, Iterations: 1}); codesOf(got) != "unsettled" {
		t.Errorf("one step gives the warnings %q", codesOf(got))
	}
	noisy := mix(4, 8000, spiky, gaussian, gaussian, gaussian).learn(t, patchdict.Options{Method: learn.ICA})
	if !strings.Contains(noisy.Verdict, "1 is sparser than Gaussian noise and 0 flatter.") ||
		!strings.Contains(noisy.Verdict, "Noise could give components 2 to 4") ||
		noisy.Finding != "Only component 1 stands out from noise." || !*noisy.Summary.BeatsNoise {
		t.Error(noisy.Verdict)
	}
}

func TestICAEndsOnAllSignalsOnAnyNumberOfCores(t *testing.T) {
	r := mix(9, 30000, fiveSpiky...).changed(func(channel, moment int, v float64) float64 {
		return withOffsets(channel, moment, v) + 0.01*math.Sin(float64(moment*(channel+1)))
	})
	options := patchdict.Options{Method: learn.ICA, Atoms: 5, MaxPatches: 300}
	got := r.learn(t, options)
	// The 300 signals alone give about 0.99.
	if match := r.worstMatch(got.Dictionary); match < 0.9997 || got.Summary.Patches != 30000 || codesOf(got) != "" {
		t.Errorf("from %d signals a source is found at %.4f, with %q", got.Summary.Patches, match, codesOf(got))
	}
	var covariance mat.Dense
	found := got.Dictionary.Encode(r.channels)
	covariance.Mul(found, found.T())
	covariance.Scale(1.0/30000, &covariance)
	if !mat.EqualApprox(&covariance, mat.NewDiagDense(5, []float64{1, 1, 1, 1, 1}), 1e-6) {
		t.Errorf("the components are not white: %v", mat.Formatted(&covariance))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if !mat.Equal(r.learn(t, options).Dictionary.Filters, got.Dictionary.Filters) {
		t.Error("one core gives other filters")
	}
}

func TestICAOnAPhotoBeatsTheDCT(t *testing.T) {
	r, err := patchdict.Learn(t.Context(), patchdict.Options{Method: learn.ICA, Patch: 5},
		photo.Image("a", testimage.Photo(200, 200, 1)))
	if err != nil || r.Dictionary.Means != nil || codesOf(r) != "" ||
		!strings.Contains(r.Verdict, "is sparser than the DCT") {
		t.Fatalf("%v, %q: %s", err, codesOf(r), r.Verdict)
	}
}

func TestGlitchesAreShrunkAndSilenceIsLeftOut(t *testing.T) {
	clean := mix(5, 40000, fiveSpiky...)
	alike := clean.changed(func(channel, moment int, v float64) float64 { return clean.channels.At(0, moment) + v/100 })
	for name, c := range map[string]struct {
		clean  recording
		change func(channel, moment int, v float64) float64
		want   string
	}{
		"a glitch that only the whitening shows": {alike, func(channel, moment int, v float64) float64 {
			if channel == 2 && moment%9000 == 7 {
				return v + 10
			}
			return v
		}, "5 of the 36000 signals are outlying, and were shrunk"},
		"a held value": {clean, func(channel, moment int, v float64) float64 {
			if moment >= 5000 {
				return 50 * float64(channel)
			}
			return v
		}, "35000 of the 40000 signals are silence"},
		"scattered zeros": {clean, func(_, moment int, v float64) float64 { return v * float64(moment%20/19) },
			"38000 of the 40000 signals are silence"},
	} {
		got := c.clean.changed(c.change).learn(t, patchdict.Options{Method: learn.Joint, MaxPatches: 40000})
		warnings := got.Summary.Warnings
		if match := c.clean.worstMatch(got.Dictionary); match < 0.99 || len(warnings) != 1 ||
			!strings.HasPrefix(warnings[0].Text, c.want) {
			t.Errorf("%s: a source is found at %.3f, with %v", name, match, warnings)
		}
	}
}

func TestRareBlinksAreASourceAndAddNoRank(t *testing.T) {
	blink := func(rng *rand.Rand, moment int) float64 {
		since := float64(moment%3000-1500) / 3
		return 200*math.Exp(-since*since) + 0.5*rng.NormFloat64()
	}
	r := mix(6, 9000, blink, spiky, spiky, spiky)
	for _, method := range []learn.Method{learn.Sphere, learn.Joint, learn.ICA} {
		got := r.learn(t, patchdict.Options{Method: method})
		if match := r.worstMatch(got.Dictionary); match < 0.99 || got.Dictionary.Len() != 4 {
			t.Errorf("%v: of %d sources, one is found at %.3f", method, got.Dictionary.Len(), match)
		}
	}
}

func withGlitch(at int, size float64) func(channel, moment int, v float64) float64 {
	return func(channel, moment int, v float64) float64 {
		if channel == 1 && moment == at {
			return v + size
		}
		return v
	}
}

func TestOneGlitchOfAnySizeSpoilsNoSource(t *testing.T) {
	clean := mix(5, 3000, fiveSpiky...)
	for _, size := range []float64{10, 20, 40, 80, 1e3, 1e15} {
		// A shrunk glitch still has 5% of the energy in its direction, which costs about 0.01.
		got := clean.changed(withGlitch(77, size)).learn(t, patchdict.Options{})
		if match := clean.worstMatch(got.Dictionary); match < 0.98 {
			t.Errorf("beside a glitch of %g, a source is found at %.3f", size, match)
		}
	}
	kept := clean.changed(withGlitch(77, 1e3)).learn(t, patchdict.Options{KeepOutliers: true})
	if match := clean.worstMatch(kept.Dictionary); match > 0.9 || strings.Contains(codesOf(kept), "outliers") {
		t.Errorf("the glitch was not kept: %.3f, with %q", match, codesOf(kept))
	}
}

func TestAGlitchOutsideTheSampleIsShrunkToo(t *testing.T) {
	clean := mix(5, 6000, fiveSpiky...)
	overcomplete := patchdict.Options{Method: learn.Overcomplete, Atoms: 5, Keep: 1, Iterations: 20}
	want := *clean.learn(t, overcomplete).Summary.ExplainedHeldOut
	for at := range 12 { // At least one of these is held out.
		spoiled := clean.changed(withGlitch(at, 1e6))
		// Another draw of the atoms moves the share by 0.02, and an unshrunk glitch would be all of it.
		if got := *spoiled.learn(t, overcomplete).Summary.ExplainedHeldOut; math.Abs(got-want) > 0.04 {
			t.Errorf("a glitch at %d makes the explained share %.3f for %.3f", at, got, want)
		}
	}
	got := clean.changed(withGlitch(0, 1e6)).learn(t, patchdict.Options{Method: learn.ICA, MaxPatches: 300})
	if match := clean.worstMatch(got.Dictionary); match < 0.99 || codesOf(got) != "outliers" {
		t.Errorf("a source is found at %.3f, with %q", match, codesOf(got))
	}
}

func TestTheExplainedShareHasNoUnitAndKnowsNoise(t *testing.T) {
	options := patchdict.Options{Atoms: 12, Keep: 1, Iterations: 60}
	// shareOf is that of the best single atom, on all signals.
	shareOf := func(d *dict.Dictionary, y *mat.Dense) float64 {
		var held, energy float64
		for j := range y.RawMatrix().Cols {
			var signal, products mat.VecDense
			signal.SubVec(y.ColView(j), d.Means)
			products.MulVec(d.Atoms.T(), &signal)
			held += math.Pow(products.Norm(math.Inf(1)), 2)
			energy += mat.Dot(&signal, &signal)
		}
		return held / energy
	}
	faint := func(channel, moment int, v float64) float64 { return 1e-6 * (v + 300*float64(channel)) }
	signed := func(rng *rand.Rand, moment int) float64 {
		return rarelyPositive(rng, moment) * float64(rng.IntN(2)*2-1)
	}
	scaled := func(rng *rand.Rand, _ int) float64 { return 0.3 * rng.NormFloat64() }
	sparse := mix(6, 20000, slices.Repeat([]wave{signed}, 12)...).changed(faint)
	noise := mix(6, 20000, slices.Repeat([]wave{scaled}, 12)...).changed(faint)
	got := sparse.learn(t, options)
	s := got.Summary
	// The held-out tenth scatters by about 0.01.
	if want := shareOf(got.Dictionary, sparse.channels); math.Abs(*s.ExplainedHeldOut-want) > 0.02 {
		t.Errorf("the share is %.3f for %.3f", *s.ExplainedHeldOut, want)
	}
	if *s.ExplainedHeldOut < *s.ExplainedHeldOutNoise+0.08 {
		t.Errorf("sparse signals keep %.3f, and noise %.3f", *s.ExplainedHeldOut, *s.ExplainedHeldOutNoise)
	}
	got = noise.learn(t, options)
	if want := shareOf(got.Dictionary, noise.channels); math.Abs(*got.Summary.ExplainedHeldOutNoise-want) > 0.025 {
		t.Errorf("the share of noise is %.3f for %.3f", *got.Summary.ExplainedHeldOutNoise, want)
	}
}

func TestASlowRecordingIsNoSilence(t *testing.T) {
	clean := mix(3, 20000, spiky, spiky, spiky)
	// Each value lasts 40 moments, but for the first and the last.
	slow := clean.changed(func(channel, moment int, _ float64) float64 {
		return clean.channels.At(channel, (moment+35)/40)
	})
	if got := slow.learn(t, patchdict.Options{Method: learn.ICA}); got.Summary.Patches != 20000 {
		t.Errorf("%d signals are left, with %v", got.Summary.Patches, got.Summary.Warnings)
	}
}

func TestTheVerdictCountsNoFlatAtomAndNoBlocks(t *testing.T) {
	r := mix(4, 4000, spiky, spiky, uniform)
	got := r.learn(t, patchdict.Options{Method: learn.ICA, Center: true})
	if got.Verdict != "Of the 3 components, 2 are sparser than Gaussian noise and 1 flatter." {
		t.Error(got.Verdict)
	}
	got = r.learn(t, patchdict.Options{Method: learn.Joint, MaxPatches: 1000})
	if text := fmt.Sprint(got.Verdict, got.Summary.Warnings); strings.Contains(text, "block") {
		t.Error(text)
	}
}

func TestAnOffsetDoesNotSplitASquareWave(t *testing.T) {
	square := func(_ *rand.Rand, moment int) float64 { return float64(moment/70%2*2 - 1) }
	raised := func(rng *rand.Rand, moment int) float64 { return 10 + hum(rng, moment) }
	r := mix(3, 4000, raised, square, spiky)
	// About zero, the wave's highs and its lows would pass for two sparse sources.
	if got := r.learn(t, patchdict.Options{Method: learn.Joint}); got.Dictionary.Means == nil ||
		codesOf(got) != "not_sparse" {
		t.Errorf("the means are %v, and the warnings %q", got.Dictionary.Means, codesOf(got))
	}
}
