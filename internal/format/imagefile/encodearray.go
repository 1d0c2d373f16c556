package imagefile

import (
	"io"
	"iter"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/format/fitsfile"
	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/raster"
)

// encodeArray writes FITS with the input's axes, or float64 in a .npy. That has one axis of frames
// at most, so that it can be read again. The channels come before the rows in FITS, and in the
// .npy of a single frame that had separate ones so.
func (o Output) encodeArray(w io.Writer, m metadata.Metadata, first *Picture, count int,
	frames iter.Seq[*Picture]) error {
	planar := o.isFITS() || m.Planar && m.Separate && count == 1
	var shape []int
	switch {
	case o.isFITS() && entries.Count(m.Axes) == count:
		shape = slices.Clone(m.Axes)
	case count > 1:
		shape = []int{count}
	}
	switch {
	case first.Channels == 1:
		shape = append(shape, first.Height, first.Width)
	case planar:
		shape = append(shape, first.Channels, first.Height, first.Width)
	default:
		shape = append(shape, first.Height, first.Width, first.Channels)
	}
	rows := func(yield func([]float64) bool) {
		for p := range frames {
			if !p.eachRow(planar, o.isFITS() || p.Units != nil || p.keepsUnits, yield) {
				return
			}
		}
	}
	if !o.isFITS() {
		return npyfile.Write(w, shape, rows)
	}
	t := first.storedType()
	if !first.Whole && !first.numbers.FitsSingle() {
		t = entries.Float64
	}
	return fitsfile.Write(w, t, shape, m.Cards, rows)
}

// eachRow yields the values of p, in the file's own units or else on 0..1, as long as more are wanted.
func (p *Picture) eachRow(planar, inOwnUnits bool, yield func([]float64) bool) (more bool) {
	passes, units := 1, p.ownUnits()
	if planar {
		passes = p.Channels
	}
	values := make([]float64, p.Width*p.Channels/passes)
	for pass := range passes {
		for y := range p.Height {
			for i := range values {
				at := (y*len(values)+i)*passes + pass
				switch sample := p.Pix[at]; {
				case p.exact != nil && !math.IsNaN(p.exact[at]):
					values[i] = p.exact[at]
				case !inOwnUnits:
					values[i] = raster.Ordinary.Share(sample)
				case p.Whole:
					values[i] = math.Round(units.Value(sample))
				default:
					values[i] = units.Value(sample)
				}
			}
			if !yield(values) {
				return false
			}
		}
	}
	return true
}
