package recording

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/precond"
)

// withoutSilence leaves out the long stretches of equal signals, where a recorder was off or
// padded its file. It also leaves out zeros that would crowd the other signals out of a sample.
// Where most values are held that long, the recording is merely slow, and stays whole.
func (s selection) withoutSilence() (selection, []jobs.Warning) {
	const longStretch, crowding = 32, 0.9
	repeats, isZero := make([]bool, len(s.chosen)), make([]bool, len(s.chosen))
	kernel.EachColumns(s.T(), func(_, first int, run kernel.Matrix[float64]) {
		before := mat.Row(nil, max(first-1, 0), s)
		for i := range run.Rows {
			signal := run.Row(i)
			repeats[first+i] = first+i > 0 && slices.Equal(signal, before)
			isZero[first+i] = !slices.ContainsFunc(signal, func(v float64) bool { return v != 0 })
			before = signal
		}
	})
	silent := make([]bool, len(s.chosen))
	left, zeros, held := 0, 0, 0
	for begin, end := 0, 1; begin < len(silent); begin, end = end, end+1 {
		for end < len(silent) && repeats[end] {
			end++
		}
		if end-begin >= longStretch && !isZero[begin] {
			held++
		}
		for i := begin; i < end; i++ {
			silent[i] = end-begin >= longStretch
			if !silent[i] {
				left++
			}
			if !silent[i] && isZero[i] {
				zeros++
			}
		}
	}
	crowded := float64(zeros) > crowding*float64(left)
	kept := s.without(func(i int) bool { return silent[i] || crowded && isZero[i] })
	if len(kept.chosen) == len(s.chosen) || len(kept.chosen) == 0 || held > left {
		return s, nil
	}
	return kept, []jobs.Warning{warning.New(warning.Silence, "%d of the %d signals are silence, and were left out",
		len(s.chosen)-len(kept.chosen), len(s.chosen))}
}

// withoutGlitches leaves out the signals that lie over 8 times as far from the median as the
// 99th percentile does. With whiten set, the distance is that of the whitened signals, in which
// a small fault of one channel may be huge.
func (s selection) withoutGlitches(whiten bool) (selection, []jobs.Warning) {
	const outlying, sampleSize, fewest = 8, 4096, 200
	order := random.New(0, random.Signals).Perm(len(s.chosen))
	_, n := s.Dims()
	m := min(len(order), max(sampleSize, 8*n))
	if m < max(fewest, 4*n) {
		return s, nil
	}
	sample := s.at(order[:m]).dense()
	medians, gains := make([]float64, n), make([]float64, n)
	for c := range n {
		channel := slices.Sorted(slices.Values(sample.RawRowView(c)))
		medians[c] = channel[m/2]
		gains[c] = 1 / cmp.Or(channel[m-1-m/100]-channel[m/100], channel[m-1]-channel[0], math.Inf(1))
	}
	var metric *mat.Dense
	if whiten {
		metric = robustWhitening(kernel.View(kernel.Shift(sample, medians, gains)).Dense())
	}
	limit := outlying * farLength(lengthsOf(kernel.Shift(sample, medians, gains), metric))
	lengths := lengthsOf(kernel.Shift(s.T(), medians, gains), metric)
	kept := s.without(func(i int) bool { return lengths[i] > limit })
	count := len(s.chosen) - len(kept.chosen)
	if count == 0 || limit == 0 {
		return s, nil
	}
	first := s.chosen[slices.IndexFunc(lengths, func(length float64) bool { return length > limit })]
	return kept, []jobs.Warning{warning.New(warning.Outliers,
		"%s, as of a glitch, would outweigh all the rest, and %s left out; the first is number %d, counted from 1",
		warning.Count(count, "outlying signal"), warning.Form(count, "was", "were"), first+1)}
}

// robustWhitening returns the whitening of the columns of y, or nil if they have none. It first
// shortens the longest in place, so that a glitch cannot hide behind its own variance.
func robustWhitening(y *mat.Dense) *mat.Dense {
	lengths := lengthsOf(y, nil)
	far := farLength(lengths)
	y.Apply(func(_, j int, v float64) float64 { return v * min(far/cmp.Or(lengths[j], 1), 1) }, y)
	white, err := precond.New(y)
	if err != nil {
		return nil
	}
	return white.P
}

// farLength returns the 99th percentile of the lengths that are not zero, or 0.
func farLength(lengths []float64) float64 {
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(lengths)), func(v float64) bool { return v == 0 })
	if len(sorted) == 0 {
		return 0
	}
	return sorted[len(sorted)-1-len(sorted)/100]
}

// lengthsOf returns the length of each column of metric·y, where the metric is symmetric or nil.
func lengthsOf(y mat.Matrix, metric *mat.Dense) []float64 {
	_, m := y.Dims()
	lengths := make([]float64, m)
	var products [kernel.ColumnJobs]kernel.Matrix[float64]
	kernel.EachColumns(y, func(job, first int, run kernel.Matrix[float64]) {
		if metric != nil {
			if products[job].Data == nil {
				products[job] = kernel.New[float64](run.Dims())
			}
			product := products[job].RowRange(0, run.Rows)
			kernel.Mul(product, run, kernel.View(metric))
			run = product
		}
		for i := range run.Rows {
			lengths[first+i] = math.Sqrt(floats.Dot(run.Row(i), run.Row(i)))
		}
	})
	return lengths
}
