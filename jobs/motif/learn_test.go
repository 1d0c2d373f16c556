package motif

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/evaluate"
	blocks "github.com/patchdict/patchdict/jobs/fit"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/photo"
	"github.com/patchdict/patchdict/restore"
	"github.com/patchdict/patchdict/samples"
)

func fewMotifs(t *testing.T, o jobs.Options, pictures ...*raster.Image) *jobs.Result {
	t.Helper()
	o.Method, o.Atoms, o.Iterations = learn.Convolutional, 8, 30
	var sources []photo.Source
	for _, p := range pictures {
		sources = append(sources, photo.Image("picture", p))
	}
	r, err := Learn(t.Context(), o, sources...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestOnlyWhatIsNoNoiseIsSaidToHaveMotifs(t *testing.T) {
	const side = 192
	rng, field := rand.New(rand.NewPCG(1, 1)), make([]float64, 4*side*side)
	for i := range field {
		field[i] = rng.NormFloat64()
	}
	white := func(x, y int) float64 { return field[y*2*side+x] }
	blurred := func(x, y int) (sum float64) {
		for i := range 25 {
			sum += white(x+i%5, y+i/5) / 5
		}
		return sum
	}
	lattice := func(x, y int) float64 {
		return white(x, y)/5 + 4*math.Exp(-math.Hypot(float64(x%11-5), float64(y%13-6)))
	}
	of := func(value func(x, y int) float64) *raster.Image {
		return testimage.Draw(side, side, func(x, y int) uint16 { return testimage.Shade(0.5 + value(x, y)/10) })
	}
	page, _ := samples.Image("page")
	for _, c := range []struct {
		name    string
		picture *raster.Image
		options jobs.Options
		isNoise bool
	}{
		{"white", of(white), jobs.Options{}, true},
		{"white, with its mean", of(white), jobs.Options{SkipHighpass: true}, true},
		{"high-passed", of(func(x, y int) float64 { return white(x+1, y) - white(x, y) }), jobs.Options{}, true},
		{"blurred", of(blurred), jobs.Options{}, true},
		{"lattice", of(lattice), jobs.Options{}, false},
		{"photo", testimage.Photo(side, side, 3), jobs.Options{Color: true}, false},
		{"text", raster.From(page, 1).Band(0, 100), jobs.Options{}, false},
	} {
		r := fewMotifs(t, c.options, c.picture)
		if *r.Summary.BeatsNoise == c.isNoise || strings.Contains(r.Verdict, "shapes that recur") == c.isNoise {
			t.Errorf("%s: %s", c.name, r.Verdict)
		}
		if c.isNoise && len(r.Summary.Motifs) > 0 {
			t.Errorf("%s has the motifs %v", c.name, r.Summary.Motifs)
		}
		if !c.isNoise && strings.Contains(r.Verdict, "none is distinct") != (len(r.Summary.Motifs) == 0) {
			t.Errorf("%s has the motifs %v: %s", c.name, r.Summary.Motifs, r.Verdict)
		}
		// Noise is its own model. Two squares of it vary by a few hundredths.
		if ratio := *r.Summary.CostHeldOutNoise / *r.Summary.CostHeldOut; c.isNoise && math.Abs(ratio-1) > 0.05 {
			t.Errorf("%s: %s", c.name, r.Verdict)
		}
	}
}

// With an atom for every few patches, learning finds patches that agree by chance.
func TestSmallPicturesOfNoiseHaveNoMotifs(t *testing.T) {
	for seed, side := range []int{96, 128} {
		rng := rand.New(rand.NewPCG(uint64(seed), 1))
		noise := testimage.Draw(side, side, func(_, _ int) uint16 { return testimage.Shade(0.5 + rng.NormFloat64()/10) })
		o := jobs.Options{Method: learn.Convolutional, Patch: 12, Iterations: 60}
		r, err := Learn(t.Context(), o, photo.Image("noise", noise))
		if err != nil {
			t.Fatal(err)
		}
		if len(r.Summary.Motifs) > 0 {
			t.Errorf("noise of the side %d has the motifs %v", side, r.Summary.Motifs)
		}
	}
}

func TestTheVerdictDoesNotDenyMotifsThatWereNotHeldOut(t *testing.T) {
	const side, pitch, patch = 192, 32, 12
	rng, heldOut := rand.New(rand.NewPCG(1, 1)), conv.HeldOut(0, image.Pt(side, side), patch)
	rings := map[image.Point]bool{}
	picture := testimage.Draw(side, side, func(x, y int) uint16 {
		value, cell := 0.3+0.02*rng.NormFloat64(), image.Rect(0, 0, pitch, pitch).Add(image.Pt(x-x%pitch, y-y%pitch))
		if !slices.ContainsFunc(heldOut, cell.Overlaps) {
			off := math.Hypot(float64(x%pitch-pitch/2), float64(y%pitch-pitch/2)) - 3
			value, rings[cell.Min] = value+0.4*math.Exp(-off*off), true
		}
		return testimage.Shade(value)
	})
	o := jobs.Options{Method: learn.Convolutional, Patch: patch, Atoms: 1, Iterations: 30}
	r, err := Learn(t.Context(), o, photo.Image("rings", picture))
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Summary.Motifs) == 0 || r.Summary.Motifs[0].Count != len(rings) {
		t.Fatalf("%d rings give %v", len(rings), r.Summary.Motifs)
	}
	if !strings.Contains(r.Verdict, "do not confirm the motifs") || !strings.Contains(r.Finding, "have found motifs") {
		t.Errorf("%s %s", r.Verdict, r.Finding)
	}
}

// leastCost returns the lasso's minimum for a grey square by plain coordinate descent, given one atom a column.
func leastCost(square *raster.Image, atoms mat.Matrix, side int, lambda float64) (cost float64) {
	_, count := atoms.Dims()
	places, width := square.Width+side-1, square.Width+2*side-2
	residual, weights := make([]float64, width*width), make([]float64, count*places*places)
	for i, v := range square.Pix {
		residual[(i/square.Width+side-1)*width+i%square.Width+side-1] = float64(v)
	}
	for range 200 {
		for j, old := range weights {
			k, corner, free := j%count, j/count/places*width+j/count%places, old
			for i := range side * side {
				free += atoms.At(i, k) * residual[corner+i/side*width+i%side]
			}
			weights[j] = math.Copysign(max(math.Abs(free)-lambda, 0), free)
			for i := range side * side {
				residual[corner+i/side*width+i%side] -= (weights[j] - old) * atoms.At(i, k)
			}
		}
	}
	for _, v := range residual {
		cost += v * v / 2
	}
	for _, w := range weights {
		cost += lambda * math.Abs(w)
	}
	return cost
}

func TestTheHeldOutCostsAreTheLassosMinimum(t *testing.T) {
	const side, lambda = 2, 0.02
	picture := testimage.Photo(64, 64, 1)
	r := fewMotifs(t, jobs.Options{Patch: side, Lambda: lambda}, picture)
	shape, _ := r.Dictionary.Shape()
	var own, dct float64
	for _, area := range conv.HeldOut(0, picture.Size(), side) {
		square := conv.Crop(conv.Detail(picture), area)
		own += leastCost(square, r.Dictionary.Atoms, side, lambda)
		dct += leastCost(square, dict.DCT(shape).Atoms, side, lambda)
	}
	// A precise code is within a thousandth of the minimum.
	if s := r.Summary; math.Abs(*s.CostHeldOut/own-1) > 1e-3 || math.Abs(*s.CostHeldOutDCT/dct-1) > 1e-3 {
		t.Errorf("the costs are %v and %v, for %v and %v", *s.CostHeldOut, *s.CostHeldOutDCT, own, dct)
	}
}

func TestOfManyPicturesOnlyPartsAreKept(t *testing.T) {
	source := photo.Image("picture", testimage.Photo(300, 280, 1))
	r, plan := new(jobs.Result), jobs.Plan{Options: jobs.Options{SkipHighpass: true}}
	s, err := readPictures(t.Context(), r, plan, slices.Repeat([]photo.Source{source}, 301), nil)
	if err != nil {
		t.Fatal(err)
	}
	if r.Summary.Images != 301 || len(s.all) != 101 || len(s.all[0].Pix) != 256*256 || s.whole.Width != 300 {
		t.Errorf("%d of %d pictures are kept, at %v", len(s.all), r.Summary.Images, s.all[0].Size())
	}
	if text := strings.Join(s.warnings.Texts, ""); !strings.Contains(text, "101 of the 301") {
		t.Error(text)
	}
}

func TestWorkOnBlocksRefusesConvolutionalAtoms(t *testing.T) {
	ctx, picture, y := t.Context(), testimage.Photo(40, 40, 1), mat.NewDense(64, 1, nil)
	r := fewMotifs(t, jobs.Options{}, picture)
	if *r.Summary.BeatsNoise || r.Summary.CostHeldOut != nil {
		t.Errorf("a small picture gives %s", r.Verdict)
	}
	d, source := r.Dictionary, photo.Image("picture", picture)
	for i, err := range []error{
		errorOf(restore.Approximate(ctx, picture, d, restore.ApproximateSettings{})),
		errorOf(restore.Curve(ctx, picture, d)),
		errorOf(restore.DenoiseWith(ctx, picture, d, 0.1, nil)),
		errorOf(restore.Inpaint(ctx, picture, raster.New(40, 40, 1), restore.InpaintSettings{Dictionary: d})),
		errorOf(measure.PSNR(d, y, 1)),
		errorOf(measure.Basis(d, y, nil)),
		errorOf(learn.Fit(ctx, y, learn.Settings{Method: learn.Overcomplete, Init: d})),
		errorOf(blocks.Learn(ctx, jobs.Options{Init: r}, source)),
		errorOf(evaluate.Evaluate(ctx, jobs.Options{}, []*jobs.Result{r}, source)),
	} {
		if !errors.Is(err, dict.ErrNoBlocks) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

func errorOf[Value any](_ Value, err error) error { return err }

// Spare atoms copy single rings and arcs, and rings at different places between the pixels.
func TestThinRingsMakeOneMotif(t *testing.T) {
	const pitch, across = 32, 5
	rng := rand.New(rand.NewPCG(1, 1))
	var centres [across * across][2]float64
	for i := range centres {
		centres[i] = [2]float64{10 + 12*rng.Float64(), 10 + 12*rng.Float64()}
	}
	picture := testimage.Draw(across*pitch, across*pitch, func(x, y int) uint16 {
		centre := centres[y/pitch*across+x/pitch]
		off := math.Hypot(float64(x%pitch)-centre[0], float64(y%pitch)-centre[1]) - 3.5
		return testimage.Shade(0.3 + 0.4*math.Exp(-off*off) + 0.015*rng.NormFloat64())
	})
	o := jobs.Options{Method: learn.Convolutional, Patch: 14, Atoms: 16, Iterations: 60}
	r, err := Learn(t.Context(), o, photo.Image("rings", picture))
	if err != nil {
		t.Fatal(err)
	}
	if motifs := r.Summary.Motifs; len(motifs) != 1 || motifs[0].Count != len(centres) {
		t.Errorf("%d rings give %v", len(centres), motifs)
	}
}
