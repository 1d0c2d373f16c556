package learn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
)

// Both lengths are multiples of the 99th percentile of all lengths.
const (
	// rulingLength is that from which one signal would rule a fit. Data that has none stays as it is.
	rulingLength = 8
	// shrunkLength is that to which all longer signals are then shrunk.
	shrunkLength = 3
)

// rulingShare is the energy from which one whitened signal rules too, as a share of that of all in one direction.
const rulingShare = 0.1

// limit shrinks the signals that are too long towards the middle of all. They keep their directions,
// which may be those of a rare source, and lose the weight by which a glitch would rule.
type limit struct {
	// A signal's length is that of (signal − medians)·gains in the metric. Nil takes no part.
	medians, gains []float64
	metric         *metric
	// centre is what the signals are shrunk towards.
	centre []float64
	// far is the 99th percentile of the lengths.
	far float64
	// sample holds some signals, one a column.
	sample mat.Matrix
	// whiten says that the method whitens, so that the whitened length is what counts.
	whiten bool
	// few is the number of directions that it whitens, or 0 for all.
	few int
	// active says that a ruling signal has been seen.
	active bool
}

// metric whitens: the square of a length is rest·‖y‖² + Σₖ weightsₖ·(yᵀ·directionsₖ)².
type metric struct {
	directions *mat.Dense
	weights    []float64
	// rest is 0 where the directions span the signals.
	rest float64
}

// shrink returns y with its long signals shrunk, and does the same to the pool. Once ctx is done, the result is void.
func (f *fit) shrink(ctx context.Context, y mat.Matrix) mat.Matrix {
	if f.limit = f.newLimit(ctx, y); f.limit == nil {
		return y
	}
	// Only ICA gives a block of the pool its full weight, and it learns from the pool in place of y.
	learned, fromPool := y, f.Method == ICA && f.Pool != nil
	if fromPool {
		learned = f.Pool
	}
	if !f.limit.isNeededFor(ctx, learned, f.preparing.Part(0.1, 0.2)) {
		return y
	}
	shrunk, count := f.limit.apply(ctx, y)
	if fromPool {
		f.Pool, count = f.limit.apply(ctx, f.Pool)
	} else if f.Pool != nil {
		f.Pool, _ = f.limit.apply(ctx, f.Pool)
	}
	if count == 0 { // They were long only before the whitening.
		return y
	}
	f.Shrunk = kernel.View(shrunk).Dense()
	_, total := learned.Dims()
	f.warn(warning.New(warning.Outliers, "%d of the %d %s %s outlying, and %s shrunk so as not to outweigh the rest",
		count, total, f.columns(), warning.Form(count, "is", "are"), warning.Form(count, "was", "were")))
	return f.Shrunk
}

// Shrink returns other blocks, such as those that were held out, with the long ones shrunk as
// [Fit] would have shrunk them. It is y itself if there is none.
func (r *Result) Shrink(y *mat.Dense) *mat.Dense {
	ctx := context.Background()
	if r == nil || r.limit == nil || kernel.IsEmpty(y) || !r.limit.isNeededFor(ctx, y, nil) {
		return y
	}
	shrunk, _ := r.limit.apply(ctx, y)
	return kernel.View(shrunk).Dense()
}

