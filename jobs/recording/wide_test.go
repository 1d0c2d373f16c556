package recording_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/jobs"
	recordings "github.com/patchdict/patchdict/jobs/recording"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
)

func TestABasisIsLearnedFromFewerSignalsThanChannels(t *testing.T) {
	rare := func(rng *rand.Rand, moment int) float64 { return float64(rng.IntN(4)/3) * spiky(rng, moment) }
	r := mix(4200, 200, rare, rare, rare).changed(func(c, _ int, v float64) float64 { return v + float64(c%7) })
	for _, options := range []patchdict.Options{
		{Method: learn.ICA, Atoms: 3}, {Method: learn.Joint, Atoms: 4, Center: true}, {Atoms: 3},
	} {
		result := r.learn(t, options)
		var file bytes.Buffer
		if err := result.Dictionary.Write(&file); err != nil {
			t.Fatal(err)
		}
		d, err := dict.Read(bytes.NewReader(file.Bytes()), int64(file.Len()))
		if err != nil {
			t.Fatal(err)
		}
		// Sources that are 200 moments long correlate by chance, so they cannot be found much better.
		if match := r.worstMatch(d); match < 0.95 || !strings.Contains(codesOf(result), "few_signals") {
			t.Errorf("%v: a source is found at %.3f, with the warnings %q", options.Method, match, codesOf(result))
		}
		again := d.Decode(d.Encode(r.channels))
		if d.Kind() != dict.KindBasis || d.Whitening != nil || !mat.EqualApprox(again, r.channels, 1e-8) {
			t.Errorf("%v: the stored dictionary is no basis that gives the signals back", options.Method)
		}
		if last := mat.Col(nil, d.Len()-1, d.Basis); options.Center && floats.Max(last)-floats.Min(last) > 1e-9 {
			t.Error("the last atom of a centred basis is not flat")
		}
	}
}

func TestAtomsAreLearnedFromFewerSignalsThanChannels(t *testing.T) {
	inTurn := func(turn int) wave {
		return func(rng *rand.Rand, moment int) float64 { return float64((moment+turn)%3/2) * spiky(rng, moment) }
	}
	r := mix(4200, 60, inTurn(0), inTurn(1), inTurn(2))
	for _, options := range []patchdict.Options{{Keep: 1, KeepOffsets: true}, {Lambda: 5}} {
		options.Method, options.Atoms, options.Iterations = learn.Overcomplete, 3, 10
		if match := r.worstMatch(r.learn(t, options).Dictionary); match < 0.98 {
			t.Errorf("with λ = %g, a source is found at %.3f", options.Lambda, match)
		}
	}
}

func TestRoundingMakesNoSourceAmongFewerSignalsThanChannels(t *testing.T) {
	r := mix(2000, 40, spiky, spiky).changed(func(_, _ int, v float64) float64 { return float64(float32(v + 1000)) })
	if d := r.learn(t, patchdict.Options{Method: learn.ICA, Atoms: 5}).Dictionary; d.Len() != 2 {
		t.Errorf("2 sources in float32 give %d atoms", d.Len())
	}
}

func TestTooFewSignalsForTheAtomsGetAHint(t *testing.T) {
	var file bytes.Buffer
	npy.Write(&file, mix(5, 500, fiveSpiky...).channels)
	for _, options := range []patchdict.Options{
		{}, {Method: learn.ICA, Atoms: 5}, {Lambda: 1}, {Method: learn.Overcomplete, Atoms: 6, AtomsOnly: true},
	} {
		options.Matrix = patchdict.Rows
		_, err := patchdict.Learn(t.Context(), options, photo.Reader("x.npy", bytes.NewReader(file.Bytes())))
		if err == nil || !strings.Contains(err.Error(), "wrong way round") {
			t.Errorf("%+v: %v", options, err)
		}
	}
}

