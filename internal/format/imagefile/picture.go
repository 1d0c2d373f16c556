package imagefile

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/warning"
)

// Picture is a decoded frame.
type Picture struct {
	*raster.Image
	// Deep says that the file has more than 8 bits a sample.
	Deep bool
	// Transparent says that the image has been laid over white.
	Transparent bool
	// Units turn the samples into the file's own values. They are nil for an
	// ordinary picture.
	Units *Units
	// Holes is white where a pixel is transparent or NaN, if [Options] ask for holes.
	// It is nil if there are none.
	Holes *raster.Image
	// keepsUnits is Options.OwnUnits.
	keepsUnits bool
	// originals holds the file's values beside holes, if float32 may have rounded them.
	originals []float64
	// exact holds the values to write instead of the samples, and NaN where there is none.
	exact []float64
	// alpha is nil unless the file is carried to one that keeps it.
	alpha    *raster.Image
	metadata metadata.Metadata
	// written is the type that the output gives the values back in, or empty if it has its usual one.
	written entries.Type
	// planes is the number of pictures in a row that are the channels of one frame of the file.
	planes int
	// fileWarnings are those of the file as a whole.
	fileWarnings []warning.Warning
}

// Units say that a sample s stands for the value Origin + s·Step of an array.
type Units struct{ Origin, Step float64 }

// Value returns the array's value of a sample.
func (u Units) Value(sample float32) float64 { return u.Origin + float64(sample)*u.Step }

// sample undoes Value, before rounding.
func (u Units) sample(value float64) float64 { return (value - u.Origin) / u.Step }

// unitsOf8Bits holds 0..255 as an ordinary picture does.
var unitsOf8Bits = Units{Step: 255.0 / raster.White}

// ownUnits returns the units of p's file, which an ordinary picture has too.
func (p *Picture) ownUnits() Units {
	switch {
	case p.Units != nil:
		return *p.Units
	case p.Deep:
		return Units{Step: 1}
	}
	return unitsOf8Bits
}

// Span returns the distance from black to white, in the file's own units.
func (p *Picture) Span() float64 { return (p.White - p.Black) * p.ownUnits().Step }

// Brightness returns the mean distance of the samples from black, as a share of the
// distance from black to white.
func (p *Picture) Brightness() float64 {
	sum := 0.0
	for _, v := range p.Pix {
		sum += math.Abs(float64(v) - p.Black)
	}
	return sum / float64(len(p.Pix)) / math.Abs(p.White-p.Black)
}

// checkStatedRange refuses a range that a float32 cannot tell p's values apart on,
// and warns if they lie far outside it.
func (p *Picture) checkStatedRange(r Range) error {
	const (
		outside   = 4    // This many times the range is no overshoot of noise.
		swamped   = 1e-6 // Values that differ by less of their distance from black are lost in rounding.
		overflows = 1e12 // Squares of more than this, or of less than its inverse, are not safe.
	)
	lowest, highest := p.Extremes()
	low, high := p.ownUnits().Value(lowest), p.ownUnits().Value(highest)
	length := r.White - r.Black
	reach := max(high-r.Black, r.White-low) / length
	least := max(swamped*math.Abs(low-r.Black), length/overflows)
	switch spread := high - low; {
	case reach > overflows || spread > 0 && spread < least:
		return fmt.Errorf("the values run from %.6g to %.6g, and cannot be worked on a range from %.6g to %.6g",
			low, high, r.Black, r.White)
	case reach > outside:
		p.fileWarnings = append(slices.Clip(p.fileWarnings), warning.New(warning.OutsideRange,
			"the values run from %.6g to %.6g, far outside the stated range from %.6g to %.6g",
			low, high, r.Black, r.White))
	}
	return nil
}

// Warnings returns what was decided for the user in decoding.
func (p *Picture) Warnings() []warning.Warning {
	warnings := slices.Clone(p.fileWarnings)
	if p.Transparent && p.Holes == nil {
		warnings = append(warnings, warning.New(warning.Transparent, "transparent pixels were laid over white"))
	}
	return warnings
}

// pictureOf decodes a frame, as it is stored.
func (f *File) pictureOf(next frame, channels int) (*Picture, error) {
	decode := f.ordinaryPicture
	if f.layout.numbers != "" {
		decode = f.arrayPicture
	}
	p, err := decode(next, channels)
	if err != nil {
		return nil, err
	}
	if err := f.markMissing(p, next); err != nil {
		return nil, err
	}
	p.fileWarnings, p.planes, p.metadata, p.written = f.warnings, f.Planes, f.metadata, f.written
	if !f.holes {
		p.Holes = nil
	}
	return p, nil
}

func (f *File) ordinaryPicture(next frame, channels int) (*Picture, error) {
	decoded, err := next.picture()
	if err != nil {
		return nil, err
	}
	p := &Picture{Deep: raster.Deep(decoded), Transparent: raster.Transparent(decoded)}
	if known, ok := decoded.(*Picture); ok {
		*p = *known
		decoded = known.Image
	}
	if decoded.Bounds().Size() != f.layout.size {
		return nil, fmt.Errorf("its header says %v, and its pixels are %v", f.layout.size, decoded.Bounds().Size())
	}
	channels = cmp.Or(channels, f.channels(), raster.Channels(decoded))
	// The frames of a stack must be alike, so only its header can give them alpha.
	hasAlpha := f.layout.alpha && f.Planes == 1 || p.Transparent && f.Frames == f.Planes
	if _, isLaidOver := decoded.(*raster.Image); f.keepsAlpha && hasAlpha && !isLaidOver {
		decoded, p.alpha = withoutAlpha(decoded)
		p.Transparent = false
	}
	p.Image = raster.From(decoded, channels)
	if f.holes && p.Transparent && p.Holes == nil {
		p.markTransparent(decoded)
	}
	if f.span.stated {
		p.Image = p.WithLevels(f.span.levels(p.ownUnits(), p.Whole))
	}
	return p, nil
}

func (f *File) arrayPicture(next frame, channels int) (*Picture, error) {
	h := f.layout
	h.channels = f.channels()
	units := f.span.unitsFor(h.numbers)
	levels := f.span.levels(units, hasOwnRange(h.numbers))
	stored := levels.New(h.size.X, h.size.Y, h.channels)
	p := &Picture{Image: stored, Deep: h.numbers != entries.Uint8, Units: &units}
	colours := min(h.channels, 3)
	if f.holes && !h.numbers.FitsSingle() {
		p.originals = make([]float64, h.size.X*h.size.Y*colours)
	}
	err := next.values(func(first, step int, values []float64) {
		for i, v := range values {
			at := first + i*step
			if p.originals != nil && at%h.channels < colours {
				p.originals[at/h.channels*colours+at%h.channels] = v
			}
			if isMissing(v) || f.masked(at) {
				p.markHole(at / h.channels)
			} else {
				stored.Pix[at] = float32(units.sample(v))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if holes := p.Holes; holes != nil && f.regions {
		p.leaveOut(func(pixel int) bool { return holes.Pix[pixel] > 0 })
	} else if holes != nil && !f.holes {
		return nil, missingPixel(slices.Index(p.Holes.Pix, raster.White), p.Width)
	}
	if h.channels == 4 && f.keepsAlpha {
		p.Image, p.alpha = p.Pick(0, 3), p.Pick(3, 1)
	} else if h.channels == 4 {
		p.layOverWhite(f.span.stated)
	}
	p.Image = raster.From(p.Image, cmp.Or(channels, p.Channels))
	return p, nil
}
