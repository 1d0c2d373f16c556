package imagefile

import (
	"math"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/raster"
)

// hasOwnRange reports whether black and white follow from the type of an array. The
// empty type is that of an ordinary picture.
func hasOwnRange(t entries.Type) bool { return t == "" || t == entries.Uint8 || t == entries.Uint16 }

func rangeOfType(t entries.Type) Range {
	if t == entries.Uint8 {
		return Range{White: math.MaxUint8}
	}
	return Range{White: math.MaxUint16}
}

// extremes are the least and the largest of some values.
type extremes struct{ low, high float64 }

var noValues = extremes{low: math.Inf(1), high: math.Inf(-1)}

// fillUnitRange reports whether the values lie on 0..1 so plainly that it is no guess.
func (e extremes) fillUnitRange() bool { return e.low >= 0 && e.high <= 1 && e.high-e.low > 0.5 }

// usualRange returns the first of 0..1, 0..255 and 0..65535 that holds the values,
// but for the overshoot of noise. Values that none of them suits get their own
// extremes.
func (e extremes) usualRange() Range {
	const faint = 1.0 / (1 << 14) // Values that span less of a range are not meant on it.
	spread := e.high/2 - e.low/2  // Halves do not overflow.
	signed := e.low < -e.high/2
	for _, white := range []float64{1, math.MaxUint8, math.MaxUint16} {
		if e.low <= -white || e.high >= 2*white {
			continue
		}
		if spread > 0 && 2*spread < faint*white || signed && white > 1 && e.high < white/4 {
			break
		}
		return Range{White: white}
	}
	switch {
	case spread == 0:
		return Range{Black: min(e.low, 0), White: max(e.high, 0)}
	case !signed && spread > e.high/32: // Zero stays black, so that a gain changes nothing.
		return Range{White: e.high}
	}
	return Range{Black: e.low, White: e.high}
}

// span is what a run has decided about a file's values.
type span struct {
	Range
	// values are those of all measured data in the run.
	values extremes
	// stated says that the user gave the range.
	stated bool
}

// unitsFor returns units in which a float32 holds values of the given type well.
// Nearly always a sample is the value itself.
func (s span) unitsFor(t entries.Type) Units {
	const (
		comfortable = 24      // Sums of squares are safe within this many powers of two from 1.
		narrow      = 1 << 10 // Values that agree in so many parts have their common part taken off.
	)
	switch {
	case t == entries.Uint8:
		return unitsOf8Bits
	case t == entries.Uint16:
		return Units{Step: 1}
	case t == entries.Float64 && s.Range == Range{White: 1}:
		// An 8-bit or 16-bit picture that was divided by its white is then exact again.
		return Units{Step: 1.0 / raster.White}
	}
	u := Units{Step: 1}
	size := max(-s.values.low, s.values.high)
	if spread := s.values.high - s.values.low; spread < size/narrow && !t.FitsSingle() {
		u.Origin = s.values.low
		size = spread
	}
	if _, exponent := math.Frexp(size); exponent > comfortable || exponent < -comfortable {
		u.Step = math.Ldexp(1, exponent-1)
	}
	return u
}

// levels returns black and white as samples.
func (s span) levels(u Units, whole bool) raster.Levels {
	l := raster.Levels{Black: u.sample(s.Black), White: u.sample(s.White), Whole: whole}
	if math.Abs(l.White-raster.White) < 1e-6 { // This is the rounding error of the units.
		l.White = raster.White
	}
	return l
}
