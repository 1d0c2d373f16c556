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
	peaks := t.peaks(coder, d.Len(), typical)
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
		for atom, here := range peaksIn(x, heard.chosen, typical) {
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
func (t *Timeline) peaks(coder *dict.Coder, atoms int, typical float64) []peak {
	const batch = 2048 // The codes of a batch are held in full.
	peaks := slices.Repeat([]peak{{signal: t.learned.chosen[0]}}, atoms)
	part := t.learned
	for part.chosen = range slices.Chunk(t.learned.chosen, batch) {
		for k, found := range peaksIn(coder.Encode(part.dense()), part.chosen, typical) {
			if found.height > peaks[k].height {
				peaks[k] = found
			}
		}
	}
	return peaks
}

// peaksIn returns each atom's peak in x, which holds the codes of the given signals.
func peaksIn(x *mat.Dense, signals []int, typical float64) []peak {
	codes, peaks := kernel.View(x), make([]peak, x.RawMatrix().Rows)
	squared := func(v float64) float64 { return (v / typical) * (v / typical) }
	energies := make([]float64, len(signals))
	for k := range peaks {
		for i, v := range codes.Row(k) {
			energies[i] += squared(v)
		}
	}
	for k := range peaks {
		for i, v := range codes.Row(k) {
			own := squared(v)
			if others := 1 + (energies[i] - own); own > peaks[k].height*others {
				peaks[k] = peak{signals[i], own / others}
			}
		}
	}
	return peaks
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
