package learn

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/online"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/warning"
)

// lasso learns atoms that minimise the lasso's cost. It sets f.Atoms to the number that it uses.
//
// Where patches are little more than their means, the flat atom is fixed, and the others are learned on the patches
// without their means. Every atom would otherwise be nearly flat, to save a little of ‖x‖₁.
func (f *fit) lasso(ctx context.Context, y mat.Matrix) (*dict.Dictionary, error) {
	const defaultSteps = 20_000
	if err := f.countAtoms(); err != nil {
		return nil, err
	}
	n, _ := y.Dims()
	sources, m := f.withPool(y)
	_, arePatches := f.Form.Shape(n)
	flat := arePatches && f.Atoms > 1 && !f.Positive.Atoms()
	if flat && f.Stream && f.Init != nil {
		flat = f.Init.HasFlatAtom()
	} else if flat {
		flat = meansDominate(sources, m)
	}
	data, err := newCodable(sources, m, flat, f.Lambda)
	if err != nil {
		return nil, err
	}
	toSamples := f.intoSpan(ctx, data)
	l := f.newOnline(data, flat)

	coded := false
	switch {
	case data.signals.Rows == 0:
	case f.Stream:
		f.Steps, coded = l.Pass(ctx, data.signals)
	default:
		course := l.Settle(ctx, data.signals, cmp.Or(f.Iterations, defaultSteps), func(step int) {
			const usualSteps = 256
			f.solving.Report(float64(step) / float64(step+usualSteps))
			if f.watches(step, usualSteps) {
				f.observe(Solving, toSamples(l.Atoms).T())
			}
		})
		f.Steps, coded = course.Steps, course.Coded
		for _, cost := range course.Costs {
			f.Costs = append(f.Costs, data.meanCost(cost))
		}
		if !course.Settled && f.Iterations == 0 && ctx.Err() == nil {
			f.warn(warning.New(warning.Unsettled, "the cost had not settled after %d steps", f.Steps))
		}
	}
	f.solving.Report(1)
	f.warnOfUnusedAtoms(l, data, coded)
	l.Atoms = toSamples(l.Atoms)
	return f.dictionaryOf(l, data.unit, flat), ctx.Err()
}

// hasFewCodes reports whether under a hundredth of the columns of y are long enough to have a code. Those are
// then all that there is to learn from, however they stand out.
func (f *fit) hasFewCodes(y mat.Matrix) bool {
	_, m := y.Dims()
	var long atomic.Int64
	eachColumn([]mat.Matrix{y}, func(_ int, block []float64) {
		if safeLength(block) > f.Lambda {
			long.Add(1)
		}
	})
	return 100*int(long.Load()) < m
}

// codable holds the blocks that are longer than λ. No unit atom gives a shorter one a coefficient.
type codable struct {
	// signals has one block a row, in units of unit.
	signals kernel.Matrix[float32]
	unit    float64
	// longest is the length of the longest block, count the number of all,
	// and uncoded the summed cost of the short ones.
	longest, count, uncoded float64
}

// newCodable prepares the m columns of the sources, without their means if centre is set.
func newCodable(sources []mat.Matrix, m int, centre bool, lambda float64) (*codable, error) {
	n, _ := sources[0].Dims()
	all, lengths := kernel.New[float32](m, n), make([]float64, m)
	eachColumn(sources, func(i int, block []float64) { lengths[i] = setUnit(all.Row(i), block, centre) })
	c := &codable{unit: max(safeLength(lengths)/math.Sqrt(float64(m)), lambda),
		longest: floats.Max(lengths), count: float64(m)}
	if !(c.unit < 1e150) {
		return nil, errors.New("learn: the blocks are not finite, or too large to square")
	}
	kept := 0
	for i, length := range lengths {
		if length <= lambda {
			c.uncoded += length * length / 2
			continue
		}
		copy(all.Row(kept), all.Row(i))
		kernel.Scale(all.Row(kept), float32(length/c.unit))
		kept++
	}
	c.signals = kernel.Matrix[float32]{Data: all.Data[:kept*n], Rows: kept, Cols: n, RowStep: n, ColStep: 1}
	return c, nil
}

