package learn

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/kernel"
)

// overcomplete starts at the first blocks, and alternates between a pursuit and
// least squares for the atoms.
func (f *fit) overcomplete(ctx context.Context, y mat.Matrix) (*dict.Dictionary, error) {
	n, m := y.Dims()
	f.Atoms = cmp.Or(f.Atoms, DefaultAtoms)
	f.Keep = min(cmp.Or(f.Keep, DefaultKeep), n, f.Atoms)
	if m < f.Atoms {
		return nil, fmt.Errorf("learn: %d blocks are too few for %d atoms", m, f.Atoms)
	}
	blocks := mat.DenseCopyOf(y).Slice(0, n, 0, min(m, 8*f.Atoms))
	d := &dict.Dictionary{Atoms: mat.DenseCopyOf(y).Slice(0, n, 0, f.Atoms).(*mat.Dense)}
	const steps = 3
	tick := f.solving.Counter(steps)
	for range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		x := dict.NewPursuit(d).Encode(blocks, f.Keep)
		var rows mat.Dense
		if rows.Solve(x.T(), blocks.T()) != nil {
			rows.CloneFrom(d.Atoms.T())
		}
		for k := range f.Atoms {
			d.Atoms.SetCol(k, atom(kernel.Identity[float64](n), rows.RawRowView(k)))
		}
		tick()
	}
	return &dict.Dictionary{Atoms: mat.DenseCopyOf(d.Atoms)}, nil
}
