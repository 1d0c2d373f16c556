package online

import (
	"context"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// Pass learns from each of the signals once, in a random order, as the next part of a stream. It returns the number
// of its steps, and whether any signal had a code.
func (l *Learner) Pass(ctx context.Context, signals kernel.Matrix[float32]) (steps int, coded bool) {
	// No mean of the atoms takes their noise away as in Settle, so the haste is less, and falls with the clarity.
	const haste = 0.14
	d := l.newDealer(signals)
	for left := signals.Rows; left > 0 && ctx.Err() == nil; left -= d.batch.Rows {
		batch := d.deal(left)
		_, terms := l.cost(batch, l.Atoms, l.Lambda)
		l.step(batch, terms, haste*l.clarity(batch.Rows, terms))
		coded = coded || terms > 0
		steps++
	}
	return steps, coded
}

// Course says how [Learner.Settle] went.
type Course struct {
	Steps int
	// Costs holds the mean cost of some of the signals, at steps that grow by the root of 2, and at the last.
	Costs []float64
	// Settled says that it stopped because the cost had.
	Settled bool
	// Coded says that any of those signals has a code.
	Coded bool
}

// Settle learns from the signals until their cost has settled, or for the most steps. It calls watch
// before each. The atoms end as a mean of the last ones, which has less of the batches' noise.
//
// Where λ is small beside the codes, any atoms of the right span fit nearly as well, and they creep for thousands of
// steps. So the first steps take a larger λ, under which they soon find their places.
//
// The cost has settled once the second half of all steps has gained less than a tolerance. That is 0.4% after 256 full
// batches, and in proportion less before: a short search costs little, and a few similar atoms part slowly.
func (l *Learner) Settle(ctx context.Context, signals kernel.Matrix[float32], most int,
	watch func(step int)) (c Course) {
	const (
		haste                = 0.2
		meanShare            = 8     // The mean is over about this part of the steps.
		firstCheck, checked  = 16, 8 // These count steps, and batches.
		tolerance, fullSteps = 0.004, 256
		easing               = 0.96 // Each step's λ is this share of the last, until it is the problem's.
	)
	d := l.newDealer(signals)
	// Batches that are a large part of all signals have less noise, and all of them have none.
	ownHaste := haste / (1 - float64(d.batch.Rows)/float64(signals.Rows))
	some := l.newDealer(signals).dealApart(checked * l.batchSize())
	uncoded := float64(kernel.Dot(some.Data, some.Data)) / 2 / float64(some.Rows)
	mean := kernel.New[float32](l.Atoms.Dims())
	lambda := l.firstLambda(some.RowRange(0, l.batchSize()))
	for check := float64(firstCheck); c.Steps < most && !c.Settled && ctx.Err() == nil; {
		watch(c.Steps)
		batch := d.deal(signals.Rows)
		_, terms := l.cost(batch, l.Atoms, max(lambda, l.Lambda))
		lambda *= easing
		l.step(batch, terms, ownHaste)
		c.Steps++
		l.addToMean(mean, min(meanShare/float32(c.Steps), 1))
		if c.Steps < int(check+0.5) && c.Steps < most {
			continue
		}
		check *= math.Sqrt2
		cost, terms := l.cost(some, mean, l.Lambda)
		c.Costs, c.Coded = append(c.Costs, cost), terms > 0
		if halfway := len(c.Costs) - 3; halfway >= 0 && lambda < l.Lambda {
			effort := min(float64(c.Steps*d.batch.Rows)/float64(fullSteps*l.batchSize()), 1)
			// A large λ leaves most of the cost beyond any atoms' reach, and a gain is held against the rest.
			c.Settled = c.Costs[halfway]-cost <= tolerance*effort*max(min(cost, uncoded-cost), 0)
		}
	}
	copy(l.Atoms.Data, mean.Data)
	return c
}

// addToMean gives the atoms that weight in a mean, and keeps that at unit length. An atom that
// has just been replaced begins its mean again.
func (l *Learner) addToMean(mean kernel.Matrix[float32], weight float32) {
	for k := range mean.Rows {
		row, atom := mean.Row(k), l.Atoms.Row(k)
		kernel.Scale(row, 1-weight)
		kernel.AddScaled(row, weight, atom)
		if l.Firmness[k] == 0 || !l.project(row) {
			copy(row, atom)
		}
	}
}

// dealer hands the signals out in batches, each once before any comes again.
type dealer struct {
	*Learner
	signals, batch kernel.Matrix[float32]
	// waiting lists the signals that have yet to come in this round.
	waiting []int
}

func (l *Learner) newDealer(signals kernel.Matrix[float32]) *dealer {
	batch := kernel.New[float32](min(l.batchSize(), signals.Rows), signals.Cols)
	return &dealer{Learner: l, signals: signals, batch: batch}
}

// deal returns the next batch, of at most that many signals. It is valid until the next call.
func (d *dealer) deal(most int) kernel.Matrix[float32] {
	batch := d.batch.RowRange(0, most)
	for i := range batch.Rows {
		if len(d.waiting) == 0 {
			d.waiting = d.rng.Perm(d.signals.Rows)
		}
		copy(batch.Row(i), d.signals.Row(d.waiting[0]))
		d.waiting = d.waiting[1:]
	}
	return batch
}

// dealApart returns up to count different signals.
func (d *dealer) dealApart(count int) kernel.Matrix[float32] {
	d.batch = kernel.New[float32](min(count, d.signals.Rows), d.signals.Cols)
	return d.deal(count)
}

// firstLambda returns half of the median, over the signals, of the largest inner product with an atom. It returns 0
// for atoms that have their shapes, and for positive ones, which would stay whole signals and not become their parts.
func (l *Learner) firstLambda(signals kernel.Matrix[float32]) float64 {
	if l.Shaped || l.PositiveAtoms {
		return 0
	}
	products, matches := kernel.New[float32](signals.Rows, l.Atoms.Rows), make([]float32, signals.Rows)
	kernel.Mul(products, signals, l.Atoms.Transposed())
	for i := range matches {
		matches[i] = slices.Max(products.Row(i))
		if !l.PositiveCodes {
			matches[i] = max(matches[i], -slices.Min(products.Row(i)))
		}
	}
	slices.Sort(matches)
	return float64(matches[len(matches)/2]) / 2
}