// meanCost returns that of all blocks in their own units, given that of c.signals.
func (c *codable) meanCost(cost float64) float64 {
	return (cost*c.unit*c.unit*float64(c.signals.Rows) + c.uncoded) / c.count
}

// newOnline returns the learner of all atoms but a flat one. It starts from f.Init, and in a stream from its memory.
func (f *fit) newOnline(data *codable, flat bool) *online.Learner {
	count := f.Atoms
	if flat {
		count--
	}
	atoms, given, past := kernel.New[float32](count, data.signals.Cols), 0, new(dict.Memory)
	if f.Init != nil {
		given = setGivenAtoms(atoms, f.Init.Atoms, flat)
	}
	if f.Stream && f.Init != nil {
		past = cmp.Or(f.Init.Memory, past)
	}
	problem := online.Problem{Lambda: f.Lambda / data.unit,
		PositiveCodes: f.Positive.Codes(), PositiveAtoms: f.Positive.Atoms()}
	l := online.NewLearner(problem, atoms, data.signals, random.New(f.Seed+uint64(past.Signals)<<16, random.Joint))
	l.Seen, l.Shaped = past.Signals, given == count && past.Signals == 0
	for k, firmness := range past.Firmness[:min(given, len(past.Firmness))] {
		l.Firmness[k] = firmness / data.unit / data.unit
	}
	return l
}

// warnOfUnusedAtoms says why no block has a code, or how many atoms are in none.
func (f *fit) warnOfUnusedAtoms(l *online.Learner, data *codable, coded bool) {
	idle := floats.Count(func(firmness float64) bool { return firmness == 0 }, l.Firmness)
	switch {
	case data.signals.Rows == 0:
		f.warn(warning.New(warning.NoCode,
			"λ = %.3g leaves no code, since the longest of the %s has the length %.3g; "+
				"give a smaller --lambda", f.Lambda, f.columns(), data.longest))
	case !coded && f.Positive == dict.PositiveBoth:
		f.warn(warning.New(warning.NoCode,
			"positive atoms with positive codes leave no code, since the %s are negative, "+
				"or exceed 0 by less than λ = %.3g", f.columns(), f.Lambda))
	case !coded:
		f.warn(warning.New(warning.NoCode, "λ = %.3g leaves no code, since no atom matches the %s that strongly; "+
			"give a smaller --lambda", f.Lambda, f.columns()))
	case idle > 0 && !f.Stream:
		f.warn(warning.New(warning.IdleAtoms, "%d of the %d atoms %s used nowhere, and %s nothing",
			idle, f.Atoms, warning.Form(idle, "is", "are"), warning.Form(idle, "means", "mean")))
	}
}

// dictionaryOf returns the learner's atoms and its memory. Atoms that were given, or that a stream will go on with,
// keep their order and their signs. Others come by falling use.
func (f *fit) dictionaryOf(l *online.Learner, unit float64, flat bool) *dict.Dictionary {
	count, n := l.Atoms.Dims()
	order, isFinal := fallingOrder(l.Firmness), f.Init == nil && !f.Stream
	if !isFinal {
		slices.Sort(order)
	}
	d := &dict.Dictionary{Atoms: mat.NewDense(n, f.Atoms, nil),
		Memory: &dict.Memory{Signals: l.Seen, Firmness: make([]float64, f.Atoms)}}
	atom := make([]float64, n)
	for place, k := range order {
		mat.Row(atom, k, l.Atoms)
		if flat {
			floats.AddConst(-floats.Sum(atom)/float64(n), atom)
		}
		floats.Scale(1/floats.Norm(atom, 2), atom)
		if isFinal && f.Positive == "" {
			normalize(atom)
		}
		d.Atoms.SetCol(place, atom)
		d.Memory.Firmness[place] = l.Firmness[k] * unit * unit
	}
	if flat {
		d.Atoms.SetCol(count, flatAtom(n).RawVector().Data)
	}
	return d
}