func TestAtomsOnlyKeepsTheStrongestDirectionsAsTheyAre(t *testing.T) {
	sizes := []float64{1, 1, 1, 1e3, 1e4}
	r := mix(5, 2000, fiveSpiky...).changed(func(c, _ int, v float64) float64 { return v * sizes[c] })
	d := r.learn(t, patchdict.Options{Method: learn.ICA, Atoms: 2, AtomsOnly: true}).Dictionary
	missed := d.Decode(d.Encode(r.channels))
	missed.Sub(missed, r.channels)
	if share := missed.Norm(2) / r.channels.Norm(2); share > 1e-3 { // The three small channels hold less than that.
		t.Errorf("two atoms miss %.2g of the signals", share)
	}
}

func TestFewAtomsAreLearnedFromManyChannelsAndMoreSignals(t *testing.T) {
	const channels, moments = 4100, 4200
	rng, weights := rand.New(rand.NewPCG(1, 2)), mat.NewDense(channels, 2, nil)
	weights.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, weights)
	content := []byte(fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n",
		fmt.Sprintf("{'descr': '|i1', 'fortran_order': False, 'shape': (%d, %d), }", moments, channels)))
	for moment := range moments {
		a, b := spiky(rng, moment), spiky(rng, moment)
		for c := range channels {
			content = append(content, byte(int8(math.Round(2*(a*weights.At(c, 0)+b*weights.At(c, 1))))))
		}
	}
	options := patchdict.Options{Method: learn.ICA, Matrix: patchdict.Rows, AtomsOnly: true, KeepOutliers: true, Atoms: 2}
	r, err := patchdict.Learn(t.Context(), options, photo.Reader("x.npy", bytes.NewReader(content)))
	if err != nil {
		t.Fatal(err)
	}
	for k := range 2 {
		likeness := func(atom int) float64 {
			return math.Abs(stat.Correlation(mat.Col(nil, k, weights), mat.Col(nil, atom, r.Dictionary.Atoms), nil))
		}
		if best := max(likeness(0), likeness(1)); best < 0.99 {
			t.Errorf("source %d is found at %.3f", k, best)
		}
	}
	options.Atoms = 600
	_, err = patchdict.Learn(t.Context(), options, photo.Reader("x.npy", bytes.NewReader(content)))
	if err == nil || !strings.Contains(err.Error(), "--atoms 512 or fewer") {
		t.Errorf("600 atoms give %v", err)
	}
}

func TestAtomsOnlyCopiesNoSignalsAndStillCodesThem(t *testing.T) {
	r := mix(5, 2000, fiveSpiky...)
	got := r.learn(t, patchdict.Options{Method: learn.Joint, AtomsOnly: true})
	if got.Blocks != nil || got.Stretch != nil || !mat.Equal(got.Uncopied, r.channels) {
		t.Error("the signals were copied, or are not there")
	}
	if !floats.EqualApprox(got.Coefficients()[3], got.Dictionary.Encode(r.channels).RawRowView(3), 1e-12) {
		t.Error("the coefficients are not those of the signals")
	}
}

func TestAFitOfUncopiedSignalsThatFailsIsAnError(t *testing.T) {
	var file bytes.Buffer
	npy.Write(&file, mat.NewDense(3, 100, slices.Repeat([]float64{1}, 300)))
	options := patchdict.Options{Method: learn.ICA, Matrix: patchdict.Columns, AtomsOnly: true}
	_, err := patchdict.Learn(t.Context(), options, photo.Reader("x.npy", &file))
	if err == nil || !strings.Contains(err.Error(), "all signals are the same") {
		t.Errorf("the error is %v", err)
	}
}

func TestReadingAMatrixShowsProgressAndCanBeCancelled(t *testing.T) {
	var file bytes.Buffer
	npy.Write(&file, mix(5, 200000, fiveSpiky...).channels)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var shown []float64
	_, err := recordings.Read(ctx, jobs.Plan{Options: jobs.Options{Matrix: patchdict.Columns}},
		[]photo.Source{photo.Reader("x.npy", &file)}, func(done float64) {
			if shown = append(shown, done); done > 0.5 {
				cancel()
			}
		})
	if !errors.Is(err, context.Canceled) || len(shown) < 3 || slices.Max(shown) > 0.7 {
		t.Errorf("the progress is %.2f, and the error %v", shown, err)
	}
}