// newLimit returns the limit that suits y, or nil if nothing is to be shrunk.
func (f *fit) newLimit(ctx context.Context, y mat.Matrix) *limit {
	const sampleSize, fewest = 4096, 200
	n, m := y.Dims()
	// Learning for a pursuit caps the weights of its draws, so a long signal could spoil only its offsets.
	if f.KeepOutliers || m < fewest || f.Method == Overcomplete && f.Lambda == 0 && !f.areSignals {
		return nil
	}
	l := &limit{sample: y, whiten: f.Method != Overcomplete && f.Method != Orthonormal && m >= 4*n}
	if f.areSignals {
		whitened := n
		if f.inSpan {
			whitened, l.few = f.Atoms, f.Atoms
		}
		if !l.whiten {
			whitened = 0
		}
		l.sample = randomSample(y, max(sampleSize, 8*whitened)).Transposed()
		l.medians, l.gains = mediansAndGains(kernel.View(l.sample))
	} else { // Pixels have one unit, so a ruling block shows without the cost of a second whitening.
		channels := 1
		if shape, arePatches := f.Form.Shape(n); arePatches {
			channels = shape.Channels()
		}
		ofFirstPixel, _ := mediansAndGains(kernel.View(y).RowRange(0, channels))
		l.medians = slices.Repeat(ofFirstPixel, n/channels)
	}
	l.centre = make([]float64, n)
	copy(l.centre, l.medians)
	l.far = farLength(l.lengths(ctx, l.sample, nil))
	if f.areSignals { // A small fault of one channel may be huge once it is whitened.
		l.rewhiten(ctx, 1)
	}
	if l.far == 0 {
		return nil
	}
	return l
}

// isNeededFor reports whether y, or what came before it, has a ruling signal.
func (l *limit) isNeededFor(ctx context.Context, y mat.Matrix, progress parallel.Progress) bool {
	const rounds = 3
	if l.active {
		return true
	}
	longest, ruling := slices.Max(l.lengths(ctx, y, progress)), rulingLength*l.far
	if _, m := y.Dims(); l.metric != nil { // Among few signals, a shorter one has a good share of a direction's energy.
		ruling = min(ruling, max(math.Sqrt(rulingShare*float64(m)), shrunkLength*l.far))
	}
	if l.active = longest > ruling && !math.IsInf(longest, 0); l.active {
		l.centre = l.meanOfBulk(ctx)
		for range rounds {
			l.rewhiten(ctx, shrunkLength)
		}
	}
	return l.active
}

// meanOfBulk returns the mean of the signals of the sample that are no longer than l.far. Unlike
// the medians it lies in the span of the signals, so shrinking towards it leaves their rank.
func (l *limit) meanOfBulk(ctx context.Context) []float64 {
	weights := l.lengths(ctx, l.sample, nil)
	for i, length := range weights {
		weights[i] = 0
		if length <= l.far {
			weights[i] = 1
		}
	}
	floats.Scale(1/floats.Sum(weights), weights)
	return kernel.Product(kernel.AsRow(weights), l.sample.T()).RawRowView(0)
}

// rewhiten takes the whitening of the sample as the metric. It first shrinks the sample to that
// multiple of l.far, so that a glitch cannot hide behind its own variance.
func (l *limit) rewhiten(ctx context.Context, multiple float64) {
	if !l.whiten {
		return
	}
	shrunk, _ := l.shrinkTo(ctx, l.sample, multiple*l.far)
	if metric, err := metricOf(ctx, kernel.Shift(shrunk, l.medians, l.gains), l.few); err == nil {
		l.metric = metric
		l.far = farLength(l.lengths(ctx, l.sample, nil))
	}
}

// metricOf returns the metric in which y is white. With few > 0 only that many directions are whitened, and all others
// count as the weakest of those does: a glitch must outdo that one to take its place.
func metricOf(ctx context.Context, y mat.Matrix, few int) (*metric, error) {
	n, m := y.Dims()
	found, err := principalOf(ctx, y, cmp.Or(few, n), roughRounds, nil)
	if err != nil {
		return nil, err
	}
	white := &metric{directions: found.directions}
	if few > 0 {
		white.rest = float64(m) / slices.Min(found.energies)
	}
	for _, energy := range found.energies {
		white.weights = append(white.weights, float64(m)/energy-white.rest)
	}
	return white, nil
}

// length returns that of a signal, given its products with the directions.
func (m *metric) length(signal, products []float64) float64 {
	square := 0.0
	if m.rest > 0 {
		square = m.rest * floats.Dot(signal, signal)
	}
	for k, product := range products {
		square += m.weights[k] * product * product
	}
	return math.Sqrt(max(square, 0))
}

