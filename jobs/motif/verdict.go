package motif

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
)

// judge holds the lasso's cost on the held-out squares against that of as many DCT atoms, and
// against that of noise. Atoms that fit only the pictures' spectrum beat the DCT too, but not the noise.
func judge(ctx context.Context, r *jobs.Result, s *pictures) error {
	const fewestOfNoise = 16 // This many show how much the cost of noise varies.
	d, summary := r.Dictionary, &r.Summary
	shape, _ := d.Shape()
	squares, sources := heldOutSquares(s.all, shape.Side)
	if len(squares) == 0 {
		r.Verdict = "No part with any detail could be held out, so there is no telling whether the atoms mean anything."
		r.Finding = "They are untested."
		s.warnings.Add(warning.New(warning.NothingHeldOut,
			"the atoms are untested; larger images or a smaller --patch help"))
		return nil
	}
	dct, err := DCT(shape, d.Len(), squares)
	if err != nil {
		return err
	}
	atoms, lambda := Atoms(d.Atoms, shape), d.Convolution.Lambda
	noise := conv.NoiseLike(squares, sources, max(len(squares), fewestOfNoise),
		random.New(d.Settings.Seed, random.Noise))
	own, ofNoise := costs(ctx, atoms, squares, lambda), costs(ctx, atoms, noise, lambda)
	summary.CostHeldOut = new(floats.Sum(own))
	summary.CostHeldOutDCT = new(floats.Sum(costs(ctx, dct, squares, lambda)))
	summary.CostHeldOutNoise = new(stat.Mean(ofNoise, nil) * float64(len(own)))

	r.Verdict = fmt.Sprintf("Held-out parts cost %.4g to code, and %.4g with as many DCT atoms. "+
		"Noise of the same spectrum costs %.4g", *summary.CostHeldOut, *summary.CostHeldOutDCT,
		*summary.CostHeldOutNoise)
	if clearlyBelow(own, ofNoise) {
		r.Verdict += ", so the atoms have found shapes that recur."
		r.Finding = "They are good: they have found shapes that recur."
	} else {
		r.Verdict += ", which is not clearly more, so there is no sign of any motif."
		r.Finding = "They are poor: they have found no shape that recurs more than in noise."
		s.warnings.Add(warning.New(warning.NoMotifs, "the atoms code the held-out parts no better than noise"))
	}
	return ctx.Err()
}

// heldOutSquares returns some of the squares that learning left out, or none if all of those are flat.
// It also returns the pictures that have such squares.
func heldOutSquares(pictures []*raster.Image, side int) (squares, sources []*raster.Image) {
	const mostPixels, fewest = 1 << 16, 8
	var parts []conv.Part
	for i, p := range pictures {
		areas := slices.DeleteFunc(conv.HeldOut(i, p.Size(), side), func(area image.Rectangle) bool { return !p.Region.Holds(area) })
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

// costs returns the lasso's cost of each square. They mean nothing once ctx is done.
func costs(ctx context.Context, atoms *conv.Atoms, squares []*raster.Image, lambda float64) []float64 {
	each := make([]float64, len(squares))
	parallel.Each(len(squares), func(i int) {
		code := conv.NewCode(atoms, squares[i])
		_, _ = code.Solve(ctx, lambda, conv.Precise)
		each[i] = code.Cost()
	})
	return each
}

// clearlyBelow reports whether the mean of own lies further below that of noise than other draws of noise would.
func clearlyBelow(own, noise []float64) bool {
	const errors, leastShare = 4, 0.02
	mean, deviation := stat.MeanStdDev(noise, nil)
	standardError := deviation * math.Sqrt(1/float64(len(own))+1/float64(len(noise)))
	return mean-stat.Mean(own, nil) > max(errors*standardError, leastShare*mean)
}
