package restoring

import (
	"context"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/restore"
)

// contender is a dictionary of an approximation, with its errors on the frames so far.
type contender struct {
	*dict.Dictionary
	// stored is the error of the pixels as they would be stored.
	stored errorTally
	// curve holds the error for each number of atoms, if that is to be plotted.
	curve []errorTally
}

// approximate returns a band, which is that share of its frame, as it would be stored
// with keep atoms a block. It counts the error.
func (c *contender) approximate(ctx context.Context, band *imagefile.Picture, share float64, keep int,
	progress parallel.Progress) (*imagefile.Picture, error) {
	settings := restore.ApproximateSettings{Keep: min(keep, c.Len()), Progress: progress}
	img, err := restore.Approximate(ctx, band.Image, c.Dictionary, settings)
	if err != nil {
		return nil, err
	}
	rebuilt := storedAs(band, img)
	c.stored.meanSquares += share * rebuilt.MeanSquareError(band.Image)
	return rebuilt, nil
}

// addCurve counts the errors of a frame for each number of atoms.
func (c *contender) addCurve(ctx context.Context, p *imagefile.Picture) error {
	curve, err := restore.Curve(ctx, p.Image, c.Dictionary)
	if err != nil {
		return err
	}
	if c.curve == nil {
		c.curve = make([]errorTally, len(curve))
	}
	for k, psnr := range curve {
		c.curve[k].addPSNR(psnr)
	}
	return nil
}

// psnrs returns the curve in decibels.
func (c *contender) psnrs() (curve []float64) {
	for _, tally := range c.curve {
		curve = append(curve, float64(tally.psnr()))
	}
	return curve
}
