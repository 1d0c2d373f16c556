package learn

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/ica"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/precond"
)

// signals learns from signals that are no patches. Each of their samples is a channel,
// which may have an offset and a unit of its own.
func (f *fit) signals(ctx context.Context, y mat.Matrix) (*dict.Dictionary, error) {
	all := y
	if f.Method == ICA && f.Pool != nil {
		all = f.Pool
	}
	means, spreads := channelsOf(all)
	switch sum := floats.Sum(spreads); {
	case math.IsNaN(sum) || math.IsInf(sum, 0):
		return nil, errors.New("learn: the signals are not finite, or too large to square")
	case sum == 0 && f.Method == ICA:
		return nil, errors.New("learn: all signals are the same, so nothing is left once the offsets are removed")
	}
	gains := f.channelGains(spreads)
	if gains != nil {
		floats.Mul(f.rounding, gains)
	}
	if f.Method != ICA && (f.KeepOffsets || floats.Sum(spreads) == 0 || !f.hasOffsets(ctx, y, means, spreads, gains)) {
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
func channelsOf(y mat.Matrix) (means, spreads []float64) {
	n, m := y.Dims()
	origin := mat.Col(nil, 0, y) // About this, a constant channel has no rounding errors.
	sums, squares := kernel.New[float64](kernel.ColumnJobs, n), kernel.New[float64](kernel.ColumnJobs, n)
	kernel.EachColumns(kernel.Shift(y, origin, nil), func(job, _ int, run kernel.Matrix[float64]) {
		for i := range run.Rows {
			signal := run.Row(i)
			floats.Add(sums.Row(job), signal)
			floats.Mul(signal, signal)
			floats.Add(squares.Row(job), signal)
		}
	})
	means, spreads = make([]float64, n), make([]float64, n)
	for c := range n {
		mean := floats.Sum(mat.Col(nil, c, sums)) / float64(m)
		means[c] = origin[c] + mean
		spreads[c] = math.Sqrt(max(floats.Sum(mat.Col(nil, c, squares))/float64(m)-mean*mean, 0))
	}
	return means, spreads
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

// hasOffsets reports whether the means of y are offsets. They are not if chance explains them.
// Nor are they if the signals are sparser about zero, as sums of a few atoms with positive
// weights are. Only a short fit about each of the two points can tell that.
func (f *fit) hasOffsets(ctx context.Context, y mat.Matrix, means, spreads, gains []float64) bool {
	if !f.meansExceedChance(kernel.View(kernel.Shift(y, nil, gains)), means, spreads) {
		return false
	}
	tried := f.trialSignals(y)
	aboutMeans := f.trialCost(ctx, kernel.View(kernel.Shift(tried, means, gains)))
	aboutZero := f.trialCost(ctx, kernel.View(kernel.Shift(tried, nil, gains)))
	return aboutZero > f.handicap(y, means)*aboutMeans
}

// trialSignals returns y, or an even sample of it where an overcomplete dictionary has more than a trial needs.
func (f *fit) trialSignals(y mat.Matrix) mat.Matrix {
	const enough, enoughAnAtom = 8192, 32
	_, m := y.Dims()
	step := m / max(enough, enoughAnAtom*f.Atoms)
	if f.Method != Overcomplete || step < 2 {
		return y
	}
	sample := kernel.View(y)
	sample.Cols, sample.ColStep = m/step, sample.ColStep*step
	return sample.Dense()
}

// handicap returns the factor by which the trial about zero may cost more, and still win. A
// basis takes the means on a tie. An overcomplete dictionary learns slowly about zero, so there
// the means must win by far, unless the signals hardly vary along them.
func (f *fit) handicap(y mat.Matrix, means []float64) float64 {
	const tie, byFar, hardly = 0.98, 1.6, 0.05
	if f.Method != Overcomplete {
		return tie
	}
	along := kernel.Product(mat.NewDense(1, len(means), means), y).RawRowView(0)
	if mean, spread := stat.MeanStdDev(along, nil); spread < hardly*mean {
		return tie
	}
	return byFar
}

// meansExceedChance reports whether the means of y are over 3.5 standard errors from zero,
// in the coordinates that the method works in. It is given the figures of the channels as they came.
func (f *fit) meansExceedChance(y mat.Matrix, means, spreads []float64) bool {
	const errors = 3.5
	if f.Method != Overcomplete && !f.isWide { // Whitening would give the means of wide signals one length.
		white, err := precond.New(y)
		if err != nil {
			return false
		}
		means, spreads = channelsOf(white.Apply(y))
	}
	_, m := y.Dims()
	return floats.Norm(means, 2) > errors*floats.Norm(spreads, 2)/math.Sqrt(float64(m))
}

// trialCost returns how badly a short fit codes y: the error of an overcomplete dictionary, or
// the mean flatness of a basis's components. It is infinite if the fit fails or splits a source.
func (f *fit) trialCost(ctx context.Context, y mat.Matrix) float64 {
	const steps = 40
	trial := &fit{Settings: Settings{Method: Joint, Iterations: steps, Seed: f.Seed, Atoms: f.Atoms, Center: f.Center}}
	trial.rounding, trial.isWide = f.rounding, f.isWide
	if f.Method == Overcomplete {
		// It needs all the atoms: with fewer than the signals are made of, an offset hardly shows.
		trial.Method, trial.Keep, trial.Init = Overcomplete, f.Keep, f.Init
	}
	d, err := trial.find(ctx, y)
	switch {
	case err != nil:
		return math.Inf(1)
	case f.Method == Overcomplete:
		return dict.NewPursuit(d).ErrorsUpTo(y, trial.Keep)[trial.Keep]
	}
	x := d.Encode(y)
	if !f.Center && splitsASource(x) {
		return math.Inf(1)
	}
	return floats.Sum(flatness(x)) / float64(d.Len())
}

// splitsASource reports whether two rows of x are strongly correlated, as the highs and the lows
// of one source are when an offset has parted them. The rows are orthogonal, so the correlation
// of two is the product of their means, each over its standard deviation.
func splitsASource(x *mat.Dense) bool {
	const strongly = 0.5
	ratios, spreads := channelsOf(x)
	for k, spread := range spreads {
		ratios[k] = math.Abs(ratios[k]) / cmp.Or(spread, 1)
	}
	slices.Sort(ratios)
	last := len(ratios) - 1
	return last > 0 && ratios[last]*ratios[last-1] > strongly
}

// flatness returns the [ica.Flatness] of each row of x.
func flatness(x *mat.Dense) []float64 {
	r, _ := x.Dims()
	out := make([]float64, r)
	for k := range out {
		out[k] = ica.Flatness(x.RawRowView(k))
	}
	return out
}
