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

// Precision returns that of the codes which suit the signals.
func (t *Timeline) Precision() dict.Precision {
	for _, part := range t.heard.parts {
		if _, isSingle := part.(kernel.Matrix[float32]); !isSingle {
			return dict.Double
		}
	}
	return dict.Single
}

// Excerpts returns one for each atom of d. It lies about the signal in which the atom stands out most from the others.
// Atoms share a stretch in which they stand out at least half as much, so that they can be compared over time.
//
// known holds the codes of the signals that were learned from, or is nil.
func (t *Timeline) Excerpts(d *dict.Dictionary, known []dict.Codes) []jobs.Excerpt {
	coder := d.Coder(dict.Coding{})
	typical := typicalLength(coder, t.learned)
	learned := listOf(known)
	peaks := t.peaks(d, coder, learned, typical)
	total := t.heard.ends[len(t.heard.ends)-1]
	length := min(excerptLength, total)
	excerpts := make([]jobs.Excerpt, d.Len())
	for k, own := range peaks {
		if excerpts[k].Coefficients != nil {
			continue
		}
		first := min(max(own.signal-length/2, 0), total-length)
		heard := t.heard.between(first, first+length)
		here := make([]peak, d.Len())
		codes := t.codesOf(heard, coder, learned)
		raisePeaks(here, codes, heard.chosen, typical)
		shown := make([][]float64, d.Len()) // This holds the excerpts that lie in this stretch.
		for atom := range shown {
			if atom != k && (excerpts[atom].Coefficients != nil || here[atom].height < peaks[atom].height/2) {
				continue
			}
			shown[atom] = make([]float64, length)
			excerpts[atom] = jobs.Excerpt{First: t.before + first, Coefficients: shown[atom]}
		}
		for i, c := range codes {
			for j, atom := range c.atoms {
				if shown[atom] != nil {
					shown[atom][heard.chosen[i]-first] = c.values[j]
				}
			}
		}
	}
	return excerpts
}

// codesOf returns the code of each of some signals. known holds those of the signals that were learned from, or is nil.
func (t *Timeline) codesOf(some selection, coder *dict.Coder, known []code) []code {
	codes := make([]code, len(some.chosen))
	var missing []int
	for row, signal := range some.chosen {
		if at, found := slices.BinarySearch(t.learned.chosen, signal); found && known != nil {
			codes[row] = known[at]
		} else {
			missing = append(missing, row)
		}
	}
	for i, c := range listOf(coder.Sparse(some.at(missing).T(), t.Precision())) {
		codes[missing[i]] = c
	}
	return codes
}

// peak is the signal in which an atom stands out most. Its height is the square of the atom's coefficient, over the
// squares of the other coefficients and of a typical code's length. A pop that moves all atoms is thus no peak.
type peak struct {
	signal int
	height float64
}

// peaks returns each atom's peak among the signals that were learned from.
func (t *Timeline) peaks(d *dict.Dictionary, coder *dict.Coder, known []code, typical float64) []peak {
	const batch = 2048 // Only the codes of one batch are held at a time.
	peaks := slices.Repeat([]peak{{signal: t.learned.chosen[0]}}, d.Len())
	if known != nil {
		raisePeaks(peaks, known, t.learned.chosen, typical)
		return peaks
	}
	if coder.Coding == (dict.Coding{}) {
		t.raiseByFilters(peaks, d, typical)
		return peaks
	}
	part := t.learned
	for part.chosen = range slices.Chunk(t.learned.chosen, batch) {
		raisePeaks(peaks, listOf(coder.Sparse(part.T(), t.Precision())), part.chosen, typical)
	}
	return peaks
}

// raiseByFilters raises the peaks by the codes of a basis, without the coder's copies. ICA learns from all of
// a long recording, and those would add a third to its time.
func (t *Timeline) raiseByFilters(peaks []peak, d *dict.Dictionary, typical float64) {
	signals, filters, all := t.learned.T(), kernel.View(d.Filters.T()), make([]int32, d.Len())
	if d.Means != nil {
		signals = kernel.Shift(signals, mat.Col(nil, 0, d.Means), nil)
	}
	for atom := range all {
		all[atom] = int32(atom)
	}
	var found [kernel.ColumnJobs][]peak
	var codes [kernel.ColumnJobs]kernel.Matrix[float64]
	kernel.EachColumns(signals, func(job, first int, run kernel.Matrix[float64]) {
		if found[job] == nil { // A job's first run is its longest.
			found[job], codes[job] = slices.Clone(peaks), kernel.New[float64](run.Rows, d.Len())
		}
		kernel.Mul(codes[job].RowRange(0, run.Rows), run, filters)
		for i := range run.Rows {
			raise(found[job], all, codes[job].Row(i), t.learned.chosen[first+i], typical)
		}
	})
	for _, others := range found {
		for atom, other := range others {
			if other.height > peaks[atom].height {
				peaks[atom] = other
			}
		}
	}
}

// raisePeaks replaces each atom's peak by any higher one in the codes of the given signals.
func raisePeaks(peaks []peak, codes []code, signals []int, typical float64) {
	for i, c := range codes {
		raise(peaks, c.atoms, c.values, signals[i], typical)
	}
}

// raise is raisePeaks for the code of one signal.
func raise(peaks []peak, atoms []int32, values []float64, signal int, typical float64) {
	scale, energy := 1/typical, 0.0
	for _, v := range values {
		energy += (v * scale) * (v * scale)
	}
	for j, atom := range atoms {
		own := (values[j] * scale) * (values[j] * scale)
		if others := 1 + (energy - own); own > peaks[atom].height*others {
			peaks[atom] = peak{signal, own / others}
		}
	}
}

// code holds the coefficients of one signal that are not zero.
type code struct {
	atoms  []int32
	values []float64
}

// listOf returns a view of each signal's code.
func listOf(parts []dict.Codes) (codes []code) {
	for _, part := range parts {
		start := 0
		for _, end := range part.Ends {
			codes, start = append(codes, code{part.Atoms[start:end], part.Values[start:end]}), end
		}
	}
	return codes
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
