package imagefile

import (
	"io"
	"iter"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/format/tifffile"
)

func (o Output) encodeTIFF(w io.Writer, m metadata.Metadata, first *Picture, count int,
	frames iter.Seq[*Picture]) error {
	stack := tifffile.Stack{Frames: count, Height: first.Height, Width: first.Width, Channels: first.Channels,
		Type: o.typeOf(first), Metadata: m}
	pages := tifffile.NewWriter(w, stack)
	for p := range frames {
		if err := pages.WriteFrame(p.rows(m.Planar, p.tiffPixel(stack))); err != nil {
			return err
		}
	}
	return nil
}

// tiffPixel returns a function that gives the values of a pixel as the stack stores them.
func (p *Picture) tiffPixel(stack tifffile.Stack) pixelReader {
	own, colours := p.pixelIn(p.ownUnits()), p.Channels
	if p.alpha != nil {
		colours--
	}
	// In an ordinary picture a pixel is missing only if all its colours bear the mark.
	marked := 1
	if hasOwnRange(stack.Type) && !stack.Separate {
		marked = colours
	}
	return func(values []float64, pixel int) {
		own(values, pixel)
		if stack.Black > 0 {
			for c, v := range values[:colours] {
				values[c] = max(float64(stack.Black)-v, 0)
			}
		}
		if stack.NoData == nil {
			return
		}
		isData := func(v float64) bool { return stack.Type.Nearest(v) != *stack.NoData }
		for group := range slices.Chunk(values[:colours], marked) {
			if !slices.ContainsFunc(group, isData) {
				group[0] = beside(*stack.NoData, stack.Type)
			}
		}
	}
}

// beside returns the value of the type that is next to a mark for no data, towards zero if there is one.
// A restored pixel that falls on the mark takes it, so that it does not pass for missing.
func beside(mark float64, t entries.Type) float64 {
	towards := 0.0
	if mark == 0 {
		towards = 1
	}
	switch t {
	case entries.Float32:
		return float64(math.Nextafter32(float32(mark), float32(towards)))
	case entries.Float64:
		return math.Nextafter(mark, towards)
	}
	return mark + math.Copysign(1, towards-mark)
}
