package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/minibatch"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/procrustes"
	"github.com/patchdict/patchdict/patches"
)

// orthonormal keeps the DCT's flat atom and rotates its others, under a soft
// threshold that falls. Subgradient steps would diverge on unwhitened blocks.
func (f *fit) orthonormal(ctx context.Context, y mat.Matrix) (*dict.Dictionary, error) {
	const firstThreshold, lastThreshold = 8, 0.5 // times the mean |DCT coefficient|
	n, m := y.Dims()
	shape, ok := patches.ShapeOf(n)
	if !ok || n == 1 {
		return nil, fmt.Errorf("learn: method orthonormal needs square patches, not blocks of %d samples", n)
	}
	frame := mat.DenseCopyOf(dict.DCT(shape).Basis.Slice(0, n, 1, n))
	coefficients := kernel.Product(patches.Center(y).T(), frame)
	mean := floats.Norm(coefficients.RawMatrix().Data, 1) / float64(n*m)
	if mean == 0 {
		return nil, errFlatBlocks
	} else if math.IsNaN(mean) || math.IsInf(mean, 0) {
		return nil, errors.New("learn: the blocks are not finite")
	}
	coefficients.Scale(1/mean, coefficients)
	blocks := solverBlocks(coefficients)

	iterations := cmp.Or(f.Iterations, 300)
	rotation := procrustes.New(kernel.Identity[float32](n - 1))
	tick := parallel.Progress(f.Progress).Counter(iterations)
	for k := range iterations {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rotation.Step(blocks, kernel.Soft(float32(minibatch.Geometric(firstThreshold, lastThreshold, k, iterations))))
		tick()
	}
	return dict.Orthonormal(withFlatAtom(arrange(exactlyOrthogonal(rotation.A.Transposed()), blocks, frame))), nil
}
