package learn

import (
	"context"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// intoSpan replaces few long signals by their coordinates in their [signalSpan]. It returns what takes atoms, one a
// row, back to the samples. Atoms that are given or must be positive need the samples, and then it changes nothing.
func (f *fit) intoSpan(ctx context.Context,
	data *codable) (back func(atoms kernel.Matrix[float32]) kernel.Matrix[float32]) {
	const mostSignals = 1024 // For more, their inner products cost more than the steps save.
	unchanged := func(atoms kernel.Matrix[float32]) kernel.Matrix[float32] { return atoms }
	m, n := data.signals.Dims()
	if m <= f.Atoms || m > min(n/2, mostSignals) || f.Positive.Atoms() || f.Init != nil || f.Stream {
		return unchanged
	}
	span, coordinates, err := newSignalSpan(ctx, data.signals)
	if err != nil { // The samples serve too, and the steps on them notice a cancellation.
		return unchanged
	}
	data.signals = coordinates
	return func(atoms kernel.Matrix[float32]) kernel.Matrix[float32] {
		return kernel.Single(span.inSamples(atoms.T()).T())
	}
}
