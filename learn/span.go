package learn

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
)

// whitenedInSpan is [fit.whitened] on the signals' coordinates in their strongest directions. It so
// factors no matrix of channels × channels. The dictionary has no Whitening, which is one.
func (f *fit) whitenedInSpan(ctx context.Context, y mat.Matrix) (*dict.Dictionary, error) {
	all := y
	if f.Pool != nil {
		all = f.Pool
	}
	span, err := f.spanOf(ctx, all)
	if err != nil {
		return nil, err
	}
	inner := &fit{Settings: f.Settings, Result: f.Result, areSignals: f.areSignals, solving: f.solving}
	if f.Pool != nil {
		pool, err := coordinatesOf(ctx, f.Pool, span, f.preparing.Part(0.8, 0.9))
		if err != nil {
			return nil, err
		}
		inner.Pool = pool.T()
	}
	coordinates, err := coordinatesOf(ctx, y, span, f.preparing.Part(0.9, 1))
	if err != nil {
		return nil, err
	}
	if f.Init != nil {
		inner.Init = &dict.Dictionary{Atoms: kernel.Product(span.T(), f.Init.Atoms)}
	}
	if f.Observe != nil {
		inner.Observe = func(step Step) { f.Observe(Step{Stage: step.Stage, Atoms: kernel.Product(span, step.Atoms)}) }
	}
	// With fewer signals than channels, the rounding errors of all n channels gather in their m directions.
	n, m := all.Dims()
	inner.rounding = kernel.ColumnNorms(kernel.View(kernel.Shift(span, nil, f.rounding)).Dense())
	floats.Scale(math.Sqrt(max(float64(n)/float64(m), 1)), inner.rounding)

	d, err := inner.whitened(ctx, coordinates.T())
	if err != nil {
		return nil, err
	}
	f.Result = inner.Result
	if f.FirstRound != nil {
		for i := range f.FirstRound.Minima {
			minimum := &f.FirstRound.Minima[i]
			minimum.Q = atom(span, minimum.Q)
		}
	}
	return inChannels(d, span), nil
}

// spanOf returns orthonormal columns that span the strongest directions of y, as many as there are to be atoms.
// With f.Center they take the flat atom of their coordinates to the flat atom of the channels.
func (f *fit) spanOf(ctx context.Context, y mat.Matrix) (*mat.Dense, error) {
	n, m := y.Dims()
	count := cmp.Or(f.Atoms, m+1)
	if f.Center {
		y, count = patches.Center(y), count-1
		if mat.Norm(y, 1) == 0 {
			return nil, errFlatBlocks
		}
	}
	strongest, err := principalOf(ctx, y, count, exactRounds, f.preparing.Part(0.3, 0.8))
	if err != nil {
		return nil, err
	}
	span, count := strongest.directions, len(strongest.energies)
	if !f.Center {
		return span, nil
	}
	var channels, coordinates mat.Dense
	channels.Augment(span, flatAtom(n))
	coordinates.Augment(zeroMeanFrame(count+1), flatAtom(count+1))
	return kernel.Product(&channels, coordinates.T()), nil
}

// inChannels returns the basis d, which is in the coordinates of span, in those of the channels.
func inChannels(d *dict.Dictionary, span *mat.Dense) *dict.Dictionary {
	basis := kernel.Product(span, d.Basis)
	signs := make([]float64, d.Len())
	for k := range signs {
		column := mat.Col(nil, k, basis)
		signs[k] = math.Copysign(1, floats.Max(column)+floats.Min(column))
	}
	flip := mat.NewDiagDense(len(signs), signs)
	return &dict.Dictionary{
		Basis:   kernel.Product(basis, flip),
		Atoms:   kernel.Product(span, kernel.Product(d.Atoms, flip)),
		Filters: kernel.Product(kernel.Product(flip, d.Filters), span.T()),
	}
}
