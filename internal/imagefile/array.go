package imagefile

import (
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/npyfile"
	"github.com/patchdict/patchdict/internal/raster"
)

// Range maps the values of an array to the samples of an image.
type Range struct {
	// Black is the value that sample 0 stands for.
	Black float64
	// White is the value that the largest sample stands for.
	White float64
	// Fitted tells that the range was taken from the data, since no conventional one suits it.
	Fitted bool
	// Coarse tells that a fitted range merges unequal values, and leaves fewer
	// levels in use than 8 bits have.
	Coarse bool
}

// openArray reads the header of an array, and refuses one that is no image.
func openArray(r io.Reader) (*npyfile.Array, error) {
	array, err := npyfile.Open(r)
	if err != nil {
		return nil, err
	}
	if len(array.Shape) != 2 {
		return nil, refusal{fmt.Errorf("the array has the shape %v, and an image is a 2-D array", array.Shape)}
	}
	if !array.Numeric() {
		return nil, refusal{fmt.Errorf("the array holds %s", array.Type.Refusal())}
	}
	return array, nil
}

func arrayConfig(r io.Reader) (image.Config, error) {
	array, err := openArray(r)
	if err != nil {
		return image.Config{}, err
	}
	return image.Config{Width: array.Shape[1], Height: array.Shape[0]}, nil
}

func decodeArray(r io.Reader) (image.Image, error) {
	array, err := openArray(r)
	if err != nil {
		return nil, err
	}
	height, width := array.Shape[0], array.Shape[1]
	values, err := array.Read(width * height)
	if err != nil {
		return nil, err
	}
	place := func(i int) (row, column int) {
		if array.Fortran {
			return i % height, i / height
		}
		return i / width, i % width
	}
	if i := slices.IndexFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }); i >= 0 {
		row, column := place(i)
		return nil, refusal{fmt.Errorf("the array holds %v at row %d, column %d", values[i], row, column)}
	}
	span := rangeOf(string(array.Type), values)
	out := &Picture{Image: raster.New(width, height, 1), Deep: array.Type != "u1", Range: &span}
	levels := map[uint16]float64{} // the first few in use, each with a value that it stands for
	for i, v := range values {
		row, column := place(i)
		sample := span.sample(v)
		out.Pix[row*width+column] = sample
		if len(levels) < 256 {
			if other, used := levels[sample]; used && other != v {
				span.Coarse = true
			}
			levels[sample] = v
		}
	}
	span.Coarse = span.Coarse && span.Fitted && len(levels) < 256
	return out, nil
}

// rangeOf takes a conventional range where that loses little or nothing.
func rangeOf(dtype string, values []float64) Range {
	low, high := slices.Min(values), slices.Max(values)
	whole := low >= 0 && !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
	switch {
	case dtype == "u1":
		return Range{White: 255}
	case dtype == "u2":
		return Range{White: raster.White}
	case low/2 == high/2, low >= 0 && high <= 1 && high-low > 1.0/16:
		return Range{White: 1}
	case whole && high <= 255:
		return Range{White: 255}
	case whole && high <= raster.White:
		return Range{White: raster.White}
	case low > 0 && high-low > high/16: // zero stays black, so that a gain changes nothing
		low = 0
	}
	return Range{Black: low, White: high, Fitted: true}
}

// Rescale brings p to the range of other, if either was fitted to its own
// extremes, so that equal samples stand for equal values. It fails if only one
// of them is an array, since their units are then unknown.
func (p *Picture) Rescale(other *Picture) error {
	fitted := func(p *Picture) bool { return p.Range != nil && p.Range.Fitted }
	if !fitted(p) && !fitted(other) {
		return nil
	}
	if p.Range == nil || other.Range == nil {
		return errors.New("an array with a range of its own can be held only against another .npy in the same units")
	}
	for i, v := range p.Pix {
		p.Pix[i] = other.Range.sample(p.Range.value(v))
	}
	p.Range = other.Range
	return nil
}

// Stretch returns the ratio of p's range to the one in which σ and PSNR are
// meant. It is 1, except for an array that overshoots a conventional range, as
// one on 0..255 with unclipped noise does.
func (p *Picture) Stretch() float64 {
	for _, white := range []float64{1, 255, raster.White} {
		if r := p.Range; r != nil && r.Fitted && r.Black > -white && r.White > white/4 && r.White < 2*white {
			return (r.White - r.Black) / white
		}
	}
	return 1
}

// sample returns the sample nearest to value. It halves each term, so that no difference overflows.
func (r Range) sample(value float64) uint16 {
	return raster.Sample((value/2 - r.Black/2) / (r.White/2 - r.Black/2))
}

// value returns the value that sample stands for.
func (r Range) value(sample uint16) float64 {
	share := float64(sample) / raster.White
	return r.Black*(1-share) + r.White*share
}
