package learn

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
)

// signals learns from signals that are no patches. Each of their samples is a channel,
// which may have an offset and a unit of its own.
func (f *fit) signals(ctx context.Context, y mat.Matrix) (*dict.Dictionary, error) {
	all := y
	if f.Method == ICA && f.Pool != nil {
		all = f.Pool
	}
	means, spreads, err := channelsOf(ctx, all, f.preparing.Part(0.2, 0.3))
	if err != nil {
		return nil, err
	}
	switch sum := floats.Sum(spreads); {
	case math.IsNaN(sum) || math.IsInf(sum, 0):
		return nil, errors.New("learn: the signals are not finite, or too large to square")
	case sum == 0 && f.Method == ICA:
		return nil, errors.New("learn: all signals are the same, so nothing is left once the offsets are removed")
	}
	gains := f.channelGains(spreads)
	scaledMeans := slices.Clone(means)
	if gains != nil {
		floats.Mul(f.rounding, gains)
		floats.Mul(scaledMeans, gains)
		floats.Mul(spreads, gains)
	}
	if f.Method != ICA && (f.KeepOffsets || floats.Sum(spreads) == 0 ||
		!f.hasOffsets(ctx, kernel.Shift(y, nil, gains), scaledMeans, spreads)) {
		means = nil
	}

	f.Pool = kernel.Shift(f.Pool, means, gains)
	if f.Init != nil {
		f.Init = &dict.Dictionary{Atoms: mat.DenseCopyOf(kernel.Shift(f.Init.Atoms, nil, gains))}
	}
	y = kernel.Shift(y, means, gains)
	d, err := f.find(ctx, y)
	if err != nil {
		return nil, err
	}
	if means != nil {
		d.Means = mat.NewVecDense(len(means), means)
	}
	if gains != nil && d.Whitening != nil {
		d.Whitening.Apply(func(_, j int, v float64) float64 { return v * gains[j] }, d.Whitening)
	}
	if gains != nil {
		d.Filters.Apply(func(_, j int, v float64) float64 { return v * gains[j] }, d.Filters)
		d.Atoms.Apply(func(i, _ int, v float64) float64 { return v / gains[i] }, d.Atoms)
	}
	return d, nil
}

// channelsOf returns the mean and the standard deviation of each row of y.
func channelsOf(ctx context.Context, y mat.Matrix, progress parallel.Progress) (means, spreads []float64, err error) {
	n, m := y.Dims()
	origin := mat.Col(nil, 0, y) // About this, a constant channel has no rounding errors.
	sums, squares := kernel.New[float64](kernel.ColumnJobs, n), kernel.New[float64](kernel.ColumnJobs, n)
	err = kernel.ForColumns(ctx, kernel.Shift(y, origin, nil), progress, func(job, _ int, run kernel.Matrix[float64]) {
		for i := range run.Rows {
			signal := run.Row(i)
			floats.Add(sums.Row(job), signal)
			floats.Mul(signal, signal)
			floats.Add(squares.Row(job), signal)
		}
	})
	for job := 1; job < kernel.ColumnJobs; job++ {
		floats.Add(sums.Row(0), sums.Row(job))
		floats.Add(squares.Row(0), squares.Row(job))
	}
	means, spreads = make([]float64, n), make([]float64, n)
	for c := range n {
		mean := sums.At(0, c) / float64(m)
		means[c] = origin[c] + mean
		spreads[c] = math.Sqrt(max(squares.At(0, c)/float64(m)-mean*mean, 0))
	}
	return means, spreads, err
}

// channelGains returns the factors that bring all channels to one size, or nil if they seem to
// be in one unit already. Their sizes then still decide which directions are the strongest.
func (f *fit) channelGains(spreads []float64) []float64 {
	const otherUnit = 300 // Channels in one unit seldom differ by this much, and units by no less than 1000.
	largest := slices.Max(spreads)
	if !slices.ContainsFunc(spreads, func(s float64) bool { return s > 0 && s < largest/otherUnit }) {
		return nil
	}
	if f.KeepUnits && 0 < f.Atoms && f.Atoms < len(spreads) && f.Method != Overcomplete {
		return nil
	}
	if f.Method == Overcomplete || f.Center { // Both add up the channels as they are.
		f.warn(warning.New(warning.UnequalUnits,
			"some channels are over %d times as large as others, which will hardly count; scale them if their units differ",
			otherUnit))
		return nil
	}
	gains := make([]float64, len(spreads))
	for c, spread := range spreads {
		gains[c] = 1 / cmp.Or(spread, largest)
	}
	return gains
}
