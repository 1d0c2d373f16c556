package motif

import (
	"context"
	"fmt"
	"image"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/num/null"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/jobs"
)

// judge holds the lasso's cost on the held-out squares against that of as many DCT atoms, and
// against that of noise. Atoms that fit only the pictures' spectrum beat the DCT too, but not the noise.
func judge(ctx context.Context, r *jobs.Result, s *pictures) error {
	const draws = 8 // This many show how much the cost of noise varies.
	d, summary := r.Dictionary, &r.Summary
	shape, _ := d.Shape()
	squares, sources := heldOutSquares(s.all, shape.Side)
	if len(squares) == 0 {
		unknown := "whether the atoms mean anything"
		if len(d.Motifs) > 0 {
			unknown = "whether the motifs hold beyond the parts that were learned"
		}
		r.Verdict = "No part with any detail could be held out, so there is no telling " + unknown +
			". Larger images or a smaller --patch help."
		r.Finding = "They are untested."
		summary.BeatsNoise = new(false)
		return nil
	}
	dct, err := DCT(shape, d.Len(), squares)
	if err != nil {
		return err
	}
	atoms, lambda := Atoms(d.Atoms, shape), d.Convolution.Lambda
	ofNoise, rng := make([]float64, draws), random.New(d.Settings.Seed, random.Noise)
	for i := range ofNoise {
		ofNoise[i] = cost(ctx, atoms, conv.NoiseLike(squares, sources, shape.Side, rng), lambda)
	}
	trial := null.OfDraws(cost(ctx, atoms, squares, lambda), ofNoise)
	summary.CostHeldOut, summary.CostHeldOutNoise = &trial.Figure, &trial.Noise
	summary.CostHeldOutDCT = new(cost(ctx, dct, squares, lambda))
	summary.BeatsNoise = new(trial.Below())

	r.Verdict = fmt.Sprintf("Held-out parts cost %.4g to code, and %.4g with as many DCT atoms. "+
		"Noise of the same spectrum and strength costs %.4g", *summary.CostHeldOut, *summary.CostHeldOutDCT,
		*summary.CostHeldOutNoise)
	conclusion, finding := conclude(trial.Below(), len(d.Motifs) > 0)
	r.Verdict, r.Finding = r.Verdict+conclusion, finding
	return ctx.Err()
}

// conclude words the test of the cost together with that of the motifs, since either may pass without the other.
func conclude(costsLess, hasMotifs bool) (conclusion, finding string) {
	switch {
	case costsLess && hasMotifs:
		return ", so the atoms have found shapes that recur.", "They are good: they have found shapes that recur."
	case costsLess:
		return ", so the atoms have found shapes that recur. But none is distinct enough to be counted as a motif.",
			"They have found shapes that recur, but none that can be counted."
	case hasMotifs:
		return ", which is not clearly more. So those parts do not confirm the motifs, which may be too rare or " +
				"too faint to change the cost.",
			"They have found motifs that the held-out parts do not confirm: check those by eye."
	}
	return ", which is not clearly more, so there is no sign of any motif.",
		"They are poor: they have found no shape that recurs more than in noise."
}

// heldOutSquares returns some of the squares that learning left out, or none if all of those are flat.
// It also returns the pictures that have such squares.
func heldOutSquares(pictures []*raster.Image, side int) (squares, sources []*raster.Image) {
	const mostPixels, fewest = 1 << 16, 8
	var parts []conv.Part
	for i, p := range pictures {
		isOutside := func(area image.Rectangle) bool { return !p.Region.Holds(area) }
		areas := slices.DeleteFunc(conv.HeldOut(i, p.Size(), side), isOutside)
		for _, area := range areas {
			parts = append(parts, conv.Part{Picture: p, Area: area})
		}
		if len(areas) > 0 {
			sources = append(sources, p)
		}
	}
	if len(parts) == 0 {
		return nil, nil
	}
	squares = conv.CropSome(parts, max(fewest, mostPixels/(parts[0].Area.Dx()*parts[0].Area.Dy())))
	for _, square := range squares {
		if low, high := square.Extremes(); high-low > blank {
			return squares, sources
		}
	}
	return nil, nil
}

// blank is a contrast below one step of a 16-bit picture.
const blank = 1e-5

// cost returns the lasso's cost of all the squares. It means nothing once ctx is done.
func cost(ctx context.Context, atoms *conv.Atoms, squares []*raster.Image, lambda float64) float64 {
	each := make([]float64, len(squares))
	parallel.Each(len(squares), func(i int) {
		code := conv.NewCode(atoms, squares[i])
		_, _ = code.Solve(ctx, lambda, conv.Precise)
		each[i] = code.Cost()
	})
	return floats.Sum(each)
}
