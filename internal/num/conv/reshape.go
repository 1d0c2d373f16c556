package conv

import (
	"image"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// start makes each atom a random patch, or random noise where the patches are zero. A λ that is
// to be steered begins at a part of the patches' length.
func (l *learner) start() {
	const tries, firstLambda = 2, 0.5
	l.atoms, l.energy = kernel.New[float32](l.Count, l.Side*l.Side*l.channels), make([]float32, l.Count)
	for k := range l.Count {
		for i := range l.atoms.Row(k) {
			l.atoms.Row(k)[i] = float32(l.Rand.NormFloat64())
		}
		t := l.drawTile()
		l.setToStrongPatch(k, t, t.Row, tries)
	}
	if l.Lambda == 0 {
		l.Lambda = firstLambda * typicalLength(l.pictures, l.Side)
	}
}

// setToStrongPatch sets atom k to the strongest of some random patches of a tile, whose rows it
// takes from the given function. It keeps the atom's direction if all are zero.
func (l *learner) setToStrongPatch(k int, t tile, row func(y int) []float32, tries int) {
	line := l.Side * l.channels
	patch, strongest := make([]float32, l.atoms.Cols), float32(0)
	for range tries {
		corner := image.Pt(l.Rand.IntN(t.Width-l.Side+1), l.Rand.IntN(t.Height-l.Side+1))
		for y := range l.Side {
			copy(patch[y*line:][:line], row(corner.Y + y)[corner.X*l.channels:])
		}
		if energy := kernel.Dot(patch, patch); energy > strongest && t.teaches(corner, l.Side) {
			strongest = energy
			copy(l.atoms.Row(k), patch)
		}
	}
	normalize(l.atoms.Row(k))
}

// restartLeastNeeded gives one atom a new shape from the residual, if it is needed far less than
// most. An atom is needed as far as it has energy that the one most like it could not take over.
func (l *learner) restartLeastNeeded(t tile, code *Code) {
	const tries, farLess = 100, 0.6
	need := make([]float32, l.Count)
	parallel.Each(l.Count, func(k int) {
		likeness := code.atoms.likeness(k)
		need[k] = l.energy[k] * (1 - likeness*likeness)
	})
	median := func(values []float32) float32 { return slices.Sorted(slices.Values(values))[l.Count/2] }
	if least := slices.Min(need); least <= farLess*median(need) && l.Count > 1 {
		k := slices.Index(need, least)
		l.setToStrongPatch(k, t, code.Residual, tries)
		l.energy[k] = median(l.energy)
	}
}

// centre moves an atom by whole pixels until the centre of its energy is in its middle, so that
// it has room to grow on all sides.
func (l *learner) centre(atom []float32) {
	var x, y float64
	for i, v := range atom {
		pixel := i / l.channels
		x += float64(v*v) * (float64(pixel%l.Side) - float64(l.Side-1)/2)
		y += float64(v*v) * (float64(pixel/l.Side) - float64(l.Side-1)/2)
	}
	right, down := int(math.Round(x)), int(math.Round(y))
	old := slices.Clone(atom)
	for i := range atom {
		column, row := i/l.channels%l.Side+right, i/l.channels/l.Side+down
		atom[i] = 0
		if min(column, row) >= 0 && max(column, row) < l.Side {
			atom[i] = old[(row*l.Side+column)*l.channels+i%l.channels]
		}
	}
	normalize(atom)
}
