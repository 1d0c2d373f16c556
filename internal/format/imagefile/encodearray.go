package imagefile

import (
	"io"
	"iter"
	"slices"

	"github.com/patchdict/patchdict/internal/format/fitsfile"
	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// encodeArray writes FITS with the input's axes, or a .npy. That has one axis of frames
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
			read := p.pixelOnUnitRange
			if o.isFITS() || p.Units != nil || p.keepsUnits {
				read = p.pixelIn(p.ownUnits())
			}
			for row := range p.rows(planar, read) {
				if !yield(row) {
					return
				}
			}
		}
	}
	if o.isFITS() {
		return fitsfile.Write(w, o.typeOf(first), shape, m.Cards, rows)
	}
	return npyfile.WriteAs(w, o.typeOf(first), shape, rows)
}
