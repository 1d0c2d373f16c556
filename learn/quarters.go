package learn

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// startsFromQuarters reports whether Joint finds r atoms by [fit.solveQuarters] before it refines them.
func (f *fit) startsFromQuarters(r int) bool {
	if f.Method != Joint || r <= mostBatchedDimension || f.Pool == nil || f.Iterations != 0 || f.Init != nil {
		return false
	}
	n, _ := f.Pool.Dims()
	_, arePatches := f.Form.Shape(n)
	return arePatches
}

// solveQuarters returns orthonormal atoms, one a row, each of which lies in one quarter of the patch.
// A step on a quarter costs a small part of one on the whole. And since most atoms are local, these
// spare the refinement most of its steps.
func (f *fit) solveQuarters(ctx context.Context, blocks kernel.Matrix[float32]) (*mat.Dense, error) {
	const steps = 60
	n, r := f.frame.Dims()
	shape, _ := f.Form.Shape(n)
	var quarters [4][]int // Each lists the coordinates whose largest sample lies in it.
	for j := range r {
		column := mat.Col(nil, j, f.frame)
		floats.Mul(column, column)
		pixel := floats.MaxIdx(column) / shape.Channels()
		quarter := 2*(2*(pixel/shape.Side)/shape.Side) + 2*(pixel%shape.Side)/shape.Side
		quarters[quarter] = append(quarters[quarter], j)
	}
	atoms := mat.NewDense(r, r, nil)
	for i, coordinates := range quarters {
		if len(coordinates) == 0 {
			continue
		}
		part := kernel.New[float32](blocks.Rows, len(coordinates))
		for row := range part.Rows {
			for k, j := range coordinates {
				part.Row(row)[k] = blocks.Row(row)[j]
			}
		}
		alone := &fit{Settings: Settings{Seed: f.Seed}, solving: f.solving.Nth(i, len(quarters))}
		solved, err := alone.descend(ctx, part, kernel.Identity[float32](part.Cols), steps, 0)
		if err != nil {
			return nil, err
		}
		for k, row := range coordinates {
			for l, j := range coordinates {
				atoms.Set(row, j, solved.At(k, l))
			}
		}
		if f.Observe != nil {
			f.observe(Solving, atoms.T())
		}
	}
	return atoms, nil
}

// stepsAfterQuarters returns the steps after which the refinement of r such atoms is as sparse as
// one of full length after a rough descent. The longer the blocks, the further ahead the quarters start.
func stepsAfterQuarters(r int) int { return max(1<<15/r, 36) }
