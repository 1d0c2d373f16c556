package measure

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/patches"
)

// AtlasEntry describes the tile of one atom.
type AtlasEntry struct {
	// Atom is its number, from 1.
	Atom int `json:"atom"`
	// Orientation is that of the stripes, in degrees anticlockwise from horizontal, below 180.
	Orientation float64 `json:"orientation"`
	// Frequency is in cycles a pixel. It is 0 only for a tile without stripes.
	Frequency float64 `json:"frequency"`
	// X and Y are the centre of the tile's energy, in pixels right of and below the
	// centre of its first pixel.
	X float64 `json:"x"`
	Y float64 `json:"y"`
	// Extent is the root mean square distance of the energy from that centre, in pixels.
	Extent float64 `json:"extent"`
	// Bandwidth is that of the Gabor function that fits the tile best, in octaves at half the
	// amplitude. It is 0 if there is none, as the spectrum stays above half down to frequency zero.
	Bandwidth float64 `json:"bandwidth"`
	// Aspect is the width of that function's envelope along the stripes, over that across them.
	Aspect float64 `json:"aspect"`
	// Fit is the share of the tile's energy, about its mean, that the function explains.
	// All three are 0 for a tile without stripes.
	Fit float64 `json:"fit"`
}

// Atlas says what each column of atoms looks like: the orientation and frequency of its stripes,
// where in the block it lies, and its Gabor function. It is nil unless they are patches of the given shape. keepFlat
// is that of render.Layout: an atom that is mostly its mean then counts as flat.
func Atlas(atoms mat.Matrix, shape patches.Shape, keepFlat bool) []AtlasEntry {
	if kernel.IsEmpty(atoms) {
		return nil
	}
	n, count := atoms.Dims()
	if n != shape.Len() {
		return nil
	}
	shape, _ = patches.ShapeOf(n) // This fills in a default side.
	entries := make([]AtlasEntry, count)
	parallel.Each(count, func(k int) {
		entries[k] = describe(mat.Col(nil, k, atoms), shape, keepFlat)
		entries[k].Atom = k + 1
	})
	return entries
}

// describe changes atom.
func describe(atom []float64, shape patches.Shape, keepFlat bool) AtlasEntry {
	const rounding = 1e-12 // This is a share of the energy.
	if peak := floats.Norm(atom, math.Inf(1)); peak > 0 {
		floats.Scale(1/peak, atom)
	}
	energy := floats.Dot(atom, atom)
	t := newTile(atom, shape)
	if ripple := floats.Sum(t.energies()); ripple <= rounding*energy || keepFlat && ripple < energy/2 {
		middle := float64(shape.Side-1) / 2
		return AtlasEntry{X: middle, Y: middle, Extent: math.Sqrt(float64(shape.Side*shape.Side-1) / 6)}
	}
	m := t.moments()
	w := t.bestWave(m)
	g, fit := t.bestGabor(m, w)
	// The stripes lie across the wave, and y points down.
	degrees := math.Atan2(-w.down, w.across)*180/math.Pi + 90
	return AtlasEntry{
		Orientation: math.Mod(math.Round(10*(degrees+360)), 1800) / 10,
		Frequency:   math.Hypot(w.across, w.down),
		X:           m.x,
		Y:           m.y,
		Extent:      math.Sqrt(m.xx + m.yy),
		Bandwidth:   g.bandwidth(),
		Aspect:      g[widthAlong] / g[widthAcross],
		Fit:         fit,
	}
}
