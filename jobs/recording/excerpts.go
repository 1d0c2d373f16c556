package recording

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/jobs"
)

// excerptLength is the number of signals in an excerpt.
const excerptLength = 500

// Timeline holds signals in their order, so that excerpts can be chosen once the atoms are known.
type Timeline struct {
	// heard holds all signals but the silence, and learned those of them that were learned from.
	heard, learned selection
	// before counts the recording's signals that came before these.
	before int
}

// TimelineOf returns that of the columns of y, which were all learned from, and follow so many other signals.
func TimelineOf(y mat.Matrix, before int) *Timeline {
	var all selection
	all.add(y)
	return &Timeline{heard: all, learned: all, before: before}
}

// Excerpts returns one for each atom of d. It lies about the signal in which the atom stands out most from the others.
// Atoms share a stretch in which they stand out at least half as much, so that they can be compared over time.
func (t *Timeline) Excerpts(d *dict.Dictionary) []jobs.Excerpt {
	coder := d.Coder(dict.Coding{})
	typical := typicalLength(coder, t.learned)
	peaks := t.peaks(d, coder, typical)
	total := t.heard.ends[len(t.heard.ends)-1]
	length := min(excerptLength, total)
	excerpts := make([]jobs.Excerpt, d.Len())
	for k, own := range peaks {
		if excerpts[k].Coefficients != nil {
			continue
		}
		first := min(max(own.signal-length/2, 0), total-length)
		heard := t.heard.between(first, first+length)
		x := coder.Encode(heard.dense())
		within := make([]peak, d.Len())
		raise(within, asRows(x), heard.chosen, typical)
		for atom, here := range within {
			if atom != k && (excerpts[atom].Coefficients != nil || here.height < peaks[atom].height/2) {
				continue
			}
			excerpts[atom] = jobs.Excerpt{First: t.before + first, Coefficients: make([]float64, length)}
			for i, signal := range heard.chosen {
				excerpts[atom].Coefficients[signal-first] = x.At(atom, i)
			}
		}
	}
	return excerpts
}

// peak is the signal in which an atom stands out most. Its height is the square of the atom's coefficient, over the
// squares of the other coefficients and of a typical code's length. A pop that moves all atoms is thus no peak.
type peak struct {
	signal int
	height float64
}

// peaks returns each atom's peak among the signals that were learned from.
func (t *Timeline) peaks(d *dict.Dictionary, coder *dict.Coder, typical float64) []peak {
	var found [kernel.ColumnJobs][]peak
	var encoders [kernel.ColumnJobs]rowEncoder
	for job := range found {
		found[job] = slices.Repeat([]peak{{signal: t.learned.chosen[0]}}, d.Len())
		encoders[job] = newRowEncoder(d, coder)
	}
	kernel.EachColumns(t.learned.T(), func(job, first int, run kernel.Matrix[float64]) {
		raise(found[job], encoders[job](run), t.learned.chosen[first:], typical)
	})
	peaks := found[0]
	for _, others := range found[1:] {
		for k, other := range others {
			if other.height > peaks[k].height {
				peaks[k] = other
			}
		}
	}
	return peaks
}

// rowEncoder codes signals, one a row, and may overwrite them. Its codes are rows too, and last until its next call.
type rowEncoder func(signals kernel.Matrix[float64]) kernel.Matrix[float64]

// newRowEncoder applies the filters of a basis without the coder's copies. ICA learns from all of a long recording,
// and those copies would add a third to its time.
func newRowEncoder(d *dict.Dictionary, coder *dict.Coder) rowEncoder {
	if coder.Coding != (dict.Coding{}) {
		return func(signals kernel.Matrix[float64]) kernel.Matrix[float64] {
			return asRows(coder.Encode(signals.Dense().T()))
		}
	}
	filters := kernel.View(d.Filters.T())
	var codes kernel.Matrix[float64]
	return func(signals kernel.Matrix[float64]) kernel.Matrix[float64] {
		for i := 0; i < signals.Rows && d.Means != nil; i++ {
			floats.Sub(signals.Row(i), d.Means.RawVector().Data)
		}
		if codes.Rows != signals.Rows {
			codes = kernel.New[float64](signals.Rows, d.Len())
		}
		kernel.Mul(codes, signals, filters)
		return codes
	}
}

// asRows returns a copy of the columns of x, one a row.
func asRows(x *mat.Dense) kernel.Matrix[float64] { return kernel.View(mat.DenseCopyOf(x.T())) }

// raise replaces each peak for which the codes hold a higher one. They are those of the given signals, one a row,
// and are overwritten.
func raise(peaks []peak, codes kernel.Matrix[float64], signals []int, typical float64) {
	for i := range codes.Rows {
		code := codes.Row(i)
		floats.Scale(1/typical, code)
		energy := floats.Dot(code, code)
		for k, v := range code {
			if others := 1 + (energy - v*v); v*v > peaks[k].height*others {
				peaks[k] = peak{signals[i], v * v / others}
			}
		}
	}
}

// typicalLength returns the mean length of the codes of some evenly spaced signals, or 1 if those are zero.
func typicalLength(coder *dict.Coder, s selection) float64 {
	const about = 256
	step := max(len(s.chosen)/about, 1)
	some := s.without(func(row int) bool { return row%step != 0 })
	x, sum := coder.Encode(some.dense()), 0.0
	for i := range some.chosen {
		sum += floats.Norm(mat.Col(nil, i, x), 2)
	}
	return cmp.Or(sum/float64(len(some.chosen)), 1)
}
