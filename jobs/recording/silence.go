package recording

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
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
