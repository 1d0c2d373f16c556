package conv

import (
	"cmp"
	"context"
	"math"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
)

// typicalLength returns the root mean square length of the pictures' patches.
func typicalLength(pictures []*raster.Image, side int) float64 {
	var energy, pixels float64
	for _, p := range pictures {
		for y := range p.Height {
			energy += float64(kernel.Dot(p.Row(y), p.Row(y)))
		}
		pixels += float64(p.Area())
	}
	return math.Sqrt(energy/pixels) * float64(side)
}

// LambdaFor returns the λ at which the codes of the pictures have about keep terms for each patch of their
// area, if any λ does, and those codes. It sets out from guess, unless that is 0. Pictures
// that are all zero give 0.
func LambdaFor(ctx context.Context, atoms *Atoms, pictures []*raster.Image, keep, guess float64) ([]*Code, float64, error) {
	const tries, near, furthest = 12, 0.02, 0.7
	var codes []*Code
	wanted := 0.0
	for _, p := range pictures {
		codes = append(codes, NewCode(atoms, p))
		wanted += keep * float64(p.Area()) / float64(atoms.side*atoms.side)
	}
	typical := typicalLength(pictures, atoms.side)
	if typical == 0 {
		return codes, 0, nil
	}
	// The logarithm of the count falls about in line with that of λ, so secants find it.
	at, slope := math.Log(cmp.Or(guess, typical/2)), -1.5
	var before, missedBefore float64
	for try := range tries {
		count := 0.5
		for _, code := range codes {
			if _, err := code.Solve(ctx, math.Exp(at), Precise); err != nil {
				return codes, 0, err
			}
			count += float64(code.Count())
		}
		missed := math.Log(count / wanted)
		if math.Abs(missed) < near || try == tries-1 {
			break
		}
		if try > 0 {
			slope = min((missed-missedBefore)/(at-before), -0.5)
		}
		before, missedBefore = at, missed
		at += min(max(-missed/slope, -furthest), furthest)
	}
	return codes, math.Exp(at), nil
}
