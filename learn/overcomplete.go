package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/warning"
)

// overcomplete learns atoms for a pursuit. It sets f.Atoms and f.Keep to the
// numbers that it uses.
//
// Where the blocks' means dominate, a pursuit always begins with the flat atom.
// That atom is then fixed, and the others are learned on the blocks without
// their means, for one atom a block fewer.
func (f *fit) overcomplete(ctx context.Context, y mat.Matrix) (*dict.Dictionary, error) {
	n, _ := y.Dims()
	if err := f.countAtoms(); err != nil {
		return nil, err
	}
	most := min(n, f.Atoms) // With so many, any atoms of the same span would do.
	f.Keep = min(cmp.Or(f.Keep, min(dict.DefaultKeep, max(most/2, 1))), most)
	sources, m := f.withPool(y)
	flat := f.Keep > 1 && !f.areSums && meansDominate(sources, m)
	data, err := newDrawable(sources, m, flat)
	if err != nil {
		return nil, err
	}
	if data.usable < f.Atoms {
		unusable := "zero"
		if flat {
			unusable = "flat"
		}
		return nil, fmt.Errorf("learn: %s at least as many blocks that are not %s, and there %s %d",
			warning.Count(f.Atoms, "atom")+warning.Form(f.Atoms, " needs", " need"), unusable,
			warning.Form(data.usable, "is", "are"), data.usable)
	}

	count, keep := f.Atoms, f.Keep
	if flat {
		count--
		keep--
	}
	var span *signalSpan
	if f.Init == nil && worthTheSpan(data.blocks) {
		if span, data.blocks, err = newSignalSpan(ctx, data.blocks); err != nil {
			return nil, err
		}
		if observe := f.Observe; observe != nil {
			f.Observe = func(step Step) { observe(Step{Stage: step.Stage, Atoms: span.inSamples(step.Atoms)}) }
			defer func() { f.Observe = observe }()
		}
	}
	l := newLearner(data, count, flat && span == nil, random.New(f.Seed, random.Joint))
	given := 0
	if f.Init != nil {
		given = setGivenAtoms(l.atoms, f.Init.Atoms, flat)
	}
	l.start(given)
	if err := f.train(ctx, l, keep, given == count); err != nil {
		return nil, err
	}
	idle := l.finish(keep)
	if span != nil {
		l.atoms, l.centred = kernel.Single(span.inSamples(l.atoms.T()).T()), flat
		for k := range count {
			// Dependent signals have coordinates that stand for no direction. Only a random atom has a part there.
			if atom := l.atoms.Row(k); dot(atom, atom) < 0.99 && l.use[k] == 0 {
				copy(atom, l.randomAtom())
			}
		}
	}
	if idle > 0 {
		f.warn(warning.New(warning.IdleAtoms, "the %s vary too little for %s, so %d of them %s random", f.columns(),
			warning.Count(f.Atoms, "distinct atom"), idle, warning.Form(idle, "is", "are")))
	}
	return &dict.Dictionary{Atoms: mostUsedFirst(l.atoms, l.use, flat)}, nil
}

// withPool returns y and the pool if there is one, and the number of their columns.
func (f *fit) withPool(y mat.Matrix) (sources []mat.Matrix, count int) {
	_, count = y.Dims()
	if f.Pool == nil {
		return []mat.Matrix{y}, count
	}
	_, more := f.Pool.Dims()
	return []mat.Matrix{y, f.Pool}, count + more
}

// countAtoms fills in the default of f.Atoms.
func (f *fit) countAtoms() error {
	if f.Init != nil {
		_, given := f.Init.Atoms.Dims()
		f.Atoms = cmp.Or(f.Atoms, given)
		if given > min(f.Atoms, MaxAtoms) {
			return fmt.Errorf("learn: the dictionary to start from has %d atoms, and at most %d can be learned",
				given, min(f.Atoms, MaxAtoms))
		}
	}
	f.Atoms = cmp.Or(f.Atoms, DefaultAtoms)
	return nil
}

// train takes the steps. With resume set, the atoms have their shapes already.
func (f *fit) train(ctx context.Context, l *learner, keep int, resume bool) error {
	const (
		defaultDraws             = 380 * leastBatch
		leastDefaultSteps        = 100
		stepsBetweenReplacements = 10
	)
	steps := cmp.Or(f.Iterations, max(leastDefaultSteps, defaultDraws/l.batch.Rows))
	f.Steps = steps
	tick := f.solving.Counter(steps)
	sum := kernel.New[float32](l.atoms.Dims())
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if f.watches(step, steps) {
			f.observe(Solving, l.atoms.T())
		}
		plan := planStep(float64(step+1)/float64(steps), keep, resume)
		l.code(plan.keep, plan.tolerance)
		l.update()
		if plan.settling {
			kernel.AddScaled(sum.Data, 1, l.atoms.Data)
		}
		if plan.rare > 0 && (step+1)%stepsBetweenReplacements == 0 {
			l.replace(plan.rare)
			clear(l.use)
		}
		tick()
	}
	l.setDirections(sum)
	return nil
}

// stepPlan holds the arguments of the learner's methods for one step.
type stepPlan struct {
	keep      int
	tolerance float64
	// settling says that the step's atoms count for the result.
	settling bool
	// rare is 0 where no atom is replaced.
	rare float64
}

// planStep returns the plan of the step that completes the share done of all.
//
// The first steps search. Their codes are short, since atoms that must serve
// nearly alone soon take a shape; and they replace atoms readily. The last steps
// settle: the result is the mean of their atoms, which has less of the noise of the batches.
func planStep(done float64, keep int, resume bool) stepPlan {
	const (
		searching           = 0.7 // This is the share of the steps that search.
		firstKeep           = 2
		firstTolerance      = 0.4
		firstRare, lastRare = 0.4, 0.01
	)
	ahead := 1 - done/searching // This falls from 1 to 0 during the search.
	switch {
	case ahead <= 0:
		return stepPlan{keep: keep, settling: true}
	case resume:
		return stepPlan{keep: keep, rare: lastRare}
	}
	return stepPlan{
		keep:      min(keep, int(firstKeep+(1-ahead)*float64(keep+1-firstKeep))),
		tolerance: firstTolerance * ahead,
		rare:      lastRare + firstRare*ahead*ahead,
	}
}

// mostUsedFirst returns the rows of atoms as unit columns, by falling use and
// each with its largest entry positive. With flat set, the flat atom follows.
func mostUsedFirst(atoms kernel.Matrix[float32], use []float64, flat bool) *mat.Dense {
	r, n := atoms.Dims()
	order := fallingOrder(use)
	if flat {
		r++
	}
	out := mat.NewDense(n, r, nil)
	column := make([]float64, n)
	for place, k := range order {
		mat.Row(column, k, atoms)
		if flat {
			floats.AddConst(-floats.Sum(column)/float64(n), column)
		}
		normalize(column)
		out.SetCol(place, column)
	}
	if flat {
		out.SetCol(r-1, flatAtom(n).RawVector().Data)
	}
	return out
}

// fallingOrder returns the indices of values from the largest down, and of equal
// ones in their own order.
func fallingOrder(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[j], values[i]) })
	return order
}