// apply returns a view of y with the long signals shrunk, and their number.
func (l *limit) apply(ctx context.Context, y mat.Matrix) (mat.Matrix, int) {
	return l.shrinkTo(ctx, y, shrunkLength*l.far)
}

func (l *limit) shrinkTo(ctx context.Context, y mat.Matrix, longest float64) (view mat.Matrix, count int) {
	factors := l.lengths(ctx, y, nil)
	for i, length := range factors {
		factors[i] = 1
		if length > longest {
			factors[i] = longest / length
			count++
		}
	}
	return shrunkRows{rows: y.T(), centre: l.centre, factors: factors}.T(), count
}

// lengths returns the length of each column of y. Once ctx is done, it leaves the rest at 0.
func (l *limit) lengths(ctx context.Context, y mat.Matrix, progress parallel.Progress) []float64 {
	_, m := y.Dims()
	lengths := make([]float64, m)
	var buffers [kernel.ColumnJobs]kernel.Matrix[float64]
	shifted := kernel.Shift(y, l.medians, l.gains)
	_ = kernel.ForColumns(ctx, shifted, progress, func(job, first int, run kernel.Matrix[float64]) {
		if l.metric == nil {
			for i := range run.Rows {
				lengths[first+i] = safeLength(run.Row(i))
			}
			return
		}
		if buffers[job].Data == nil {
			buffers[job] = kernel.New[float64](run.Rows, len(l.metric.weights))
		}
		products := buffers[job].RowRange(0, run.Rows)
		kernel.Mul(products, run, kernel.View(l.metric.directions))
		for i := range run.Rows {
			lengths[first+i] = l.metric.length(run.Row(i), products.Row(i))
		}
	})
	return lengths
}

// farLength returns the 99th percentile of the lengths that are not zero, or 0. It overwrites them.
func farLength(lengths []float64) float64 {
	lengths = slices.DeleteFunc(lengths, func(v float64) bool { return v == 0 })
	if len(lengths) == 0 {
		return 0
	}
	return ranked(lengths, len(lengths)-1-len(lengths)/100)
}

// mediansAndGains returns the median of each row of y, and the inverse of the range that most of
// its values have. A constant row has the gain 0.
func mediansAndGains(y kernel.Matrix[float64]) (medians, gains []float64) {
	m := y.Cols
	medians, gains = make([]float64, y.Rows), make([]float64, y.Rows)
	const together = 8 // So many entries of a column share a line of the cache.
	parallel.Each((y.Rows+together-1)/together, func(job int) {
		some := y.RowRange(job*together, together)
		rows := kernel.New[float64](some.Dims())
		kernel.Copy(rows, some)
		for k := range rows.Rows {
			i, row := job*together+k, rows.Row(k)
			medians[i] = ranked(row, m/2)
			high, low := ranked(row[m/2:], m-1-m/100-m/2), ranked(row[:m/2], m/100)
			gains[i] = 1 / cmp.Or(high-low, floats.Max(row)-floats.Min(row), math.Inf(1))
		}
	})
	return medians, gains
}

// shrunkRows is a view of rows, in which each keeps only its factor of its distance from centre.
type shrunkRows struct {
	rows            mat.Matrix
	centre, factors []float64
}

func (s shrunkRows) Dims() (rows, cols int) { return s.rows.Dims() }
func (s shrunkRows) T() mat.Matrix          { return mat.Transpose{Matrix: s} }

func (s shrunkRows) At(i, j int) float64 {
	if s.factors[i] == 1 {
		return s.rows.At(i, j)
	}
	return s.centre[j] + s.factors[i]*(s.rows.At(i, j)-s.centre[j])
}

// CopyRows makes s a [kernel.RowCopier].
func (s shrunkRows) CopyRows(dst kernel.Matrix[float64], first int) {
	kernel.CopyRows(dst, s.rows, first)
	for i, factor := range s.factors[first:][:dst.Rows] {
		if row := dst.Row(i); factor != 1 {
			floats.Sub(row, s.centre)
			floats.AddScaledTo(row, s.centre, factor, row)
		}
	}
}
